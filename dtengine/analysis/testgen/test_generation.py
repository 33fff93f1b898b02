"""A few inputs that cover a whole table, and which of them some tests do not cover.

A small grid table has a case for each input. Any other table has just enough cases to catch every
mutant. Tests cover a case if they catch all the mutants that it catches.

The cases of a table that others feed are inputs to its model, wherever that can be analysed.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice, takewhile

from dtengine import limits
from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Budget,
    OverBudget,
    Progress,
    UndecidedError,
    Verdict,
    is_fixed,
    members,
    minus,
    verdict_of,
)
from dtengine.analysis.diff import diff
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, Space, is_mask
from dtengine.analysis.symbolic import MODEL_INPUT, ModelSpace, model_regions
from dtengine.analysis.testgen.coverage import Assertion, CheckedInput, MutationCoverage
from dtengine.analysis.testgen.mutants import Mutant, RowMutant, mutants
from dtengine.errors import DtengineError
from dtengine.feel import Kind
from dtengine.i18n import _
from dtengine.model import Table, model_inputs, resolve_inputs

FEW_INPUTS = 64
_STEPS_PER_DIFF, _STEPS_PER_CELL = 20_000, 10
_STEPS_PER_MODEL = 3_000_000  # about a second; after that, fed inputs are taken as free


@dataclass
class Case:
    inputs: Example
    verdict: Verdict
    mutants: list[Mutant] = field(default_factory=list)
    model_input: Example | None = None  # one that feeds the table these `inputs`

    @property
    def given(self) -> Example:
        """What a scenario gives."""
        return self.inputs if self.model_input is None else self.model_input


@dataclass(frozen=True)
class Suite:
    table: Table
    cases: list[Case]
    are_all: bool = True  # False if some mutant was neither caught nor proved harmless

    def uncovered(self, coverage: MutationCoverage) -> list[Case]:
        def is_covered(case: Case) -> bool:
            if case.mutants:
                return all(coverage.catching(mutant) for mutant in case.mutants)
            return any(case.inputs.items() <= p.assertion.inputs.items() for p in coverage.runs)

        return [case for case in self.cases if not is_covered(case)]


def generate_cases(table: Table, progress: Progress | None = None) -> Suite:
    limits.COVERED_CELLS.enforce(len(table.rows) * len(table.conditions), table.position)
    if table.requires and not table.grid:
        with suppress(BeyondAnalysis, OverBudget):
            model = model_regions(table, steps=_STEPS_PER_MODEL)
            if isinstance(model.space, ModelSpace):
                suite = _Generator(table, model).cases(progress)
                if suite.are_all or any(each.hides for each in table.requires.values()):
                    return suite
    for name in (name for name, requirement in table.requires.items() if requirement.hides):
        message = _("no case can set `{name}`, which only another decision gives", name=name)
        raise UndecidedError(message, table.position)
    inputs = list(islice(table.grid.cases(table.inputs), FEW_INPUTS + 1)) if table.grid else []
    if 0 < len(inputs) <= FEW_INPUTS:
        return Suite(table, [Case(each, verdict_of(table, table.rows, each)) for each in inputs])
    return _Generator(table).cases(progress)


class _Generator:
    """Takes each mutant in turn. If no case catches it yet, it finds a new case that does."""

    def __init__(self, table: Table, model: Regions | None = None) -> None:
        """With no `model`, fed inputs are taken as free."""
        self.table, self.coverage = table, MutationCoverage(table)
        self.mutants, self.is_isolated = list(mutants(table)), model is None
        self.model_inputs: dict[CheckedInput, Example] = {}
        # The mutated cells cut the axes too, so each mutated row is a box.
        of_rows = (each for each in self.mutants if isinstance(each, RowMutant))
        rows = {each: each.row for each in of_rows if each.row and self._is_mask(each)}
        typed, budget = model.table if model else table, Budget(len(self.mutants))
        mutated = replace(typed, rows=tuple(rows.values()))
        if model and isinstance(known := model.space, ModelSpace):
            parts = known.model, known.scope, known.premise, known.execution
            self.space: Space = ModelSpace([typed, mutated], budget, *parts)
        else:
            self.space = Space([table, mutated], table.inputs, budget)
        self.regions = Regions(typed, self.space)
        self.boxes = dict(zip(rows, self.space.boxes(mutated)[0], strict=True))

    def cases(self, progress: Progress | None) -> Suite:
        found: dict[CheckedInput, Case] = {}
        are_all = not self.regions.opaque
        for done, mutant in enumerate(self.mutants):
            try:
                if run := self.coverage.catching(mutant) or self._new_assertion(mutant):
                    case = Case(
                        dict(run.assertion.inputs), run.verdict, [], self.model_inputs.get(run)
                    )
                    found.setdefault(run, case).mutants.append(mutant)
            except BeyondAnalysis:
                are_all = False
            except OverBudget:
                return Suite(self.table, [*found.values()], False)
            if progress:
                progress(done, len(self.mutants))
        return Suite(self.table, self._needed(found), are_all)

    def _needed(self, found: dict[CheckedInput, Case]) -> list[Case]:
        """Drops each case whose mutants the other cases catch too."""
        spare: set[CheckedInput] = set()
        for run, case in found.items():
            spare.add(run)
            others = list(
                takewhile(bool, (self.coverage.catching(mutant, spare) for mutant in case.mutants))
            )
            if len(others) < len(case.mutants):
                spare.remove(run)
                continue
            for other, mutant in zip(filter(None, others), case.mutants, strict=True):
                found[other].mutants.append(mutant)
        return [case for run, case in found.items() if run not in spare]

    def _is_mask(self, mutant: RowMutant) -> bool:
        """Whether the mutated cell is a mask, like `< 2` but not `< limit`."""
        if mutant.column is None or not mutant.row:
            return False
        return is_mask(
            mutant.row.cells[mutant.column].test, self.table.conditions[mutant.column].kind
        )

    def _new_assertion(self, mutant: Mutant) -> CheckedInput | None:
        """None if the mutant is proved to change nothing."""
        if isinstance(mutant, RowMutant) and (mutant.column is None or mutant in self.boxes):
            example = self._near_row(mutant)
        else:
            example = self._anywhere(mutant)
        if example is None:
            return None
        given = None if self.is_isolated else _by_declared_names(self.table, example)
        if given is not None:
            example = _fed_by(self.table, given)
        if self.regions.opaque or not all(map(is_fixed, self.regions.outcomes)):
            _known(verdict_of(self.table, self.table.rows, example))
        self.space.budget.spend(len(self.table.rows) * len(self.table.conditions) // 2)
        run = self.coverage.add(Assertion(example, frozenset(self.table.outputs)))
        if given is not None:
            self.model_inputs[run] = given
            if not self.coverage.catching(mutant):
                raise BeyondAnalysis
        return run

    def _near_row(self, mutant: RowMutant) -> Example | None:
        """Where the same rows decide and other outcomes are fixed, one input is enough."""
        table, has_formulas = self.table, False
        for box, others in self._parts(mutant):
            if (example := self.space.real_example(box)) is None:
                continue
            inputs = self.space.inputs_for(self.regions.table, example)
            places = list(members(others | 1 << mutant.at))
            rows = [table.rows[at] for at in places if at < len(table.rows)]
            mutated = [mutant.row if row is table.rows[mutant.at] else row for row in rows]
            self.space.budget.spend(_STEPS_PER_CELL * len(rows) * len(box))
            ours, theirs = (verdict_of(table, [*filter(None, r)], inputs) for r in (rows, mutated))
            if not _known(ours).agrees_with(theirs):
                return inputs
            has_formulas |= not all(is_fixed(self.regions.outcomes[at]) for at in places)
        return self._anywhere(mutant) if has_formulas else None

    def _parts(self, mutant: RowMutant) -> Iterator[tuple[Box, int]]:
        """Where the mutant can differ, cut into parts in which the same other rows decide."""
        own, search = self.regions.boxes[mutant.at], self.regions.search
        mutated = self.boxes.get(mutant)
        for box in [*minus(own, mutated), *minus(mutated, own)] if mutated else [own]:
            if all(box):
                others = search.index.everything & ~(1 << mutant.at)
                yield from search.cases(box, others, self.regions.deciding)

    def _anywhere(self, mutant: Mutant) -> Example | None:
        table = self.table
        mutated = mutant.table(table) if isinstance(mutant, RowMutant) else mutant
        self.space.budget.spend(_STEPS_PER_DIFF + 100 * len(table.rows) * len(self.space.full))
        comparison = diff(table, mutated, isolated=self.is_isolated)
        if comparison.differences:
            example = comparison.differences[0].example
            return example if self.is_isolated else {MODEL_INPUT: example}
        if not comparison.equal:
            raise BeyondAnalysis
        return None


def _by_declared_names(table: Table, example: Example) -> Example:
    """The input to the model. The solver has `a.b` and `a.c` where the model declares only `a`."""
    if MODEL_INPUT not in example:
        raise BeyondAnalysis
    declared = model_inputs(table)
    given: Example = {}
    for name, value in example[MODEL_INPUT].items():
        whole = next((each for each in declared if name.startswith(f"{each}.")), name)
        *path, last = [name] if name in declared else [whole, *name[len(whole) :].split(".")[1:]]
        reduce(lambda inside, key: inside.setdefault(key, {}), path, given)[last] = value
    if not given.keys() <= declared.keys():
        raise BeyondAnalysis
    return given


def _fed_by(table: Table, given: Example) -> Example:
    """The table's inputs, as the interpreter works them out from the model's."""
    try:
        return resolve_inputs(table, given)
    except DtengineError:
        raise BeyondAnalysis from None


def _known(verdict: Verdict) -> Verdict:
    """No scenario can spell a range or a function."""
    if verdict.fault == "undecided" or verdict.gives(Kind.RANGE, Kind.FUNCTION):
        raise BeyondAnalysis
    return verdict

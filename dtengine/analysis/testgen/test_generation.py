"""A few inputs that cover a whole table, and which of them some tests do not cover.

A small grid table has a case for each input. Any other table has just enough cases to catch every
mutant. Tests cover a case if they catch all the mutants that it catches.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product, takewhile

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
from dtengine.analysis.testgen.coverage import Assertion, CheckedInput, MutationCoverage
from dtengine.analysis.testgen.mutants import Mutant, RowMutant, mutants
from dtengine.feel import Kind
from dtengine.i18n import _
from dtengine.model import CELL, COIN, GridSpec, Table

FEW_INPUTS = 64
_STEPS_A_DIFF, _STEPS_A_CELL = 20_000, 10


@dataclass
class Case:
    inputs: Example
    verdict: Verdict
    mutants: list[Mutant] = field(default_factory=list)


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
    for name in (name for name, requirement in table.requires.items() if requirement.hides):
        message = _("no case can set `{name}`, which only another decision gives", name=name)
        raise UndecidedError(message, table.position)
    inputs = list(islice(_all_inputs(table, table.grid), FEW_INPUTS + 1)) if table.grid else []
    if 0 < len(inputs) <= FEW_INPUTS:
        return Suite(table, [Case(each, verdict_of(table, table.rows, each)) for each in inputs])
    return _Generator(table).cases(progress)


def _all_inputs(table: Table, spec: GridSpec) -> Iterator[Example]:
    tosses = [{COIN: True}, {COIN: False}] if COIN in table.inputs else [{}]
    states = range(len(spec.states))
    for state, counts, toss in product(states, spec.possible_counts(table.inputs), tosses):
        yield {CELL: state, **counts, **toss}


class _Generator:
    """Takes each mutant in turn. If no case catches it yet, it finds a new case that does."""

    def __init__(self, table: Table) -> None:
        self.table, self.coverage, self.mutants = (
            table,
            MutationCoverage(table),
            list(mutants(table)),
        )
        # The mutated cells cut the axes too, so each mutated row is a box.
        rows = {
            s: s.row
            for s in self.mutants
            if isinstance(s, RowMutant) and s.row and self._is_mask(s)
        }
        mutated = replace(table, rows=tuple(rows.values()))
        self.space = Space([table, mutated], table.inputs, Budget(len(self.mutants)))
        self.regions = Regions(table, self.space)
        self.boxes = dict(zip(rows, self.space.boxes(mutated)[0], strict=True))

    def cases(self, progress: Progress | None) -> Suite:
        found: dict[CheckedInput, Case] = {}
        are_all = not self.regions.opaque
        for done, mutant in enumerate(self.mutants):
            try:
                if run := self.coverage.catching(mutant) or self._new_assertion(mutant):
                    case = Case(dict(run.assertion.inputs), run.verdict)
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
        if self.regions.opaque or not all(map(is_fixed, self.regions.outcomes)):
            _known(verdict_of(self.table, self.table.rows, example))
        self.space.budget.spend(len(self.table.rows) * len(self.table.conditions) // 2)
        return self.coverage.add(Assertion(example, frozenset(self.table.outputs)))

    def _near_row(self, mutant: RowMutant) -> Example | None:
        """Where the same rows decide and other outcomes are fixed, one input is enough."""
        table, has_formulas = self.table, False
        for box, others in self._parts(mutant):
            if (example := self.space.real_example(box)) is None:
                continue
            inputs = self.space.inputs_for(table, example)
            places = list(members(others | 1 << mutant.at))
            rows = [table.rows[at] for at in places if at < len(table.rows)]
            mutated = [mutant.row if row is table.rows[mutant.at] else row for row in rows]
            self.space.budget.spend(_STEPS_A_CELL * len(rows) * len(box))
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
        self.space.budget.spend(_STEPS_A_DIFF + 100 * len(table.rows) * len(self.space.full))
        comparison = diff(table, mutated, isolated=True)
        if comparison.differences:
            return comparison.differences[0].example
        if not comparison.equal:
            raise BeyondAnalysis
        return None


def _known(verdict: Verdict) -> Verdict:
    """No scenario can spell a range or a function."""
    if verdict.fault == "undecided" or verdict.gives(Kind.RANGE, Kind.FUNCTION):
        raise BeyondAnalysis
    return verdict

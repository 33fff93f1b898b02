"""A few inputs that pin a whole table, and which of them some tests leave unpinned.

A small grid table has a case for each of its inputs. Any other table has just enough cases to show
every slip (see `slips`), and tests pin a case if they catch all the slips that it stands for.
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
    is_fixed,
    members,
    minus,
)
from dtengine.analysis.diff import Verdict, diff, verdict_of
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, Space, is_mask
from dtengine.analysis.testgen.coverage import Assertion, MutationCoverage, TestRun
from dtengine.analysis.testgen.mutants import Mutant, RowMutant, mutants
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
    are_all: bool = True  # False if some slip could be neither shown nor proved harmless

    def uncovered(self, pins: MutationCoverage) -> list[Case]:
        def is_pinned(case: Case) -> bool:
            if case.mutants:
                return all(pins.catching(mutant) for mutant in case.mutants)
            return any(case.inputs.items() <= p.assertion.inputs.items() for p in pins.runs)

        return [case for case in self.cases if not is_pinned(case)]


def generate_cases(table: Table, progress: Progress | None = None) -> Suite:
    limits.COVERED_CELLS.enforce(len(table.rows) * len(table.conditions), table.position)
    for name in (name for name, requirement in table.requires.items() if requirement.hides):
        message = _("no case can set `{name}`, which only another decision gives", name=name)
        raise UndecidedError(message, table.position)
    inputs = list(islice(_all_inputs(table, table.grid), FEW_INPUTS + 1)) if table.grid else []
    if 0 < len(inputs) <= FEW_INPUTS:
        return Suite(table, [Case(each, verdict_of(table, table.rows, each)) for each in inputs])
    return _Finder(table).cases(progress)


def _all_inputs(table: Table, spec: GridSpec) -> Iterator[Example]:
    tosses = [{COIN: True}, {COIN: False}] if COIN in table.inputs else [{}]
    states = range(len(spec.states))
    for state, counts, toss in product(states, spec.possible_counts(table.inputs), tosses):
        yield {CELL: state, **counts, **toss}


class _Finder:
    """Takes each slip in turn. If no case shows it yet, an input that does is the next case."""

    def __init__(self, table: Table) -> None:
        self.table, self.pins, self.mutants = table, MutationCoverage(table), list(mutants(table))
        # With the slipped cells on its axes too, the space tells where each differs from its own.
        rows = {
            s: s.row for s in self.mutants if isinstance(s, RowMutant) and s.row and self._is_cut(s)
        }
        mutated = replace(table, rows=tuple(rows.values()))
        self.space = Space([table, mutated], table.inputs, Budget(len(self.mutants)))
        self.regions = Regions(table, self.space)
        self.boxes = dict(zip(rows, self.space.boxes(mutated)[0], strict=True))

    def cases(self, progress: Progress | None) -> Suite:
        found: dict[TestRun, Case] = {}
        are_all = not self.regions.doubtful
        for done, mutant in enumerate(self.mutants):
            try:
                if placed := self.pins.catching(mutant) or self._new_pin(mutant):
                    case = Case(dict(placed.assertion.inputs), placed.verdict)
                    found.setdefault(placed, case).mutants.append(mutant)
            except BeyondAnalysis:
                are_all = False
            except OverBudget:
                return Suite(self.table, [*found.values()], False)
            if progress:
                progress(done, len(self.mutants))
        return Suite(self.table, self._needed(found), are_all)

    def _needed(self, found: dict[TestRun, Case]) -> list[Case]:
        """A case goes if the others happen to show all its slips too."""
        spare: set[TestRun] = set()
        for placed, case in found.items():
            spare.add(placed)
            heirs = list(
                takewhile(bool, (self.pins.catching(mutant, spare) for mutant in case.mutants))
            )
            if len(heirs) < len(case.mutants):
                spare.remove(placed)
                continue
            for heir, mutant in zip(filter(None, heirs), case.mutants, strict=True):
                found[heir].mutants.append(mutant)
        return [case for placed, case in found.items() if placed not in spare]

    def _is_cut(self, mutant: RowMutant) -> bool:
        """Whether the slipped cell is a plain cut of its column, like `< 2` but not `< limit`."""
        if mutant.column is None or not mutant.row:
            return False
        return is_mask(
            mutant.row.cells[mutant.column].test, self.table.conditions[mutant.column].kind
        )

    def _new_pin(self, mutant: Mutant) -> TestRun | None:
        """None if the slip is proved to change nothing."""
        if isinstance(mutant, RowMutant) and (mutant.column is None or mutant in self.boxes):
            example = self._near_row(mutant)
        else:
            example = self._anywhere(mutant)
        if example is None:
            return None
        if self.regions.doubtful:
            _known(verdict_of(self.table, self.table.rows, example))
        self.space.budget.spend(len(self.table.rows) * len(self.table.conditions) // 2)
        return self.pins.add(Assertion(example, frozenset(self.table.outputs)))

    def _near_row(self, mutant: RowMutant) -> Example | None:
        """Where the same rows decide and their outcomes are fixed, one input speaks for all."""
        table, has_formulas = self.table, False
        for box, others in self._parts(mutant):
            if (example := self.space.example(box)) is None:
                continue
            inputs = self.space.seen_by(table, example)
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
        """Where the slip could show, cut so that the same other rows decide in all of a part."""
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
        comparison = diff(table, mutated)
        for example, *_verdicts in comparison.differences:
            # To `diff`, DMN's null for no match is a gap. To a test, it is a null like any other.
            ours, theirs = (verdict_of(each, each.rows, example) for each in (table, mutated))
            if not ours.agrees_with(theirs):
                return example
        if not comparison.equal:
            raise BeyondAnalysis
        return None


def _known(verdict: Verdict) -> Verdict:
    if verdict.fault == "undecided":
        raise BeyondAnalysis
    return verdict

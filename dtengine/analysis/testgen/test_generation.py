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
from dtengine.analysis.diff import Verdict, diff
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, Space, is_mask
from dtengine.analysis.testgen.coverage import Assertion, MutationCoverage, Placed, verdict
from dtengine.analysis.testgen.mutants import Mutant, RowMutant, slips
from dtengine.i18n import _
from dtengine.model import CELL, COIN, GridSpec, Table

FEW_INPUTS = 64
_STEPS_A_DIFF, _STEPS_A_CELL = 20_000, 10


@dataclass
class Case:
    inputs: Example
    verdict: Verdict
    slips: list[Mutant] = field(default_factory=list)


@dataclass(frozen=True)
class Suite:
    table: Table
    cases: list[Case]
    are_all: bool = True  # False if some slip could be neither shown nor proved harmless

    def uncovered(self, pins: MutationCoverage) -> list[Case]:
        def is_pinned(case: Case) -> bool:
            if case.slips:
                return all(pins.catching(slip) for slip in case.slips)
            return any(case.inputs.items() <= p.pin.inputs.items() for p in pins.placed)

        return [case for case in self.cases if not is_pinned(case)]


def generate_cases(table: Table, progress: Progress | None = None) -> Suite:
    limits.COVERED_CELLS.enforce(len(table.rows) * len(table.conditions), table.position)
    for name in (name for name, requirement in table.requires.items() if requirement.hides):
        message = _("no case can set `{name}`, which only another decision gives", name=name)
        raise UndecidedError(message, table.position)
    inputs = list(islice(_all_inputs(table, table.grid), FEW_INPUTS + 1)) if table.grid else []
    if 0 < len(inputs) <= FEW_INPUTS:
        return Suite(table, [Case(each, verdict(table, table.rows, each)) for each in inputs])
    return _Finder(table).cases(progress)


def _all_inputs(table: Table, spec: GridSpec) -> Iterator[Example]:
    tosses = [{COIN: True}, {COIN: False}] if COIN in table.inputs else [{}]
    states = range(len(spec.states))
    for state, counts, toss in product(states, spec.possible_counts(table.inputs), tosses):
        yield {CELL: state, **counts, **toss}


class _Finder:
    """Takes each slip in turn. If no case shows it yet, an input that does is the next case."""

    def __init__(self, table: Table) -> None:
        self.table, self.pins, self.slips = table, MutationCoverage(table), list(slips(table))
        # With the slipped cells on its axes too, the space tells where each differs from its own.
        rows = {
            s: s.row for s in self.slips if isinstance(s, RowMutant) and s.row and self._is_cut(s)
        }
        slipped = replace(table, rows=tuple(rows.values()))
        self.space = Space([table, slipped], table.inputs, Budget(len(self.slips)))
        self.regions = Regions(table, self.space)
        self.boxes = dict(zip(rows, self.space.boxes(slipped)[0], strict=True))

    def cases(self, progress: Progress | None) -> Suite:
        found: dict[Placed, Case] = {}
        are_all = not self.regions.doubtful
        for done, slip in enumerate(self.slips):
            try:
                if placed := self.pins.catching(slip) or self._new_pin(slip):
                    case = Case(dict(placed.pin.inputs), placed.verdict)
                    found.setdefault(placed, case).slips.append(slip)
            except BeyondAnalysis:
                are_all = False
            except OverBudget:
                return Suite(self.table, [*found.values()], False)
            if progress:
                progress(done, len(self.slips))
        return Suite(self.table, self._needed(found), are_all)

    def _needed(self, found: dict[Placed, Case]) -> list[Case]:
        """A case goes if the others happen to show all its slips too."""
        spare: set[Placed] = set()
        for placed, case in found.items():
            spare.add(placed)
            heirs = list(takewhile(bool, (self.pins.catching(slip, spare) for slip in case.slips)))
            if len(heirs) < len(case.slips):
                spare.remove(placed)
                continue
            for heir, slip in zip(filter(None, heirs), case.slips, strict=True):
                found[heir].slips.append(slip)
        return [case for placed, case in found.items() if placed not in spare]

    def _is_cut(self, slip: RowMutant) -> bool:
        """Whether the slipped cell is a plain cut of its column, like `< 2` but not `< limit`."""
        if slip.column is None or not slip.row:
            return False
        return is_mask(slip.row.cells[slip.column].test, self.table.conditions[slip.column].kind)

    def _new_pin(self, slip: Mutant) -> Placed | None:
        """None if the slip is proved to change nothing."""
        if isinstance(slip, RowMutant) and (slip.column is None or slip in self.boxes):
            example = self._near_row(slip)
        else:
            example = self._anywhere(slip)
        if example is None:
            return None
        if self.regions.doubtful:
            _known(verdict(self.table, self.table.rows, example))
        self.space.budget.spend(len(self.table.rows) * len(self.table.conditions) // 2)
        return self.pins.add(Assertion(example, frozenset(self.table.outputs)))

    def _near_row(self, slip: RowMutant) -> Example | None:
        """Where the same rows decide and their outcomes are fixed, one input speaks for all."""
        table, has_formulas = self.table, False
        for box, others in self._parts(slip):
            if (example := self.space.example(box)) is None:
                continue
            inputs = self.space.seen_by(table, example)
            places = list(members(others | 1 << slip.at))
            rows = [table.rows[at] for at in places if at < len(table.rows)]
            slipped = [slip.row if row is table.rows[slip.at] else row for row in rows]
            self.space.budget.spend(_STEPS_A_CELL * len(rows) * len(box))
            ours, theirs = (verdict(table, [*filter(None, r)], inputs) for r in (rows, slipped))
            if not _known(ours).agrees_with(theirs):
                return inputs
            has_formulas |= not all(is_fixed(self.regions.outcomes[at]) for at in places)
        return self._anywhere(slip) if has_formulas else None

    def _parts(self, slip: RowMutant) -> Iterator[tuple[Box, int]]:
        """Where the slip could show, cut so that the same other rows decide in all of a part."""
        own, search = self.regions.boxes[slip.at], self.regions.search
        slipped = self.boxes.get(slip)
        for box in [*minus(own, slipped), *minus(slipped, own)] if slipped else [own]:
            if all(box):
                others = search.index.everything & ~(1 << slip.at)
                yield from search.cases(box, others, self.regions.deciding)

    def _anywhere(self, slip: Mutant) -> Example | None:
        table = self.table
        slipped = slip.table(table) if isinstance(slip, RowMutant) else slip
        self.space.budget.spend(_STEPS_A_DIFF + 100 * len(table.rows) * len(self.space.full))
        comparison = diff(table, slipped)
        for example, *_verdicts in comparison.differences:
            # To `diff`, DMN's null for no match is a gap. To a test, it is a null like any other.
            ours, theirs = (verdict(each, each.rows, example) for each in (table, slipped))
            if not ours.agrees_with(theirs):
                return example
        if not comparison.equal:
            raise BeyondAnalysis
        return None


def _known(verdict: Verdict) -> Verdict:
    if verdict.fault == "undecided":
        raise BeyondAnalysis
    return verdict

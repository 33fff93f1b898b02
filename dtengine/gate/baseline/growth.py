"""Whether a finding covers more inputs than it did, even if the rows are divided differently."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from dtengine.analysis import (
    MOST_KEPT,
    Box,
    Finding,
    OverBudget,
    Undecided,
    disagree,
    merged,
    set_of,
)
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import reading_order
from dtengine.feel import TRUE, Expr
from dtengine.gate.baseline.canonical import Row
from dtengine.gate.baseline.entries import Entry, Reading
from dtengine.gate.baseline.joint_space import JointSpace, Part
from dtengine.model import HitPolicy, Table

_MOST_BOXES = 20 * MOST_KEPT  # before they are merged


class Growth:
    """`domain` has the recorded values of each input whose values have changed."""

    def __init__(
        self,
        table: Table,
        reading: Reading,
        recorded: Sequence[Entry],
        today: Sequence[Entry],
        domain: Row = (),
    ) -> None:
        self.table, self.reading, self.domain = table, reading, domain
        self.recorded, self.today = recorded, today
        self.unchanged = set() if domain else set(recorded) & set(today)
        self.is_cut_short = False  # the last search may have missed new cases

    @cached_property
    def joint(self) -> JointSpace:
        return JointSpace(self.table, self.reading.regions, self.recorded, self.domain)

    @cached_property
    def _parts(self) -> dict[tuple[str, str, bool], list[Part]]:
        """Only entries with the same code, and about the same, can stand for each other."""
        found: dict[tuple[str, str, bool], list[Part]] = {}
        for is_recorded, entries in ((True, self.recorded), (False, self.today)):
            for entry in entries:
                if part := self.joint.part(entry, is_recorded):
                    found.setdefault((entry.code, entry.about, is_recorded), []).append(part)
        return found

    def new_cases(self, entry: Entry, model: Finding) -> list[Finding] | None:
        """Findings like `model`, for the inputs of today's entry that no recorded entry has.

        None if the entry is new as a whole, or if that cannot be ruled out.
        """
        self.is_cut_short, cases, boxes = False, [], []
        if entry in self.unchanged:
            return []
        known = self._parts.get((entry.code, entry.about, True)) if self.recorded else None
        if not known or not (whole := self.joint.part(entry, is_recorded=False)):
            return None
        self.joint.regions.budget.renew()
        try:
            for box in self.joint.outside(whole, known):
                boxes.append(box)
                if len(boxes) > _MOST_BOXES:
                    raise OverBudget
        except Undecided:
            self.is_cut_short = True
        self.joint.regions.budget.renew()
        for box in sorted(merged(boxes), key=reading_order):
            try:
                cases += self._case(model, whole.excluded, box)
            except Undecided:
                self.is_cut_short = True
            if len(cases) > MOST_KEPT * entry.is_all_gaps:
                self.is_cut_short = True
                break
        return None if self.is_cut_short and not cases else cases

    def old_cases(self, entry: Entry, model: Finding) -> list[Finding]:
        """One finding for each recorded entry that still has inputs of today's entry."""
        cases: list[Finding] = []
        whole = self.joint.part(entry, is_recorded=False)
        assert whole
        self.joint.regions.budget.renew()
        with suppress(Undecided):
            for box, excluded in self._parts[entry.code, entry.about, True]:
                holes = self.joint.holes(Part(box, excluded | whole.excluded))
                cases += islice((c for h in holes for c in self._case(model, whole.excluded, h)), 1)
        return cases

    def has_shrunk(self, entry: Entry) -> bool:
        """Whether some or all inputs of a recorded entry no longer have its finding."""
        if entry in self.unchanged:
            return False
        others = self._parts.get((entry.code, entry.about, False)) if self.today else None
        if not others or not (whole := self.joint.part(entry, is_recorded=True)):
            return True
        self.joint.regions.budget.renew()
        with suppress(Undecided):
            outside = self.joint.outside(whole, others)
            return not self._has_input(self.joint.holes(whole)) or self._has_input(outside)
        return True

    def _has_input(self, boxes: Iterator[Box]) -> bool:
        return any(self.joint.regions.space.example(box) is not None for box in boxes)

    def _case(self, model: Finding, excluded: int, box: Box) -> list[Finding]:
        """The finding for an input in the box, if there is one."""
        regions, rows = self.joint.regions, [number - 1 for number in model.rules]
        example = regions.witness(set_of(rows), excluded, self._constraint(model), box)
        if example is None:
            return []
        if model.row is None:  # its message is about its own example
            return [model]
        case = finding(
            regions, model.code, model.severity, model.message, model.help, rows, example, box
        )
        return [replace(case, row=(case.row or ())[: len(self.table.conditions)])]

    def _constraint(self, model: Finding) -> Expr:
        """Under `unique`, two rules are at fault even where they agree."""
        if model.code != "conflict" or self.table.hit is HitPolicy.UNIQUE:
            return TRUE
        return disagree(*(self.joint.regions.outcomes[number - 1] for number in model.rules))

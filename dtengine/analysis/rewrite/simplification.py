"""A smaller table that decides the same, proved equal before it is handed over."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dtengine.analysis import (
    Box,
    Budget,
    Outcome,
    OverBudget,
    Progress,
    Undecided,
    UndecidedError,
    meet,
    members,
    minus,
)
from dtengine.analysis.checks import require_consistent
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import greedy
from dtengine.analysis.rewrite.exhaustive import minimum
from dtengine.analysis.rewrite.rows import size, with_rows, without_idle_columns
from dtengine.analysis.space import Regions, Space
from dtengine.i18n import _
from dtengine.model import Table

MOST_ROUNDS = 3


class Simplified(NamedTuple):
    table: Table
    is_minimum: bool  # no table with these columns and actions has fewer rows, or then cells


def simplify(table: Table, progress: Progress | None = None) -> Simplified:
    """Gaps stay gaps. A table with any other error has no one meaning to keep, and is refused."""
    regions = Regions.of(table, progress=progress)
    require_consistent(regions, _("mend these errors first: simplifying would hide them"))
    regions.budget.renew()
    start = smaller = greedy.folded(regions)
    for _round in range(MOST_ROUNDS):
        before = size(smaller)
        for step in (greedy.pruned, greedy.joined, greedy.widened, greedy.pruned):
            with suppress(OverBudget):
                smaller = step(Regions.of(smaller, progress=progress))
        if size(smaller) == before:
            break
    is_minimum = False
    with suppress(Undecided):
        least, is_minimum = minimum(Regions.of(start, progress=progress)), True
        smaller = min(start, least, smaller, key=size)
    smaller = without_idle_columns(_with_notes(min(start, smaller, key=size), start))
    if not diff(table, smaller, progress).equal:
        message = _("the smaller table could not be proved equal, so it was not written")
        raise UndecidedError(message, table.position)
    return Simplified(smaller, is_minimum)


def _with_notes(new: Table, old: Table) -> Table:
    if new is old or not any(row.note for row in old.rules):
        return new
    space = Space([old, new], old.inputs, Budget(len(old.rows)))
    before, after = Regions(old, space), Regions(new, space)
    rows = list(new.rows)
    with suppress(OverBudget):
        for at in members(after.rules):
            heirlooms = (
                old.rows[o].note for o in _forebears(before, after.boxes[at], after.outcomes[at])
            )
            rows[at] = replace(rows[at], note="; ".join(dict.fromkeys(filter(None, heirlooms))))
    return with_rows(new, rows)


def _forebears(old: Regions, box: Box, outcome: Outcome) -> list[int]:
    """The old rules whose work a new one took over: whole, or failing that, in part."""
    possible = old.space.possible
    alike = members(old.search.index.touching(box, old.by_outcome.get(outcome, 0)))
    in_part = [at for at in alike if possible(meet(box, old.boxes[at]))]
    return [at for at in in_part if not any(map(possible, minus(old.boxes[at], box)))] or in_part

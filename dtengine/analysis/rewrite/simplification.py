"""Finding a smaller table, and proving that it decides the same."""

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
    intersection,
    members,
    minus,
    with_every_null,
)
from dtengine.analysis.checks import require_consistent
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import greedy
from dtengine.analysis.rewrite.exhaustive import minimum
from dtengine.analysis.rewrite.rows import size, with_rows, without_unused_columns
from dtengine.analysis.space import Regions, Space
from dtengine.i18n import _
from dtengine.model import Table

MOST_ROUNDS = 3


class Simplified(NamedTuple):
    table: Table
    is_minimum: bool  # no table with these columns and actions has fewer rows, or then cells


def simplify(table: Table, progress: Progress | None = None) -> Simplified:
    """Gaps stay gaps. A table with any other error is refused, since its meaning is unclear."""
    refusal = _("mend these errors first: simplifying would hide them")
    require_consistent(Regions.of(table, progress=progress), refusal)
    original = with_every_null(table)
    start = smaller = greedy.folded(Regions.of(original, progress=progress))
    for _round in range(MOST_ROUNDS):
        before = size(smaller)
        for step in (greedy.pruned, greedy.joined, greedy.widened, greedy.pruned):
            with suppress(OverBudget):
                smaller = step(Regions.of(smaller, progress=progress))
        if size(smaller) == before:
            break
    least = None
    with suppress(Undecided):
        least = minimum(Regions.of(start, progress=progress))
    # Rules may conflict on a null that `check` leaves out, and the smallest table may lose that.
    for candidate in sorted(filter(None, (start, least, smaller)), key=size):
        if diff(original, candidate, progress, isolated=True).equal:
            rows = _with_notes(candidate, start).rows
            is_minimum = least is not None and size(candidate) <= size(least)
            return Simplified(without_unused_columns(replace(table, rows=rows)), is_minimum)
    message = _("the smaller table could not be proved equal, so it was not written")
    raise UndecidedError(message, table.position)


def _with_notes(new: Table, old: Table) -> Table:
    if new is old or not any(row.note for row in old.rules):
        return new
    space = Space([old, new], old.inputs, Budget(len(old.rows)))
    before, after = Regions(old, space), Regions(new, space)
    rows = list(new.rows)
    with suppress(OverBudget):
        for at in members(after.rules):
            replaced = _replaced_rules(before, after.boxes[at], after.outcomes[at])
            notes = (old.rows[each].note for each in replaced)
            rows[at] = replace(rows[at], note="; ".join(dict.fromkeys(filter(None, notes))))
    return with_rows(new, rows)


def _replaced_rules(old: Regions, box: Box, outcome: Outcome) -> list[int]:
    """The old rules that a new rule covers; if there are none, those that it partly covers."""
    possible = old.space.possible
    alike = members(old.search.index.touching(box, old.by_outcome.get(outcome, 0)))
    in_part = [at for at in alike if possible(intersection(box, old.boxes[at]))]
    return [at for at in in_part if not any(map(possible, minus(old.boxes[at], box)))] or in_part

"""Quick ways to a smaller table. Each step keeps the meaning, and none looks ahead."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from dtengine.analysis import Box, OverBudget, is_fixed, members, merged, set_of, with_mask
from dtengine.analysis.checks import redundant_rules
from dtengine.analysis.rewrite.rows import new_row, with_rows
from dtengine.analysis.space import Regions
from dtengine.model import HitPolicy, Rule, Section, Table

_MAY_OVERLAP = (HitPolicy.ANY, HitPolicy.FIRST, HitPolicy.PRIORITY)


def folded(regions: Regions) -> Table:
    """Turns missing rows into rules, and drops the rows that change no decision."""
    table, rows = regions.table, []
    acting = regions.rules | regions.missing
    for at, row in enumerate(table.rows):
        if regions.missing >> at & 1:
            is_alone = table.hit is not HitPolicy.COUNT and not regions.touching(at, acting)
            can_be_rule = is_alone or table.hit in _MAY_OVERLAP
            rows.append(replace(row, section=Section.RULES) if can_be_rule else row)
        elif regions.unfilled >> at & 1:
            matters = table.otherwise or table.hit.returns_many or table.dialect.null_without_match
            rows += [row] if matters or row.note else []  # a note there is work still to be done
        elif not regions.proved >> at & 1:
            rows.append(row)
    return with_rows(table, rows)


def pruned(regions: Regions) -> Table:
    gone: set[int] = set()
    with suppress(OverBudget):
        gone.update(at for at in members(regions.rules) if not regions.is_reached(at))
        gone.update(at for at, _kept in redundant_rules(regions))
    return with_rows(
        regions.table, (row for at, row in enumerate(regions.table.rows) if at not in gone)
    )


def widened(regions: Regions) -> Table:
    """Widens each rule wherever that changes no decision."""
    rows = list(regions.table.rows)
    with suppress(OverBudget):
        for at in members(regions.rules):
            box = regions.boxes[at]
            for only_dashes in (True, False):
                for axis in range(len(box)):
                    for mask in _wider_masks(regions, at, box, axis, only_dashes):
                        strip = with_mask(box, axis, mask & ~box[axis])
                        if strip[axis] and _is_harmless(regions, at, strip):
                            box = with_mask(box, axis, box[axis] | mask)
            if box != regions.boxes[at]:
                rows[at] = new_row(regions, Section.RULES, box, rows[at].action, rows[at].note)
    return with_rows(regions.table, rows)


def _wider_masks(regions: Regions, at: int, box: Box, axis: int, only_dashes: bool) -> list[int]:
    full = regions.space.full[axis]
    if only_dashes or box[axis] == full:
        return [full]
    regions.budget.spend(len(box))
    alike = regions.search.index.touching(
        with_mask(box, axis, full), regions.by_outcome[regions.outcomes[at]]
    )
    return [*dict.fromkeys(regions.boxes[other][axis] for other in members(alike))]


def _is_harmless(regions: Regions, at: int, strip: Box) -> bool:
    hit, cover = regions.table.hit, 0
    regions.budget.spend(len(strip))
    if hit in (HitPolicy.ANY, HitPolicy.FIRST) or (
        hit is HitPolicy.PRIORITY and all(map(is_fixed, regions.by_outcome))
    ):
        near = regions.search.index.touching(strip, regions.rules & ~regions.overriding(at))
        alike = near & regions.by_outcome[regions.outcomes[at]]
        # A rule with the same outcome makes its box safe, unless another outcome can win there.
        safe = set_of(
            other for other in members(alike) if not regions.overriding(other) & near & ~alike
        )
        cover = regions.overriding(at) | safe
    return not regions.search.has_hole(strip, cover | regions.assumed)


def joined(regions: Regions) -> Table:
    """Where rules must not overlap, two with one outcome can still join along a column."""
    table = regions.table
    if table.hit in _MAY_OVERLAP:
        return table
    return with_rows(table, [*_joined_rules(regions), *table.impossible, *table.missing])


def _joined_rules(regions: Regions) -> Iterator[Rule]:
    groups = [[*members(rules)] for rules in regions.by_outcome.values()]
    if regions.table.hit.returns_lists:  # the order shows in the result, so only neighbours join
        runs = groupby(members(regions.rules), regions.outcomes.__getitem__)
        groups = [[*run] for _outcome, run in runs]
    for group in groups:
        rules, rows = set_of(group), [regions.rows[at] for at in group]
        boxes = merged(regions.boxes[at] for at in group)
        overlaps = regions.table.hit is not HitPolicy.UNIQUE and any(
            regions.touching(at, rules) for at in group
        )
        if overlaps or len(boxes) == len(group):
            yield from rows
        else:
            yield from (new_row(regions, Section.RULES, box, rows[0].action) for box in boxes)

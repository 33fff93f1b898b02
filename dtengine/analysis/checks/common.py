"""What the checks share."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import Box, Finding, Severity, below, members
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, row_of


def finding(
    regions: Regions,
    code: str,
    severity: Severity,
    message: str,
    advice: str,
    about: Sequence[int] = (),
    example: Example | None = None,
    box: Box | None = None,
) -> Finding:
    """`about` is the rows concerned, the subject first."""
    rows = [regions.rows[at] for at in about]
    return Finding(
        code,
        severity,
        message,
        position=rows[0].position if rows else regions.table.position,
        rules=tuple(row.number for row in rows if row.number),
        row=None
        if box is None or regions.only_counts
        else row_of(regions.space, regions.table, box),
        example=None if regions.space.literal else example,
        help=advice,
    )


def touching_pairs(
    regions: Regions, rows: int, but_alike: bool = False
) -> Iterator[tuple[int, int]]:
    for first in members(rows):
        later = rows & ~below(first)
        if but_alike:
            later &= ~regions.by_outcome.get(regions.outcomes[first], 0)
        yield from ((first, second) for second in members(regions.touching(first, later)))

"""What the checks share."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from dtengine.analysis import Box, Finding, Severity, Undecided, members
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions, row_of
from dtengine.analysis.symbolic import MODEL_INPUT, Formula, ModelInputs, ModelSpace, replay
from dtengine.feel import Expr, Literal, Mistake, Test, Unsupported, same, walk

Part = TypeVar("Part", Unsupported, Mistake)


def finding(
    regions: Regions,
    code: str,
    severity: Severity,
    message: str,
    advice: str,
    about: Sequence[int] = (),
    example: Example | None = None,
    box: Box | None = None,
    column: int | None = None,
    part: Unsupported | Mistake | None = None,
) -> Finding:
    """`about` has the places of the rows. The first is at fault, perhaps in one `column`."""
    rows = [regions.rows[at] for at in about]
    position = rows[0].position if rows else regions.table.position
    is_shown = not regions.only_counts  # cells and exact positions are slow to work out
    if column is not None and is_shown:
        position = rows[0].position_of(column)
        position = position.find(part.text, part.span) if part else position
    found = Finding(
        code,
        severity,
        message,
        position=position,
        rules=tuple(row.number for row in rows if row.number),
        row=row_of(regions.space, regions.table, box) if box is not None and is_shown else None,
        example=None if regions.space.independent else example,
        help=advice,
    )
    space = regions.space
    if example is not None and is_shown and isinstance(space, ModelSpace):
        return _in_the_model(found, example, space.execution.inputs)
    return found


def _in_the_model(found: Finding, example: Example, inputs: ModelInputs) -> Finding:
    """With the example in the model's inputs, if the interpreter confirms that they lead there."""
    table = inputs.table
    own = {name: value for name, value in example.items() if name != MODEL_INPUT}
    if MODEL_INPUT in example:
        run = replay(table, example[MODEL_INPUT])
        if not run.error and all(same(run.inputs[name], own[name]) for name in table.inputs):
            given, is_free = example[MODEL_INPUT], bool(inputs.free)
            return replace(found, example=given, feeds=run.feeds, perhaps_unreachable=is_free)
    return replace(found, example=own, perhaps_unreachable=True)


def failure_before(regions: Regions, fails: Formula, code: str) -> Finding | None:
    """An input that fails before it reaches the table's rows, with the interpreter's message."""
    space = regions.space
    assert isinstance(space, ModelSpace)
    inputs = space.execution.inputs
    with suppress(Undecided):
        if (example := space.model.example([fails])) is None:
            return None
        if message := replay(inputs.table, example).error:
            found = Finding(code, "error", message, inputs.table.position, example=example)
            return replace(found, perhaps_unreachable=bool(inputs.free))
    regions.is_undecided = True
    return None


def parts_of(node: Expr | Test, kind: type[Part]) -> list[Part]:
    return [] if type(node) is Literal else [part for part in walk(node) if isinstance(part, kind)]


def touching_later(regions: Regions, rows: int) -> Iterator[tuple[int, int]]:
    """Each of the rows that touches some later ones, with the set of those."""
    for first in members(rows):
        if later := regions.touching(first, rows) >> first << first:
            yield first, later

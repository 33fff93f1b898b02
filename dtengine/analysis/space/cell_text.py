"""Turning boxes back into cells, in the spelling that the table already uses."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice, product

from dtengine import feel
from dtengine.analysis import Box, intersection, lowest, members, merged, with_mask
from dtengine.analysis.space.axes import Column
from dtengine.analysis.space.space import Group, Space
from dtengine.feel import ANYTHING, FALSE, NULL, SUBJECT, TRUE, Expr, Kind, Test, Value, truth_of
from dtengine.model import CELL, DASH, Cell, Table, never_null

MOST_POINTS = 48
MOST_PARTS = 8
# A gap that is split only to leave out 30 February is harder to read, and slow to work out.
_NEVER_SPLIT = {Kind.DATE, Kind.DATE_TIME, Kind.TIME, Kind.LIST}
_DIGITS: dict[Test, str] = {feel.Equals(TRUE): "1", feel.Equals(FALSE): "0"}
_YES_AND_NO = [
    (spell(yes), spell(no))
    for yes, no in map(
        str.split, ("y n", "s n", "t f", "v f", "yes no", "sim não", "sí no", "true false")
    )
    for spell in (str.lower, str.upper, str.title)
]


def reading_order(box: Box) -> list[tuple[int, int]]:
    """Sorts rows as the dojo lists them: 1, then -, then 0."""
    return [(lowest(mask), mask) for mask in box]


def row_of(space: Space, table: Table, box: Box) -> tuple[str, ...]:
    """For a finding, where yes and no are always 1 and 0."""
    return tuple(_DIGITS.get(test, text) for text, test in cells_of(space, table, box))


def cells_of(space: Space, table: Table, box: Box) -> tuple[Cell, ...]:
    cells = []
    for number, column in enumerate(space.columns[table]):
        cells.append(_cell(space, table, number, box))
        for axis in (column.axis, *column.own_axes.values()):  # two columns may share one
            box = with_mask(box, axis, space.full[axis])
    return tuple(cells)


def _cell(space: Space, table: Table, number: int, box: Box) -> Cell:
    column = space.columns[table][number]
    segments, mask = space.axes[column.axis].segments, box[column.axis]
    three_valued_tests = table.dialect.three_valued_tests
    test = segments.test(mask, feel.Literal, three_valued_tests)
    if answers := _own_axis_answers(space, column, box):
        if test is ANYTHING and len(answers) == 1 and answers[0][1]:
            return Cell(answers[0][0], column.tests[answers[0][0]])
        excepted = feel.options(test.test) if isinstance(test, feel.Not) else ()
        failed = feel.one_of([*excepted, *(column.tests[own] for own, _holds in answers)])
        all_fail = (test is ANYTHING or excepted) and not any(holds for _own, holds in answers)
        if all_fail and not segments.null and not _can_be_null(failed, table, number):
            test = feel.Not(failed)
            return Cell(feel.unparse_test(test), test)
        subject = feel.Name(SUBJECT, table.conditions[number].kind)
        parts = [] if test is ANYTHING else [_as_expression(subject, test, bool(segments.null))]
        for own, holds in answers:
            constraint = _as_expression(subject, column.tests[own])
            parts.append(constraint if holds else _negated(constraint))
        test = feel.Predicate(parts[0] if len(parts) == 1 else feel.apply("and", *parts))
        return Cell(feel.unparse_test(test), test)
    if test is ANYTHING:
        return DASH
    if text := column.spellings.get(mask):
        return Cell(text, column.tests[text])
    if test in _DIGITS:
        return Cell(_yes_no_words(space, table).get(test, _DIGITS[test]), test)
    in_words = segments.test(mask, lambda value: _word(table, number, value), three_valued_tests)
    return Cell(feel.unparse_test(in_words), test)


def _can_be_null(test: Test, table: Table, number: int) -> bool:
    """In DMN the negation of such a test does not match all that the test leaves."""
    subject, ends = table.conditions[number].expr, feel.operands(test, only_ends=True)
    predicates = (truth_of(subject, x) for x in feel.walk(test) if isinstance(x, feel.Predicate))
    return table.dialect.three_valued_tests and not all(
        never_null(part, table.inputs) for part in (*ends, *predicates)
    )


def _own_axis_answers(space: Space, column: Column, box: Box) -> list[tuple[str, bool]]:
    """Each cell whose own axis the box narrows, and whether the cell matches there."""
    return [
        (text, box[axis] == column.masks[text][1])
        for text, axis in column.own_axes.items()
        if box[axis] != space.full[axis]
    ]


def _as_expression(subject: Expr, test: Test, nullable: bool = True) -> Expr:
    """A test with `?` in it cannot stand after `in`, so it is taken apart.

    If it is not `nullable`, null is not named, since that would bring null into the check.
    """
    if isinstance(test, feel.Predicate):
        return test.condition
    if not feel.has_part(test, feel.Predicate):
        return feel.In(subject, test)
    if isinstance(test, feel.Not) and test.three_valued:
        return truth_of(subject, test)
    if isinstance(test, feel.Not):
        fails = _negated(_as_expression(subject, test.test))
        return feel.apply("and", feel.apply("!=", subject, NULL), fails) if nullable else fails
    return feel.any_of(_as_expression(subject, option) for option in feel.options(test))


def _negated(constraint: Expr) -> Expr:
    """True where the constraint is false or null. A cell `not(...)` would treat null otherwise."""
    return feel.apply("!=", constraint, TRUE)


def _yes_no_words(space: Space, table: Table) -> dict[Test, str]:
    """As the table spells them. If it has only `Y`, then no is `N`."""
    columns = zip(space.columns[table], table.conditions, strict=True)
    cells = (pair for column, c in columns if c.is_yes_no for pair in column.tests.items())
    used = {test: text for text, test in cells if feel.yes_or_no(text) is not None}
    pairs = (pair for pair in _YES_AND_NO for text in used.values() if text in pair)
    return dict(zip(_DIGITS, next(pairs, ()), strict=False)) | used


def _word(table: Table, number: int, value: Value) -> Expr:
    """A declared value is written as its name, without quotes."""
    expr = table.conditions[number].expr
    if table.grid and expr == feel.Name(CELL, Kind.NUMBER):
        value = table.grid.states[value].name
    elif not isinstance(expr, feel.Name) or value not in table.inputs[expr.name].listed:
        return feel.Literal(value)
    is_word = isinstance(value, str) and (table.grid or feel.is_bare(value))
    return feel.Name(value, Kind.TEXT) if is_word else feel.Literal(value)


def possible_parts(space: Space, table: Table, box: Box) -> list[Box]:
    """The box without its impossible cases, if that takes few rows; else the box itself."""
    own_axes = {axis for column in space.columns[table] for axis in column.own_axes.values()}
    choices = []
    for group in space.linked:
        kinds = (space.solver.domains[name].kind for name in group.inputs)
        if own_axes.isdisjoint(group.axes) and _NEVER_SPLIT.isdisjoint(kinds):
            found = list(islice(_points(space, group, box), MOST_POINTS + 1))
            choices.append(merged(found) if len(found) <= MOST_POINTS else [box])
    combined = islice(product(*choices), MOST_PARTS + 1)
    parts = [reduce(intersection, choice, box) for choice in combined]
    return parts if len(parts) <= MOST_PARTS else [box]


def _points(space: Space, group: Group, box: Box, depth: int = 0) -> Iterator[Box]:
    """The possible parts of a box that have one segment on each of the group's axes."""
    if depth == len(group.axes):
        yield box
        return
    axis = group.axes[depth]
    for segment in members(box[axis]):
        if space.possible(part := with_mask(box, axis, 1 << segment)):
            yield from _points(space, group, part, depth + 1)

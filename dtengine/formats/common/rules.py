"""Binding the rows of all three sections. Several broken rows are reported at once."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import getitem

from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Equals, Literal, Name, Scope, Test, read_test, yes_or_no
from dtengine.formats.common.actions import ActionReader, values_first
from dtengine.formats.common.document import RawRow, RawTable
from dtengine.formats.common.rows import DASHES, WILDCARDS, cells_and_action, position_in_row
from dtengine.i18n import _
from dtengine.model import DASH, UNDECLARED, Action, Cell, Condition, Domain, Rule, Section
from dtengine.position import Position
from dtengine.text import excerpt

MOST_ERRORS = 10
_DASHED = re.compile(r"([\d.]+)\s*[-–]\s*([\d.]+)")  # `18-65` would be read as -47


class CellReader(dict[str, Cell]):
    """A column's cells by their text. A large table repeats them, so each is parsed once."""

    def __init__(self, condition: Condition, inputs: Mapping[str, Domain], scope: Scope) -> None:
        super().__init__(dict.fromkeys(DASHES, DASH))
        own = inputs[condition.expr.name] if isinstance(condition.expr, Name) else UNDECLARED
        self.condition, self.scope = condition, values_first(scope, own)
        self.shared: dict[str, Cell] = {}  # the cells of columns that read them the same way

    def __missing__(self, text: str) -> Cell:
        try:
            self[text] = self.shared[text] = self.shared.get(text) or Cell(text, self._test(text))
        except TableError as error:
            if self.condition.is_yes_no and text.isalnum():
                error.message = _("a yes/no column takes 1, 0 or -")
            raise cell_error(text, self.condition.heading, error) from None
        return self[text]

    def _test(self, text: str) -> Test:
        if self.condition.is_yes_no and (answer := yes_or_no(text)) is not None:
            return Equals(Literal(answer))
        if ends := _DASHED.fullmatch(text):
            raise TableError(
                _("write a range as `{a}..{b}`, or a subtraction in brackets", a=ends[1], b=ends[2])
            )
        return read_test(text, self.scope, self.condition.kind)


def cell_error(text: str, heading: str, error: TableError) -> TableError:
    message = _(
        "the cell `{cell}` under `{column}`: {cause}",
        cell=excerpt(text),
        column=excerpt(heading),
        cause=error.message,
    )
    if text.lower() in WILDCARDS:
        message = _("{message}; write `-` for any value", message=message)
    return TableError(message, error.position)


def read_rules(
    raw: RawTable,
    conditions: Sequence[Condition],
    inputs: Mapping[str, Domain],
    scope: Scope,
    actions: ActionReader,
) -> tuple[Rule, ...]:
    columns = [CellReader(condition, inputs, scope) for condition in conditions]
    tests: dict[object, dict[str, Cell]] = {}
    for each in columns:  # columns of one kind have many cells in common
        each.shared = tests.setdefault(
            (each.condition.kind, each.condition.is_yes_no, id(each.scope)), {}
        )
    all_yes_no = all(condition.is_yes_no for condition in conditions)
    rows: list[Rule] = []
    waiting: list[int] = []  # rows that share the next action
    errors: list[DtengineError] = []
    for number, row in enumerate(raw.rows, 1):
        locate = partial(position_in_row, row, len(columns), all_yes_no)
        try:
            with located(row.position):
                texts, then = cells_and_action(row, len(columns), all_yes_no)
            cells, action = _read_row(row, texts, then, columns, actions, locate)
        except TableError as error:
            errors.append(error)
            if len(errors) == MOST_ERRORS:
                break
            continue
        note = " ".join(row.note.split())
        if then is not None:
            for at in waiting:
                if rows[at].section is row.section:
                    rows[at] = replace(rows[at], action=action, note=rows[at].note or note)
            waiting.clear()
        elif row.in_block:
            waiting.append(len(rows))
        rows.append(Rule(number, row.section, cells, action, note, row.position, locate))
    errors = errors or [
        TableError(_("this rule has no action, and shares none with a later rule"), row.position)
        for row in rows
        if row.section is Section.RULES and not row.action
    ]
    if errors:
        errors[0].others = errors[1:MOST_ERRORS]
        raise errors[0]
    return tuple(rows)


def _read_row(
    row: RawRow,
    texts: list[str],
    then: str | None,
    columns: list[CellReader],
    actions: ActionReader,
    locate: Callable[[int], Position],
) -> tuple[tuple[Cell, ...], Action | None]:
    cells: list[Cell] = []
    try:
        cells.extend(map(getitem, columns, texts))  # after an error, it has those that were read
        position = locate(len(columns)) if row.locate else row.position
        return tuple(cells), _action(row, then, actions, position)
    except TableError:
        with located(locate(len(cells))):  # the first part that was not read
            raise


def _action(
    row: RawRow, text: str | None, actions: ActionReader, position: Position
) -> Action | None:
    if text is None:
        return None
    is_open = text in ("", "?", "?!")
    if row.section is Section.IMPOSSIBLE and not is_open:
        raise TableError(_("an impossible row takes no action, only `?` or `?!`"))
    if row.section is Section.RULES and is_open:
        raise TableError(_("this rule needs an action; only a missing row may leave it open"))
    return None if is_open else actions.read(text, position)

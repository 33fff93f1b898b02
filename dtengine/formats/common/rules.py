"""Reading the rows of all three sections, and reporting every broken one at once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Equals, Literal, Name, Scope, read_test, yes_or_no
from dtengine.formats.common.actions import ActionReader, preferring
from dtengine.formats.common.document import RawRow, RawTable
from dtengine.formats.common.rows import DASHES, cells_and_action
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
        self.condition, self.scope = condition, preferring(scope, own)

    def __missing__(self, text: str) -> Cell:
        answer = yes_or_no(text) if self.condition.is_yes_no else None
        try:
            if span := _DASHED.fullmatch(text):
                message = _(
                    "write a range as `{a}..{b}`, or a subtraction in brackets",
                    a=span[1],
                    b=span[2],
                )
                raise TableError(message)
            if answer is None:
                test = read_test(text, self.scope, self.condition.kind)
            else:
                test = Equals(Literal(answer))
        except TableError as error:
            raise TableError(self._complaint(text, error.message)) from None
        self[text] = Cell(text, test)
        return self[text]

    def _complaint(self, text: str, cause: str) -> str:
        if self.condition.is_yes_no and text.isalnum():
            cause = _("a yes/no column takes 1, 0 or -")
        return _(
            "the cell `{cell}` under `{column}`: {cause}",
            cell=excerpt(text),
            column=excerpt(self.condition.heading),
            cause=cause,
        )


def read_sections(
    raw: RawTable,
    conditions: Sequence[Condition],
    inputs: Mapping[str, Domain],
    scope: Scope,
    actions: ActionReader,
) -> tuple[Rule, ...]:
    columns = [CellReader(condition, inputs, scope) for condition in conditions]
    all_yes_no = all(condition.is_yes_no for condition in conditions)
    rows: list[Rule] = []
    waiting: list[int] = []  # rows that share the next action
    errors: list[DtengineError] = []
    for number, row in enumerate(raw.rows, 1):
        try:
            with located(row.position):
                texts, then = cells_and_action(row, len(columns), all_yes_no)
                cells = _cells(row, texts, columns)
            with located(position := row.position_of(len(columns))):
                action = _action(row, then, actions, position)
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
        rows.append(Rule(number, row.section, cells, action, note, row.position))
    errors = errors or [
        TableError(_("this rule has no action, and shares none with a later rule"), row.position)
        for row in rows
        if row.section is Section.RULES and not row.action
    ]
    if errors:
        errors[0].others = errors[1:MOST_ERRORS]
        raise errors[0]
    return tuple(rows)


def _cells(row: RawRow, texts: list[str], columns: list[CellReader]) -> tuple[Cell, ...]:
    cells = []
    try:
        for column, text in zip(columns, texts, strict=True):
            cells.append(column[text])
    except TableError as error:
        raise TableError(error.message, row.position_of(len(cells))) from None
    return tuple(cells)


def _action(
    row: RawRow, text: str | None, actions: ActionReader, position: Position
) -> Action | None:
    if text is None:
        return None
    if row.section is Section.IMPOSSIBLE:
        if text not in ("", "?", "?!"):
            raise TableError(_("an impossible row takes no action, only `?` or `?!`"))
        return None
    if row.section is Section.MISSING and text in ("", "?", "?!"):
        return None
    if text in ("", "?", "?!"):
        raise TableError(_("this rule needs an action; only a missing row may leave it open"))
    return actions.read(text, position)

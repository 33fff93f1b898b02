"""Cells and actions that a person could well have meant otherwise, in any format.

A doubt never changes the reading. Each column gets one warning of a kind, at its first case.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from dtengine import feel
from dtengine.errors import TableError
from dtengine.feel import Equals, Expr, Kind, Literal, Scope, Test
from dtengine.formats.common.actions import OUTCOME, assignments
from dtengine.i18n import _
from dtengine.model import Action, Guess, Rule, Table
from dtengine.position import Position
from dtengine.text import excerpt, nearest, normalize

# Each shape of number that may be something else, with the other number that it may be.
_NUMBERS = {
    r"^[-+]?0\d+$": "",  # a postcode
    r"^(?!\d{4}-\d\d-\d\d$)\d+(\.\d+)?([-–]\d+(\.\d+)?)+$": "",  # a telephone number
    r"^\(\d+\)[-–]\d[-–\d]*$|^\d+( [-–] \d+){2,}$": "",
    r"^\d+(\.\d+)?/\d+[-/][-/\d]+$|^0\d+/\d+$|^\d+/0\d+$": "",  # a date
    r"(?<=[\w)]) ?// ?(?=[\d(])": " / ",  # a division, though `//` begins a comment
    r"^\d+[eE]\d+$": "",  # a product's code
    r"^\((\d+(?:\.\d+)?)\)$": r"-\1",  # a loss, in accounts
    r"(?<!\w)(?<!\d\.)([1-9]\d{0,2})\.(\d\d0)(?!\d)": r"\1\2",  # a dot between thousands
}
_NUMBER = re.compile("|".join(_NUMBERS))
_VERSION = re.compile(r"(\d+)\.(\d+0)")
_VERSION_NAME = re.compile(r"vers(ion|ao)|release|\b(code|codigo|section|clause|secao|seccion)\b")
_UNIT = re.compile(r"[mM]([A-ZΩ][a-z]?|eV)|[kKMGT][bB](ps|/s)?")
_PERCENT = re.compile(r"(-?\d{1,20}(?:[.,]\d{1,20})?) ?%")
_OPERATOR = re.compile(r"[-+*/%<>=(.]| (?:and|or|then) ")
_NOTE = re.compile(r"(.*?\S)(?:\s*—\s*|\s*--\s+|\s+(?:[–−#]|//)\s+)([^\W\d].*)")
_NO_EQUALS = re.compile(
    r"(?:set )?([^\W\d]\w*(?: [^\W\d]\w*)*?)"
    r"(?: ?(==|:|<-|[-=]>) ?| (?:is|to|é|es) | (?=\S+$|\"))(.+)"
)
_VALUE = re.compile(r'-?[\d.]+|true|false|null|".*"')


class Typed(NamedTuple):
    """What a cell or an outcome was read as, and where it first stands."""

    reading: Expr | Test
    locate: Callable[[], Position]


def doubt(message: str, position: Position, advice: str) -> Guess:
    return Guess(message, position, "doubtful", advice)


def read_as(text: str, reading: str, position: Position, advice: str) -> Guess:
    message = _("`{text}` was read as `{reading}`", text=excerpt(text), reading=excerpt(reading))
    return doubt(message, position, advice)


def are_units(spellings: Collection[str]) -> bool:
    """Whether case is what tells them apart, as with `mW` and `MW`."""
    return all(map(_UNIT.fullmatch, spellings))


def unclear_numbers(name: str, texts: Collection[str]) -> Iterator[str]:
    """Those of a column's texts that lose something if they are read as numbers."""
    is_version = _VERSION_NAME.search(normalize(name))
    for text in texts:
        if version := _VERSION.fullmatch(text):
            earlier = (f"{version[1]}.{minor}" for minor in (1, 9))
            if is_version or (version[2] == "10" and any(each in texts for each in earlier)):
                yield text
        if '"' not in text and any(map(_NUMBER.search, _listed(text))):
            yield text


def _listed(text: str) -> list[str]:
    return re.split(r",\s*", text[4:-1] if text.startswith("not(") else text)


def value_doubts(name: str, column: Mapping[str, Typed]) -> Iterator[Guess]:
    """For the distinct texts of one condition or output."""
    for text in unclear_numbers(name, column):
        parts = [*feel.walk(column[text].reading)]
        kinds = {part.kind for part in parts if isinstance(part, Literal | feel.Name)}
        if kinds and kinds <= {Kind.NUMBER, Kind.ANY}:
            yield _number_doubt(text, *column[text])
            break
    for text, (reading, locate) in column.items():
        value = reading.value if isinstance(reading, Equals) else reading
        if text == "?" and isinstance(reading, feel.Predicate):
            advice = _("for any value, write `-`; for yes, write `true`")
            yield doubt(_("`?` was read as yes"), locate(), advice)
        elif (
            isinstance(value, Literal)
            and value.value != text
            and are_units([text, str(value.value)])
        ):
            advice = _("write `{value}`, or declare both values", value=value.value)
            yield read_as(text, value.value, locate(), advice)


def _number_doubt(text: str, reading: Expr | Test, locate: Callable[[], Position]) -> Guess:
    taken = feel.unparse(reading) if isinstance(reading, Expr) else feel.unparse_test(reading)
    others = [re.sub(shape, other, text) for shape, other in _NUMBERS.items() if other]
    numbers = ", ".join(f"`{excerpt(each)}`" for each in (taken, *others) if each != text)
    if (position := locate()).cell:
        advice = _(
            "for a number, write {numbers}; for text, end the heading with `: text`",
            numbers=numbers,
        )
    else:
        advice = _("for a number, write {numbers}; for text, put it in quotes", numbers=numbers)
    return read_as(text, taken, position, advice)


def other_meaning(text: str, scope: Scope) -> tuple[str, bool]:
    """For an outcome read as text: what else it may be, and whether a note follows that."""
    if percent := _PERCENT.fullmatch(text):
        share = feel.read_expression(f"{percent[1].replace(',', '.')} / 100", scope)
        return feel.unparse(share), False
    formula = re.sub(r"×|(?<= )x(?= [\w(])", "*", text).replace("^", "**").replace("÷", "/")
    may_compute = _OPERATOR.search(formula) or scope.meaning(text)
    for spelling in dict.fromkeys((text, formula)) if may_compute else ():
        with suppress(TableError):
            expr = feel.read_expression(spelling, scope)
            is_word = isinstance(expr, feel.Name) and expr.kind in (Kind.BOOLEAN, Kind.TEXT)
            if (feel.names(expr) and not is_word) or re.search(r"\d ?[*+] ?\d", text):
                return spelling, False
    if noted := _NOTE.fullmatch(text):
        return noted[1], True
    return (text if re.fullmatch(r"\w+ ?\* ?[\w.]+", text) else ""), False


def table_doubts(table: Table, scope: Scope, outputs_are_declared: bool) -> Iterator[Guess]:
    for column, condition in enumerate(table.conditions):
        yield from value_doubts(condition.heading, _distinct_cells(table, column))
    actions = _distinct_actions(table)
    outcomes: dict[str, dict[str, Typed]] = {name: {} for name in table.outputs}
    kinds: dict[str, set[Kind]] = {name: set() for name in table.outputs}
    bare = []
    for action, row in actions:
        texts = [value for _name, value in assignments(action.text)]
        for (name, expr), text in zip(
            action.assignments.items(), texts or [action.text], strict=True
        ):
            locate = partial(_outcome_position, table, action, row, name, text)
            outcomes[name].setdefault(text, Typed(expr, locate))
            kinds[name].add(expr.kind)
            bare += [] if texts or table.grid else [(name, text, expr, locate)]
    for name, column_of_outcomes in outcomes.items():
        yield from value_doubts(name, column_of_outcomes)
    for name, text, expr, locate in bare:
        if other := _other_action(text, expr, kinds, scope):
            taken = f"{feel.name_text(name)} = {feel.unparse(expr)}"
            advice = _(
                "write {other} if you mean that, or else `{taken}`", other=other, taken=taken
            )
            yield read_as(text, taken, locate(), advice)
            break
    if not outputs_are_declared:
        yield from _misspelt_outputs(table, actions)


def _distinct_cells(table: Table, column: int) -> dict[str, Typed]:
    def locate(text: str) -> Position:
        return next(r for r in table.rows if r.cells[column].text == text).position_of(column)

    tests = table.distinct_tests[column]
    return {text: Typed(test, partial(locate, text)) for text, test in tests.items()}


def _distinct_actions(table: Table) -> list[tuple[Action, Rule | None]]:
    """Each with the first row in which it is written. `otherwise` has no row."""
    found: dict[str, tuple[Action, Rule | None]] = {}
    for row in table.rows:
        is_new = row.action and row.action.text not in found
        if row.action and is_new and (row.position.cell or row.action.position == row.position):
            found[row.action.text] = row.action, row
    if table.otherwise:
        found.setdefault(table.otherwise.text, (table.otherwise, None))
    return [*found.values()]


def _outcome_position(
    table: Table, action: Action, row: Rule | None, name: str, text: str
) -> Position:
    column = len(table.conditions) + [*table.outputs].index(name)
    return (row.position_of(column) if row else action.position).find(text)


def _other_action(text: str, expr: Expr, kinds: Mapping[str, set[Kind]], scope: Scope) -> str:
    """What else an action with no `=` may mean, in words. `kinds` are those of each output."""
    named = [name for name in kinds if name != OUTCOME]
    meant = feel.name_text(named[0] if named else OUTCOME)
    if expr == Literal(text) and text not in scope.values:
        if assignment := _with_equals(text, named):
            return f"`{assignment}`"
        value, has_note = other_meaning(text, scope)
        if has_note:
            return _("`{value}` and a note (after `--`, in a row of text)", value=value)
        if value:
            return f"`{meant} = {value}`"
    is_like_others = named and OUTCOME in kinds and expr.kind in kinds[named[0]]
    return f"`{meant} = {feel.unparse(expr)}`" if is_like_others else ""


def _with_equals(text: str, outputs: list[str]) -> str:
    """`leap false` as `leap = false`; nothing if it does not look like an assignment."""
    if parts := _NO_EQUALS.fullmatch(text):
        name, mark, value = parts.groups()
        is_value = _VALUE.fullmatch(value)
        is_clear = is_value if mark else re.fullmatch(r"(?!not )\w+ (true|false)", text)
        if output := nearest(name, outputs, 0.75) or (name if is_clear else None):
            return f"{feel.name_text(output)} = {value if is_value else feel.literal(value)}"
    return ""


def _misspelt_outputs(table: Table, actions: list[tuple[Action, Rule | None]]) -> Iterator[Guess]:
    """Two names that are much alike, and that no action assigns together."""
    names = [*table.outputs]
    for at, name in enumerate(names[1:], 1):
        using = [(action, row) for action, row in actions if name in action.assignments]
        together = {other for action, _row in using for other in action.assignments}
        apart = [n for n in names[:at] if n not in together and _letters(n) != _letters(name)]
        swapped = (other for other in apart if sorted(other) == sorted(name))
        if using and (other := nearest(name, apart, 0.75) or next(swapped, None)):
            message = _(
                "`{name}` was read as another output than `{other}`", name=name, other=other
            )
            advice = _(
                "if they are one output, spell them alike; if they are two, declare the outputs"
            )
            yield doubt(message, _outcome_position(table, *using[0], name, name), advice)


def _letters(name: str) -> str:
    """`fee1` and `fee2` are numbered on purpose, and so are `fee_a` and `fee_b`."""
    return re.sub(r"\d+|[_ ]\w$", "", name)

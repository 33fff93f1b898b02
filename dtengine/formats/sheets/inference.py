"""A column's type from its cells, where nobody declared one.

Bare words are a column's whole list of values, quoted ones mean open text, and numbers are
`number`. What could be read in two ways is an error at its cell, never a guess.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dtengine import feel
from dtengine.errors import TableError, located
from dtengine.feel import Kind, Scope
from dtengine.formats.common import DASHES, are_units, split_outside, unclear_numbers
from dtengine.i18n import N_, _
from dtengine.model import Domain
from dtengine.position import Position
from dtengine.text import excerpt, normalize

Cells = Mapping[str, Position]  # a column's distinct cells, each with where it first stands

MARKS = ("x", "×", "✓", "✔", "✔️", "✅")

_CODE = re.compile(r"[-+(]?\d[-–\d./() eE]*")
_ANY_VALUE = {"*", ".", "_", "...", "any", "anything", "don't care", "n/a"}
_ANY_VALUE |= {"qualquer", "cualquiera"}
_NEGATED = re.compile(r"not\s*\((.*)\)", re.I)
_SYNTAX = re.compile(r'[<>=≤≥≠"“`()\[\]{}?*]|\.\.|\s[+/%]\s|^(null|[-+]?[\d.]+e[-+]?\d+)$', re.I)
_FORMULA = re.compile(r'^[="“]|\s[*+/%]\s|\w\*\w|\w\(|^if\s.*\sthen\s')
_GROUPED = re.compile(r"-?\d[\d. ']*,\d[\d,.]*|-?\d+([ ']\d{3})+(\.\d+)?|-?\d+(\.\d{3}){2,}")
_MISREAD = {
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}/\d\d?/\d|\d\d?[- ][^\W\d]{3,9}[- ]\d{4}": N_(
        "`{text}` looks like a date; write it year first, as in 2024-01-31"
    ),
    r"\d+(\.\d+)? ?[-–] ?\d+(\.\d+)?|\d+/\d+": N_(
        "`{text}` could be a range, a calculation or text; write a range as in `1..5`, a"
        " calculation in brackets, or text in quotes"
    ),
    r"\d+ ?\+": N_("`{text}` is not a test; write one such as `>= 18`, or put text in quotes"),
}


class Inferred(NamedTuple):
    domain: str  # as it would be declared
    spellings: dict[str, str]  # cells as the expression language must see them, where they differ


def infer_input(cells: Cells, scope: Scope) -> Inferred:
    """For a column of tests, which may refer to the inputs in `scope`."""
    cells = {text: at for text, at in cells.items() if text not in DASHES}
    if _are_yes_no(cells):
        return Inferred(Kind.BOOLEAN, {})
    kinds: dict[Kind, str] = {}
    for text, position in cells.items():
        with located(position):
            _refuse_wildcard(text, cells)
            for item in _items(text):
                _refuse_misreading(item)
                if is_word(item):
                    kinds.setdefault(Kind.TEXT, text)
                else:
                    kinds |= {k: text for k in _kinds(item, scope) if k not in kinds}
    kind = _one_kind(kinds, cells)
    words = _values(bare_words(cells))
    if not words or any(re.search('["“]', text) for text in cells):
        return Inferred(kind, {})
    spelled = {word: _value_text(value) for word, value in words.items()}
    return Inferred(f"[{', '.join(dict.fromkeys(spelled.values()))}]", _respelled(cells, spelled))


def declared_input(name: str, cells: Cells, domain: Domain, scope: Scope) -> dict[str, str]:
    """The spellings for a declared column. Where it is open text, bare words are text."""
    words, codes = [], _holds_codes(name, cells, domain)
    for text, position in cells.items():
        with located(position):
            for item in _items(text):
                if domain.kind is not Kind.TEXT:
                    _refuse_misreading(item)
                elif codes and _CODE.fullmatch(item):
                    words.append(item)
                elif not domain.listed and is_word(item) and not scope.meaning(item):
                    _refuse_wildcard(item, cells)
                    words.append(item)
    return _respelled(cells, {word: feel.literal(v) for word, v in _values(words).items()})


def infer_output(cells: Cells, scope: Scope) -> Inferred:
    """For a column of outcomes: values, expressions over the inputs in `scope`, or plain words."""
    if _are_yes_no(cells):
        return Inferred(Kind.BOOLEAN, {})
    kinds: dict[Kind, str] = {}
    words = []
    has_words = any(is_word(text) and _kind(text, scope, at) is None for text, at in cells.items())
    for text, position in cells.items():
        names_value = has_words and text.isidentifier() and is_word(text)
        kind = None if names_value else _kind(text, scope, position)
        if kind is None:
            words.append(text)
        kinds.setdefault(kind or Kind.TEXT, text)
    is_open = kinds.pop(Kind.ANY, None)
    kinds.pop(Kind.NULL, None)
    kind = _one_kind(kinds, cells)
    spellings = {word: feel.literal(value) for word, value in _values(words).items()}
    return Inferred(Kind.ANY if is_open else kind, spellings)


def declared_output(name: str, cells: Cells, domain: Domain, scope: Scope) -> dict[str, str]:
    """The spellings for a declared output. An error names its own cell, not the row's action."""
    listed = {normalize(value): value for value in domain.listed if isinstance(value, str)}
    spellings, codes = {}, _holds_codes(name, cells, domain)
    for text, position in cells.items():
        if domain.kind is Kind.BOOLEAN and feel.yes_or_no(text) is not None:
            continue
        if normalize(text) in listed:
            value = text if text in domain.listed else listed[normalize(text)]
            spellings[text] = feel.literal(value)
        elif (codes and _CODE.fullmatch(text)) or _kind(text, scope, position) is None:
            if listed or domain.kind not in (Kind.TEXT, Kind.ANY):
                with located(position):
                    feel.read_expression(text, scope)  # raises, with the cause
            spellings[text] = feel.literal(text)
    return spellings


def _holds_codes(name: str, cells: Cells, domain: Domain) -> bool:
    """Whether the column is declared as text, and holds such digits as a postcode's."""
    return domain.kind is Kind.TEXT and not domain.listed and any(unclear_numbers(name, cells))


def bare_words(cells: Cells) -> Cells:
    """The values that these cells write without quotes, each with where it first stands."""
    found: dict[str, Position] = {}
    for text, position in cells.items():
        for word in filter(is_word, _items(text)):
            found.setdefault(word, position.find(word))
    return found


def _values(words: Iterable[str]) -> dict[str, str]:
    """The value of each word. Those that differ only in case or accents are one, but for units."""
    alike: dict[str, list[str]] = {}
    for word in words:
        alike.setdefault(normalize(word), []).append(word)
    values: dict[str, str] = {}
    for group in alike.values():
        stay_apart = are_units(group)
        values |= {word: word if stay_apart else group[0] for word in group}
    return values


def _are_yes_no(cells: Iterable[str]) -> bool:
    """Not if all are 1 or 0, which are numbers, nor if two letters would mean one answer."""
    words = {normalize(text) for text in cells} - {"null"}
    if words <= {"0", "1"} or any(feel.yes_or_no(word) is None for word in words):
        return False
    answers = [feel.yes_or_no(word) for word in words if len(word) == 1 and word.isalpha()]
    return len(answers) == len(set(answers))


def is_word(text: str) -> bool:
    """Whether it is a value written without quotes, such as `New York` or `A+`."""
    return any(map(str.isalpha, text)) and not _SYNTAX.search(text)


def misreading(text: str) -> str | None:
    """Why it is refused: as an expression, `18-25` would quietly be -7."""
    bare = text.lstrip("<>=≤≥ ")
    if not bare[:1].isdigit() or re.fullmatch(r"\d{4}-\d\d-\d\d", bare):
        return None
    return next((why for shape, why in _MISREAD.items() if re.fullmatch(shape, bare)), None)


def _refuse_misreading(text: str) -> None:
    if why := misreading(text):
        raise TableError(_(why, text=excerpt(text)))


def _refuse_wildcard(text: str, cells: Cells) -> None:
    word = normalize(text)
    if word in _ANY_VALUE or (
        word in MARKS
        and (others := [cell for cell in cells if normalize(cell) != word])
        and (_are_yes_no(others) or not any(is_word(cell) or '"' in cell for cell in others))
    ):
        message = _(
            "`{text}` could be a value, or mean any value; write `-` for any value, or list the"
            " column's values in its heading",
            text=text,
        )
        raise TableError(message)


def _items(text: str) -> list[str]:
    negated = _NEGATED.fullmatch(text)
    items = split_outside(negated[1] if negated else text, ",")
    return items if any(map(is_word, items)) or ", " in text else [text]


def _respelled(cells: Cells, spelled: Mapping[str, str]) -> dict[str, str]:
    spellings = {}
    for text in cells if spelled else ():
        items = _items(text)
        if any(item in spelled for item in items):
            body = ", ".join(spelled.get(item, item) for item in items)
            spellings[text] = f"not({body})" if _NEGATED.fullmatch(text) else body
    return spellings


def _value_text(word: str) -> str:
    return word if feel.is_bare(word) and "." not in word else feel.literal(word)


def _kinds(text: str, scope: Scope) -> list[Kind]:
    """The kinds of the values that the cell compares its subject with."""
    try:
        test = feel.read_test(text, scope)
    except TableError as error:
        message = _("the cell `{cell}`: {cause}", cell=excerpt(text), cause=error.message)
        raise TableError(message, error.position) from None
    kinds = [operand.kind for operand in feel.operands(test)]
    for part in feel.walk(test):
        inner = {*map(feel.kind_of, feel.constants(part))} if type(part) is feel.Predicate else ()
        kinds += inner if len(inner) == 1 else ()
    return [kind for kind in kinds if kind not in (Kind.ANY, Kind.NULL, Kind.LIST)]


def _kind(text: str, scope: Scope, position: Position) -> Kind | None:
    """The kind of an outcome; None for plain words. A broken formula is not taken for words."""
    with located(position):
        _refuse_misreading(text)
        if _GROUPED.fullmatch(text):
            message = _(
                "`{text}` is not a plain number; write it as in 1234.5, or put text in quotes",
                text=excerpt(text),
            )
            raise TableError(message)
        try:
            return feel.read_expression(text, scope).kind
        except TableError:
            if _FORMULA.search(text):
                raise
            return None


def _one_kind(kinds: Mapping[Kind, str], cells: Cells) -> Kind:
    if len(kinds) > 1:
        (kind, text), (other_kind, other) = [*kinds.items()][:2]
        message = _(
            "`{other}` is of type {other_kind}, but `{text}` ({where}) is of type {kind}; a column"
            " holds one type",
            other=excerpt(other),
            other_kind=other_kind,
            text=excerpt(text),
            where=cells[text].cell or cells[text].line,
            kind=kind,
        )
        raise TableError(message, cells[other])
    return next(iter(kinds), Kind.ANY)

"""Reads the words in a step's slots as states, neighbour counts and values of a table."""

import re
from collections.abc import Callable
from functools import cache

from dtengine import feel
from dtengine.bdd.phrases import VOCABULARY
from dtengine.bdd.support.context import Context
from dtengine.bdd.support.failures import NotUnderstood, StepFailure
from dtengine.errors import DtengineError
from dtengine.feel import Kind, Literal, Value
from dtengine.i18n import _
from dtengine.model import CELL, NEIGHBOURS, Domain, GridSpec, Table, model_inputs, read_typed
from dtengine.text import excerpt, normalize

_ITEM = re.compile(r'\s*("[^"]*"|[^,]+?)\s*(?:,|$)')
_NUMERAL = re.compile(r"[-+]?[0-9][0-9.,]*[0-9]")
_DECIMAL_COMMA = re.compile(r"[-+]?(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+,[0-9]+")
_USUAL = VOCABULARY["states"]


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "«»") else text


def known_names(context: Context) -> list[str]:
    """The table's own words, which a suggestion may put in a slot."""
    try:
        table = context.table
        if table.grid:
            usual = [*_USUAL["alive"], *_USUAL["dead"]]
            is_english = context.language == "en"
            return [*table.grid.numbers, *(_USUAL["english"] if is_english else usual)]
        domains = {**model_inputs(table), **table.outputs}
    except DtengineError:
        return []
    values = (str(value) for domain in domains.values() for value in domain.listed)
    return [*domains, *values, "true", "false"]


def _is_word_for(meaning: str, word: str) -> bool:
    return normalize(word) in map(normalize, _USUAL[meaning])


def find_state(spec: GridSpec, word: str) -> int | None:
    """The table's own symbols and names come first, and then the usual words."""
    for number, state in enumerate(spec.states):
        if word in (state.symbol, state.name):
            return number
    for number, state in enumerate(spec.states):
        if normalize(word) in (normalize(state.name), normalize(state.name) + "s", str(number)):
            return number
    if word in ("", *_USUAL["dead_symbols"]) or _is_word_for("dead", word):
        return 0
    if word in [*_USUAL["alive_symbols"]] or _is_word_for("alive", word):
        named = (n for n, state in enumerate(spec.states) if _is_word_for("alive", state.name))
        return 1 if len(spec.states) == 2 else next(named, None)
    return None


def state_of(spec: GridSpec, word: str) -> int:
    state = find_state(spec, unquoted(word)) if unquoted(word) else None
    if state is None:
        values = {"word": excerpt(word), "states": ", ".join(spec.numbers)}
        raise NotUnderstood(_("`{word}` is not one of the table's states: {states}", **values))
    return state


def count_name(spec: GridSpec, word: str) -> str:
    """The input that counts such neighbours. With several living states, `live` counts all."""
    if not word or (_is_word_for("alive", word) and find_state(spec, word) is None):
        return NEIGHBOURS if len(spec.states) > 2 else spec.counts[1]
    return spec.counts[state_of(spec, word)]


def expected_state(spec: GridSpec, word: str, was: str) -> Callable[[int], int]:
    """Reads what a step expects of a cell, as a function of the state that the cell had.

    `was` is what the step says about that earlier state: `survives` says that it was alive.
    """
    state = None if (word, was) == ("same", "alive") else state_of(spec, word)

    def after(before: int) -> int:
        if not {"": True, "same": before == state, "alive": before > 0, "dead": before == 0}[was]:
            name = spec.states[before].name
            raise StepFailure(
                _("that cannot be said of a cell whose state was {state}", state=name)
            )
        return before if state is None else state

    return after


def plain_name(name: str) -> str:
    """The same for all the ways in which a step may spell an input or an output."""
    return normalize(name.replace("_", " ")).strip("¿?")


def input_value(context: Context, name: str, text: str) -> object:
    table = context.table
    if table.grid and name == CELL:
        return state_of(table.grid, text)
    domain = model_inputs(table)[name]
    refuse_unclear(table, domain, text)
    if domain.kind in (Kind.NUMBER, Kind.ANY) and normalize(text) not in _texts(table):
        text = with_decimal_point(text, context.language)
    return read_typed(text, domain, {})


def with_decimal_point(text: str, language: str) -> str:
    """In Portuguese and Spanish, `1,5` is one and a half. But `1,500` can be read in two ways."""
    if "," not in text or not _NUMERAL.fullmatch(text):
        return text
    if language == "en" or not _DECIMAL_COMMA.fullmatch(text):
        message = _(
            "the comma in `{text}` is not clear; write a number as `1500` or `1.5`",
            text=excerpt(text),
        )
        raise StepFailure(message)
    return text.replace(",", ".")


def refuse_unclear(table: Table, domain: Domain, text: str) -> None:
    """Refuses words such as `not local` or `more than 3`, which could be read as a text."""
    first, *others = normalize(text).split() or [""]
    if not first:
        raise NotUnderstood(_('the value is missing; write null for none, or "" for an empty text'))
    is_placeholder = text.startswith("<") and text.endswith(">")
    if text[0] in '"[{' or not (others or is_placeholder) or normalize(text) in _texts(table):
        return
    if domain.kind in (Kind.TEXT, Kind.ANY) or isinstance(read_typed(text, domain, {}), str):
        raise NotUnderstood(
            _(
                "`{text}` is not a value that the table knows; if it is a text, put it in quotes",
                text=excerpt(text),
            )
        )


@cache
def _texts(table: Table) -> set[str]:
    """Every text that the table mentions, normalized."""
    actions = filter(None, (table.otherwise, *(row.action for row in table.rows)))
    trees = [
        *(domain.test for domain in (*table.inputs.values(), *table.outputs.values())),
        *(condition.expr for condition in table.conditions),
        *(cell.test for row in table.rows for cell in row.cells),
        *(expr for action in actions for expr in action.assignments.values()),
    ]
    values = (part.value for tree in trees for part in feel.walk(tree) if isinstance(part, Literal))
    return {normalize(value) for value in values if isinstance(value, str)}


def spells_value(text: str, value: Value, domain: Domain) -> bool:
    """Whether the text spells this value. It is read as a value of the same kind."""
    kind = feel.kind_of(value)
    # In JSON a date is a text, so both sides are read from JSON.
    if kind in (Kind.LIST, Kind.CONTEXT) and feel.same(
        feel.read_value(text, Kind.ANY), feel.read_value(feel.as_json(value), Kind.ANY)
    ):
        return True
    if kind is Kind.LIST:
        items = _ITEM.findall(text[1:-1].strip() if text[0] + text[-1] == "[]" else text)
        pairs = zip(items, value, strict=False)
        return len(items) == len(value) and all(spells_value(*pair, domain) for pair in pairs)
    meant = read_typed(text, domain if domain.kind is kind else Domain(kind), {})
    return feel.same(meant, feel.to_python(value))


def value_spelling(value: Value, domain: Domain) -> str:
    """A value as a step writes it. A text has quotes, unless it means the same without them."""
    if isinstance(value, list) and domain.kind not in (Kind.LIST, Kind.ANY):
        return f"[{', '.join(value_spelling(item, domain) for item in value)}]"
    if isinstance(value, str) and not (
        value.isidentifier() and read_typed(value, domain, {}) == value
    ):
        return f'"{value}"'
    return feel.as_text(value)

"""What the words in a step's slots mean to a table: states, counts and values."""

import re
from functools import cache
from typing import NamedTuple

from dtengine.bdd.phrases import phrases
from dtengine.bdd.support.context import NotUnderstood, StepFailure, unquoted
from dtengine.feel import (
    Kind,
    Literal,
    Value,
    as_json,
    as_text,
    kind_of,
    read_value,
    same,
    to_python,
    walk,
)
from dtengine.i18n import _
from dtengine.model import CELL, NEIGHBOURS, Domain, GridSpec, Table, model_inputs, read_typed
from dtengine.text import excerpt, normalize

_ITEM = re.compile(r'\s*("[^"]*"|[^,]+?)\s*(?:,|$)')


def _is_word_for(meaning: str, word: str) -> bool:
    return normalize(word) in map(normalize, phrases("words")["states"][meaning])


def find_state(spec: GridSpec, word: str) -> int | None:
    """The table's own symbols and names come first, and then the words that everyone uses."""
    usual = phrases("words")["states"]
    for number, state in enumerate(spec.states):
        if word in (state.symbol, state.name):
            return number
    for number, state in enumerate(spec.states):
        if normalize(word) in (normalize(state.name), normalize(state.name) + "s", str(number)):
            return number
    if word in ("", *usual["dead_symbols"]) or _is_word_for("dead", word):
        return 0
    if word in (*usual["alive_symbols"],) or _is_word_for("alive", word):
        named = (n for n, state in enumerate(spec.states) if _is_word_for("alive", state.name))
        return 1 if len(spec.states) == 2 else next(named, None)
    return None


def state_of(spec: GridSpec, word: str) -> int:
    state = find_state(spec, unquoted(word)) if unquoted(word) else None
    if state is None:
        message = _(
            "`{word}` is not one of the table's states: {states}",
            word=excerpt(word),
            states=", ".join(spec.numbers),
        )
        raise NotUnderstood(message)
    return state


def count_name(spec: GridSpec, word: str) -> str:
    """The input that counts such neighbours. Of several living states, `live` counts all."""
    if not word or (_is_word_for("alive", word) and find_state(spec, word) is None):
        return NEIGHBOURS if len(spec.states) > 2 else spec.counts[1]
    return spec.counts[state_of(spec, word)]


class ExpectedState(NamedTuple):
    """What a step says of a cell. `survives` and `stays dead` speak of its past too."""

    spec: GridSpec
    state: int | None  # None: the state that it had
    was: str

    @classmethod
    def read(cls, spec: GridSpec, state: str, was: str) -> "ExpectedState":
        return cls(spec, None if (state, was) == ("same", "alive") else state_of(spec, state), was)

    def after(self, before: int) -> int:
        """The state that the cell must now have, if it had this one."""
        holds = {"": True, "same": before == self.state, "alive": before > 0, "dead": before == 0}
        if not holds[self.was]:
            name = self.spec.states[before].name
            raise StepFailure(
                _("that cannot be said of a cell whose state was {state}", state=name)
            )
        return before if self.state is None else self.state


def input_value(table: Table, name: str, text: str) -> object:
    if table.grid and name == CELL:
        return state_of(table.grid, text)
    refuse_unclear(table, model_inputs(table)[name], text)
    return read_typed(text, model_inputs(table)[name], {})


def refuse_unclear(table: Table, domain: Domain, text: str) -> None:
    """`not local` and `more than 3` are no values, though free text could take them for some."""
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
    """Every text that the table mentions, folded."""
    actions = (
        action for action in (table.otherwise, *(row.action for row in table.rows)) if action
    )
    trees = [
        *(domain.test for domain in (*table.inputs.values(), *table.outputs.values())),
        *(condition.expr for condition in table.conditions),
        *(cell.test for row in table.rows for cell in row.cells),
        *(expr for action in actions for expr in action.assignments.values()),
    ]
    values = (part.value for tree in trees for part in walk(tree) if isinstance(part, Literal))
    return {normalize(value) for value in values if isinstance(value, str)}


def is_meant(text: str, value: Value, domain: Domain) -> bool:
    """Whether the text spells this value. It is read as a value of the same kind."""
    kind = kind_of(value)
    if kind in (Kind.LIST, Kind.CONTEXT) and _is_json(text, value):
        return True
    if kind is Kind.LIST:
        items = _ITEM.findall(text[1:-1].strip() if text[0] + text[-1] == "[]" else text)
        pairs = zip(items, value, strict=False)
        return len(items) == len(value) and all(is_meant(*pair, domain) for pair in pairs)
    meant = read_typed(text, domain if domain.kind is kind else Domain(kind), {})
    return same(meant, to_python(value))


def _is_json(text: str, value: Value) -> bool:
    """Both go through JSON, where a date is a text."""
    return same(read_value(text, Kind.ANY), read_value(as_json(value), Kind.ANY))


def value_spelling(value: Value, domain: Domain) -> str:
    """A value as a step can say it. A text is quoted, unless it could be nothing else."""
    if isinstance(value, list) and domain.kind not in (Kind.LIST, Kind.ANY):
        return f"[{', '.join(value_spelling(item, domain) for item in value)}]"
    if isinstance(value, str) and not (
        value.isidentifier() and read_typed(value, domain, {}) == value
    ):
        return f'"{value}"'
    return as_text(value)

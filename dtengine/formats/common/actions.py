"""Reading actions: `price = 4; express = true`, or a bare value."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from dtengine import feel
from dtengine.errors import TableError, located
from dtengine.feel import Expr, Kind, Literal, Name, Scope
from dtengine.formats.common.rows import refuse_open_quote, split_outside
from dtengine.i18n import _
from dtengine.model import CELL, UNDECLARED, Action, Domain, GridSpec
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion

OUTCOME = "outcome"
UNCHANGED = ("unchanged", "fica igual", "queda igual")

_ASSIGNMENT = re.compile(r'(`[^`]+`\s*|[^\W\d][^"`=<>!:]*+):?=(?!=)(.*)', re.DOTALL)


def assignments(text: str) -> list[tuple[str, str]]:
    """The outputs that an action names, each with its expression; none for a bare value."""
    parts = [part for part in split_outside(text, ";") if part]
    found = [match for part in parts if (match := _ASSIGNMENT.fullmatch(part))]
    if 0 < len(found) < len(parts):
        raise TableError(_("each part of `{text}` must be `output = value`", text=excerpt(text)))
    return [(match[1].strip().strip("`"), match[2].strip()) for match in found]


def values_first(scope: Scope, domain: Domain) -> Scope:
    """Where a value and an input have one name, a domain's own value is the one meant."""
    if not any(value in scope.inputs for value in domain.listed if isinstance(value, str)):
        return scope
    return replace(scope, inputs={n: kind for n, kind in scope.inputs.items() if n not in domain})


class ActionReader:
    """Reads a table's actions. Where no outputs are declared, it gathers them on the way."""

    def __init__(
        self, scope: Scope, declared: Mapping[str, Domain], spec: GridSpec | None = None
    ) -> None:
        self.scope, self.spec = scope, spec
        self.outputs = dict(declared)
        self.is_closed = bool(self.outputs)
        self._known: dict[str, dict[str, Expr]] = {}

    def read(self, text: str, position: Position) -> Action:
        if text not in self._known:
            self._known[text] = self._assignments(text)
        return Action(text, self._known[text], position)

    def read_otherwise(self, text: str, position: Position) -> Action:
        """A bare value goes to the table's one output. It is spelled out, to serve in any row."""
        with located(position):
            bare = not assignments(text) and normalize(text) not in UNCHANGED
            if bare and len(self.outputs) == 1 and OUTCOME not in self.outputs:
                value = self.is_closed and self.read(text, position).expr(*self.outputs)
                if value == Literal(text) and text not in self.scope.values:
                    text = f'"{text}"'
                text = f"{feel.name_text(*self.outputs)} = {text}"
            return self.read(text, position)

    def _assignments(self, text: str) -> dict[str, Expr]:
        named = assignments(text)
        if not named:
            return self._bare(text)
        found: dict[str, Expr] = {}
        rest = Position(text=text)
        for word, value in named:
            with located(rest.find(word)):
                if (output := self._output(word)) in found:
                    raise TableError(_("this action assigns `{name}` twice", name=output))
            with located((rest := rest.after(word)).find(value)):
                found[output] = self._value(value, self.outputs[output])
            rest = rest.after(value)
        return found

    def _output(self, word: str) -> str:
        if word in self.outputs:
            return word
        key = normalize(word)
        for name in self.outputs:
            if key == normalize(name) or self.scope.aliases.get(key) == CELL:
                return name
        if self.is_closed:
            message = _("the table has no output `{name}`", name=excerpt(word))
            raise TableError(with_suggestion(message, word, self.outputs))
        self.outputs[word] = UNDECLARED
        return word

    def _value(self, text: str, domain: Domain) -> Expr:
        if self.spec and normalize(text) in UNCHANGED:
            return Name(CELL, Kind.NUMBER)
        is_words = self.spec and feel.is_bare(text) and " then " not in text
        if self.spec and is_words and not self.scope.meaning(text):
            states = ", ".join(f"{name} ({n})" for name, n in self.spec.numbers.items())
            message = _(
                "`{text}` is not a state; the states are {states}",
                text=excerpt(text),
                states=states,
            )
            raise TableError(message)
        if domain.kind is Kind.BOOLEAN and not self.scope.meaning(text):
            answer = feel.yes_or_no(text)
            if answer is not None:
                return Literal(answer)
        return feel.read_expression(text, values_first(self.scope, domain))

    def _bare(self, text: str) -> dict[str, Expr]:
        refuse_open_quote(text)
        if normalize(text) == UNCHANGED[0] and not self.spec and not self.scope.meaning(text):
            raise TableError(_("`unchanged` is for grid tables, and this table has no states"))
        if not self.is_closed:
            return {self._output(OUTCOME): _literal_or_text(text)}
        if len(self.outputs) > 1:
            message = _(
                "say which output gets `{text}`, as in `output = value`", text=excerpt(text)
            )
            raise TableError(message)
        ((name, domain),) = self.outputs.items()
        is_words = domain.kind is Kind.TEXT and not domain.listed and '"' not in text
        is_null = text == "null" and domain.nullable
        is_text = is_words and not is_null and not self.scope.meaning(text)
        value = Literal(text) if is_text else self._value(text, domain)
        if isinstance(value, Literal) and value.value not in domain:
            raise TableError(
                _(
                    "`{text}` is not a value of `{name}`, whose domain is {domain}",
                    text=excerpt(text),
                    name=name,
                    domain=domain,
                )
            )
        return {name: value}


def _literal_or_text(text: str) -> Literal:
    if re.fullmatch(r'".*"|-?[\d.]+|true|false|null', text, re.IGNORECASE):
        with suppress(TableError):
            if isinstance(value := feel.read_expression(text, Scope()), Literal):
                return value
    return Literal(text)

"""What the words in an expression may stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from dtengine.errors import TableError
from dtengine.feel.dialect import NATIVE, Dialect
from dtengine.feel.functions import FUNCTIONS
from dtengine.feel.lexer import is_long_name
from dtengine.feel.tree import Expr, Literal, Name
from dtengine.feel.values import Kind, Value
from dtengine.i18n import _
from dtengine.text import excerpt, nearest, normalize


@dataclass(frozen=True)
class Scope:
    inputs: Mapping[str, Kind] = field(default_factory=dict)
    values: Mapping[str, Value] = field(default_factory=dict)  # declared ones, such as `red`
    dialect: Dialect = NATIVE
    hints: Sequence[str] = ()  # other names that a misspelt one may be meant for

    def meaning(self, word: str) -> Expr | None:
        """Case and accents matter only where two names differ in nothing else."""
        if word in self.inputs:
            return Name(word, self.inputs[word])
        if word in self.values:
            return Literal(self.values[word])
        spellings = self._spellings.get(normalize(word), [])
        return (
            self.meaning(spellings[0])
            if len(spellings) == 1 and not self.dialect.exact_names
            else None
        )

    def unknown(self, word: str) -> TableError:
        guess = nearest(word, [*self.inputs, *self.values, *self.hints])
        if guess:
            message = _(
                '`{word}` is not an input or a declared value; did you mean `{guess}`, or "{word}"'
                " in quotes?",
                word=excerpt(word),
                guess=guess,
            )
        else:
            message = _(
                "`{word}` is not an input or a declared value; declare it, or if it is text, put"
                ' it in quotes: "{word}"',
                word=excerpt(word),
            )
        return TableError(message)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in {**self.values, **self.inputs}:
            found.setdefault(normalize(name), []).append(name)
        return found

    @cached_property
    def long_names(self) -> tuple[str, ...]:
        """The declared names that the lexer must keep whole."""
        return tuple(filter(is_long_name, (*self.inputs, *self.values, *FUNCTIONS)))

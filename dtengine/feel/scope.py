"""What the words in an expression may stand for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property

from dtengine.errors import TableError
from dtengine.feel.dialect import NATIVE, Dialect
from dtengine.feel.functions import LONG_NAMES
from dtengine.feel.lexer import is_long_name
from dtengine.feel.tree import Expr, Literal, Name, Variable
from dtengine.feel.types import Type
from dtengine.feel.values import Kind, Value
from dtengine.i18n import _
from dtengine.records import record
from dtengine.text import excerpt, nearest, normalize


@record
class Scope:
    inputs: Mapping[str, Kind] = field(default_factory=dict)
    values: Mapping[str, Value] = field(default_factory=dict)  # declared ones, such as `red`
    dialect: Dialect = NATIVE
    hints: Sequence[str] = ()  # other names that a misspelt one may be meant for
    aliases: Mapping[str, str] = field(default_factory=dict)  # other words for a name, normalized
    variables: tuple[Variable, ...] = ()  # those around the expression, outermost first
    # What a DMN file adds:
    functions: Mapping[str, Expr] = field(default_factory=dict)
    type_named: Callable[[str], Type | None] = lambda _name: None
    other_names: tuple[str, ...] = ()  # of its types, and of their parts
    all_declared: bool = False  # it declares its inputs, as the standard asks and Camunda does not

    def declare(self, name: str, kind: Kind, has_entries: bool = False) -> tuple[Variable, "Scope"]:
        """A new variable, and the scope inside it."""
        variable = Variable(name, kind, len(self.variables), has_entries)
        return variable, replace(self, variables=(*self.variables, variable))

    @property
    def is_closed(self) -> bool:
        """Whether an unknown name cannot be an input."""
        return self.all_declared or not self.dialect.undeclared_inputs

    def meaning(self, word: str) -> Expr | None:
        """Case and accents matter only where two names differ in nothing else."""
        if word in self.inputs:
            return Name(word, self.inputs[word])
        if word in self.values:
            return Literal(self.values[word])
        if word in self.functions:
            return self.functions[word]
        spellings = self._spellings.get(normalize(word), [])
        if not spellings and normalize(word) in self.aliases:
            return self.meaning(self.aliases[normalize(word)])
        is_clear = len(spellings) == 1 and not self.dialect.exact_names
        return self.meaning(spellings[0]) if is_clear else None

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
        own = (variable.name for variable in self.variables)
        names = (*self.inputs, *self.values, *self.functions, *own, *self.other_names, *LONG_NAMES)
        return tuple(filter(is_long_name, names))

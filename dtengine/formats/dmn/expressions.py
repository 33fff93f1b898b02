"""Reading the FEEL in a DMN file. What we cannot read is kept as `Unsupported`."""

import re
from collections.abc import Iterator

from dtengine import feel
from dtengine.errors import TableError, located
from dtengine.feel import (
    ANYTHING,
    CAMUNDA_7,
    DMN,
    Expr,
    Kind,
    Mistake,
    Test,
    UnknownFunctionError,
    Unsupported,
    foreign,
    is_defined,
)
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn import juel
from dtengine.position import Position

_SAME_IN_ANY_LANGUAGE = re.compile(r'"[^"\\$]*"|-?\d+(\.\d+)?|[A-Za-z_][\w.]*')
_HYPHENATED = re.compile(r"[^\W\d]\w*(-\w+)+")


class ExpressionReader:
    """Reads text in a scope. An unknown name is an input that nobody declared."""

    def __init__(self, scope: feel.Scope) -> None:
        self.scope = scope
        self._tests: dict[tuple[str, str, Kind, str], Test] = {}
        self._expressions: dict[tuple[str, str], Expr] = {}

    def expression(self, element: Element) -> Expr:
        key = xml.text_of(element), xml.other_language(element)
        if key not in self._expressions:
            self._expressions[key] = self._expression(*key)
        return self._expressions[key]

    def test(self, text: str, language: str, kind: Kind, alias: str) -> Test:
        """`alias` is another name for `?`."""
        key = text, language, kind, alias
        if key not in self._tests:
            self._tests[key] = ANYTHING if text in ("", "-") else self._test(*key)
        return self._tests[key]

    def _expression(self, text: str, language: str) -> Expr:
        if language.lower() == "juel" or (not language and juel.is_wrapped(text)):
            return self._from_juel(text) or foreign(text, "juel")
        if language and (language == "B-FEEL" or not _SAME_IN_ANY_LANGUAGE.fullmatch(text)):
            return foreign(text, language)
        expr = self.from_feel(text)
        # Up to 7.12, Camunda took an expression for JUEL unless it said otherwise.
        may_be_juel = isinstance(expr, Unsupported) and self.scope.dialect == CAMUNDA_7
        return (may_be_juel and self._from_juel(text)) or expr

    def from_feel(self, text: str) -> Expr:
        source = re.sub(r"^=", " ", text)  # as Camunda 8 marks FEEL in its other files
        try:
            is_name = not self.scope.variables and self.scope.meaning(source.strip())
            return is_name or feel.read_expression(source or "null", self.scope)
        except TableError as error:
            return _unsupported(text, error)

    def _from_juel(self, text: str) -> Expr | None:
        """Declared types that do not agree are beyond the translation."""
        source = juel.as_feel(text, self.scope.inputs)
        expr = self.from_feel(source) if source else None
        return expr if expr and _is_sound(expr) else None

    def _test(self, text: str, language: str, kind: Kind, alias: str) -> Test:
        if language.lower() == "juel":
            source = juel.as_feel(text, {**self.scope.inputs, alias: kind})
            # Only `true` matches. With `?` in it, FEEL takes the cell for such a condition.
            test = source and self._test(f"? = ? and {source} = true", "", kind, alias)
            return test if test and _is_sound(test) else foreign(text, language)
        if language:
            return foreign(text, language)
        try:
            is_old = self.scope.dialect == CAMUNDA_7 and "'" in re.sub(r'"[^"]*"', "", text)
            source = juel.with_double_quotes(text) if is_old else text
            return feel.read_test(source, self.scope, kind, alias)
        except TableError as error:
            return _unsupported(text, error)

    def refuse_undeclared(self, node: Expr | Test, text: str, is_cell: bool = True) -> None:
        """As an absent input, `GOLD` for `"GOLD"` would be null, and match without a warning."""
        undeclared = self.undeclared(node)
        if undeclared and _HYPHENATED.fullmatch(text):
            raise self.scope.unknown(text)
        for name in undeclared:
            # Camunda's files declare nothing. Most of their variables start in lower case.
            is_variable = self.scope.dialect != DMN and (not is_cell or name[0].islower())
            if self.scope.all_declared or (name in bare_words(node) and not is_variable):
                with located(Position(text=text).find(name)):
                    raise self.scope.unknown(name)

    def undeclared(self, node: Expr | Test) -> list[str]:
        return [n for n in feel.names(node) if not is_defined(n.split("."), self.scope)]


def bare_words(node: Expr | Test) -> list[str]:
    """The names that stand where a quoted value could."""
    names = (part.name for part in _values(node) if isinstance(part, feel.Name))
    return [name for name in names if "." not in name]


def _values(node: Expr | Test) -> Iterator[Expr | Test]:
    match node:
        case feel.Equals(part) | feel.Not(part):
            yield from _values(part)
        case feel.OneOf(parts) | feel.Apply("[]", parts):
            yield from (value for part in parts for value in _values(part))
        case _:
            yield node


def _is_sound(node: Expr | Test) -> bool:
    return not any(isinstance(part, Unsupported | Mistake) for part in feel.walk(node))


def _unsupported(text: str, error: TableError) -> Unsupported:
    is_undefined = isinstance(error, UnknownFunctionError)
    return Unsupported(text, error.message, span=error.position.span, is_undefined=is_undefined)

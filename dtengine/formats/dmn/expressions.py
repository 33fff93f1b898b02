"""Reading the FEEL in a DMN file. What we cannot read is kept as `Unsupported`."""

import re
from collections.abc import Iterator, Mapping

from dtengine import feel
from dtengine.errors import TableError, located
from dtengine.feel import ANYTHING, Expr, Kind, Test
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.i18n import _
from dtengine.position import Position

_SAME_IN_ANY_LANGUAGE = re.compile(r'"[^"\\$]*"|-?\d+(\.\d+)?|[A-Za-z_][\w.]*')
_HYPHENATED = re.compile(r"[^\W\d]\w*(-\w+)+")


class ExpressionReader:
    """Reads text among the given names. Any other name is an input that nobody declared."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self.scope = feel.Scope(kinds, dialect=feel.DMN)
        self._tests: dict[tuple[str, Kind, str], Test] = {}
        self._expressions: dict[str, Expr] = {}

    def expression(self, element: Element) -> Expr:
        text, language = xml.text_of(element), xml.other_language(element)
        if language and not _SAME_IN_ANY_LANGUAGE.fullmatch(text):
            return _in_language(text, language)
        return self.parsed(text)

    def parsed(self, text: str) -> Expr:
        if text not in self._expressions:
            try:
                expr = self.scope.meaning(text) or feel.read_expression(text or "null", self.scope)
            except TableError as error:
                expr = _unsupported(text, error)
            self._expressions[text] = expr
        return self._expressions[text]

    def test(self, text: str, language: str, kind: Kind, alias: str) -> Test:
        """`alias` is another name for `?`."""
        if text in ("", "-"):
            return ANYTHING
        if language:
            return _in_language(text, language)
        if (text, kind, alias) not in self._tests:
            try:
                self._tests[text, kind, alias] = feel.read_test(text, self.scope, kind, alias)
            except TableError as error:
                self._tests[text, kind, alias] = _unsupported(text, error)
        return self._tests[text, kind, alias]

    def refuse_undeclared(self, node: Expr | Test, text: str, all_declared: bool) -> None:
        """As an absent input, `GOLD` for `"GOLD"` would be null, and match without a warning."""
        known = self.scope.inputs
        undeclared = [
            n for n in feel.names(node) if n not in known and n.partition(".")[0] not in known
        ]
        if undeclared and _HYPHENATED.fullmatch(text):
            raise self.scope.unknown(text)
        bare = {part.name for part in _values(node) if isinstance(part, feel.Name)}
        for name in undeclared:
            if all_declared or (name in bare and "." not in name):
                with located(Position(text=text).find(name)):
                    raise self.scope.unknown(name)


def _values(node: Expr | Test) -> Iterator[Expr | Test]:
    """The parts that stand where a quoted value could."""
    match node:
        case feel.Equals(part) | feel.Not(part):
            yield from _values(part)
        case feel.OneOf(parts) | feel.Apply("[]", parts):
            yield from (value for part in parts for value in _values(part))
        case _:
            yield node


def _unsupported(text: str, error: TableError) -> feel.Unsupported:
    return feel.Unsupported(text, error.message, span=error.position.span)


def _in_language(text: str, language: str) -> feel.Unsupported:
    return feel.Unsupported(
        text, _("it is written in {language}, not in FEEL", language=language), language
    )

"""What the author of a <decisionTable> could well have meant otherwise."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from dtengine.formats.common import Typed, doubt, value_doubts
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.columns import Column
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.expressions import ExpressionReader, bare_words
from dtengine.formats.dmn.item_types import Type
from dtengine.i18n import _
from dtengine.model import Guess, Table
from dtengine.text import excerpt, nearest

_ATTRIBUTES = ("hitPolicy", "aggregation")


def table_doubts(
    element: Element, asked: list[Column], table: Table, env: Environment
) -> Iterator[Guess]:
    yield from _misspelt(element, env)
    names = [*(condition.heading for condition in table.conditions), *table.outputs]
    columns: list[dict[str, Typed]] = [{} for _name in names]
    unread = []
    for n, (rule, row) in enumerate(zip(xml.rules_of(element), table.rows, strict=True)):
        entries = [(column.entries[n], column.cells[n][0]) for column in asked]
        entries += [(entry, xml.text_of(entry)) for entry in xml.children(rule, "outputEntry")]
        outcomes = map(row.action.expr, table.outputs) if row.action else ()
        readings = [*(cell.test for cell in row.cells), *outcomes]
        for at, ((entry, text), reading) in enumerate(zip(entries, readings, strict=False)):
            if not text:
                unread += [entry] if xml.content(entry) not in ("", "-") else []
            elif text not in columns[at] and not xml.other_language(entry):
                columns[at][text] = Typed(reading, partial(row.position_of, at))
    reader = env.expression_reader({name: Type() for name in table.column_names})
    for name, column in zip(names, columns, strict=True):
        yield from value_doubts(name, column)
        yield from islice(_maybe_text(column, reader), 1)
    for entry in unread[:1]:
        yield _not_read(xml.content(entry), f"<text>{xml.content(entry)}</text>", entry, env)


def _maybe_text(column: dict[str, Typed], reader: ExpressionReader) -> Iterator[Guess]:
    """In Camunda `gold` is a variable, but its author may have forgotten the quotes."""
    for reading, locate in column.values():
        for word in reader.undeclared(reading):
            if word in bare_words(reading) and word.isalpha() and word.islower():
                advice = _('if it is text, write "{word}"', word=word)
                yield doubt(_("`{word}` was read as a variable", word=word), locate(), advice)


def _misspelt(element: Element, env: Environment) -> Iterator[Guess]:
    """DMN is read without its schema, so a name that it does not know is passed over."""
    for name in map(str, element.attrib):
        if name not in _ATTRIBUTES and (meant := nearest(name, _ATTRIBUTES, 0.8)):
            yield _not_read(name, meant, element, env)
    for child in element.iterchildren("{*}*"):
        if xml.tag(child) != "rule" and nearest(xml.tag(child), ["rule"], 0.75):
            yield _not_read(f"<{xml.tag(child)}>", "<rule>", child, env)
            return


def _not_read(text: str, meant: str, element: Element, env: Environment) -> Guess:
    advice = _("write `{meant}`, or delete it", meant=excerpt(meant))
    return doubt(_("`{text}` was not read", text=excerpt(text)), env.position(element), advice)

"""What the author of a DMN file could well have meant otherwise."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from dtengine.feel import DMN, Apply, Expr, Literal, Name, Test, tree
from dtengine.feel.functions import PROPERTIES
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
_HOLDERS = ("context", "contextEntry", "binding", "functionDefinition", "list", "row")
_REMARKS = ("description", "extensionElements")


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
        yield from islice(_maybe_text(column, reader), 1) if env.dialect != DMN else ()
    for entry in unread[:1]:
        yield _not_read(xml.content(entry), f"<text>{xml.content(entry)}</text>", entry, env)


def structure_doubts(holder: Element, env: Environment) -> Iterator[Guess]:
    """Parts of a decision or a function that are not read, or lead nowhere."""
    if xml.tag(holder) not in ("decision", "encapsulatedLogic"):
        return  # it is inside one of those
    for element in (holder, *holder.iter(*(f"{{*}}{tag}" for tag in _HOLDERS))):
        for extra in _passed_over(element)[:1]:
            message = _("`{text}` was not read", text=f"<{xml.tag(extra)}>")
            yield doubt(message, env.position(extra), _("mend it, or delete it"))
    for link in holder.iterfind("{*}informationRequirement/{*}requiredDecision"):
        id = xml.attribute(link, "href")
        if id.startswith("#") and id[1:] not in env.ids:
            message = _("no decision has the id `{id}`", id=excerpt(id[1:]))
            yield doubt(message, env.position(link), _("mend it, or delete it"))


def _passed_over(element: Element) -> list[Element]:
    children = [*element.iterchildren("{*}*")]
    if xml.tag(element) in ("list", "row"):
        return [e for e in children if xml.tag(e) not in (*xml.LOGIC, *_REMARKS)]
    if xml.tag(element) != "context":
        return [e for e in children if xml.tag(e) in xml.LOGIC][1:]
    entries = xml.children(element, "contextEntry")
    keys = [xml.attribute(xml.variable_of(entry), "name") for entry in entries]
    last = {key: at for at, key in enumerate(keys)}
    if "" in last:  # the entry with no name is the result
        return entries[keys.index("") + 1 :]
    return [entry for at, entry in enumerate(entries) if last[keys[at]] > at]


def misspelt_parts(table: Table, env: Environment) -> Iterator[Guess]:
    """`client.agee` is null, and nothing else would say why."""
    nodes = table.nodes() if env.keys else []
    known = {*env.keys, *PROPERTIES, "key", "value", "item"}
    known |= {key.name for x in nodes if isinstance(x, tree.Context) for key, _value in x.entries}
    for key in dict.fromkeys(key for node in nodes for key in _keys_read(node, table, env)):
        if key not in known and (meant := nearest(key, env.keys, 0.8)):
            message = _("no type in this file has the part `{part}`", part=excerpt(key))
            yield doubt(message, table.position, _("write `{meant}`, or delete it", meant=meant))


def _keys_read(node: Expr | Test, table: Table, env: Environment) -> Sequence[str]:
    match node:
        case Name(name) if name in table.requires:
            return table.requires[name].path
        case Name(name) if name not in env.declared:
            return name.split(".")[1:]
        case Apply(".", (_, Literal(key))):
            return [key]
        case tree.Entry(_, path, Literal(None)):
            return path
    return ()


def _maybe_text(column: dict[str, Typed], reader: ExpressionReader) -> Iterator[Guess]:
    """In Camunda `gold` is a variable, but its author may have forgotten the quotes."""
    for reading, locate in column.values():
        for word in reader.undeclared(reading):
            if word in bare_words(reading) and word.replace(" ", "").isalpha() and word.islower():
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

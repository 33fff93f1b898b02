"""Reading a JDM file: its decisions, and the response of the whole graph."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel import DMN, NULL, Name
from dtengine.formats.common import Files, NoTableError
from dtengine.formats.jdm import schema
from dtengine.formats.jdm.document import JdmDocument, holds_tables, read
from dtengine.formats.jdm.fields import Names, if_defined
from dtengine.formats.jdm.flow import Caller
from dtengine.formats.jdm.graph import Graph, Reading
from dtengine.formats.jdm.nodes import input_node, linked
from dtengine.formats.jdm.terms import choice
from dtengine.i18n import _
from dtengine.model import (
    UNDECLARED,
    WHOLE,
    Decision,
    Guess,
    Model,
    Requirement,
    Table,
    with_feeders,
)

__all__ = ["bind", "holds_tables", "read"]


def bind(document: JdmDocument, files: Files) -> Model:
    root = document.root
    names = Names(schema.domains(input_node(linked(root, ""), root).content.text("schema")))
    reading = Reading(names, files, Path(document.file).parent, {}, [])
    graph = Graph(root, reading, Caller(lambda path: if_defined(names.given(path))))
    if not any(node.decisions for node in graph.nodes):
        raise NoTableError(_("this JDM graph has no table and no expression"))
    try:
        response = Decision(WHOLE, _response(graph))
    except RecursionError:
        response = Decision(WHOLE, TableError(limits.NESTING.message, root.position))
    absent = _settle_request(graph)
    if isinstance(whole := response.table, Table):
        object.__setattr__(whole, "guesses", tuple(_assumed(graph, whole, absent)))
    for node in graph.nodes:
        for _name, table in node.decisions:
            if isinstance(table, Table):
                guesses = (*table.guesses, *node.guesses, *_assumed(graph, table, absent))
                object.__setattr__(table, "guesses", guesses)  # others already refer to this table
    decisions = tuple(decision for node in graph.nodes for decision in node.decisions)
    return Model(document.file, decisions, (response,), tuple(reading.opened))


def _response(graph: Graph) -> Table:
    """The fields that the nodes set, as they are at the ends of the graph."""
    names, (end, *others) = graph.names, graph.ends
    values = {".".join(path): graph.at_end(path).value for path in graph.written()}
    outputs = {name: x for name, x in values.items() if x != NULL and not names.is_given(x)}
    last = end.edges[0][0] if end.type == "outputNode" and len(end.edges) == 1 else end
    if items := None if others else last.items:
        outputs = {"items": choice(last.reached, items, NULL)}
    run = graph.may_fail(but_for=last if items else None)
    more = {value.name: names.sources[value.name] for value in run if isinstance(value, Name)}
    table = names.formula(WHOLE, outputs or {WHOLE: NULL}, end.part.position)
    inputs = {**dict.fromkeys(more, UNDECLARED), **table.inputs}
    requires = {**more, **table.requires}
    passing = {"passThrough": any(graph.connected[0] in each.behind(True) for each in graph.ends)}
    names.tables.append(replace(table, inputs=inputs, requires=requires, left_out=passing))
    return names.tables[-1]


def _settle_request(graph: Graph) -> Table:
    """Only the whole graph shows which names are fields of the request.

    Where no rule sets a field, the request's own shows through. Unless some node asks for that
    one, it is fed with null by the table returned. So proofs leave it out, and callers can give it.
    """
    names, where = graph.names, graph.connected[0].part.position
    listed = [t for node in graph.nodes for _name, t in node.decisions if isinstance(t, Table)]
    asked = {name for table in listed for name in table.inputs if name not in table.requires}
    above = {name[:at] for name in asked for at, letter in enumerate(name) if letter == "."}
    left_out = names.shadowed - asked - above - names.wholes - names.schema.keys()
    absent = replace(names.formula("request", {"an absent field": NULL}, where), dialect=DMN)
    given = {name for t in names.tables for name in t.inputs if name not in t.requires} - left_out
    for table in names.tables:
        requires = table.requires
        assert isinstance(requires, dict)
        requires |= {n: each._replace(hides=True) for n, each in requires.items() if n in given}
        requires |= {
            n: Requirement(absent) for n in table.inputs if n in left_out and n not in requires
        }
    return absent


def _assumed(graph: Graph, table: Table, absent: Table) -> Iterator[Guess]:
    tables = with_feeders(table)
    fed = (name for t in tables for name, each in t.requires.items() if each.source is absent)
    if fields := ", ".join(f"`{name}`" for name in dict.fromkeys(fed)):
        message = _("the request is taken not to hold what the nodes set: {names}", names=fields)
        yield Guess(message, table.position)
    given = dict.fromkeys(name for t in tables for name in t.inputs if name not in t.requires)
    starts = tuple(f"{path}." if path else "" for path in graph.names.not_followed)
    untyped = (n for n in given if n not in graph.names.schema and f"{n}.".startswith(starts))
    if fields := ", ".join(f"`{name}`" for name in untyped):
        message = _(
            "the schema's type was not followed for {names}, so some values that it allows may not"
            " have been checked",
            names=fields,
        )
        yield Guess(message, table.position)
    if not graph.names.rounded.isdisjoint(tables):
        yield Guess(_("numbers are exact here, but ZEN rounds them to 28 digits"), table.position)
    if any(end.type == "outputNode" and end.content.word("schema") for end in graph.ends):
        yield Guess(_("the schema of the output node is not checked"), table.position)

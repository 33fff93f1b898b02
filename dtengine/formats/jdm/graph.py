"""What each node does. `flow.py` gives it the fields that it reads."""

import os
import pathlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dtengine import feel, limits
from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import NULL, TRUE, Equals, Expr, Kind, Literal, Name, Unsupported, tree
from dtengine.formats.common import Files, Text, doubt
from dtengine.formats.jdm import document
from dtengine.formats.jdm.decision_table import decision_table
from dtengine.formats.jdm.document import Part
from dtengine.formats.jdm.expressions import not_translated, path_of
from dtengine.formats.jdm.fields import Field, Names, Result
from dtengine.formats.jdm.flow import Caller, Flow
from dtengine.formats.jdm.nodes import Node, in_order, linked
from dtengine.formats.jdm.parser import parse
from dtengine.formats.jdm.tables import Row, TableReader, condition, field_path, may_be_object
from dtengine.formats.jdm.terms import (
    Path,
    Term,
    choice,
    is_defined,
    joined,
    member,
    negated,
    with_fields,
)
from dtengine.i18n import _
from dtengine.model import DASH, WHOLE, Decision, Guess, HitPolicy, Table, with_feeders
from dtengine.model.calls import as_function
from dtengine.text import excerpt

Read = Callable[[Path], tuple[str, Expr]]


class Reading(NamedTuple):
    """What a graph shares with the sub-decisions that it calls."""

    names: Names
    files: Files
    folder: pathlib.Path
    opened: dict[pathlib.Path, None]  # or looked for
    calls: list[Node]


class Graph(Flow):
    def __init__(self, root: Part, reading: Reading, caller: Caller) -> None:
        super().__init__(root, reading.names, caller)
        self.reading, self.file = reading, root.position.file
        for node in in_order(self.nodes):
            self._read(node)
        sources = {source for node in self.connected for source, _branch in node.edges}
        last_first = (node for node in reversed(self.nodes) if node in self.connected)
        self.ends = [
            node for node in last_first if node not in sources or node.type == "outputNode"
        ]

    def may_fail(self, but_for: Node | None = None) -> list[Expr]:
        """All that must be worked out before there is an answer, even if nothing reads it."""
        stops = [end for end in self.ends if end.type == "outputNode"]
        rivals = (joined("and", [a.reached, b.reached]) for a in stops for b in self.ends if a != b)
        reason = _("ZEN stops at the first output node, and this input reaches several ends")
        race = choice(joined("or", rivals), Unsupported(WHOLE, reason, "zen"), NULL)
        found = [self.names.named(WHOLE, race, self.ends[0].part.position)]
        found += (value for node in self.connected for value in node.may_fail)
        return found + [n.unknown for n in self.connected if n.unknown and n is not but_for]

    def _read(self, node: Node) -> None:
        where = node.part.position
        if edges := self._edges(node):
            self.connected.append(node)
            node.ways = _ways(edges, self.connected)
            same = (other.reached for other in self.connected[:-1] if other.ways == node.ways)
            node.reached = next(same, None) or self.names.named(
                "node reached", joined("or", node.ways), where
            )
        try:
            with located(where):
                if node.type == "switchNode":
                    self._switch(node)
                elif node.type in ("decisionTableNode", "expressionNode", "decisionNode"):
                    self._transform(node)
                elif node.type not in ("inputNode", "outputNode"):
                    raise _NotFollowed(_("a `{type}` is not run", type=excerpt(node.type)))
                for _name, table in node.decisions:
                    limits.NESTING.enforce(table.depth if isinstance(table, Table) else 0)
        except _NotFollowed as reason:
            node.decisions = [Decision(node.name, self._mark_unknown(node, str(reason)))]
        except (TableError, RecursionError) as error:
            too_deep = TableError(limits.NESTING.message, where)
            fault = error if isinstance(error, TableError) else too_deep
            node.decisions = [Decision(node.name, fault)]
            self._mark_unknown(node, fault.message)
        if node not in self.connected:
            message = _("no edge leads here from the input, so this node does not see the request")
            node.guesses.append(doubt(message, where, _("connect it, or remove it")))
            self._mark_unknown(node, message)
        for _name, own in node.decisions if node.type != "decisionNode" else ():
            if isinstance(own, Table) and own in self.names.opaque:
                object.__setattr__(own, "left_out", self._left_out(node))  # others refer to it

    def _mark_unknown(self, node: Node, reason: str) -> Table:
        term, where = Term(Unsupported(f"<{node.name}>", reason, "zen")), node.part.position
        table = self._reader(node).formula(node.name, node.name, term, where)
        table = replace(table, left_out=self._left_out(node))
        node.unknown = self.names.fed(table, node.name)
        return table

    def _left_out(self, node: Node) -> dict[str, object]:
        """What is not understood may read anything, so it can change with all that leads to it."""
        nodes, keys = [*node.behind(), *self.caller.nodes], set()
        for each in nodes:
            if each.type == "decisionNode":
                with suppress(DtengineError):  # the node that calls it reports that
                    if (key := each.content.word("key")) not in keys:
                        keys.add(key)
                        nodes += linked(self._open(key, ()), f"{key}/")
        # Under its type too, since a node that is renamed would have nothing to be compared with.
        return dict.fromkeys((node.name, node.type), tuple((x.name, x.spelling) for x in nodes))

    def _reader(self, node: Node) -> TableReader:
        return TableReader(self.names, partial(self._field, node, ()), node.reached)

    def _switch(self, node: Node) -> None:
        reader, where = self._reader(node), node.part.position
        hit = HitPolicy(node.content.choice("hitPolicy", "first", "collect"))
        statements, rows = node.content.parts("statements"), []
        for number, statement in enumerate(statements, 1):
            text = statement.text("condition")
            cell = reader.question(text) if text.text else DASH
            rows.append(Row([cell], {"branch": Term(Literal(number))}, [text.position] * 3))
        table = reader.table(node.name, where, [condition("", TRUE, where)], ["branch"], rows, hit)
        node.decisions, taken = [Decision(node.name, table)], self.names.fed(table, "branch")
        node.has_default = any(row.cells == [DASH] for row in rows)
        for number, (statement, row) in enumerate(zip(statements, rows, strict=True), 1):
            is_taken: Expr = feel.In(taken, Equals(Literal(number)))
            if hit is HitPolicy.COLLECT:
                is_taken = feel.apply("list contains", taken, Literal(number))
                is_taken = node.reached if row.cells == [DASH] else is_taken
            node.branches[statement.text("id").text] = is_taken

    def _transform(self, node: Node) -> None:
        """A table, expressions or a sub-decision, with the settings that these share."""
        node.passes_through = bool(node.content.get("passThrough", bool))
        source, target = node.content.text("inputField"), node.content.word("outputPath")
        is_loop = node.content.choice("executionMode", "single", "loop") == "loop"
        start = () if is_loop else self._start(node, source)
        read = _of_item if is_loop else partial(self._field, node, start)
        reached, items = TRUE if is_loop else node.reached, None
        if is_loop and (node.type == "decisionNode" or not source.text.strip()):
            raise _NotFollowed(not_translated("loop").message)
        if node.type == "decisionNode":
            result = self._sub_decision(node, start, is_moved=bool(start or target))
        elif node.type == "expressionNode":
            result = self._expressions(node, read, reached)
        else:
            table, result = decision_table(
                TableReader(self.names, read, reached), node.name, node.part
            )
            node.decisions = [Decision(node.name, table)]
            items = result.whole() if node.content.word("hitPolicy") == "collect" else None
        items = self._loop(node, source, result.whole()) if is_loop else items
        if target:
            _put_at(field_path(target), node, result, items)
        elif items:
            node.items = items
            self._mark_unknown(node, _("it gives a list, and has no `outputPath` to put it in"))
        else:
            node.result = result

    def _start(self, node: Node, source: Text) -> Path:
        if not source.text.strip():
            return ()
        if not (start := path_of(parse(source.text))) or start[0][0] in "$#":
            raise _NotFollowed(not_translated("inputField").message)
        whole = feel.apply("zen object", self._arriving(node, start).value)
        node.may_fail.append(self.names.named(source.text, whole, source.position))
        return start

    def _expressions(self, node: Node, outer: Read, reached: Expr) -> Result:
        """Each is a decision. It knows those before it as `$`."""
        done: list[tuple[Path, Field]] = []

        def result() -> Result:
            whole = partial(with_fields, [(path, each.value) for path, each in done])
            return Result([(path, partial(Field, *each)) for path, each in done], whole)

        def read(path: Path) -> tuple[str, Expr]:
            if path[0] != "$":
                return outer(path)
            return ".".join(path), result().at(path[1:]).value if path[1:] else result().whole()

        for entry in node.content.parts("expressions"):
            key, text = entry.text("key").text, entry.text("value")
            if key and text.text:
                reader, name = TableReader(self.names, read, reached), f"{node.name}.{key}"
                table = reader.formula(name, key, term := reader.expression(text), text.position)
                node.decisions.append(Decision(name, table))
                node.may_fail.append(value := self.names.fed(table, key))
                done.append((field_path(key), Field(value, TRUE, may_be_object(term.value))))
        return result()

    def _loop(self, node: Node, source: Text, of_one: Expr) -> Expr:
        """The node's own decisions are for one item, and this calls them for each."""
        one = self.names.formula(node.name, {"result": of_one}, source.position)
        fields = sorted({n for t in with_feeders(one) for n in t.inputs if n not in t.requires})
        item, reader = tree.Variable("x", Kind.ANY, 0), self._reader(node)
        arguments = (
            reader.translator.read(field_path(name))
            if name.startswith("$nodes.")
            else member(feel.apply("zen object", item), field_path(name))
            for name in fields
        )
        try:
            value: Expr = tree.Invoke(as_function(one, fields), tuple(arguments), (), Kind.ANY)
        except TableError as error:
            raise _NotFollowed(error.message) from None
        if node.passes_through:
            value = feel.apply("get or else", feel.apply("zen merge", item, value), item)
        items = reader.expression(source).of(Kind.LIST)
        loop = Term(tree.Loop("for", ((item, items.value),), None, value, Kind.LIST), items.needs)
        table = reader.formula(f"{node.name}.items", "items", loop, source.position)
        message = _("this node runs once for each item of `{name}`", name=excerpt(source.text))
        node.guesses.append(Guess(message, source.position))
        node.decisions.append(Decision(table.name, table))
        node.may_fail = [self.names.fed(table, "items")]
        return node.may_fail[0]

    def _sub_decision(self, node: Node, start: Path, is_moved: bool) -> Result:
        """Its nodes join ours, and read what comes to this node."""
        around = (*self.caller.files, os.path.realpath(self.file))
        caller = Caller(
            lambda path: self._arriving(node, start + path),
            node.reached,
            f"{node.name}/",
            around,
            self.caller.start + start,
            (*node.behind(), *self.caller.nodes),
        )
        try:
            limits.SUB_DECISIONS.enforce(len(self.reading.calls))
            self.reading.calls.append(node)
            graph = Graph(self._open(node.content.word("key"), around), self.reading, caller)
        except DtengineError as error:
            raise _NotFollowed(str(error)) from None
        if is_moved and any(graph.connected[0] in end.behind(True) for end in graph.ends):
            raise _NotFollowed(_("it passes its input through, to another place"))
        node.decisions = [decision for inner in graph.nodes for decision in inner.decisions]
        node.guesses += (guess for inner in graph.nodes for guess in inner.guesses)
        node.may_fail += graph.may_fail()
        node.own = None if node.content.word("outputPath") else graph.at_end

        def whole() -> Expr:
            found: Expr = Literal({})
            for path in graph.written():
                value, is_set, _may_be_object = graph.at_end(path)
                is_set = is_set if path[1:] else is_defined(value)
                more = feel.apply("zen put", found, Literal(".".join(path)), value)
                found = self.names.named(node.name, choice(is_set, more, found), node.part.position)
            return found

        return Result([(path, partial(graph.at_end, path)) for path in graph.written()], whole)

    def _open(self, key: str, around: tuple[str, ...]) -> Part:
        """A key is a path from the first graph's folder, and cannot lead out of that."""
        _names, files, folder, opened, _calls = self.reading
        opened |= dict.fromkeys(paths := [folder / key, folder / f"{key}.json"])
        for path in paths if "\0" not in key else ():
            real = os.path.realpath(path)
            if pathlib.Path(real).is_relative_to(os.path.realpath(folder)) and files.has(path):
                if real in around:
                    raise TableError(_("`{name}` calls itself", name=excerpt(key)))
                root: Part = document.read(files.read(path), str(path)).root
                return root
        raise TableError(_("`{name}` is not in this folder or below it", name=excerpt(key)))


class _NotFollowed(Exception):
    """The node may be valid, but we cannot tell what it gives."""


def _ways(edges: list[tuple[Node, str]], nodes: list[Node]) -> list[Expr]:
    """Where all branches of a switch meet again, the node is reached wherever the switch is."""
    ways: list[Expr] = []
    for source, branch in edges:
        ways += source.ways if source.taken(branch) == source.reached else [source.taken(branch)]
    for node in reversed(nodes):
        if node.has_default and all(branch in ways for branch in node.branches.values()):
            ways = [way for way in ways if way not in node.branches.values()] + node.ways
    return [TRUE] if TRUE in ways else [*dict.fromkeys(ways)]


def _put_at(target: Path, node: Node, result: Result, items: Expr | None) -> None:
    """For a node that has an `outputPath`."""
    whole: Callable[[], Expr] = (lambda: items) if items else result.whole
    inside = [(target + path, value) for path, value in result.fields]
    fields = [(target, partial(Field, items, TRUE, False))] if items else inside
    node.result = Result(fields, lambda: with_fields([(target, whole())]))

    def own(path: Path) -> Field:
        """Where no rule matches, the table puts null in the place of all that was there."""
        found = node.result.at(path)
        if path[: len(target)] != target:
            return found
        return found._replace(is_set=joined("or", [found.is_set, negated(is_defined(whole()))]))

    node.own = own if node.type == "decisionTableNode" and not items else None


def _of_item(path: Path) -> tuple[str, Expr]:
    if path[0][0] in "$#" and (path[0] != "$nodes" or not path[2:] or "." in path[1]):
        raise not_translated(path[0])
    return ".".join(path), Name(".".join(path), Kind.ANY)

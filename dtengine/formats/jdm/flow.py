"""Where a field's value comes from. Edges are merged, and the first one wins."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from dtengine.feel import NULL, TRUE, Expr
from dtengine.formats.jdm.document import Part
from dtengine.formats.jdm.expressions import not_translated
from dtengine.formats.jdm.fields import Field, Names, if_defined
from dtengine.formats.jdm.nodes import Node, input_node, linked
from dtengine.formats.jdm.terms import Path, choice, member


class Caller(NamedTuple):
    """What a graph is given: the request, or what comes to a node that calls it."""

    field: Callable[[Path], Field]
    reached: Expr = TRUE
    prefix: str = ""
    files: tuple[str, ...] = ()  # of the graphs around it
    start: Path = ()  # where its input is in theirs
    nodes: tuple[Node, ...] = ()  # theirs, that lead to it


class Flow:
    def __init__(self, root: Part, names: Names, caller: Caller) -> None:
        self.names, self.caller, self.nodes = names, caller, linked(root, caller.prefix)
        self.connected = [input_node(self.nodes, root)]  # grows as the nodes are read
        self.connected[0].reached, self.connected[0].ways = caller.reached, [caller.reached]
        self.ends: list[Node] = []  # known once all are read
        self.leaving = cache(self._leaving)

    def written(self) -> list[Path]:
        """The fields that some node sets, but for those inside another."""
        paths = dict.fromkeys(
            path for node in self.connected for path, _field in node.result.fields
        )
        return [path for path in paths if not any(path[:n] in paths for n in range(len(path)))]

    def at_end(self, path: Path) -> Field:
        fields = [self.leaving(end, path) for end in self.ends]
        fields = [
            each if end.reached == self.caller.reached else each.only_if(end.reached)
            for end, each in zip(self.ends, fields, strict=True)
        ]
        join = Field.agreed if fields[2:] else Field.beside
        return self.names.merged(path, fields, join, self.ends[0].part.position)

    def _edges(self, node: Node) -> list[tuple[Node, str]]:
        """There are none if nothing leads here from the input."""
        return node.edges if any(source in self.connected for source, _b in node.edges) else []

    def _field(self, node: Node, start: Path, path: Path) -> tuple[str, Expr]:
        """`start` is the node's `inputField`."""
        path = path if path[0] == "$nodes" else start + (path[1:] if path[0] == "$root" else path)
        name = ".".join(path).replace("`", "'")
        if path and path[0][0] not in "$#":
            return ".".join((*self.caller.start, name)), self._arriving(node, path).value
        named = [each for each in self.nodes if ("$nodes", each.part.text("name").text) == path[:2]]
        is_earlier = len(named) == 1 and named[0] in node.behind()[1:]
        if not is_earlier or named[0].branches or not path[2:]:
            raise not_translated(name or "$root")
        value = choice(named[0].reached, self.leaving(named[0], path[2:]).value, NULL)
        # Always a decision of its own, since the node may know another value by the field's name.
        return name, self.names.fed(
            self.names.formula(name, {name: value}, node.part.position), name
        )

    def _arriving(self, node: Node, path: Path) -> Field:
        """For a node that is reached."""
        if not (edges := self._edges(node)):
            return self.caller.field(path)
        fields = [self.leaving(source, path) for source, _branch in edges]
        if len(set(fields)) == 1:
            return fields[0]
        taken = [source.taken(branch) for source, branch in edges]
        fields = [*map(Field.only_if, fields, taken)]
        return self.names.merged(path, fields, Field.beside, node.part.position)

    def _leaving(self, node: Node, path: Path) -> Field:
        if node.unknown:
            return if_defined(member(node.unknown, path))
        if above := [p for p, _field in node.result.fields if p == path[: len(p)] and p != path]:
            self.names.wholes.add(".".join(whole := min(above, key=len)))
            outer = self.leaving(node, whole)
            return Field(member(outer.value, path[len(whole) :]), outer.is_set)
        own = (node.own or node.result.at)(path)
        is_call = node.type == "decisionNode"  # whose result may have lost its nulls
        if not node.passes_through or (own.is_set == TRUE and not (own.may_be_object or is_call)):
            return own
        fields = [own, self._arriving(node, path)]
        join = Field.beside if is_call else Field.over
        return self.names.merged(path, fields, join, node.part.position)

"""The nodes of a graph, and the edges between them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel import FALSE, NULL, TRUE, Expr
from dtengine.formats.jdm.document import Part, plain
from dtengine.formats.jdm.fields import Field, Result
from dtengine.formats.jdm.terms import Path
from dtengine.i18n import _
from dtengine.model import WHOLE, Decision, Guess, circle_error
from dtengine.text import excerpt, normalize


@dataclass(eq=False)
class Node:
    part: Part
    name: str
    type: str
    edges: list[tuple["Node", str]] = field(default_factory=list)  # to it, each with its branch
    # The rest is filled in as it is read.
    decisions: list[Decision] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    may_fail: list[Expr] = field(default_factory=list)  # its values whose error stops the graph
    reached: Expr = TRUE
    ways: list[Expr] = field(default_factory=lambda: [TRUE])  # it is reached if any is true
    has_default: bool = False
    branches: dict[str, Expr] = field(default_factory=dict)  # of a switch: when each is taken
    result: Result = field(default_factory=lambda: Result([], lambda: NULL))
    own: Callable[[Path], Field] | None = None  # where it says more than `result` does
    passes_through: bool = True
    unknown: Expr | None = None  # stands for each field, where we cannot tell what it gives
    items: Expr | None = None  # where it gives a list, and no object

    @property
    def content(self) -> Part:
        return self.part.part("content")

    @cached_property
    def spelling(self) -> dict[str, object]:
        """All that the file says of it, but for its place on the screen."""
        edges = [(source.name, branch) for source, branch in self.edges]
        content = self.part.entries.get("content")  # in old files, a function's is a text
        return {"type": self.type, "edges": edges, "content": plain(content)}

    def taken(self, branch: str) -> Expr:
        return self.branches.get(branch, FALSE) if self.type == "switchNode" else self.reached

    def behind(self, only_passing: bool = False) -> list["Node"]:
        """It, and those that lead to it. Or only those whose fields pass through to it."""
        found = [self]
        for node in found:
            edges = node.edges if node.passes_through or not only_passing else []
            found += {source: None for source, _branch in edges if source not in found}
        return found


def linked(root: Part, prefix: str) -> list[Node]:
    """In the file's order. Each has a name of its own, which starts with `prefix`."""
    nodes: dict[str, Node] = {}
    taken = {WHOLE}
    limits.NODES_IN_A_GRAPH.enforce(len(parts := root.parts("nodes")), root.position)
    for number, part in enumerate(parts, 1):
        id, type = part.text("id"), part.word("type")
        if id.text in nodes:
            raise TableError(_("`{name}` is declared twice", name=excerpt(id.text)), id.position)
        name = " ".join(part.word("name").split()) or type
        if type not in ("inputNode", "outputNode"):
            name += f" {number}" * (normalize(name) in taken)
            taken.add(normalize(name))
        nodes[id.text] = Node(part, prefix + name, type)
    for edge in root.parts("edges"):
        source, target = edge.text("sourceId"), edge.text("targetId")
        for end in (end for end in (source, target) if end.text not in nodes):
            raise TableError(_("no node has the id `{id}`", id=excerpt(end.text)), end.position)
        nodes[target.text].edges.append((nodes[source.text], edge.text("sourceHandle").text))
    return [*nodes.values()]


def in_order(nodes: list[Node]) -> list[Node]:
    """Each after those that lead to it."""
    sources = {node: [source for source, _branch in node.edges] for node in nodes}
    try:
        return [*TopologicalSorter(sources).static_order()]
    except CycleError as error:
        circle = error.args[1][:0:-1]
        raise circle_error([node.name for node in circle], circle[0].part.position) from None


def input_node(nodes: list[Node], root: Part) -> Node:
    starts = [node for node in nodes if node.type == "inputNode"]
    if len(starts) != 1:
        where = starts[1].part.position if starts else root.position
        raise TableError(_("a JDM graph needs exactly one input node"), where)
    return starts[0]

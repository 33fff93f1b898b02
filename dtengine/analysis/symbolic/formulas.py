"""Formulas over a model's inputs, as one graph in which equal parts are shared.

A formula is the number of its node. A node may also be a variable, which expressions can name.
Each node comes after all that it reads.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from dtengine import feel
from dtengine.feel import Expr, Name
from dtengine.model import Domain, never_null

Formula = int
NEVER, ALWAYS = 0, 1
_MARK = "`#"  # no input's name has a backtick


class Node(NamedTuple):
    """`holds` is true where its expression is. A `choice` has one formula for each expression.

    `unknown` stands for another node, of which a proof is told nothing.
    """

    operator: Literal["and", "or", "not", "holds", "variable", "choice", "unknown"]
    formulas: tuple[Formula, ...] = ()
    exprs: tuple[Expr, ...] = ()
    stands_for: int = 0

    @property
    def steps(self) -> int:
        """What it costs to give it to z3."""
        return 60 + 700 * len(self.exprs)


class Formulas:
    def __init__(self, inputs: Mapping[str, Domain]) -> None:
        self.domains = dict(inputs)  # of the variables too
        self.nodes = [Node("or"), Node("and")]
        self.steps = 0  # of all nodes
        self._reads: list[tuple[int, ...]] = [(), ()]  # by node, the nodes that it reads
        self._numbers = {node: number for number, node in enumerate(self.nodes)}

    def all(self, *parts: Formula) -> Formula:
        return self._joined("and", parts, ALWAYS, NEVER)

    def any(self, *parts: Formula) -> Formula:
        return self._joined("or", parts, NEVER, ALWAYS)

    def negated(self, formula: Formula) -> Formula:
        if formula in (NEVER, ALWAYS):
            return 1 - formula
        node = self.nodes[formula]
        return node.formulas[0] if node.operator == "not" else self._add(Node("not", (formula,)))

    def holds(self, condition: Expr) -> Formula:
        return self._add(Node("holds", (), (condition,)))

    def variable(self, choices: Mapping[Expr, Formula]) -> Name:
        """A name for the expression whose formula is true."""
        exprs, formulas = tuple(choices), tuple(choices.values())
        node = Node("choice", formulas, exprs) if exprs[1:] else Node("variable", (), exprs)
        name = self.name_of(self._add(node))
        self.domains[name] = self.domain_of(exprs)
        return Name(name, self.domains[name].kind)

    def domain_of(self, exprs: Collection[Expr]) -> Domain:
        """Their one kind, if they have one, and whether any may be null."""
        nullable = not all(never_null(expr, self.domains) for expr in exprs)
        return Domain(feel.common_kind(expr.kind for expr in exprs), nullable=nullable)

    def name_of(self, number: int) -> str:
        return f"{_MARK}{number}"

    def is_input(self, name: Name) -> bool:
        return node_named(name.name) is None

    def needed(self, numbers: Iterable[int], done: Container[int]) -> list[int]:
        """These nodes and all that they read, in order, but for those that are done."""
        found: set[int] = set()
        pending = [*numbers]
        while pending:
            if (number := pending.pop()) not in found and number not in done:
                found.add(number)
                pending += self._reads[number]
        return sorted(found)

    def shortened(self, formula: Formula, most: int) -> Formula:
        """With only so many of the nodes nearest to it. What is false of this is false of it."""
        near = [formula]
        for number in near:
            if len(near) < most and self.nodes[number].operator != "choice":
                near += (part for part in self._reads[number] if part not in near)
        new: dict[int, int] = {}
        for number in sorted(near):
            node = self.nodes[number]
            parts = [new.get(part) for part in self._reads[number]]
            if node.exprs and parts == [*self._reads[number]]:
                new[number] = number
            elif not node.exprs and None not in parts:
                new[number] = self._add(
                    node._replace(formulas=tuple(new[x] for x in node.formulas))
                )
            else:
                new[number] = self._add(Node("unknown", stands_for=number))
        return new[formula]

    def _joined(
        self, operator: Literal["and", "or"], parts: Iterable[Formula], neutral: int, decisive: int
    ) -> Formula:
        left = set(parts)
        left.discard(neutral)
        if decisive in left:
            return decisive
        return left.pop() if len(left) == 1 else self._add(Node(operator, tuple(sorted(left))))

    def _add(self, node: Node) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            self.steps += node.steps
            self._reads.append(
                (*node.formulas, *_variables_in(node.exprs)) if node.exprs else node.formulas
            )
        return number


def node_named(name: str) -> int | None:
    """The number of a variable's node; None for an input."""
    return int(name.removeprefix(_MARK)) if name.startswith(_MARK) else None


def _variables_in(exprs: Iterable[Expr]) -> Iterator[int]:
    return filter(None, (node_named(name) for expr in exprs for name in feel.names(expr)))

"""Opaque terms: the parts of an expression that can be evaluated, but not reasoned about.

Each becomes a variable that may take any value of its type, and null unless that is ruled out. The
same term is the same variable. So a proof holds whatever the terms give, and a fault needs a real
input, which the sampler looks for.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dtengine import feel
from dtengine.analysis import SCALARS
from dtengine.analysis.solver.solver import Solver, can_evaluate
from dtengine.analysis.solver.term_domains import NullProver, narrowed
from dtengine.feel import Apply, Expr, In, Name, inlined, tree
from dtengine.model import Domain

_MOST_INLINED = 200  # functions that each call the next twice would never end


class Terms:
    """The terms of one proof. `trusts_types` is as for `NullProver`."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.domains = solver, solver.domains
        self.definitions: dict[str, Expr] = {}  # by variable; each may read those before it
        self.assumed: set[Expr] = set()  # the terms whose null was left out without proof
        self._inlined = 0
        self._variables: dict[tuple[Expr, Domain], Name] = {}

    def abstracted(self, expr: Expr, trusts_types: bool = False) -> Expr | None:
        """With a variable for each term, so that the solver understands it; None if it cannot."""
        if self.solver.understands(expr):
            return expr
        return self.for_z3(expr, trusts_types) if has_one_value(expr) else None

    def for_z3(self, expr: Expr, trusts_types: bool) -> Expr | None:
        if self.solver.prover.understands(expr):
            return expr
        if self._inlined < _MOST_INLINED and (body := inlined(expr)):
            self._inlined += 1
            return self.for_z3(body, trusts_types)
        if isinstance(expr, Apply | In):
            inner = _with_operands(expr, lambda part: self.for_z3(part, trusts_types) or part)
            if self.solver.prover.understands(inner):
                return inner
        is_scalar = expr.kind in SCALARS
        return self.variable(expr, Domain(expr.kind), trusts_types) if is_scalar else None

    def variable(self, term: Expr, widest: Domain, trusts_types: bool) -> Name:
        nullable = widest.nullable or not NullProver(self.solver, trusts_types).never_null(term)
        if not nullable and not NullProver(self.solver, trusts_types=False).never_null(term):
            self.assumed.add(term)
        domain = replace(narrowed(term, widest), nullable=nullable)
        if (term, domain) not in self._variables:
            name = f"`term {len(self._variables)}"  # no input's name has a backtick
            self.domains[name], self.definitions[name] = domain, term
            self._variables[term, domain] = Name(name, domain.kind)
        return self._variables[term, domain]

    def reads(self, names: Iterable[str]) -> frozenset[str]:
        """The names, and all that their terms read."""
        found = frozenset(names)
        terms = (self.definitions[name] for name in found if name in self.definitions)
        return found.union(*(self.reads(feel.names(term)) for term in terms))

    def inside(self, exprs: Iterable[Expr]) -> list[Expr]:
        """The terms that are part of them, as they are or as variables."""
        parts = {part for expr in exprs for part in feel.walk(expr)}
        names = self.reads(part.name for part in parts if isinstance(part, Name))
        return [term for name, term in self.definitions.items() if name in names or term in parts]

    def text(self, expr: Expr) -> str:
        """As its author would know it, with no variables."""

        def spell(name: str) -> str:
            term = self.definitions.get(name)
            return self.text(term) if term else feel.name_text(name)

        return feel.unparse(expr, spell=spell)


def has_one_value(expr: Expr) -> bool:
    """Whether it can be run, and gives the same value each time in one decision."""
    return can_evaluate(expr, but_for=("today", "now"))


def _with_operands(node: tree.Node, change: Callable[[Expr], Expr]) -> tree.Node:
    """A predicate stays as it is, since its `?` has no meaning outside it."""
    if isinstance(node, feel.Predicate):
        return node
    return feel.mapped(
        node, lambda x: change(x) if isinstance(x, Expr) else _with_operands(x, change)
    )

"""A model's formulas for z3. It is slow to import, so it is not exported."""

from collections.abc import Sequence

import z3

from dtengine.analysis import BeyondAnalysis, Budget
from dtengine.analysis.solver import Example, Solver, Terms
from dtengine.analysis.solver.z3_prover import BACKSTOP_MILLISECONDS, Prover
from dtengine.analysis.solver.z3_terms import Formula as Z3Formula
from dtengine.analysis.solver.z3_terms import Term, connected
from dtengine.analysis.symbolic.formulas import Formula, Formulas, Node, node_named
from dtengine.feel import TRUE, Equals, Expr, Kind, Name

EFFORT = 5_000_000  # z3's own count of work, for one question
_STEPS_PER_MILLISECOND = 3_000


class ModelProver(Prover):
    """Each node is translated when a question first needs it."""

    def __init__(self, formulas: Formulas, budget: Budget) -> None:
        super().__init__(formulas.domains, budget)
        self.formulas, self.translator.takes_dmn_values = formulas, True
        self._read: dict[str, None] = {}  # the inputs and terms that z3 has met
        self._translated: dict[int, Term | None] = {}  # None for what z3 has no sort for
        solver = Solver(formulas.domains, None, budget)
        solver.use(self)
        self.terms = Terms(solver)

    def satisfy(self, formulas: Sequence[Formula], needs_example: bool) -> Example | None:
        """Values for the inputs that z3 knows. An opaque term may have had any value."""
        needed = self.formulas.needed(formulas, self._translated)
        self.budget.spend(sum(self.formulas.nodes[number].steps for number in needed))
        for number in needed:
            self._translated[number] = self._node(self.formulas.nodes[number])
        names = (Name(self.formulas.name_of(formula), Kind.BOOLEAN) for formula in formulas)
        return self.solve([(name, Equals(TRUE)) for name in names], [*self._read], needs_example)

    def _variable(self, name: str) -> Term:
        if (number := node_named(name)) is None:
            own = super()._variable(name)
            self._read[name] = None
            return own
        if (term := self._translated[number]) is None:
            raise BeyondAnalysis
        return term

    def _ask(self, solver: Z3Formula, formulas: list[Z3Formula]) -> Z3Formula:
        """A model's questions are larger than a table's, so one may take all that is left."""
        left = max(self.budget.most - self.budget.spent, _STEPS_PER_MILLISECOND)
        milliseconds = min(BACKSTOP_MILLISECONDS, left // _STEPS_PER_MILLISECOND)
        solver.set(rlimit=min(EFFORT, left), timeout=milliseconds)
        return super()._ask(solver, formulas)

    def _node(self, node: Node) -> Term | None:
        translator = self.translator
        parts = [self._variable(self.formulas.name_of(formula)) for formula in node.formulas]
        if node.operator == "unknown":
            return translator.boolean(z3.FreshBool(ctx=self.context))
        if not node.exprs:
            return translator.boolean(
                connected(node.operator, [x.value for x in parts], self.context)
            )
        terms = [term for term in map(self._expression, node.exprs) if term]
        if node.operator == "holds":
            term = terms[0] if terms else translator.boolean(z3.FreshBool(ctx=self.context))
            return translator.boolean(translator.has_answer(term, True))
        valued = [term for term in terms if term.kind is not Kind.NULL]
        if len(terms) < len(node.exprs) or len({term.kind for term in valued}) != 1:
            return None
        value = valued[0]
        for where, term in zip(parts, terms, strict=False):
            value = translator.logic("if", [where, term, value]) or value
        return value._replace(is_rounded=any(term.is_rounded for term in terms))

    def _expression(self, expr: Expr) -> Term | None:
        abstracted = self.terms.for_z3(expr, False)
        return self.term(abstracted) if abstracted else None

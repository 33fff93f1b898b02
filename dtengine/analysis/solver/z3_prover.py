"""Asking z3 for inputs, where there are too many to try."""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import z3

from dtengine.analysis import DEFAULTS, BeyondAnalysis, Budget
from dtengine.analysis.solver.z3_translation import Formula, Term, Translator
from dtengine.feel import TIMELINES, Expr, Kind, Test, Value, exact, ticks
from dtengine.model import Domain

EFFORT = 500_000  # z3's own count of work, for one question
# Some of z3's procedures do not count their work, so there is a time limit too.
BACKSTOP_MILLISECONDS = 3_000
_STEPS_A_QUESTION = 1_500


class Prover:
    def __init__(self, domains: Mapping[str, Domain], budget: Budget) -> None:
        self.domains, self.budget = domains, budget
        self.context = z3.Context()  # a new one, so earlier tables cannot affect the answers
        self.variable = cache(self._variable)
        self.formula, self.solver = cache(self._formula), cache(self._solver)
        self.translator = Translator(self.context, self.variable)
        self.term = cache(lambda expr: self.translator.expression(expr, {}))
        self.refuted: list[frozenset[tuple[Expr, Test]]] = []  # unsatisfiable cores
        self.unanswered: set[frozenset[tuple[Expr, Test]]] = set()
        self.effort = 0  # all that z3 has spent

    def understands(self, expr: Expr) -> bool:
        try:
            return self.term(expr).kind is expr.kind
        except BeyondAnalysis:
            return False

    def solve(
        self, constraints: Sequence[tuple[Expr, Test]], inputs: Sequence[str], needs_example: bool
    ) -> dict[str, Value] | None:
        asked = frozenset(constraints)
        if any(core <= asked for core in self.refuted):
            return None
        solver = self.solver(tuple(inputs))
        formulas = [self.formula(constraint) for constraint in constraints]
        answer = z3.unknown if asked in self.unanswered else self._ask(solver, formulas)
        if answer == z3.unknown:
            self.unanswered.add(asked)
            raise BeyondAnalysis
        if answer == z3.unsat:
            core = {formula.get_id() for formula in solver.unsat_core()}
            self.refuted.append(
                frozenset(c for c in constraints if self.formula(c).get_id() in core)
            )
            return None
        if not needs_example:
            return {}
        for preferences in self._preferences(inputs):
            exact_steps = (error == 0 for _value, error in self.translator.errors.values())
            if self._ask(solver, [*formulas, *preferences, *exact_steps]) == z3.sat:
                return {name: self._value(solver.model(), name) for name in inputs}
        raise BeyondAnalysis  # the only solutions may be like 1/3, which no decimal input equals

    def _solver(self, inputs: tuple[str, ...]) -> Formula:
        """It holds only the domains. Each question passes its constraints as assumptions."""
        solver = z3.SimpleSolver(ctx=self.context)
        solver.set(rlimit=EFFORT, timeout=BACKSTOP_MILLISECONDS)
        solver.add([self._within(name) for name in inputs])
        return solver

    def _ask(self, solver: Formula, formulas: list[Formula]) -> Formula:
        """z3's work comes out of the same budget as ours."""
        answer, before = solver.check(formulas), self.effort
        self.effort = solver.statistics().get_key_value("rlimit count")
        work = EFFORT * 4 if answer == z3.unknown else self.effort - before
        self.budget.spend(_STEPS_A_QUESTION + work)
        return answer

    def _preferences(self, inputs: Sequence[str]) -> Iterator[list[Formula]]:
        """Extra constraints that make an example easy to read, the strictest first."""
        terms = [self.variable(name) for name in inputs]
        reals = [t.value for t in terms if t.kind is Kind.NUMBER and t.value.is_real()]
        everyday = [t.value > ticks(DEFAULTS[t.kind]) for t in terms if t.kind in TIMELINES]
        everyday += [t.value > 0 for t in terms if t.kind is Kind.NUMBER]
        everyday += [z3.Not(t.null) for t in terms]
        everyday += map(z3.IsInt, reals)
        for most in (5, 100):
            yield [*everyday, *(t.value <= most for t in terms if t.kind is Kind.NUMBER)]
        yield everyday
        for places in (0, 2, 40) if reals else (0,):
            yield [z3.IsInt(real * 10**places) for real in reals]

    def _formula(self, constraint: tuple[Expr, Test]) -> Formula:
        return self.translator.test(self.term(constraint[0]), constraint[1], {})

    def _variable(self, name: str) -> Term:
        domain, label = self.domains[name], f"input{list(self.domains).index(name)}"
        sorts = {Kind.BOOLEAN: z3.Bool, Kind.TEXT: z3.String, Kind.NUMBER: z3.Real}
        sort = z3.Int if domain.whole or domain.kind in TIMELINES else sorts.get(domain.kind)
        if sort is None:
            raise BeyondAnalysis
        null = z3.Bool(f"{label} is null", self.context) if domain.nullable else self.translator.no
        return Term(sort(label, self.context), null, domain.kind)

    def _within(self, name: str) -> Formula:
        term = self.variable(name)
        bounds = [self.translator.test(term, self.domains[name].test, {})]
        if term.kind in TIMELINES:
            first, last, _moment = TIMELINES[term.kind]
            bounds += [term.value >= first, term.value <= last]
        return z3.Or(term.null, z3.And(bounds))

    def _value(self, model: Formula, name: str) -> Value:
        term = self.variable(name)
        if z3.is_true(model.eval(term.null, model_completion=True)):
            return None
        value = model.eval(term.value, model_completion=True)
        if term.kind is Kind.BOOLEAN:
            return z3.is_true(value)
        if term.kind is Kind.TEXT:
            if not z3.is_string_value(value):
                raise BeyondAnalysis  # z3 can answer with a formula that it has not worked out
            length = z3.Z3_get_string_length(self.context.ref(), value.as_ast())
            codes = (ctypes.c_uint * length)()
            z3.Z3_get_string_contents(self.context.ref(), value.as_ast(), length, codes)
            return "".join(map(chr, codes))
        if term.kind in TIMELINES:
            return TIMELINES[term.kind][2](value.as_long())
        return value.as_long() if value.is_int() else exact(value.as_fraction())

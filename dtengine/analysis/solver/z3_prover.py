"""Asking z3 for inputs, where there are too many to try."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import z3

from dtengine.analysis import DEFAULTS, BeyondAnalysis, Budget
from dtengine.analysis.solver.z3_lists import Items
from dtengine.analysis.solver.z3_terms import Formula, Term, check, sort_of, symbols_in, value_from
from dtengine.analysis.solver.z3_texts import Text
from dtengine.analysis.solver.z3_translation import Translator
from dtengine.feel import TIMELINES, Expr, Kind, Test, Value, conforms, ticks
from dtengine.model import Domain

EFFORT = 500_000  # z3's own count of work, for one question
# Some of z3's procedures do not count their work, so there is a time limit too.
BACKSTOP_MILLISECONDS = 3_000
_STEPS_PER_QUESTION = 1_500


class Prover:
    def __init__(
        self, domains: Mapping[str, Domain], budget: Budget, assumes: bool = False
    ) -> None:
        """If it `assumes`, the caller must report each of `lists` that was taken as flat."""
        self.domains, self.budget, self.assumes = domains, budget, assumes
        self.context = z3.Context()  # a new one, so earlier tables cannot affect the answers
        self.variable = cache(self._variable)
        self.formula, self.solver = cache(self._formula), cache(self._solver)
        self.translator = Translator(self.context, self.variable)
        self.term = cache(lambda expr: self.translator.expression(expr, {}))
        # The cache keeps each constraint's formula, so its `id` can stand for it.
        self.refuted: list[frozenset[int]] = []  # unsatisfiable cores
        self.unanswered: set[frozenset[int]] = set()
        self.symbols: dict[int, set[str]] = {}
        self.lists: dict[str, Items] = {}
        self.texts: dict[str, Text] = {}
        self.within = cache(self._within)
        self.facts_added: dict[tuple[int, int], int] = {}  # a count, by solver and list of facts
        self.effort = 0  # all that z3 has spent

    def understands(self, expr: Expr) -> bool:
        try:
            return self.term(expr).kind is expr.kind
        except BeyondAnalysis:
            return False

    def solve(
        self, constraints: Sequence[tuple[Expr, Test]], inputs: Sequence[str], needs_example: bool
    ) -> dict[str, Value] | None:
        formulas = [self.formula(constraint) for constraint in constraints]
        asked = frozenset(map(id, formulas))
        if any(core <= asked for core in self.refuted):
            return None
        solver = self.solver(tuple(inputs))
        formulas += self._meanings([*formulas, *map(self.within, inputs)], inputs)
        self._add_new_facts(solver, inputs)
        answer = z3.unknown if asked in self.unanswered else self._ask(solver, formulas)
        if answer == z3.unknown:
            self.unanswered.add(asked)
            raise BeyondAnalysis
        if answer == z3.unsat:
            core = {formula.get_id() for formula in solver.unsat_core()}
            self.refuted.append(asked & {id(x) for x in formulas if x.get_id() in core})
            return None
        if not needs_example:
            return {}
        for plain in self._plain_numbers(inputs):
            exact_steps = (error == 0 for _value, error in self.translator.errors.values())
            if self._ask(solver, needed := [*formulas, *plain, *exact_steps]) == z3.sat:
                model = self._most_readable(solver, needed, inputs)
                return {name: self._value(model, name) for name in inputs}
        raise BeyondAnalysis  # the only solutions may be like 1/3, which no decimal input equals

    def _solver(self, inputs: tuple[str, ...]) -> Formula:
        """It holds only the domains. Each question passes its constraints as assumptions."""
        solver = z3.SimpleSolver(ctx=self.context)
        solver.set(rlimit=EFFORT, timeout=BACKSTOP_MILLISECONDS)
        solver.add([self.within(name) for name in inputs])
        return solver

    def _lists(self, inputs: Sequence[str]) -> list[Items]:
        return [self.lists[name] for name in inputs if name in self.lists]

    def _texts(self, inputs: Sequence[str]) -> list[Text]:
        in_lists = (text for items in self._lists(inputs) for text in items.texts)
        return [*(self.texts[name] for name in inputs if name in self.texts), *in_lists]

    def _meanings(self, formulas: list[Formula], inputs: Sequence[str]) -> list[Formula]:
        """Some tests of lists and texts are plain variables, unless a question needs more."""
        if not self._lists(inputs) and not any(text.fragments for text in self._texts(inputs)):
            return []
        for formula in formulas:
            if id(formula) not in self.symbols:
                self.symbols[id(formula)] = symbols_in(formula)
        symbols = set().union(*(self.symbols[id(formula)] for formula in formulas))
        found = [meaning for items in self._lists(inputs) for meaning in items.meanings(symbols)]
        return found + [each for text in self._texts(inputs) for each in text.meanings(symbols)]

    def _add_new_facts(self, solver: Formula, inputs: Sequence[str]) -> None:
        """Translating makes new variables, and facts that define them."""
        about_inputs = [each.facts for each in self._lists(inputs)]
        about_inputs += (self.texts[name].facts for name in inputs if name in self.texts)
        for facts in (self.translator.calendar.facts, *about_inputs):
            solver.add(facts[self.facts_added.get((id(solver), id(facts)), 0) :])
            self.facts_added[id(solver), id(facts)] = len(facts)

    def _most_readable(
        self, solver: Formula, needed: list[Formula], inputs: Sequence[str]
    ) -> Formula:
        """A solution that meets most preferences. Of those that clash, the first is dropped."""
        model, wanted = solver.model(), [*self.translator.calendar.preferences]
        wanted += (each for items in self._lists(inputs) for each in items.preferences())
        wanted += (each for text in self._texts(inputs) for each in text.preferences())
        while wanted and (answer := self._ask(solver, needed + wanted)) != z3.unknown:
            if answer == z3.sat:
                return solver.model()
            core = {formula.get_id() for formula in solver.unsat_core()}
            del wanted[next(n for n, each in enumerate(wanted) if each.get_id() in core)]
        return model

    def _ask(self, solver: Formula, formulas: list[Formula]) -> Formula:
        """z3's work comes out of the same budget as ours."""
        answer, before = check(solver, formulas), self.effort
        self.effort = solver.statistics().get_key_value("rlimit count")
        work = EFFORT * 4 if answer == z3.unknown else self.effort - before
        self.budget.spend(_STEPS_PER_QUESTION + work)
        return answer

    def _plain_numbers(self, inputs: Sequence[str]) -> Iterator[list[Formula]]:
        """Sets of constraints that keep an example's numbers short, the strictest first."""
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
        expr, test = constraint
        subject = self.translator.operand(expr, {}) if expr.kind is Kind.LIST else self.term(expr)
        return self.translator.test(subject, test, {})

    def _variable(self, name: str) -> Term:
        domain, label = self.domains[name], f"input{list(self.domains).index(name)}"
        null = z3.Bool(f"{label} is null", self.context) if domain.nullable else self.translator.no
        if domain.kind is Kind.LIST:
            self.lists[name] = Items(domain.type, self.context, self._is_in)
            self.lists[name].may_be_flat = self.assumes
            return Term(self.lists[name], null, domain.kind)
        value = z3.Const(label, sort_of(domain, self.context))
        if domain.kind is Kind.TEXT:
            self.texts[name] = self.translator.texts[value.get_id()] = Text(value, [])
        return Term(value, null, domain.kind)

    def _within(self, name: str) -> Formula:
        return self._is_in(self.variable(name), self.domains[name])

    def _is_in(self, term: Term, domain: Domain) -> Formula:
        bounds = [self.translator.test(term, domain.test, {})]
        if term.kind in TIMELINES:
            first, last, _moment = TIMELINES[term.kind]
            bounds += [term.value >= first, term.value <= last]
        return z3.Or(term.null, z3.And(bounds))

    def _value(self, model: Formula, name: str) -> Value:
        term, read = self.variable(name), partial(model.eval, model_completion=True)
        if z3.is_true(read(term.null)):
            return None
        if name in self.texts:
            return self.texts[name].example(read)
        if name not in self.lists:
            value = value_from(read(term.value), term.kind)
            return self.translator.calendar.in_its_zone(value, term, read)
        if not conforms(items := self.lists[name].example(read), self.domains[name].type):
            raise BeyondAnalysis  # an item fails a condition of its type, which proofs leave out
        return items

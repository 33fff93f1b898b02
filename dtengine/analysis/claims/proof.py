"""Proving a claim. One that takes two inputs runs the model twice, side by side."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import BeyondAnalysis, Finding, Undecided, inference_notes
from dtengine.analysis.claims.reader import Claim, names_for, read_claim
from dtengine.analysis.solver import Example, value_of
from dtengine.analysis.symbolic import (
    ALWAYS,
    Execution,
    Formula,
    ModelInputs,
    ModelSolver,
    Replay,
    Symbolic,
    Values,
    can_run,
    constant,
    is_decided,
    model_budget,
    possible_counts,
    replay,
)
from dtengine.feel import FALSE, Equals, Kind, Value, literal
from dtengine.i18n import _
from dtengine.model import Domain, Table, asked_if_null
from dtengine.text import excerpt

_OTHER = "`other"  # after the name of an input, in the second run


class Proof(NamedTuple):
    claim: str
    finding: Finding | None = None  # None if the claim holds
    assumptions: tuple[str, ...] = ()
    covers_all: bool = True  # the model decides every input, so none was left out


def prove(table: Table, text: str, isolated: bool = False, steps: int | None = None) -> Proof:
    claim = read_claim(text, table)
    try:
        if not can_run([claim.expr, *table.parts()]):
            raise BeyondAnalysis
        return _Search(table, claim, isolated, steps).proof()
    except Undecided:
        message = _("the claim `{claim}` was neither proved nor broken", claim=excerpt(claim.text))
        advice = _("use linear arithmetic, or give the inputs small domains")
        finding = Finding("undecided", "error", message, table.position, help=advice)
        return Proof(claim.text, replace(finding, claim=claim.text))


class _Search:
    def __init__(self, table: Table, claim: Claim, isolated: bool, steps: int | None) -> None:
        self.table, self.claim = table, claim
        self.inputs = ModelInputs(table, [claim.input, *(table.requires if isolated else ())])
        self.domains = self._domains()
        # `a` and `a.b` are separate inputs here, so a change to one must free the other too.
        self.varied = [name for name in self.domains if _overlap(name, claim.input)]
        others = {name + _OTHER: self.domains[name] for name in self.varied}
        self.values = Values(self.domains | others)
        self.solver = ModelSolver(self.values, model_budget(table, steps=steps))

    def proof(self) -> Proof:
        claim, values = self.claim, self.values
        decided, value = self._run({})
        formulas = [decided, values.negated(values.is_true(value))] if not claim.relation else []
        if claim.relation:
            also_decided, other = self._run({name: name + _OTHER for name in self.varied})
            formulas = [decided, also_decided, *self._goes_wrong(value, other, self._input)]
        if (found := self.solver.example(formulas)) is not None:
            return Proof(claim.text, self._finding(found))
        covers_all = bool(self.table.grid) or not self.solver.possible([values.negated(decided)])
        assumed = [*self.solver.assumptions(), *inference_notes(self.inputs.inferred)]
        if not covers_all:
            assumed.append(_("the claims were proved only for the inputs that are decided"))
        return Proof(claim.text, None, tuple(assumed), covers_all)

    def _domains(self) -> dict[str, Domain]:
        """The model's inputs, and the file's other inputs that the claim names."""
        table, names = self.table, [*feel.names(self.claim.expr), self.claim.input]
        unread = {n: table.unread[n] for n in names if n in table.unread}
        domains = self.inputs.domains | {
            n: d for n, d in unread.items() if n not in self.inputs.domains
        }
        asked = asked_if_null([self.claim.expr]) if table.dialect.null_inputs else ()
        return domains | {n: replace(domains[n], nullable=True) for n in asked if n in domains}

    def _run(self, renamed: Mapping[str, str]) -> tuple[Formula, Symbolic]:
        """Where the model decides, and the value of the claim's expression."""
        execution = Execution(self.values, self.inputs, renamed)
        result = execution.result(self.table)
        inputs = {name: execution.input(name) for name in (*self.domains, *self.inputs.structures)}
        inputs |= {name: value for scope in execution.scopes() for name, value in scope.items()}
        scope = names_for(self.table, inputs, result.outputs)
        if not scope.keys() >= set(feel.names(self.claim.expr)):
            raise BeyondAnalysis  # it is behind a fed input that is taken as free
        decided = is_decided(result.fault)
        if self.table.grid:
            decided = self.values.all(
                decided, possible_counts(self.values, self.table.grid, inputs)
            )
        return decided, execution.evaluator.total(self.claim.expr, scope)

    def _input(self, suffix: str) -> Symbolic:
        name = self.claim.input
        if name not in self.domains:
            raise BeyondAnalysis
        return {feel.Name(name + suffix, self.domains[name].kind): ALWAYS}

    def _goes_wrong(
        self, one: Symbolic, other: Symbolic, input: Callable[[str], Symbolic]
    ) -> list[Formula]:
        if self.claim.relation == "ignores":
            return [self.values.negated(self.values.same(one, other))]
        low, high = (other, one) if self.claim.relation == "rises" else (one, other)
        return [self._is_less(input(""), input(_OTHER)), self._is_less(low, high)]

    def _is_less(self, low: Symbolic, high: Symbolic) -> Formula:
        """No is less than yes. Values that have no order count too, so that they cannot pass."""
        values, kinds = self.values, {expr.kind for expr in (*low, *high)} - {Kind.NULL}
        if kinds == {Kind.BOOLEAN}:
            return values.all(values.passes(low, Equals(FALSE)), values.is_true(high))
        holds = values.is_true(values.apply(">=", low, high))
        return values.negated(
            values.any(holds, values.same(low, high), values.is_null(low), values.is_null(high))
        )

    def _finding(self, found: Example) -> Finding:
        """The interpreter has the last word."""
        claim, table = self.claim, self.table
        example = {name: found[name] for name in self.domains}
        examples = [example, example | {name: found[name + _OTHER] for name in self.varied}]
        runs = [replay(table, each) for each in examples[: 1 + bool(claim.relation)]]
        seen = [self._seen(given, run) for given, run in zip(examples, runs, strict=False)]
        if claim.relation:
            one, other = map(constant, seen)
            formulas = self._goes_wrong(one, other, lambda end: constant(found[claim.input + end]))
            is_alone = all(_is_part(name, claim.input) for name in self.varied)
            is_shown = is_alone and all(formula == ALWAYS for formula in formulas)
            message = _(
                "the claim `{claim}` is broken: `{name}` goes from {one} to {other}",
                claim=excerpt(claim.text),
                name=excerpt(feel.unparse(claim.expr)),
                one=excerpt(literal(seen[0])),
                other=excerpt(literal(seen[1])),
            )
        else:
            is_shown = seen[0] is not True
            outputs = (f"{n} = {excerpt(literal(v))}" for n, v in runs[0].verdict.outputs.items())
            message = _(
                "the claim `{claim}` is broken: {outputs}",
                claim=excerpt(claim.text),
                outputs=", ".join(outputs),
            )
        if not is_shown:
            raise BeyondAnalysis
        rules = tuple(dict.fromkeys(number for run in runs for number in run.verdict.rules))
        return Finding(
            "broken-claim",
            "error",
            message,
            table.rows[rules[0] - 1].position if rules else table.position,
            rules,
            example=example,
            claim=claim.text,
            other=examples[1] if claim.relation else None,
            feeds=runs[0].feeds,
            other_feeds=tuple(fed for fed in runs[-1].feeds if fed not in runs[0].feeds),
            perhaps_unreachable=bool(self.inputs.free),
        )

    def _seen(self, example: Example, run: Replay) -> Value:
        if run.verdict.fault:
            raise BeyondAnalysis
        inputs = {**example, **run.inputs}
        return value_of(self.claim.expr, names_for(self.table, inputs, run.verdict.outputs))


def _is_part(name: str, whole: str) -> bool:
    return name == whole or name.startswith(f"{whole}.")


def _overlap(one: str, other: str) -> bool:
    return _is_part(one, other) or _is_part(other, one)

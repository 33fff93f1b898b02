"""Proving a claim. One that takes two inputs runs the model twice, side by side."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import (
    BeyondAnalysis,
    Finding,
    Undecided,
    inference_notes,
    names_overlap,
    wholes_of,
)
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
    cannot_run,
    constant,
    is_decided,
    model_budget,
    possible_counts,
    replay,
)
from dtengine.feel import FALSE, Equals, Kind, Value, literal
from dtengine.feel.functions import part_of
from dtengine.i18n import N_, _
from dtengine.model import Table, asked_if_null, with_feeders
from dtengine.text import excerpt

_OTHER = "`other"  # after the name of an input, in the second run


class Proof(NamedTuple):
    claim: str
    finding: Finding | None = None  # None if the claim holds
    assumptions: tuple[str, ...] = ()
    covers_all: bool = True  # the model decides every input, so none was left out


def prove(table: Table, text: str, steps: int | None = None) -> Proof:
    claim = read_claim(text, table)
    try:
        return _Search(table, claim, steps).proof()
    except Undecided:
        message = _("the claim `{claim}` was neither proved nor broken", claim=excerpt(claim.text))
        advice = _("it rests on a part that cannot be run or reasoned about; try a narrower claim")
        where = table.position
        finding = Finding("undecided", "error", message, where, help=advice, claim=claim.text)
        return Proof(claim.text, finding)


class _Search:
    def __init__(self, table: Table, claim: Claim, steps: int | None) -> None:
        self.table, self.claim = table, claim
        unread = (name for name in claim.given if name in table.unread)
        self.inputs = ModelInputs(table, [claim.input, *unread])
        asked = asked_if_null([claim.expr]) if table.dialect.null_inputs else ()
        self.domains = dict(self.inputs.domains)
        for name in self.domains.keys() & asked:
            self.domains[name] = replace(self.domains[name], nullable=True)
        # `a` and `a.b` are separate inputs here, so a change to one must free the other too.
        self.varied = [name for name in self.domains if names_overlap(name, claim.input)]
        others = {name + _OTHER: self.domains[name] for name in self.varied}
        self.values = Values(self.domains | others)
        self.solver = ModelSolver(self.values, model_budget(table, steps=steps))

    def proof(self) -> Proof:
        claim, values = self.claim, self.values
        fault, decided, value = self._run({})
        if not claim.relation:
            formulas = [decided, values.negated(values.is_true(value))]
        elif self.varied:
            _fault, also_decided, other = self._run({name: name + _OTHER for name in self.varied})
            formulas = [decided, also_decided, *self._violation(value, other, self._input)]
        else:
            raise BeyondAnalysis
        if (found := self.solver.example(formulas)) is not None:
            return Proof(claim.text, self._finding(found))
        if self.solver.possible([cannot_run(fault)]):
            raise BeyondAnalysis
        covers_all = not self.solver.possible([values.negated(is_decided(fault))])
        covers_all |= bool(self.table.grid)  # that counts neighbours that no cell has
        assumed = [*self.solver.assumptions(), *inference_notes(self.inputs.inferred)]
        if claim.relation not in ("", "ignores") and self.solver.possible(
            [decided, values.is_null(value)]
        ):
            message = N_("`{name}` can be null, which neither rises nor falls")
            assumed.append(_(message, name=excerpt(feel.unparse(claim.expr))))
        if not covers_all:
            assumed.append(_("the claims were proved only for the inputs that are decided"))
        return Proof(claim.text, None, tuple(assumed), covers_all)

    def _run(self, renamed: Mapping[str, str]) -> tuple[Symbolic, Formula, Symbolic]:
        """The model's fault, where it decides, and the value of the claim's expression."""
        inputs, execution = self.inputs, Execution(self.values, self.inputs, renamed)
        outputs, fault, _is_empty = execution.result(self.table)
        names = (*self.domains, *inputs.structures, *inputs.lists)
        given = {name: execution.input(name) for name in names}
        scope = names_for(self.table, given, execution.fed(), outputs)
        if not scope.keys() >= set(feel.names(self.claim.expr)):
            raise BeyondAnalysis  # it is behind a fed input that is taken as free
        decided = is_decided(fault)
        if grid := self.table.grid:
            decided = self.values.all(decided, possible_counts(self.values, grid, given))
        return fault, decided, execution.evaluator.total(self.claim.expr, scope)

    def _input(self, suffix: str) -> Symbolic:
        name = self.claim.input
        if name not in self.domains:
            raise BeyondAnalysis
        return {feel.Name(name + suffix, self.domains[name].kind): ALWAYS}

    def _violation(
        self, one: Symbolic, other: Symbolic, input: Callable[[str], Symbolic]
    ) -> list[Formula]:
        if self.claim.relation == "ignores":
            return [self.values.negated(self.values.same(one, other))]
        low, high = (other, one) if self.claim.relation == "rises" else (one, other)
        return [self._is_less(input(""), input(_OTHER)), self._is_less(low, high)]

    def _is_less(self, low: Symbolic, high: Symbolic) -> Formula:
        """False is less than true. Values with no order count as less, so the claim fails there."""
        values, kinds = self.values, {expr.kind for expr in (*low, *high)} - {Kind.NULL}
        if kinds == {Kind.BOOLEAN}:
            return values.all(values.passes(low, Equals(FALSE)), values.is_true(high))
        holds = values.is_true(values.apply(">=", low, high))
        return values.negated(
            values.any(holds, values.same(low, high), values.is_null(low), values.is_null(high))
        )

    def _finding(self, found: Example) -> Finding:
        """Raises BeyondAnalysis unless the interpreter confirms the example."""
        claim, table = self.claim, self.table
        example = {name: found[name] for name in self.domains}
        examples = [example, example | {name: found[name + _OTHER] for name in self.varied}]
        runs = [replay(table, each) for each in examples[: 1 + bool(claim.relation)]]
        claimed = [*map(self._claimed_value, examples, runs)]
        if claim.relation:
            one, other = map(constant, claimed)
            formulas = self._violation(one, other, lambda end: constant(found[claim.input + end]))
            is_alone = all(claim.input in wholes_of(name) for name in self.varied)
            is_shown = is_alone and all(formula == ALWAYS for formula in formulas)
            message = _(
                "the claim `{claim}` is broken: `{name}` goes from {one} to {other}",
                claim=excerpt(claim.text),
                name=excerpt(feel.unparse(claim.expr)),
                one=excerpt(literal(claimed[0])),
                other=excerpt(literal(claimed[1])),
            )
        else:
            is_shown = claimed[0] is not True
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

    def _claimed_value(self, example: Example, run: Replay) -> Value:
        if run.verdict.fault:
            raise BeyondAnalysis
        wholes = (*self.inputs.structures, *self.inputs.lists)
        given = example | {name: _whole(name, example, self.inputs) for name in wholes}
        names = (name for each in with_feeders(self.table) for name in each.requires)
        fed = {name: run.inputs[name] for name in names if name in run.inputs}
        return value_of(self.claim.expr, names_for(self.table, given, fed, run.verdict.outputs))


def _whole(name: str, example: Example, inputs: ModelInputs) -> Value:
    """The value of a name that the example gives by its parts, or inside a list."""
    if whole := inputs.lists.get(name):
        return reduce(part_of, name.removeprefix(f"{whole}.").split("."), example[whole])
    if name in inputs.structures:
        return {key: _whole(f"{name}.{key}", example, inputs) for key in inputs.structures[name]}
    return example[name]

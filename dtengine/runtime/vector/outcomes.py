"""From the rules that each row of a block matches, to its outputs."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from dtengine.analysis import is_fixed, members, set_of
from dtengine.feel import Kind, Literal, Name, Value
from dtengine.feel.functions import call
from dtengine.model import (
    Action,
    Answer,
    Domain,
    HitPolicy,
    Rule,
    Section,
    Table,
    decide_among,
    outcome,
)
from dtengine.runtime.vector.arithmetic import calculate, merged
from dtengine.runtime.vector.block import Block
from dtengine.runtime.vector.columns import Array, Coded, Column, Cuts, coded, constant, mapped
from dtengine.runtime.vector.expressions import cuts_of, evaluate, names_in
from dtengine.runtime.vector.matching import Matches

Outputs = dict[str, Column]

# What adds one more rule's outcome to the result so far.
_FOLDS = {HitPolicy.SUM: "+", HitPolicy.COUNT: "+", HitPolicy.MIN: "min", HitPolicy.MAX: "max"}


class Answers(NamedTuple):
    """They mean nothing in a row that has a fault."""

    outputs: Outputs
    rules: Callable[[], Coded]  # as in an `Answer`; few callers need them


class _Plan(NamedTuple):
    """How to decide the rows that match one set of rules."""

    answer: Answer | None = None  # it has no outputs if they depend on the inputs
    action: Action | None = None  # the outputs are then those of this action,
    is_interpreted: bool = False  # or else the interpreter must work them out from several


class Outcomes:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.without_outputs = replace(table, outputs={})  # it decides only which rules count
        self.rows = [replace(row, cells=()) for row in table.rows]
        self.rules = set_of(at for at, row in enumerate(self.rows) if row.section is Section.RULES)
        skips_some = table.dialect.collects_filled and any(
            action.assignments.keys() != table.outputs.keys() for action in table.actions()
        )
        self.fold = None if skips_some else _FOLDS.get(table.hit)
        self.plan = lru_cache(2**14)(self._plan)

    def answers(self, matches: Matches, block: Block) -> Answers:
        takes_first = self.fold or self.table.hit is HitPolicy.FIRST
        deciding, later = matches.split(self.rules if takes_first else 0)
        sets = deciding.sets()
        plans = mapped(lambda x: x or _Plan(), block.mapped(self.plan, sets, is_final=True))
        answers = mapped(lambda plan: plan.answer, plans)
        if any(plan.is_interpreted for plan in plans.distinct):
            rows = np.flatnonzero(plans.array(lambda plan: plan.is_interpreted))
            answers = coded(merged(answers, [(rows, self._interpreted(rows, sets, block))]))
        pieces = [(rows, self._outcome(action, rows, block)) for action, rows in _by_action(plans)]
        outputs = {
            name: merged(mapped(partial(_output, name), answers), [(r, p[name]) for r, p in pieces])
            for name in self.table.outputs
        }
        if not self.fold:
            return Answers(outputs, lambda: mapped(lambda x: x.rules if x else (), answers))
        self._fold_in(later, outputs, block)
        return Answers(outputs, lambda: mapped(self._collected, matches.sets(), answers))

    def _matched(self, rules: int) -> list[Rule]:
        return [self.rows[at] for at in members(rules)]

    def _plan(self, rules: int) -> _Plan:
        table, matched = self.table, self._matched(rules)
        answer = decide_among(self.without_outputs, matched, {})
        is_ranked = table.hit is HitPolicy.PRIORITY and rules & self.rules
        deciding = [row for row in matched if row.number in answer.rules]
        acting = [
            row.action for row in (self._matched(rules & self.rules) if is_ranked else deciding)
        ]
        actions = [*dict.fromkeys(filter(None, acting or [table.otherwise]))]
        exprs = [action.expr(name) for action in actions for name in table.outputs]
        if is_fixed(exprs):
            return _Plan(decide_among(table, matched, {}))
        is_alone = all(action.assignments == actions[0].assignments for action in actions)
        # The sum, the least and the greatest of one number are that number.
        is_kept = not table.hit.returns_many or (
            self.fold is not None
            and table.hit is not HitPolicy.COUNT
            and all(expr.kind is Kind.NUMBER for expr in exprs)
        )
        return _Plan(answer, actions[0]) if is_alone and is_kept else _Plan(is_interpreted=True)

    def _interpreted(self, rows: Array, sets: Coded, block: Block) -> Coded:
        names = names_in(self.table.action_exprs())
        part = block.part(rows, names)

        def decide(rules: int, *values: Value) -> Answer:
            inputs = dict(zip(part.inputs, values, strict=True))
            return decide_among(self.table, self._matched(rules), inputs)

        return part.mapped(decide, sets.take(rows), *part.inputs.values(), is_final=True)

    def _outcome(self, action: Action, rows: Array, block: Block) -> Outputs:
        """The action's outputs for these rows. The interpreter checks a sample of each."""
        part = block.part(rows, names_in(action.assignments.values()))
        outputs = {name: evaluate(action.expr(name), part) for name in self.table.outputs}
        for name, domain in self.table.outputs.items():
            expr = action.expr(name)
            given = Action("", {name: expr if isinstance(expr, Literal) else Name(name, expr.kind)})
            check = partial(_check, replace(self.table, outputs={name: domain}), given, name)
            part.mapped(check, coded(outputs[name], domain_cuts(domain)), is_final=True)
        return outputs

    def _fold_in(self, later: Matches, outputs: Outputs, block: Block) -> None:
        """Adds the outcomes of all but each row's first rule."""
        assert self.fold
        counts = self.table.hit is HitPolicy.COUNT
        aggregate = "sum" if self.fold == "+" else self.fold
        for at in members(self.rules):
            if len(rows := later.rows(at)) and (action := self.rows[at].action):
                for name, value in self._outcome(action, rows, block).items():
                    pair = outputs[name].take(rows), constant(1, len(rows)) if counts else value
                    total = calculate(self.fold, pair) or block.part(rows, []).mapped(
                        lambda a, b: call(aggregate, [[a, b]]), *pair
                    )
                    outputs[name] = merged(outputs[name], [(rows, total)])

    def _collected(self, rules: int, first: Answer | None) -> tuple[int, ...]:
        numbers = tuple(self.rows[at].number for at in members(rules & self.rules))
        return numbers or (first.rules if first else ())


def domain_cuts(domain: Domain) -> Cuts | None:
    """None if each value must be tried by itself."""
    values = cuts_of([domain.test]) if domain.is_plain else None
    return None if values is None else Cuts(values, domain.whole)


def _by_action(plans: Coded) -> list[tuple[Action, Array]]:
    """Each action that computes, and its rows."""
    actions = dict.fromkeys([None, *(plan.action for plan in plans.distinct)])
    if len(actions) == 1:
        return []
    numbers = {action: number for number, action in enumerate(actions)}
    chosen = plans.array(lambda plan: numbers[plan.action], np.min_scalar_type(len(numbers)))
    order = np.argsort(chosen, kind="stable")
    starts = np.searchsorted(chosen[order], np.arange(1, len(numbers), dtype=chosen.dtype))
    found = zip(actions, np.split(order, starts), strict=True)
    return [(action, rows) for action, rows in found if action and len(rows)]


def _output(name: str, answer: Answer | None) -> Value:
    return answer.outputs.get(name) if answer else None


def _check(table: Table, action: Action, name: str, value: Value) -> None:
    outcome(table, action, {name: value})

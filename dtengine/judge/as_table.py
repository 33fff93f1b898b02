"""The table that a solution really implements, in the questions of the one it is held against."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dtengine.analysis import Box, merged
from dtengine.analysis.rewrite import new_row, with_rows
from dtengine.analysis.space import Axis, Regions, reading_order
from dtengine.feel import NATIVE, Expr, Kind, Literal, Name, evaluate, hash_key, passes
from dtengine.i18n import _
from dtengine.judge.answers import agree
from dtengine.judge.solution import Values
from dtengine.judge.verdict import Observation
from dtengine.model import (
    UNDECLARED,
    Action,
    HitPolicy,
    Section,
    Table,
    action_from,
    validate_inputs,
)
from dtengine.report import example_text, values_text
from dtengine.runtime import Decider


class Clash(NamedTuple):
    """Two answers to what is, for the table's questions, one case."""

    right: Observation
    other: Observation


class Implemented(NamedTuple):
    table: Table | None  # None if no table at all says what it does
    clash: Clash | None  # if there is one, its row in the table has `?` for an action


def implemented(table: Table, observations: Sequence[Observation]) -> Implemented:
    if all(seen.is_right for seen in observations):
        return Implemented(table, None)
    if clash := _by_place(observations):
        return Implemented(None, clash)
    regions, decider = Regions.of(table), Decider(table)
    cases: dict[Box, list[Observation]] = {}
    for seen in observations:
        inputs = validate_inputs(table, seen.inputs)
        box = tuple(_segment(axis, inputs) for axis in regions.space.axes)
        cases.setdefault(box, []).append(seen)
    # Cases join into one row only under one row of the table, so that the two look alike.
    rows: dict[tuple[Action | None, str, tuple[int, ...]], list[Box]] = {}
    for box, alike in cases.items():
        action = _action(table, decider, alike)
        if action is None and not all(seen.is_right for seen in alike):
            clash = clash or _clash(alike)
        under = decider.decide(alike[0].inputs).rules
        rows.setdefault((action, _note(decider, alike, action), under), []).append(box)
    made = [
        new_row(regions, Section.RULES if action else Section.MISSING, box, action, note)
        for action, note, under in sorted(rows, key=lambda row: (not row[2], row[2]))
        for box in sorted(merged(rows[action, note, under]), key=reading_order)
    ]
    return Implemented(with_rows(_frame(table), [*made, *table.impossible]), clash)


def _by_place(observations: Sequence[Observation]) -> Clash | None:
    """The very same input with a right answer and a wrong one, or two wrong ones."""
    by_input: dict[object, list[Observation]] = {}
    for seen in observations:
        by_input.setdefault(hash_key(dict(seen.inputs)), []).append(seen)
    return next((_clash(alike) for alike in by_input.values() if len(alike) > 1), None)


def _clash(alike: list[Observation]) -> Clash:
    first = max(alike, key=lambda seen: seen.is_right)
    others = [seen for seen in alike if not agree(first.answer, seen.answer)]
    return Clash(first, min(others or alike, key=lambda seen: seen.is_right))


def _segment(axis: Axis, inputs: Values) -> int:
    if axis.is_free:
        return axis.segments.full
    value, masks = evaluate(axis.expr, inputs), (1 << n for n in range(len(axis.segments.items)))
    return next(mask for mask in masks if passes(value, axis.segments.test(mask), {}))


def _action(table: Table, decider: Decider, alike: list[Observation]) -> Action | None:
    """The first action that gives all these answers."""

    def fits(action: Action, seen: Observation) -> bool:
        inputs = validate_inputs(table, seen.inputs)
        return all(agree(evaluate(action.expr(n), inputs), v) for n, v in seen.answer.items())

    candidates = _candidates(table, decider, alike[0])
    return next((each for each in candidates if all(fits(each, seen) for seen in alike)), None)


def _candidates(table: Table, decider: Decider, seen: Observation) -> Iterator[Action]:
    """The action that should apply, then the table's others, then the answer as a constant."""
    due = [table.rows[number - 1].action for number in decider.decide(seen.inputs).rules]
    actions = [*(due or [table.otherwise]), *(row.action for row in table.rows), table.otherwise]
    if not table.hit.returns_lists:
        yield from filter(None, dict.fromkeys(actions))
    values: dict[str, Expr] = {name: Literal(value) for name, value in seen.answer.items()}
    states = table.grid.states if table.grid else ()
    words = {n: Name(states[v].name, Kind.NUMBER) for n, v in seen.answer.items() if states}
    yield Action(action_from(words or values).text, values)


def _note(decider: Decider, alike: list[Observation], action: Action | None) -> str:
    wrong = next((seen for seen in alike if not seen.is_right), None)
    if wrong is None:
        return "" if action else _("right, but no one action says it")
    if action is None:
        return _("WRONG for {example}", example=example_text(decider.table, wrong.inputs))
    outputs, rules = decider.decide(wrong.inputs)
    due = decider.table.rows[rules[0] - 1].action if len(rules) == 1 else None
    is_whole = due and not decider.table.hit.returns_many
    said = due.text if due and is_whole else values_text(decider.table, outputs)
    if not rules:
        return _("WRONG: should be {outcome}", outcome=said)
    return _("WRONG: row {n} says {outcome}", n=rules[0], outcome=said)


def _frame(table: Table) -> Table:
    """Its rows will share no input, and their outcomes may be anything."""
    outputs = table.outputs if table.grid else dict.fromkeys(table.outputs, UNDECLARED)
    name = f"{table.name}-as-coded"
    return replace(
        table, name=name, outputs=outputs, hit=HitPolicy.ANY, otherwise=None, dialect=NATIVE
    )

"""`--as-table`: the table that a solution implements, with the conditions of the reference."""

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

# Two different answers to inputs that the table's conditions cannot tell apart.
Contradiction = tuple[Observation, Observation]


class CodedTable(NamedTuple):
    table: Table | None  # None if no table can describe the solution
    contradiction: Contradiction | None  # its row in the table has the action `?`


def coded_table(table: Table, observations: Sequence[Observation]) -> CodedTable:
    if all(seen.is_right for seen in observations):
        return CodedTable(table, None)
    if contradiction := _same_input_contradiction(observations):
        return CodedTable(None, contradiction)
    regions, decider = Regions.of(table), Decider(table)
    cases: dict[Box, list[Observation]] = {}
    for seen in observations:
        inputs = validate_inputs(table, seen.inputs)
        box = tuple(_segment(axis, inputs) for axis in regions.space.axes)
        cases.setdefault(box, []).append(seen)
    # Cases merge only if the same rows of the reference decide them, so the tables look alike.
    rows: dict[tuple[Action | None, str, tuple[int, ...]], list[Box]] = {}
    for box, alike in cases.items():
        action = _action(table, decider, alike)
        if action is None and not all(seen.is_right for seen in alike):
            contradiction = contradiction or _contradiction(alike)
        rules = decider.decide(alike[0].inputs).rules
        rows.setdefault((action, _note(decider, alike, action), rules), []).append(box)
    made = [
        new_row(regions, Section.RULES if action else Section.MISSING, box, action, note)
        for action, note, rules in sorted(rows, key=lambda row: (not row[2], row[2]))
        for box in sorted(merged(rows[action, note, rules]), key=reading_order)
    ]
    return CodedTable(with_rows(_empty_table(table), [*made, *table.impossible]), contradiction)


def _same_input_contradiction(observations: Sequence[Observation]) -> Contradiction | None:
    """Finds an input that got two different answers, at different places in the grids."""
    by_input: dict[object, list[Observation]] = {}
    for seen in observations:
        by_input.setdefault(hash_key(dict(seen.inputs)), []).append(seen)
    return next((_contradiction(alike) for alike in by_input.values() if len(alike) > 1), None)


def _contradiction(alike: list[Observation]) -> Contradiction:
    first = max(alike, key=lambda seen: seen.is_right)
    others = [seen for seen in alike if not agree(first.answer, seen.answer)]
    return first, min(others or alike, key=lambda seen: seen.is_right)


def _segment(axis: Axis, inputs: Values) -> int:
    """The mask of the segment that holds these inputs."""
    if axis.is_opaque:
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
    """The expected action, then the table's other actions, then the answer as a constant."""
    expected = [table.rows[number - 1].action for number in decider.decide(seen.inputs).rules]
    others = [*(row.action for row in table.rows), table.otherwise]
    actions = (expected or [table.otherwise]) + others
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
    expected = decider.table.rows[rules[0] - 1].action if len(rules) == 1 else None
    is_whole = expected and not decider.table.hit.returns_many
    outcome = expected.text if expected and is_whole else values_text(decider.table, outputs)
    if not rules:
        return _("WRONG: should be {outcome}", outcome=outcome)
    return _("WRONG: row {n} says {outcome}", n=rules[0], outcome=outcome)


def _empty_table(table: Table) -> Table:
    """The new rows will not overlap, and their outputs may have any value."""
    outputs = table.outputs if table.grid else dict.fromkeys(table.outputs, UNDECLARED)
    table = replace(table, name=f"{table.name}-as-coded", outputs=outputs)
    return replace(table, hit=HitPolicy.ANY, otherwise=None, dialect=NATIVE)

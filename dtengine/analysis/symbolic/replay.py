"""What the interpreter makes of an input to a model. Each example is confirmed this way."""

from collections.abc import Mapping
from typing import NamedTuple

from dtengine.analysis import Fed, Verdict, verdict_of
from dtengine.errors import DecisionError, TableError
from dtengine.feel import Value
from dtengine.model import Table, resolve_inputs, tracing, with_feeders


class Replay(NamedTuple):
    verdict: Verdict
    inputs: Mapping[str, Value]  # of the table and of its feeders; the nearest's come first
    feeds: tuple[Fed, ...] = ()
    error: str = ""  # why the table was not given its inputs


def replay(table: Table, example: Mapping[str, Value]) -> Replay:
    try:
        return _replayed(table, example)
    except TableError as error:  # past a limit
        return Replay(Verdict({}, (), "undecided"), {}, error=error.message)


def _replayed(table: Table, example: Mapping[str, Value]) -> Replay:
    with tracing() as steps:
        try:
            inputs = resolve_inputs(table, example)
        except DecisionError as error:
            return Replay(Verdict({}, (), error.kind), {}, error=error.message)
    feeders = with_feeders(table)
    answers = {step.table: step.answer for step in steps if step.answer}
    feeds = tuple(
        Fed(name, inputs[name], required.source, answers[required.source].rules)
        for name, required in table.requires.items()
        if required.source in answers and (required.hides or name not in example)
    )
    deeper = {n: v for step in steps if step.table in feeders for n, v in step.inputs.items()}
    return Replay(verdict_of(table, table.rows, inputs), deeper | inputs, feeds)

"""Which other tables took part in an answer, for `decide --explain`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from dtengine.feel import Inputs
from dtengine.model.requirements import Answer
from dtengine.model.table import Table


class Step(NamedTuple):
    """A decision that fed the answer, or a table that an expression called."""

    table: Table
    inputs: Inputs
    answer: Answer | None  # None if it gave an error


_STEPS: ContextVar[list[Step] | None] = ContextVar("steps", default=None)


@contextmanager
def tracing() -> Iterator[list[Step]]:
    """The list gets each step of the interpreter as it ends."""
    steps: list[Step] = []
    token = _STEPS.set(steps)
    try:
        yield steps
    finally:
        _STEPS.reset(token)


def add_step(step: Step) -> None:
    if (steps := _STEPS.get()) is not None:
        steps.append(step)

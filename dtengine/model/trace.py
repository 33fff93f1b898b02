"""Which other tables took part in an answer, for `decide --explain`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dtengine.feel import Inputs
from dtengine.model.table import Table

Trace = list[tuple[Table, Inputs]]

_CURRENT: ContextVar[Trace | None] = ContextVar("trace", default=None)


@contextmanager
def tracing() -> Iterator[Trace]:
    """The list gets each table that the interpreter runs for another, with its inputs."""
    trace: Trace = []
    token = _CURRENT.set(trace)
    try:
        yield trace
    finally:
        _CURRENT.reset(token)


def record(table: Table, inputs: Inputs) -> None:
    if (trace := _CURRENT.get()) is not None:
        trace.append((table, inputs))

"""Limits on one evaluation, so that a runaway expression ends in an error.

It counts the processor's time, since one step can take a thousand times as long as another. Large
inputs raise the limit, since work that grows with them is no runaway.
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar

from dtengine import limits
from dtengine.errors import DecisionError
from dtengine.feel.values import Value

_FRAMES_A_CALL = 60  # of Python's own, with room to spare
_STEPS_BEFORE_THE_CLOCK = 8  # most expressions end sooner, and the clock is slow to read
_ITEMS_AN_ALLOWANCE = 2_000


class _Budget:
    def __init__(self, inputs: Iterable[Value]) -> None:
        self.inputs, self.allowances = inputs, 1
        self.steps = self.depth = 0
        self.start = self.next_look = 0.0

    def look(self) -> None:
        """The wall clock is the quicker to read, so it says when to look again."""
        if not self.start:
            self.start = time.thread_time()
            items = sum(len(level) for level in _levels([*self.inputs]))
            self.allowances += items // _ITEMS_AN_ALLOWANCE
        seconds = limits.EVALUATION_MILLISECONDS.most / 1000 * self.allowances
        if time.thread_time() - self.start > seconds:
            raise past(limits.EVALUATION_MILLISECONDS)
        self.next_look = time.monotonic() + 0.01


_CURRENT: ContextVar[_Budget | None] = ContextVar("budget", default=None)


def spend(steps: int = 1) -> None:
    if budget := _CURRENT.get():
        budget.steps += steps
        if budget.steps > _STEPS_BEFORE_THE_CLOCK and time.monotonic() > budget.next_look:
            budget.look()


def within_budget(inputs: Iterable[Value], run: Callable[..., Value], *arguments: Value) -> Value:
    """Runs it one level deeper in the current budget, or in a new one for these inputs."""
    budget = _CURRENT.get() or _Budget(inputs)
    token = _CURRENT.set(budget)
    budget.depth += 1
    try:
        if budget.depth > limits.CALL_DEPTH.most:
            raise past(limits.CALL_DEPTH)
        if budget.depth * _FRAMES_A_CALL > sys.getrecursionlimit():
            sys.setrecursionlimit(limits.CALL_DEPTH.most * _FRAMES_A_CALL)
        return run(*arguments)
    except RecursionError:
        raise past(limits.CALL_DEPTH) from None
    finally:
        budget.depth -= 1
        _CURRENT.reset(token)


def require_size(size: int) -> None:
    spend(size // 100)
    if size > limits.VALUE_SIZE.most:
        raise past(limits.VALUE_SIZE)


def measured(value: Value) -> Value:
    """The value, unless it is too large or too deep."""
    size = 0
    for depth, level in enumerate(_levels([value])):
        size += sum(len(each) for each in level if type(each) in (str, list, dict))
        require_size(size)
        if depth > limits.NESTING.most:
            raise past(limits.NESTING)
    return value


def _levels(level: list[Value]) -> Iterator[list[Value]]:
    """The values, then their items and entries, and so on."""
    while level:
        yield level
        holders, level = [each for each in level if type(each) in (list, dict)], []
        for each in holders:
            level += each if type(each) is list else each.values()


def past(limit: limits.Limit) -> DecisionError:
    return DecisionError(limit.message, kind="undecided")

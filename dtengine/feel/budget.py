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

_FRAMES_PER_CALL = 60  # of Python's own, with room to spare
_UNTIMED_STEPS = 8  # most expressions end sooner, and the clock is slow to read
_ITEMS_PER_ALLOWANCE = 2_000


class _Budget:
    def __init__(self, inputs: Iterable[Value]) -> None:
        self.inputs, self.allowances = inputs, 1
        self.steps = self.depth = 0
        self.start = self.next_check = 0.0

    def check_time(self) -> None:
        """The processor's clock is slow to read, so the wall clock says when to read it again."""
        if not self.start:
            self.start = time.thread_time()
            items = sum(len(level) for level in _levels([*self.inputs]))
            self.allowances += items // _ITEMS_PER_ALLOWANCE
        seconds = limits.EVALUATION_MILLISECONDS.most / 1000 * self.allowances
        if time.thread_time() - self.start > seconds:
            raise limit_error(limits.EVALUATION_MILLISECONDS)
        self.next_check = time.monotonic() + 0.01


_CURRENT: ContextVar[_Budget | None] = ContextVar("budget", default=None)


def spend(steps: int = 1) -> None:
    if budget := _CURRENT.get():
        budget.steps += steps
        if budget.steps > _UNTIMED_STEPS and time.monotonic() > budget.next_check:
            budget.check_time()


def within_budget(inputs: Iterable[Value], run: Callable[..., Value], *arguments: Value) -> Value:
    """Runs it one level deeper in the current budget, or in a new one for these inputs."""
    budget = _CURRENT.get() or _Budget(inputs)
    token = _CURRENT.set(budget)
    budget.depth += 1
    try:
        if budget.depth > limits.CALL_DEPTH.most:
            raise limit_error(limits.CALL_DEPTH)
        if budget.depth * _FRAMES_PER_CALL > sys.getrecursionlimit():
            sys.setrecursionlimit(limits.CALL_DEPTH.most * _FRAMES_PER_CALL)
        return run(*arguments)
    except RecursionError:
        raise limit_error(limits.CALL_DEPTH) from None
    finally:
        budget.depth -= 1
        _CURRENT.reset(token)


def require_size(size: int) -> None:
    spend(size // 100)
    if size > limits.VALUE_SIZE.most:
        raise limit_error(limits.VALUE_SIZE)


def within_size(value: Value) -> Value:
    """Returns the value, or raises if it is too large or too deep."""
    size = 0
    for depth, level in enumerate(_levels([value])):
        size += sum(len(each) for each in level if type(each) in (str, list, dict))
        require_size(size)
        if depth > limits.NESTING.most:
            raise limit_error(limits.NESTING)
    return value


def _levels(level: list[Value]) -> Iterator[list[Value]]:
    """The values, then their items and entries, and so on."""
    while level:
        yield level
        holders, level = [each for each in level if type(each) in (list, dict)], []
        for each in holders:
            level += each if type(each) is list else each.values()


def limit_error(limit: limits.Limit) -> DecisionError:
    return DecisionError(limit.message, kind="undecided")

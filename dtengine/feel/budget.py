"""Limits on one evaluation, so that a runaway expression ends in an error.

Only loops, filters and calls can take longer than their text, so only they open a budget.
"""

import sys
import time
from collections.abc import Callable
from contextvars import ContextVar

from dtengine import limits
from dtengine.errors import DecisionError
from dtengine.feel.values import Value

_FRAMES_A_CALL = 30  # of Python's own


class Budget:
    def __init__(self) -> None:
        self.steps = self.depth = 0
        self.start, self.processor_start = time.monotonic(), time.thread_time()

    def spend(self, steps: int) -> None:
        """Steps make the outcome repeatable. Some are slow, so the processor's time counts too."""
        self.steps += steps
        if self.steps > limits.STEPS.most:
            raise past(limits.STEPS)
        seconds = limits.EVALUATION_MILLISECONDS.most / 1000
        is_late = time.monotonic() - self.start > seconds  # this clock is quicker to read
        if is_late and time.thread_time() - self.processor_start > seconds:
            raise past(limits.EVALUATION_MILLISECONDS)


_CURRENT: ContextVar[Budget | None] = ContextVar("budget", default=None)


def spend(steps: int = 1) -> None:
    if budget := _CURRENT.get():
        budget.spend(steps)


def within_budget(run: Callable[..., Value], *arguments: Value) -> Value:
    """Runs it one level deeper in the current budget, or in a new one."""
    budget = _CURRENT.get() or Budget()
    token = _CURRENT.set(budget)
    budget.depth += 1
    try:
        budget.spend(1)
        if budget.depth > limits.CALL_DEPTH.most:
            raise past(limits.CALL_DEPTH)
        if budget.depth * _FRAMES_A_CALL * 2 > sys.getrecursionlimit():
            sys.setrecursionlimit(limits.CALL_DEPTH.most * _FRAMES_A_CALL * 2)
        return run(*arguments)
    except RecursionError:
        raise past(limits.CALL_DEPTH) from None
    finally:
        budget.depth -= 1
        _CURRENT.reset(token)


def require_size(size: int) -> None:
    if size > limits.VALUE_SIZE.most:
        raise past(limits.VALUE_SIZE)


def measured(value: Value) -> Value:
    """The value, unless it is too large or too deep."""
    level, size = [value], 0
    for _depth in range(limits.NESTING.most):
        holders = [each for each in level if type(each) in (str, list, dict)]
        require_size(size := size + sum(map(len, holders)))
        level = []
        for each in holders:
            level += () if type(each) is str else each if type(each) is list else each.values()
        if not level:
            return value
    raise past(limits.NESTING)


def past(limit: limits.Limit) -> DecisionError:
    return DecisionError(limit.message, kind="undecided")

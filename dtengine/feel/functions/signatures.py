"""One table of every operator and function, by the kinds that it takes and gives.

The binder reads it to refuse `"a" + 1`, and the evaluator reads it to run `1 + 1`.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from dtengine.feel.numbers import exact
from dtengine.feel.values import Kind, Value, kind_of

ANY, BOOLEAN, NUMBER, TEXT, LIST = Kind.ANY, Kind.BOOLEAN, Kind.NUMBER, Kind.TEXT, Kind.LIST
DATE, TIME, DATE_TIME = Kind.DATE, Kind.TIME, Kind.DATE_TIME
DURATION, MONTHS = Kind.DURATION, Kind.MONTHS


@dataclass(frozen=True)
class Signature:
    takes: tuple[Kind, ...]
    gives: Kind
    run: Callable[..., Value]
    repeats: bool  # the last kind may come any number of times

    def fits(self, kinds: Sequence[Kind], unknown: tuple[Kind, ...]) -> bool:
        takes = self.takes
        if self.repeats:
            takes = takes[:-1] + takes[-1:] * (len(kinds) - len(takes) + 1)
        return len(takes) == len(kinds) and all(
            taken in (given, Kind.ANY) or given in unknown
            for taken, given in zip(takes, kinds, strict=True)
        )


FUNCTIONS: dict[str, list[Signature]] = {}


def define(
    name: str, takes: Sequence[Kind], gives: Kind, run: Callable[..., Value], repeats: bool = False
) -> None:
    FUNCTIONS.setdefault(name, []).append(Signature(tuple(takes), gives, run, repeats))


def on_fractions(run: Callable[..., Fraction | int]) -> Callable[..., Value]:
    return lambda *numbers: exact(Fraction(run(*map(Fraction, numbers))))


def whole(value: Value) -> int:
    if not isinstance(value, int):
        raise ValueError(value)
    return value


def result_kind(name: str, kinds: Sequence[Kind]) -> Kind | None:
    """What a call gives, or None if no form of the function takes such arguments."""
    gives = {s.gives for s in FUNCTIONS[name] if s.fits(kinds, (Kind.ANY, Kind.NULL))}
    return None if not gives else gives.pop() if len(gives) == 1 else Kind.ANY


@cache
def _form(name: str, kinds: tuple[Kind, ...]) -> Signature | None:
    return next((s for s in FUNCTIONS[name] if s.fits(kinds, ())), None)


def call(name: str, arguments: Sequence[Value]) -> Value:
    """As in FEEL, what has no answer is null: `null + 1`, `1 / 0`, `date("soon")`."""
    form = _form(name, tuple(map(kind_of, arguments)))
    try:
        return form.run(*arguments) if form else None
    except (ArithmeticError, ValueError, re.error):
        return None

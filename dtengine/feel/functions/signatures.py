"""One table of every operator and function, by the kinds that it takes and gives.

The binder reads it to refuse `"a" + 1`, and the evaluator reads it to run `1 + 1`. In a signature:

    date|time       is either kind
    flags?: text    may be left out, or be null
    number...       comes any number of times
    -> number?      may be null, though no argument is
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from importlib import import_module
from itertools import product
from typing import NamedTuple

from dtengine.feel.numbers import exact
from dtengine.feel.types import converted, converts
from dtengine.feel.values import Kind, Value, kind_of

UNKNOWN = (Kind.ANY, Kind.NULL)
# Their value changes, so it is never worked out in advance.
VARYING = ("now", "today", "random number", "uuid")
TIME_READERS = ("date", "time", "date and time", "duration")  # each makes a value from text
# The lexer must keep these whole, as they hold keywords.
LONG_NAMES = ("date and time", "days and time duration", "years and months duration", "get or else")
_FAMILIES = ["numeric", "strings", "patterns", "lists", "contexts", "ranges", "temporal"]
_FAMILIES += ["camunda", "zen"]


class Signature(NamedTuple):
    names: tuple[str, ...]  # of the parameters; an operator's have none
    takes: tuple[Kind, ...]
    gives: Kind
    run: Callable[..., Value]
    repeats: bool  # the last kind may come any number of times
    is_partial: bool

    def taking(self, count: int) -> tuple[Kind, ...]:
        more = count - len(self.takes) + 1 if self.repeats else 1
        return self.takes[:-1] + self.takes[-1:] * more

    def fits(self, kinds: Sequence[Kind], unknown: tuple[Kind, ...] = ()) -> bool:
        takes = self.taking(len(kinds))
        return len(takes) == len(kinds) and all(
            taken in (given, Kind.ANY) or given in unknown
            for taken, given in zip(takes, kinds, strict=True)
        )


_FUNCTIONS: dict[str, list[Signature]] = {}


def define(name: str, signature: str, run: Callable[..., Value]) -> None:
    takes, _arrow, gives = signature.rpartition("-> ")
    parameters = [each.rpartition(": ") for each in takes.strip(" .").split(", ") if each]
    names = tuple(name.rstrip("?") for name, _colon, _kinds in parameters)
    choices = [
        [*map(_kind, kinds.split("|")), *[Kind.NULL] * name.endswith("?")]
        for name, _colon, kinds in parameters
    ]
    for count in range(len(names) - takes.count("?"), len(names) + 1):
        _FUNCTIONS.setdefault(name, []).extend(
            Signature(names[:count], kinds, _kind(gives), run, "..." in takes, "?" in gives)
            for kinds in product(*choices[:count])
        )


@cache
def _kind(word: str) -> Kind:
    return Kind[word.rstrip("?").upper()]


@cache
def all_functions() -> dict[str, list[Signature]]:
    """Most tables use only operators, so the other families are imported on first use."""
    for family in _FAMILIES:
        import_module(f"{__package__}.{family}")
    return _FUNCTIONS


def signatures(name: str) -> list[Signature]:
    is_operator = name in _FUNCTIONS and not any(_FUNCTIONS[name][0].names)
    return (_FUNCTIONS if is_operator else all_functions()).get(name, [])


def on_fractions(run: Callable[..., Fraction | int]) -> Callable[..., Value]:
    return lambda *numbers: exact(Fraction(run(*map(Fraction, numbers))))


def whole(value: Value) -> int:
    if not isinstance(value, int):
        raise ValueError(value)
    return value


def only(kind: Kind, items: list[Value]) -> list[Value]:
    if any(kind_of(item) is not kind for item in items):
        raise ValueError(items)
    return items


def forms(name: str, kinds: Sequence[Kind], unknown: tuple[Kind, ...] = ()) -> list[Signature]:
    """Those that take these kinds. Failing that, those of a function that do after conversion."""
    every = [form for form in signatures(name) if len(form.taking(len(kinds))) == len(kinds)]
    if fitting := [form for form in every if form.fits(kinds, unknown)]:
        return fitting

    def can_take(form: Signature, at: int) -> bool:
        given, taken = kinds[at], form.taking(len(kinds))[at]
        if taken in (given, Kind.ANY) or given in unknown:
            return True
        # `sum("a")` is a mistake, and not the sum of a list of one.
        has_choice = any(other.taking(len(kinds))[at] is not taken for other in every)
        is_vague = given is Kind.NULL or (taken is Kind.LIST and has_choice)
        return converts(given, taken) and not is_vague

    return [f for f in every if any(f.names) and all(can_take(f, n) for n in range(len(kinds)))]


def result_kind(name: str, kinds: Sequence[Kind]) -> Kind | None:
    """What a call gives, or None if no form of the function takes such arguments."""
    gives = {form.gives for form in forms(name, kinds, UNKNOWN)}
    return None if not gives else gives.pop() if len(gives) == 1 else Kind.ANY


@lru_cache(maxsize=4096)
def _runner(name: str, kinds: tuple[Kind, ...]) -> Callable[..., Value]:
    found = forms(name, kinds)
    if found and found[0].fits(kinds):
        return found[0].run

    def after_conversion(*arguments: Value) -> Value:
        for form in found:
            values = [*map(converted, arguments, form.taking(len(arguments)))]
            if form.fits([*map(kind_of, values)]):
                return form.run(*values)
        return None

    return after_conversion


def call_or_raise(name: str, arguments: Sequence[Value]) -> Value:
    """Raises ArithmeticError or ValueError for what has no answer, such as `date("soon")`."""
    return _runner(name, tuple(map(kind_of, arguments)))(*arguments)


def call(name: str, arguments: Sequence[Value]) -> Value:
    """As in FEEL, what has no answer is null: `null + 1`, `1 / 0`, `date("soon")`."""
    try:
        return call_or_raise(name, arguments)
    except (ArithmeticError, ValueError):
        return None

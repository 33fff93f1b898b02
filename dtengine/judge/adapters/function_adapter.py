"""What the adapters for a function share, and how the best way to call one is chosen."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from dtengine.errors import DtengineError
from dtengine.i18n import N_, _
from dtengine.judge.adapters.remote_function import Call, RemoteFunction
from dtengine.judge.solution import (
    Adapter,
    CannotCallError,
    MismatchError,
    Place,
    Shape,
    SolutionError,
    TooSlowError,
)
from dtengine.model import Table


class FunctionAdapter(Adapter):
    """One way to call a function."""

    def __init__(self, function: RemoteFunction, table: Table) -> None:
        super().__init__(table, function.position)
        self.function = function

    def call(self, given: Any) -> Call:
        raise NotImplementedError

    def call_text(self, given: Any, place: Place | None = None) -> str:
        return self.function.call_text(self.call(given))

    @contextmanager
    def locating(self) -> Iterator[None]:
        """For errors in reading an answer, which have no position of their own."""
        try:
            yield
        except SolutionError as error:
            error.position = self.position
            raise

    def stop(self) -> str:
        self.function.stop()
        return self.function.printed


class Fit(NamedTuple):
    """How well one way of calling did on a few probes."""

    is_right: bool
    score: tuple[float, ...] = ()  # higher is better
    error: DtengineError | None = None  # the first, if no probe got an answer; or a timeout

    @property
    def is_mismatch(self) -> bool:
        return isinstance(self.error, MismatchError | CannotCallError)


Candidate = TypeVar("Candidate", bound=FunctionAdapter)


def best_fit(
    candidates: Iterable[Candidate], probe: Callable[[Candidate], Fit]
) -> tuple[Candidate, Fit]:
    """The first that gets every probe right, or else the one that does best.

    The choice cannot pass wrong code, because the whole trial then calls it in that one way.
    """
    fits = {}
    for adapter in candidates:
        fits[adapter] = fit = probe(adapter)
        if fit.is_right:
            return adapter, fit
        if isinstance(fit.error, TooSlowError):
            break
    best = max(fits, key=lambda each: (not fits[each].is_mismatch, fits[each].score))
    return best, fits[best]


def unsure(adapter: FunctionAdapter, cause: str, advice: str) -> CannotCallError:
    function = adapter.function
    signature = f"{function.name}({', '.join(each.name for each in function.parameters)})"
    message = _("cannot tell how to call `{signature}`: {cause}", signature=signature, cause=cause)
    return CannotCallError(f"{message}; {advice}", function.position)


def shape_error(function: RemoteFunction, shape: Shape) -> CannotCallError:
    names = ", ".join(each.name for each in function.parameters)
    text = N_("`{name}({parameters})` cannot be called in the shape `{shape}` for this table")
    message = _(text, name=function.name, parameters=names, shape=shape)
    return CannotCallError(message, function.position)

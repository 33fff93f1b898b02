"""The far side of `function.py`: a script that loads a Python solution, and calls it on request.

It uses the standard library alone, to start fast. Requests and replies are pickles, and replies
hold built-in types only, since the judge does not know the solution's classes.
"""

import faulthandler
import inspect
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

MOST_BYTES = 2 * 2**30  # a list that grows for ever must not take the machine with it
_MOST_BITS = 14_000  # Python refuses to print a number much larger
_KEPT_WHOLE = ("builtins", "decimal", "fractions", "datetime")


class OutOfTime(BaseException):
    """Not an Exception, which the solution might catch."""


class Host:
    """Each method answers the request that has its name."""

    function: Callable[..., Any]

    def __init__(self, path: Path) -> None:
        self.path = path
        self.module = sys.modules[path.stem] = ModuleType(path.stem)

    def load(self) -> list[str]:
        """Runs the file, and names its functions. From source: a cached copy may be stale."""
        self.module.__file__ = str(self.path)
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(self.module))
        functions = inspect.getmembers(self.module, inspect.isfunction)
        return [name for name, each in functions if each.__module__ == self.module.__name__]

    def choose(self, name: str) -> list[tuple[str, str, bool, bool]] | None:
        """For each parameter: its name, its annotation, and if it is required, or by name only."""
        owner: Any = self.module
        for part in name.split("."):
            if inspect.isclass(owner) and inspect.isfunction(
                inspect.getattr_static(owner, part, 0)
            ):
                owner = owner()
            owner = getattr(owner, part, None)
        if not callable(owner):
            return None
        self.function = owner
        return [
            (
                "**" if p.kind is p.VAR_KEYWORD else p.name,
                "" if p.annotation is p.empty else str(p.annotation),
                p.default is p.empty and p.kind is not p.VAR_KEYWORD,
                p.kind is p.KEYWORD_ONLY,
            )
            for p in inspect.signature(owner).parameters.values()
            if p.kind is not p.VAR_POSITIONAL
        ]

    def call(self, calls: list[tuple[list[Any], dict[str, Any]]]) -> list[tuple[Any, Any]]:
        """Each result, with the arguments as the call left them."""
        return [
            (plain(self.function(*positional, **named)), plain([*positional, *named.values()]))
            for positional, named in calls
        ]

    def failure(self, error: BaseException) -> tuple[str, str, str, int | None]:
        """Its kind and text, and the last place in the solution's folder that it came through."""
        frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        text = "" if isinstance(error, SystemExit) and error.code is None else str(error)
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
            text = error.msg
        own = [frame for frame in frames if Path(frame[0]).parent == self.path.parent]
        return type(error).__name__, text, *(own[-1] if own else (str(self.path), None))


def plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return plain(value.value) if isinstance(value, str | int) else value.name
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        return plain(value.tolist())
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        return f"<int of {value.bit_length()} bits>"
    if value is None or isinstance(value, str | Number) or hasattr(value, "resolution"):
        return value if type(value).__module__ in _KEPT_WHOLE else str(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset(map(plain, value))
    if isinstance(value, Iterable):
        return (tuple if isinstance(value, tuple) else list)(map(plain, value))
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}
    return f"<{type(value).__name__}>"


def set_alarm(seconds: float) -> None:
    """The judge keeps the time too. This tells where the loop is, and ends an orphan."""

    def ring(_signal: int, _frame: object) -> None:
        raise OutOfTime

    faulthandler.cancel_dump_traceback_later()
    if seconds:
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def serve(path: Path, seconds: float) -> None:
    # The solution gets no input, and what it prints goes to stderr, clear of our replies.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[:], host = [str(path)], Host(path)
    sys.path[:0] = [str(path.parent), str(Path.cwd())]
    while requests.peek(1):
        method, *arguments = pickle.load(requests)
        try:
            set_alarm(seconds)
            reply = True, getattr(host, method)(*arguments)
            set_alarm(0)
        except BaseException as error:
            set_alarm(0)
            reply = False, host.failure(error)
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each of numpy's threads reserves memory
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    serve(Path(sys.argv[1]), float(sys.argv[2]))

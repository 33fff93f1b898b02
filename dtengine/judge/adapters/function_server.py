"""A script that loads a Python solution, and calls it when `remote_function.py` asks.

It imports only the standard library, so that it starts fast. Requests and replies are pickles.
Replies hold only built-in types, because the judge does not know the solution's classes.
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

MOST_BYTES = 2 * 2**30  # a list that grows for ever must not use all of the memory
_MOST_BITS = 14_000  # Python refuses to print a number much larger
_SHARED_MODULES = ("builtins", "decimal", "fractions", "datetime")


class OutOfTime(BaseException):
    """Not an Exception, because the solution might catch that."""


class Server:
    """Each method answers the request that has its name."""

    function: Callable[..., Any]

    def __init__(self, path: Path) -> None:
        self.path = path
        self.module = sys.modules[path.stem] = ModuleType(path.stem)

    def load(self) -> list[str]:
        """Runs the source, since cached bytecode may be stale. Returns the function names."""
        self.module.__file__ = str(self.path)
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(self.module))
        functions = inspect.getmembers(self.module, inspect.isfunction)
        return [name for name, each in functions if each.__module__ == self.module.__name__]

    def choose(self, name: str) -> list[tuple[str, str, bool, bool]] | None:
        """Finds the function. Returns the fields of a `Parameter` for each parameter."""
        owner: Any = self.module
        for part in name.split("."):
            member = inspect.getattr_static(owner, part, None)
            if inspect.isclass(owner) and inspect.isfunction(member):  # it needs an instance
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
        return [
            (
                to_builtin(self.function(*positional, **named)),
                to_builtin([*positional, *named.values()]),
            )
            for positional, named in calls
        ]

    def failure(self, error: BaseException) -> tuple[str, str, str, int | None]:
        """The error's type and text, and its last file and line in the solution's folder."""
        frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        text = "" if isinstance(error, SystemExit) and error.code is None else str(error)
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
            text = error.msg
        own = [frame for frame in frames if Path(frame[0]).parent == self.path.parent]
        return type(error).__name__, text, *(own[-1] if own else (str(self.path), None))


def to_builtin(value: Any) -> Any:
    if isinstance(value, Enum):
        return to_builtin(value.value) if isinstance(value, str | int) else value.name
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        return to_builtin(value.tolist())
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        return f"<int of {value.bit_length()} bits>"
    if value is None or isinstance(value, str | Number) or hasattr(value, "resolution"):
        return value if type(value).__module__ in _SHARED_MODULES else str(value)
    if isinstance(value, Mapping):
        return {to_builtin(key): to_builtin(entry) for key, entry in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset(map(to_builtin, value))
    if isinstance(value, Iterable):
        return (tuple if isinstance(value, tuple) else list)(map(to_builtin, value))
    if hasattr(value, "__dataclass_fields__"):
        return {name: to_builtin(getattr(value, name)) for name in value.__dataclass_fields__}
    return f"<{type(value).__name__}>"


def set_alarm(seconds: float) -> None:
    """Finds the line where the solution hangs, and ends this process if the judge has died."""

    def interrupt(_signal: int, _frame: object) -> None:
        raise OutOfTime

    faulthandler.cancel_dump_traceback_later()
    if seconds:
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def serve(path: Path, seconds: float) -> None:
    # The solution gets an empty stdin. Its prints go to stderr, so they do not mix with replies.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[:], server = [str(path)], Server(path)
    sys.path[:0] = [str(path.parent), str(Path.cwd())]
    while requests.peek(1):
        method, *arguments = pickle.load(requests)
        try:
            set_alarm(seconds)
            reply = True, getattr(server, method)(*arguments)
            set_alarm(0)
        except BaseException as error:
            set_alarm(0)
            reply = False, server.failure(error)
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each of numpy's threads reserves memory
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    serve(Path(sys.argv[1]), float(sys.argv[2]))

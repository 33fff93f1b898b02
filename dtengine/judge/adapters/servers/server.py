"""Loads a Python solution and calls it. `remote_function.py` describes the protocol.

It imports only the standard library, so that it starts fast.
"""

import faulthandler
import inspect
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property
from importlib import import_module, machinery
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dtengine.judge.adapters.servers import server_values as values
else:  # it runs as a script
    import server_values as values

MOST_BYTES = 2 * 2**30  # a list that grows for ever must not use all of the memory
_OUR_PATH = sys.path[1:]


class OutOfTime(BaseException):
    """Not an Exception, because the solution might catch that."""


def is_own(file: str) -> bool:
    """Whether the file is the user's, and not of Python, a library or this server."""
    others = (str(Path(os.__file__).parent), str(Path(__file__).parent), "<")
    return not file.startswith(others) and "site-packages" not in file


def load_file(path: Path) -> ModuleType:
    """A file in a package is imported as a part of it, so that its relative imports work."""
    source = path.read_bytes()
    depth = max(map(len, re.findall(rb"^\s*from\s+(\.+)", source, re.MULTILINE)), default=0)
    while (path.parents[depth] / "__init__.py").is_file():
        depth += 1
    packages = [folder.name for folder in reversed(path.parents[:depth])]
    name = path.stem.replace(".", "_")
    hides_another = name in sys.stdlib_module_names or name in sys.modules
    sys.path.insert(len(sys.path) if hides_another or depth else 0, str(path.parent))
    if depth:
        sys.path.insert(0, str(path.parents[depth]))
        import_module(".".join(packages))
    name = ".".join([*packages, f"{name}_" if hides_another and not depth else name])
    if name not in sys.modules:  # unless its package has imported it
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = str(path), ".".join(packages)
        exec(compile(source, path, "exec"), vars(module))
    return sys.modules[name]


def public_methods(owner: type) -> list[str]:
    kinds = (type(is_own), staticmethod, classmethod, property, cached_property)
    found = [name for name, each in vars(owner).items() if isinstance(each, kinds)]
    return [name for name in found if name == "__call__" or not name.startswith("_")]


class Server:
    """Each public method answers the request that has its name."""

    def load(self, source: str, is_file: bool) -> Iterator[list[str]]:
        self.module = load_file(Path(source)) if is_file else import_module(source)
        own = [
            (name, each)
            for name, each in vars(self.module).items()
            if callable(each) and getattr(each, "__module__", "") == self.module.__name__
        ]
        functions = [name for name, each in own if not inspect.isclass(each)]
        classes = [(name, each) for name, each in own if inspect.isclass(each)]
        yield functions or [f"{name}.{m}" for name, each in classes for m in public_methods(each)]

    def choose(self, name: str) -> Iterator[dict[str, Any] | None]:
        owner: Any = None
        found: Any = self.module
        path = re.split(r"\.|::|#", name)
        for part in path:
            owner, found = found, getattr(found, part, None)
        if inspect.isclass(found):
            methods = public_methods(found)
            yield from self.choose(f"{name}.{methods[0]}") if len(methods) == 1 else [None]
            return
        self.name, self.owner = name, None
        self.instance: Any = None
        self.function: Callable[..., Any] = getattr(found, "fget", found)
        self.is_property = isinstance(found, property | cached_property)
        self.function = found.func if isinstance(found, cached_property) else self.function
        if not callable(self.function):
            yield None
            return
        self.parameters = values.parameters(self.function)
        self.initial: list[inspect.Parameter] = []  # those of the constructor
        is_static = isinstance(inspect.getattr_static(owner, path[-1], None), staticmethod)
        if inspect.isclass(owner) and not is_static and not inspect.ismethod(found):
            self.owner, itself = owner, self.parameters.pop(0)
            is_enum = issubclass(owner, Enum)
            member = [itself.replace(name=owner.__name__, annotation=owner)]
            self.initial = member if is_enum else values.parameters(owner)
            self.initial = [p for p in self.initial if p.name not in ("args", "kwargs")]
        module = sys.modules.get(getattr(self.function, "__module__", ""), self.module)
        values.enums[:] = values.enums_of(module)
        described = [*map(values.described, [*self.initial, *self.parameters])]
        yield {"parameters": described, "file": getattr(module, "__file__", "")}

    def call(self, calls: list[dict[str, Any]], wants_state: bool) -> Iterator[list[Any]]:
        for given in calls:
            if self.owner and (self.initial or self.instance is None):
                initial, named = values.bound(self.initial, given)
                self.instance = self.owner(*initial, **named)
            positional, named = values.bound(self.parameters, given)
            itself: list[Any] = [self.instance] if self.owner else []
            result = self.function(*itself, *positional, **named)
            if inspect.isawaitable(result):
                result = event_loop().run_until_complete(result)
            state = [*positional, *named.values(), *itself] if wants_state or result is None else []
            yield [values.encoded(result), values.encoded(state)]

    def show(self, given: dict[str, Any]) -> Iterator[str]:
        first, rest = (
            values.shown(*values.bound(p, given)) for p in (self.initial, self.parameters)
        )
        owner, _dot, method = self.name.rpartition(".")
        name = f"{owner}({first}).{method}" if self.owner else self.name
        yield name if self.is_property else f"{name}({rest})"

    def missed(self) -> Iterator[list[str]]:
        yield [*values.missed]
        values.missed.clear()


@cache
def event_loop() -> Any:
    path, sys.path = sys.path, _OUR_PATH  # the user may have a file named queue.py
    import asyncio

    sys.path = path
    return asyncio.new_event_loop()


def failure(error: BaseException) -> tuple[str, str, str, int | None]:
    frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    text = "" if isinstance(error, SystemExit) and error.code is None else str(error)
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "<>", error.lineno))
        text = error.msg
    own = [frame for frame in frames if is_own(frame[0])]
    return type(error).__name__, text, *(own[-1] if own else ("", None))


def prepare() -> None:
    def interrupt(_signal: int, _frame: object) -> None:
        raise OutOfTime

    def stats(loader: machinery.SourceFileLoader, path: str) -> Any:
        """Without them, Python reads the source. Bytecode misses an edit within one second."""
        if is_own(path):
            raise OSError
        return path_stats(loader, path)

    path_stats = machinery.SourceFileLoader.path_stats
    machinery.SourceFileLoader.path_stats = stats  # type: ignore[method-assign, assignment]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each of numpy's threads reserves memory
    with suppress(ImportError, ValueError, OSError):  # Windows has neither
        import resource

        signal.signal(signal.SIGALRM, interrupt)
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))


def serve(seconds: float, search_path: list[str]) -> None:
    requests, replies = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.argv[1:], sys.path[:], server = [], [*search_path, *_OUR_PATH], Server()
    with os.fdopen(replies, "w", buffering=1) as pipe:
        for line in requests:
            method, *arguments = json.loads(line)
            answers = len(arguments[0]) if method == "call" else 3
            # This ends a solution that hangs after the judge has been killed.
            faulthandler.dump_traceback_later(answers * seconds + 5, exit=True)
            try:
                for answer in getattr(server, method)(*arguments):
                    pipe.write(f"\x1e{json.dumps([True, answer])}\n")
            except BaseException as error:
                pipe.write(f"\x1e{json.dumps([False, failure(error)])}\n")
            faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    prepare()
    serve(float(sys.argv[1]), sys.argv[2:])

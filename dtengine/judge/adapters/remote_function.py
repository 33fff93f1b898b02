"""Calls a Python function in a child process, which runs `function_server.py`."""

import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import _
from dtengine.judge.adapters.process import Process, exit_error, in_background, timeout_error
from dtengine.judge.solution import Solution, SolutionError, TooSlowError
from dtengine.position import Position
from dtengine.text import excerpt, with_suggestion

_MOST_BATCHED = 128
_GRACE = 0.5  # extra seconds, in which the server can report where the solution hangs
# -B writes no __pycache__, -P keeps our folder out of sys.path, and -u does not buffer prints.
_PYTHON = (sys.executable, "-B", "-P", "-u", "-Xutf8")
_SERVER = str(Path(__file__).with_name("function_server.py"))


class Parameter(NamedTuple):
    name: str  # `**` for one that takes any keyword
    annotation: str
    is_required: bool
    is_keyword_only: bool


class Call(NamedTuple):
    positional: list[Any]
    named: dict[str, Any]


class RemoteFunction:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.name = solution, solution.function
        self.path = solution.folder / solution.file
        self.position = Position(str(self.path))
        self.parameters: list[Parameter] = []
        self.required: list[Parameter] = []
        self.printed = ""
        self._process: Process | None = None

    def start(self) -> None:
        read_bytes(self.path)  # a missing file is bad usage, not a SolutionError
        command = (*_PYTHON, _SERVER, str(self.path.resolve()), str(self.solution.seconds))
        self._process = Process(command, self.solution.folder)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        in_background(_listen, self._process.stdout, self._replies)
        try:
            self._choose(self._request("load"))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        status = process.stop()
        self.printed = self.printed or process.stderr.text().strip()
        return status

    def call(self, calls: Sequence[Call]) -> list[tuple[Any, list[Any]]]:
        """Returns each result, with the arguments as they are after the call."""
        if self._process is None:
            self.start()
        return list(self._request("call", [*map(tuple, calls)]))

    def results(self, calls: Sequence[Call]) -> Iterator[Any]:
        """Calls in growing batches, for speed. A batch that fails is repeated call by call."""
        done, size = 0, 1
        while batch := calls[done : done + size]:
            try:
                yield from [result for result, _arguments in self.call(batch)]
            except SolutionError as error:
                if len(batch) > 1 and isinstance(error, TooSlowError):
                    # Slow calls can add up to the timeout, so stop using batches.
                    yield from (self.call([each])[0][0] for each in calls[done:])
                    return
                # The failure counts even if it does not happen again.
                yield from (self.call([each])[0][0] for each in batch[:-1])
                raise
            done, size = done + size, min(2 * size, _MOST_BATCHED)

    def call_text(self, call: Call) -> str:
        named = [f"{name}={value!r}" for name, value in call.named.items()]
        return f"{self.name}({', '.join([*map(repr, call.positional), *named])})"

    def _choose(self, defined: list[str]) -> None:
        public = [name for name in defined if not name.startswith("_")]
        if not self.name and len(public) != 1:
            file, name = self.solution.file, public[0] if public else "FUNCTION"
            message = _("name the function, as in `{file}:{name}`", file=file, name=name)
            raise DtengineError(message, self.position)
        self.name = self.name or public[0]
        parameters = self._request("choose", self.name)
        if parameters is None:
            message = _("there is no function `{name}` here", name=self.name)
            raise DtengineError(with_suggestion(message, self.name, defined), self.position)
        self.parameters = [Parameter(*each) for each in parameters]
        self.required = [each for each in self.parameters if each.is_required]

    def _request(self, *request: object) -> Any:
        assert self._process
        self._process.send(pickle.dumps(request))
        try:
            reply = self._replies.get(timeout=self.solution.seconds + _GRACE)
        except Empty:
            self.stop()
            raise timeout_error(self.solution.seconds, self.position) from None
        if reply is None:
            self._process.ends_within(_GRACE)
            raise exit_error(self.stop(), self.position)
        is_answer, content = reply
        if not is_answer:
            raise self._failure(request[0] == "load", *content)
        return content

    def _failure(self, on_load: bool, kind: str, text: str, file: str, line: int) -> SolutionError:
        where = Position(str(self.path.with_name(Path(file).name)), line)
        if kind == "OutOfTime":
            return timeout_error(self.solution.seconds, where)
        error = f"{kind}: {excerpt(' '.join(text.split()), 200)}" if text else kind
        if on_load and kind in ("SystemExit", "EOFError"):
            message = _(
                "the file exits or reads input as it loads; put `unittest.main()`, `sys.exit()` or"
                ' `input()` under `if __name__ == "__main__":`'
            )
        elif on_load:
            message = _("the file does not load: {error}", error=error)
        elif kind == "SystemExit":
            message = _("exits instead of returning an answer")
        else:
            message = _("raises {error}", error=error)
        return SolutionError(message, where)


def _listen(pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
    with pipe, suppress(Exception):  # the pipe has closed, perhaps in the middle of a reply
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)

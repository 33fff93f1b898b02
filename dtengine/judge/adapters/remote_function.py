"""A Python function that lives in a child process."""

import os
import pickle
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import _
from dtengine.judge.adapters.process import Process, in_background, too_slow
from dtengine.judge.solution import Solution, SolutionError, TooSlowError
from dtengine.position import Position
from dtengine.text import excerpt, with_suggestion

_MOST_BATCHED = 128
_GRACE = 0.5  # seconds for the child to say where it hangs, before it is killed
# -B leaves no cache beside the solution, -P keeps our modules out of its way, -u loses no print.
_CHILD = (
    sys.executable,
    "-B",
    "-P",
    "-u",
    "-Xutf8",
    str(Path(__file__).with_name("function_server.py")),
)


class Parameter(NamedTuple):
    name: str  # `**` for one that takes any keyword
    annotation: str
    is_required: bool
    is_keyword_only: bool


class Call(NamedTuple):
    positional: list[Any]
    named: dict[str, Any]


class Function:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.name = solution, solution.function
        self.path = solution.folder / solution.file
        self.position = Position(str(self.path))
        self.parameters: list[Parameter] = []
        self._process: Process | None = None
        self._printed = ""

    def start(self) -> None:
        read_bytes(self.path)  # a file that is not there is bad usage, and no fault of the code
        command = (*_CHILD, str(self.path.resolve()), str(self.solution.seconds))
        self._process = Process(command, self.solution)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        in_background(_listen, self._process.stdout, self._replies)
        try:
            self._choose(self._ask("load"))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        status = process.stop()
        self._printed = self._printed or process.stderr.text().strip()
        return status

    def call(self, calls: Sequence[Call]) -> list[tuple[Any, list[Any]]]:
        """Each result, with the arguments as the call left them."""
        if self._process is None:
            self.start()
        return list(self._ask("call", [*map(tuple, calls)]))

    def results(self, calls: Sequence[Call]) -> Iterator[Any]:
        """In growing batches, for speed. One that fails is gone through again, call by call."""
        done, size = 0, 1
        while batch := calls[done : done + size]:
            done, size = done + size, min(2 * size, _MOST_BATCHED)
            try:
                replies = self.call(batch)
            except SolutionError as error:
                if len(batch) == 1:
                    raise
                # Slow calls can add up to the limit. Any other failure stands, repeated or not.
                is_slow = isinstance(error, TooSlowError)
                rest = calls[done - len(batch) :] if is_slow else batch
                answered = (self.call([each])[0][0] for each in rest)
                yield from islice(answered, None if is_slow else len(batch) - 1)
                if is_slow:
                    return
                raise
            yield from (result for result, _arguments in replies)

    def call_text(self, call: Call) -> str:
        named: Mapping[str, object] = call.named
        arguments = [*map(repr, call.positional), *(f"{k}={v!r}" for k, v in named.items())]
        return f"{self.name}({', '.join(arguments)})"

    def notes(self) -> list[str]:
        running = self._process.stderr.text(wait=0).strip() if self._process else ""
        if not (printed := self._printed or running):
            return []
        text = excerpt(printed.partition("\n")[0], 30)
        return [_("the solution prints (`{text}`); only what it returns is judged", text=text)]

    def _choose(self, defined: list[str]) -> None:
        public = [name for name in defined if not name.startswith("_")]
        if not self.name and len(public) != 1:
            message = _(
                "name the function, as in `{file}:{name}`",
                file=self.solution.file,
                name=public[0] if public else "FUNCTION",
            )
            raise DtengineError(message, self.position)
        self.name = self.name or public[0]
        parameters = self._ask("choose", self.name)
        if parameters is None:
            message = _("there is no function `{name}` here", name=self.name)
            raise DtengineError(with_suggestion(message, self.name, defined), self.position)
        self.parameters = [Parameter(*each) for each in parameters]

    def _ask(self, *request: object) -> Any:
        assert self._process
        self._process.send(pickle.dumps(request))
        try:
            reply = self._replies.get(timeout=self.solution.seconds + _GRACE)
        except Empty:
            self.stop()
            raise TooSlowError(too_slow(self.solution), self.position) from None
        if reply is None:
            self._process.ends_within(_GRACE)
            message = _("ended with status {status} instead of answering", status=self.stop())
            raise SolutionError(message, self.position)
        is_answer, content = reply
        if not is_answer:
            raise self._failure(request[0] == "load", *content)
        return content

    def _failure(self, on_load: bool, kind: str, text: str, file: str, line: int) -> SolutionError:
        where = Position(str(self.path.with_name(os.path.basename(file))), line)  # noqa: PTH119
        if kind == "OutOfTime":
            return TooSlowError(too_slow(self.solution), where)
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
    with pipe, suppress(Exception):  # the pipe's end, whole or in the middle of a reply
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)

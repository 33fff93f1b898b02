"""Calls a function in a child process, which runs one of the `servers`.

A request is a line of JSON: a name, and arguments.

    load SOURCE IS_FILE     the names of the functions that it defines
    choose NAME             the function's parameters and file; null if there is no such function
    call CALLS WANTS_STATE  for each call its result; if wanted, or for null, also its arguments
    show CALL               code that repeats the call
    missed                  the fields that the function has looked for in a record, in vain

A call has a value for each parameter, by name; those of a method's constructor count too. A reply
is a line of stdout after the character RS: `[true, answer]`, or else `[false, [kind, text, file,
line]]` for an error, which ends the request. The solution itself gets an empty stdin.
"""

import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import N_, _
from dtengine.judge.adapters.encoding import decoded, encoded
from dtengine.judge.adapters.failures import call_error, load_error
from dtengine.judge.adapters.process import Process, exit_error, in_background, timeout_error
from dtengine.judge.solution import CannotCallError, Solution
from dtengine.position import Position
from dtengine.text import with_suggestion

_MOST_BATCHED = 1_024
_QUICK_BATCH = 0.1  # seconds; only after a batch as quick as this is the next one larger
_GRACE = 0.5  # extra seconds, in which the server can report where the solution hangs
_LOADING = 3  # loading may take this many times the timeout, since libraries are slow to import
_RS = b"\x1e"
_SERVERS = Path(__file__).with_name("servers")
_NODE = ("node", "--max-old-space-size=2048", "--no-warnings", "server.cjs")
_COMMANDS = {
    ".py": (sys.executable, "-B", "-u", "-Xutf8", "server.py"),  # no __pycache__, and no buffer
    ".js": _NODE,
    ".mjs": _NODE,
    ".cjs": _NODE,
    ".rb": ("ruby", "-Eutf-8", "-W0", "server.rb"),
    ".php": ("php", "-ddisplay_errors=stderr", "-dlog_errors=0", "-dmemory_limit=2G", "server.php"),
}

Call = Mapping[str, Any]


class Parameter(NamedTuple):
    name: str  # `*` for one that takes any number of values, and `**` for any keywords
    annotation: str
    is_required: bool


class Result(NamedTuple):
    value: Any
    after: list[Any]  # the arguments after the call, and then the object whose method it is


class RemoteFunction:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.name = solution, solution.function
        self.path = next(iter(solution.sources()), solution.folder / solution.file)
        self.suffix = ".py" if solution.module else self.path.suffix.lower()
        self.position = Position(str(self.path) if self.path.suffix else solution.module)
        self.parameters: list[Parameter] = []
        self.required: list[Parameter] = []
        self.source = self.printed = ""
        self._process: Process | None = None

    def start(self) -> None:
        solution, (program, *options, server) = self.solution, _COMMANDS[self.suffix]
        if solution.file:
            self.source = read_bytes(self.path).decode(errors="replace")
        if not shutil.which(program):
            message = N_("`{program}` is not installed, and is needed to run this file")
            raise CannotCallError(_(message, program=program), self.position)
        search_path = (str(folder.absolute()) for folder in solution.search_path())
        command = (program, *options, str(_SERVERS / server), str(solution.seconds), *search_path)
        self._process = Process(command, solution.folder)
        self._replies: SimpleQueue[Any] = SimpleQueue()
        in_background(self._listen, self._process.stdout, self._replies)
        try:
            self._send("load", solution.module or str(self.path.resolve()), not solution.module)
            self._choose(self._reply(is_load=True))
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

    def result(self, call: Call) -> Result:
        self._send("call", [_encoded(call)], True)
        return Result(*decoded(self._reply()))

    def results(self, calls: Sequence[Call], wants_state: bool = False) -> Iterator[Result]:
        """Calls in growing batches, for speed. An error is raised in the place of its value."""
        done, size = 0, 1
        while batch := calls[done : done + size]:
            self._send("call", [*map(_encoded, batch)], wants_state)
            started = time.monotonic()
            values: list[Result] = []
            try:
                while len(values) < len(batch):  # all of them, since our caller may stop early
                    values.append(Result(*decoded(self._reply())))
            except DtengineError:
                yield from values
                raise
            is_quick = time.monotonic() - started < _QUICK_BATCH
            yield from values
            done, size = done + size, min(size * (1 + is_quick), _MOST_BATCHED)

    def call_text(self, call: Call) -> str:
        with suppress(DtengineError):
            self._send("show", _encoded(call))
            return str(self._reply())
        return ""

    def missed(self) -> list[str]:
        if self._process is None:
            return []
        self._send("missed")
        return list(self._reply())

    def _choose(self, defined: list[str]) -> None:
        public = [name for name in defined if not name.startswith("_")]
        if not self.name and len(public) != 1:
            file, name = self.solution.file, public[0] if public else "FUNCTION"
            message = _("name the function, as in `{file}:{name}`", file=file, name=name)
            raise CannotCallError(message, self.position)
        self.name = self.name or public[0]
        self._send("choose", self.name)
        if (found := self._reply(is_load=True)) is None:
            message = _("there is no function `{name}` here", name=self.name)
            raise CannotCallError(with_suggestion(message, self.name, defined), self.position)
        # A constructor and its method may have a parameter of the same name. Both get the value.
        self.parameters = [*{each[0]: Parameter(*each) for each in found["parameters"]}.values()]
        self.required = [each for each in self.parameters if each.is_required]
        with suppress(DtengineError):
            self.source = read_bytes(Path(found["file"] or self.path)).decode(errors="replace")

    def _send(self, *request: object) -> None:
        if self._process is None:
            self.start()
        assert self._process
        self._process.send(json.dumps(request).encode() + b"\n")

    def _reply(self, is_load: bool = False) -> Any:
        assert self._process
        seconds = self.solution.seconds * (_LOADING if is_load else 1)
        try:
            reply = self._replies.get(timeout=seconds)
        except Empty:
            raise timeout_error(seconds, self._interrupt()) from None
        if reply is None:
            self._process.ends_within(_GRACE)
            raise exit_error(self.stop(), self.position)
        is_answer, content = reply
        if is_answer:
            return content
        kind, text, *place = content
        if self.suffix == ".php" and kind in ("SystemExit", "Fatal error"):  # it has exited
            self.stop()
        where = self._position(*place)
        if is_load:
            raise load_error(kind, text, where, self.source)
        raise call_error(kind, text, where)

    def _interrupt(self) -> Position:
        """Stops a solution that hangs, and returns where it was."""
        assert self._process
        self._process.interrupt()
        where = self.position
        with suppress(Empty):
            if (reply := self._replies.get(timeout=_GRACE)) and not reply[0]:
                where = self._position(*reply[1][2:])
        self.stop()
        return where

    def _position(self, file: str, line: int | None) -> Position:
        if not file or Path(file) == self.path.resolve():
            return Position(self.position.file, line)
        is_inside = Path(file).is_relative_to(Path.cwd())
        return Position(str(Path(file).relative_to(Path.cwd())) if is_inside else file, line)

    def _listen(self, pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
        with pipe:
            while line := pipe.readline(limits.ANSWER_BYTES.most):
                printed, is_reply, reply = line.rpartition(_RS) if _RS in line else (line, b"", b"")
                if printed and not self.printed:
                    self.printed = printed.decode(errors="replace").strip()
                if is_reply and not reply.endswith(b"\n"):
                    replies.put([False, [_("too long an answer"), "", "", None]])
                elif is_reply:
                    with suppress(ValueError):  # the solution itself has printed RS
                        replies.put(json.loads(reply))
        replies.put(None)


def _encoded(call: Call) -> dict[str, Any]:
    return {name: encoded(value) for name, value in call.items()}

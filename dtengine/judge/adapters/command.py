"""The adapter for a command. It sends kata text for grids, and JSON lines for plain tables."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PureWindowsPath

from dtengine import limits
from dtengine.errors import GridError
from dtengine.feel import as_json
from dtengine.i18n import N_, _
from dtengine.judge import shell
from dtengine.judge.adapters.failures import MISSING_LIBRARY
from dtengine.judge.adapters.process import (
    PipeReader,
    Process,
    exit_error,
    in_background,
    timeout_error,
)
from dtengine.judge.answers import read_outputs, read_rows, unreadable
from dtengine.judge.solution import (
    Adapter,
    CannotCallError,
    Grid,
    MismatchError,
    Place,
    Solution,
    SolutionError,
    TooSlowError,
    Values,
)
from dtengine.model import Table
from dtengine.position import Position
from dtengine.text import excerpt, with_suggestion

_ERROR_WORD = re.compile(r"error|exception|panic", re.IGNORECASE)
_FILE_NAME = re.compile(r"(\w:)?[\w./\\-]+\.[a-zA-Z]\w*")
_DOTTED_NAME = re.compile(r"(\w[\w.]*)\.(?!(?:exe|out|bat|cmd|sh)$)(\w+)")  # `shop.price`
_NOT_STARTED = (126, *shell.NOT_FOUND)  # 126 is for a file that a shell may not run


class CommandAdapter(Adapter):
    """Runs the command once for each grid, or once for a whole batch of inputs."""

    def __init__(self, solution: Solution, table: Table) -> None:
        super().__init__(table, Position(str(solution)))
        self.solution, self._has_answered = solution, False

    def next_grid(self, grid: Grid) -> Grid:
        from dtengine.grid.patterns import read_grid  # here, because numpy is slow to import

        lines, failure = self._run(self._stdin(grid))
        if failure:
            raise failure
        text = "\n".join(lines)
        with self._reading():
            try:
                rows = read_grid(text, self.spec).cells.tolist()
                cause = "" if rows else _("it is empty")
            except GridError as error:
                cause = error.message
            if cause:
                raise unreadable(
                    N_("prints {answer}, which is no grid: {cause}"), text, cause=cause
                )
            return read_rows(rows, grid, self.spec)

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        for line in self._lines(inputs):
            with self._reading():
                outputs = read_outputs(_json(line), self.table)
            yield outputs

    def _lines(self, inputs: Sequence[Values]) -> Iterator[str]:
        """A run that fails is repeated in parts, since it may have lost the lines in its buffer."""
        lines, failure = self._run("".join(map(self._stdin, inputs)))
        if len(lines) > len(inputs) and not failure:
            message = _("prints more lines than it is given; print anything else on stderr")
            raise CannotCallError(message, self.position)
        if len(lines) == len(inputs) and not failure:
            yield from lines
            return
        silence = _("ends with no answer; it must print one line of JSON for each that it reads")
        if len(inputs) == 1:
            with self._reading():
                raise failure or MismatchError(silence)
        kept = lines[: len(inputs)][:-1] if failure else []  # the last may be cut short
        yield from kept
        rest = inputs[len(kept) :]
        half = max(2, len(rest) // 2)
        parts = filter(None, (rest[:1], rest[1:2], rest[2:half], rest[half:]))
        for done, line in enumerate((line for part in parts for line in self._lines(part)), 1):
            if done == len(rest) and not isinstance(failure, TooSlowError):  # else it is only slow
                raise failure or CannotCallError(silence, self.position)
            yield line

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """A command whose first answer cannot be read is not wrong: it uses another protocol."""
        try:
            yield
        except SolutionError as error:
            is_unknown = isinstance(error, MismatchError) and not self._has_answered
            where = error.position if error.file else self.position
            raise (CannotCallError if is_unknown else type(error))(error.message, where) from None
        self._has_answered = True

    def call_text(self, given: Grid | Values, place: Place | None = None) -> str:
        return shell.piped(self._stdin(given).splitlines(), self.solution.command)

    def _stdin(self, given: Grid | Values) -> str:
        if not isinstance(given, tuple):
            return as_json(dict(given)) + "\n"
        rows = ["".join(self.spec.states[state].symbol for state in row) for row in given]
        size = f"{len(rows)} {max(map(len, rows), default=0)}"
        return "\n".join(["Generation 1:", size, *rows, ""])

    def _start(self) -> Process:
        try:
            return Process(self.solution.command, self.solution.folder)
        except CannotCallError as error:
            if found := _DOTTED_NAME.fullmatch(str(self.solution)):
                error.message = with_suggestion(error.message, found[0], [":".join(found.groups())])
            raise

    def _run(self, stdin: str) -> tuple[list[str], SolutionError | None]:
        """Returns the lines of stdout that are not empty, and the failure if there was one."""
        process = self._start()
        try:
            stdout = PipeReader(process.stdout)
            in_background(process.send, stdin.encode(), True)
            has_ended = process.ends_within(self.solution.seconds)
        finally:
            status = process.stop()
        lines = [line.rstrip() for line in stdout.text().split("\n") if line.strip()]
        if not has_ended:
            is_cut = stdout.size > limits.ANSWER_BYTES.most
            return [] if is_cut else lines, timeout_error(self.solution.seconds, self.position)
        limits.ANSWER_BYTES.enforce(stdout.size, self.position, SolutionError)
        if not status:
            return lines, None
        crash = self._crash(status, stderr := process.stderr.text())
        if (
            status in _NOT_STARTED
            or MISSING_LIBRARY.search(stderr)
            or self._lacks_file(stderr, *lines)
        ):
            raise CannotCallError(crash.message, crash.position)
        return lines, crash

    def _lacks_file(self, *printed: str) -> bool:
        """Whether the command names a file that is not there, and complains about that file."""
        return any(  # only by its last part, since a message may double each backslash
            not os.path.lexists(self.solution.folder / word)
            and PureWindowsPath(word).name in "".join(printed)
            for word in filter(_FILE_NAME.fullmatch, self.solution.command[1:])
            if not self._has_answered and not word.rpartition(".")[2].istitle()  # a Java class
        )

    def _crash(self, status: int, stderr: str) -> SolutionError:
        """Finds the position and the cause in a stack trace."""
        files = "|".join(re.escape(word) for word in self.solution.command[1:]) or "$^"
        position = self.position
        if found := re.search(rf'({files})(?::|", line )(\d+)', stderr):
            position = Position(str(self.solution.folder / found[1]), int(found[2]))
        lines = [line.strip() for line in stderr.splitlines() if line.strip()]
        if not lines:
            return exit_error(status, position)
        errors = [line for line in lines if _ERROR_WORD.search(line)]
        # Prefer `Error: x` to the source line `throw new Error("x")`, which is printed first.
        messages = [line for line in errors if re.match(r"[\w.]+: ", line)]
        cause = excerpt((messages or errors or lines[-1:])[0], 200)
        message = _("ends with status {status}: {cause}", status=status, cause=cause)
        return SolutionError(message, position)


def _json(line: str) -> object:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        raise unreadable(N_("prints {answer}, which is not JSON"), line) from None
    is_from_decide = isinstance(value, dict) and value.keys() == {"outputs", "rules"}
    return value["outputs"] if is_from_decide else value

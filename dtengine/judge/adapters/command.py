"""The adapter for a command. It sends kata text for grids, and JSON lines for plain tables."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence

from dtengine import limits
from dtengine.errors import GridError, located
from dtengine.feel import as_json
from dtengine.i18n import N_, _
from dtengine.judge.adapters.process import (
    PipeReader,
    Process,
    exit_error,
    in_background,
    timeout_error,
)
from dtengine.judge.answers import bad_answer, read_outputs, read_rows
from dtengine.judge.solution import Adapter, Grid, Place, Solution, SolutionError, Values
from dtengine.model import Table
from dtengine.position import Position
from dtengine.text import excerpt

_ERROR_WORD = re.compile(r"error|exception|panic", re.IGNORECASE)


class CommandAdapter(Adapter):
    """Runs the command once for each grid, or once for a whole batch of inputs."""

    def __init__(self, solution: Solution, table: Table) -> None:
        super().__init__(table, Position(str(solution)))
        self.solution = solution

    def next_grid(self, grid: Grid) -> Grid:
        from dtengine.grid.patterns import read_grid  # here, because numpy is slow to import

        lines, failure = self._run(self._stdin(grid))
        if failure:
            raise failure
        text = "\n".join(lines)
        with located(self.position, SolutionError):
            try:
                rows = read_grid(text, self.spec).cells.tolist()
            except GridError as error:
                message = N_("prints {answer}, which is no grid: {cause}")
                raise bad_answer(message, text, cause=error.message) from None
            return read_rows(rows, grid, self.spec)

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        lines, failure = self._run("".join(map(self._stdin, inputs)))
        if len(lines) > len(inputs) and not failure:
            message = _("prints more lines than it is given; print anything else on stderr")
            raise SolutionError(message, self.position)
        # If the run failed, the last input gets the failure, even if it has an answer.
        for line in lines[: len(inputs) - bool(failure)]:
            with located(self.position, SolutionError):
                outputs = read_outputs(_json(line), self.table)
            yield outputs
        if failure or len(lines) < len(inputs):
            text = _("ends with no answer; it must print one line of JSON for each that it reads")
            raise failure or SolutionError(text, self.position)

    def call_text(self, given: Grid | Values, place: Place | None = None) -> str:
        lines = self._stdin(given).splitlines()
        return f"printf '%s\\n' {shlex.join(lines)} | {self.solution}"

    def _stdin(self, given: Grid | Values) -> str:
        if not isinstance(given, tuple):
            return as_json(dict(given)) + "\n"
        rows = ["".join(self.spec.states[state].symbol for state in row) for row in given]
        size = f"{len(rows)} {max(map(len, rows), default=0)}"
        return "\n".join(["Generation 1:", size, *rows, ""])

    def _run(self, stdin: str) -> tuple[list[str], SolutionError | None]:
        """Returns the lines of stdout that are not empty, and the failure if there was one."""
        process = Process(self.solution.command, self.solution.folder)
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
        return lines, self._crash(status, process.stderr.text()) if status else None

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
        raise bad_answer(N_("prints {answer}, which is not JSON"), line) from None
    is_from_decide = isinstance(value, dict) and value.keys() == {"outputs", "rules"}
    return value["outputs"] if is_from_decide else value

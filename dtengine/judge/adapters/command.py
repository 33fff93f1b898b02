"""Any command as a program: kata text for grids, JSON lines for plain tables."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import GridError, located
from dtengine.feel import as_json
from dtengine.grid.patterns import read_grid
from dtengine.i18n import _
from dtengine.judge.adapters.process import Capture, Process, in_background, too_slow
from dtengine.judge.answers import grid_of, outputs_of, shown
from dtengine.judge.solution import Grid, Place, Solution, SolutionError, TooSlowError, Values
from dtengine.model import Table
from dtengine.position import Position
from dtengine.text import excerpt

_COMPLAINT = re.compile(r"error|exception|panic", re.IGNORECASE)


class Run(NamedTuple):
    lines: list[str]  # of stdout, without the empty ones
    failure: SolutionError | None


class Command:
    """It runs once for each grid, or once for a whole batch of inputs."""

    def __init__(self, solution: Solution, table: Table) -> None:
        self.solution, self.table = solution, table
        self.position = Position(str(solution))

    def next_grid(self, grid: Grid) -> Grid:
        assert self.table.grid
        lines, failure = self._run(self._question(grid))
        if failure:
            raise failure
        try:
            answer = read_grid("\n".join(lines), self.table.grid).cells.tolist()
        except GridError as error:
            message = _(
                "prints {answer}, which is no grid: {cause}",
                answer=shown("\n".join(lines)),
                cause=error.message,
            )
            raise SolutionError(message, self.position) from None
        with located(self.position, SolutionError):
            return grid_of(answer, grid, self.table.grid)

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        lines, failure = self._run("".join(map(self._question, inputs)))
        if len(lines) > len(inputs) and not failure:
            message = _("prints more lines than it is given; print anything else on stderr")
            raise SolutionError(message, self.position)
        # A run that failed vouches for no last answer, though it gave them all.
        for line in lines[: len(inputs) - bool(failure)]:
            with located(self.position, SolutionError):
                outputs = outputs_of(_json(line), self.table)
            yield outputs
        if failure or len(lines) < len(inputs):
            message = _(
                "ends with no answer; it must print one line of JSON for each that it reads"
            )
            raise failure or SolutionError(message, self.position)

    def call_text(self, asked: Grid | Values, place: Place | None = None) -> str:
        lines = self._question(asked).splitlines()
        return f"printf '%s\\n' {shlex.join(lines)} | {self.solution}"

    def notes(self) -> list[str]:
        return []

    def stop(self) -> None:
        """No process outlasts its question."""

    def _question(self, asked: Grid | Values) -> str:
        if not isinstance(asked, tuple):
            return as_json(dict(asked)) + "\n"
        assert self.table.grid
        rows = ["".join(self.table.grid.states[state].symbol for state in row) for row in asked]
        return "\n".join(
            ["Generation 1:", f"{len(rows)} {max(map(len, rows), default=0)}", *rows, ""]
        )

    def _run(self, question: str) -> Run:
        process = Process(self.solution.command, self.solution)
        try:
            stdout = Capture(process.stdout)
            in_background(process.send, question.encode(), True)
            has_ended = process.ends_within(self.solution.seconds)
        finally:
            status = process.stop()
        lines = [line.rstrip() for line in stdout.text().split("\n") if line.strip()]
        is_flood = stdout.size > limits.ANSWER_BYTES.most
        if not has_ended:
            return Run(
                [] if is_flood else lines, TooSlowError(too_slow(self.solution), self.position)
            )
        limits.ANSWER_BYTES.enforce(stdout.size, self.position, SolutionError)
        return Run(lines, self._crash(status, process.stderr.text()) if status else None)

    def _crash(self, status: int, stderr: str) -> SolutionError:
        """Of a long stack trace, the lines that say where and what."""
        lines = [line.strip() for line in stderr.splitlines() if line.strip()]
        files = "|".join(re.escape(word) for word in self.solution.command[1:]) or "$^"
        place = re.search(rf'({files})(?::|", line )(\d+)', stderr)
        where = (
            Position(str(self.solution.folder / place[1]), int(place[2]))
            if place
            else self.position
        )
        complaints = [line for line in lines if _COMPLAINT.search(line)]
        # Source that is quoted, such as `throw new Error("x")`, comes before the error itself.
        worded = [line for line in complaints if re.match(r"[\w.]+: ", line)]
        if cause := (worded or complaints or lines[-1:]):
            message = _(
                "ends with status {status}: {cause}", status=status, cause=excerpt(cause[0], 200)
            )
            return SolutionError(message, where)
        return SolutionError(
            _("ended with status {status} instead of answering", status=status), where
        )


def _json(line: str) -> object:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        raise SolutionError(_("prints {answer}, which is not JSON", answer=shown(line))) from None
    is_from_decide = isinstance(value, dict) and value.keys() == {"outputs", "rules"}
    return value["outputs"] if is_from_decide else value

"""A session. Saves and keys arrive as events in a queue, and one thread handles them in order."""

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread

from dtengine.dojo.folder import LOG, Folder, is_source_file, open_folder
from dtengine.dojo.grade_text import Help
from dtengine.dojo.grading import Grade, Grader
from dtengine.dojo.log import Log
from dtengine.dojo.problem import Problem, Results
from dtengine.dojo.turns import Turns
from dtengine.errors import DtengineError
from dtengine.judge.adapters import in_background
from dtengine.watching import saves

_TICK = 0.2  # seconds
# Not every file, because what a build or a test writes would start the next run.
_WATCHED = re.compile(
    r"(?i).*\.(dt|feature|ya?ml|toml|py|[cm]?[jt]sx?|rb|php|[ch](pp)?|cc|java|kt|scala|go|mod|rs"
    r"|[cf]s|exs?|hs|clj|swift|lua|pl|sh)|makefile"
)


class Session:
    def __init__(self, folder: Folder, turns: Turns, help: Help = Help.NONE) -> None:
        self.folder, self.turns = folder, turns
        self.grade, self.help = Grade(folder.pack, 1, None, False), help
        self.log = Log(folder.path / LOG, folder.pack)
        self.log_error: DtengineError | None = None
        self.ended = Event()
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._grader: Grader | None = None
        self._slow_results: Results = {}
        self._running = Lock()  # two builds in one folder would spoil each other

    def __enter__(self) -> None:
        self._events.put(partial(self.log.turn, self.turns))
        self._watcher = self._in_background(self._watch)

    def __exit__(self, *_error: object) -> None:
        self.ended.set()
        self._write_log()
        self._watcher.join()

    def wait(self, ring_bell: Callable[[], None]) -> bool:
        """Handles the next event, or lets one tick pass. Returns False when the session ends."""
        with suppress(Empty):
            self._events.get(timeout=_TICK)()
        if self.turns.is_over:
            ring_bell()
            self._rotate()
        return not self.ended.is_set()

    def press(self, key: str) -> None:
        actions = {
            "h": self._more_help,
            "n": self._rotate,
            "p": self.turns.pause_or_resume,
            "q": self.ended.set,
        }
        if key in actions:
            self._events.put(actions[key])

    def _in_background(self, work: Callable[[], None]) -> Thread:
        """An error in the work ends the session, because the screen would be out of date."""

        def run() -> None:
            try:
                work()
            except Exception as error:
                self._events.put(partial(_raise, error))

        return in_background(run)

    def _watch(self) -> None:
        root = self.folder.path.resolve()

        def is_watched(path: Path) -> bool:
            folder = self.folder
            words = () if folder.build or folder.tests else folder.solution.command
            is_named = _WATCHED.fullmatch(path.name) or any(path.name in word for word in words)
            return is_source_file(path, root) and bool(is_named)

        for _save in saves([root], is_watched, self.ended):
            self._events.put(self._saved)

    def _saved(self) -> None:
        """Grades the tables at once, and the scenarios and the code in the background."""
        self.log.save()
        if self._grader:
            self._grader.cancelled.set()
        try:
            self.folder = open_folder(self.folder.path)
        except DtengineError as error:
            self._grader = None
            problem = Problem.of(error).within(self.folder.path)
            self._set_grade(Grade(self.folder.pack, 1, problem, is_final=True))
            return
        self._grader = grader = Grader(self.folder)
        self._set_grade(grader.grade(self._slow_results, is_final=False))
        self._in_background(partial(self._run_slow_goals, grader))

    def _run_slow_goals(self, grader: Grader) -> None:
        def report(slow_results: Results | None = None) -> None:
            self._events.put(partial(self._graded, grader, slow_results))

        with self._running if grader.folder.solution.command else nullcontext():
            if not grader.cancelled.is_set():
                report(grader.run_slow_goals(report))

    def _graded(self, grader: Grader, slow_results: Results | None) -> None:
        """With no results, only the group's tests have ended."""
        if grader is self._grader:  # otherwise a later save has replaced it
            self._slow_results = slow_results or self._slow_results
            self._set_grade(grader.grade(self._slow_results, is_final=bool(slow_results)))

    def _set_grade(self, grade: Grade) -> None:
        before = self.grade
        if grade.problem and grade.problem.is_unreadable and grade.pack is before.pack:
            # A typing mistake must not send the group back to the first stage.
            grade = replace(grade, number=max(grade.number, before.number))
        if grade.number != before.number:
            self.help = Help.NONE
        elif grade.problem != before.problem:
            self.help = min(self.help, Help.HINT)
        self.grade = grade
        if grade.problem or grade.is_green:
            self.log.grade(grade)
        if grade.is_final:
            self._write_log()

    def _more_help(self) -> None:
        if self.grade.problem:
            self.help = Help((self.help + 1) % len(Help))
            self.log.help(self.help)

    def _rotate(self) -> None:
        self.turns.rotate()
        self.log.turn(self.turns)
        self._write_log()

    def _write_log(self) -> None:
        """A full disk does not stop the session. The error is reported at the end."""
        try:
            self.log.write()
            self.log_error = None
        except DtengineError as error:
            self.log_error = error


def _raise(error: Exception) -> None:
    raise error

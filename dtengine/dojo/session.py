"""A session: saves, keys and the clock come in as events, and one thread acts on them in turn."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

from dtengine.dojo.folder import LOG, Folder, open_folder
from dtengine.dojo.log import Log
from dtengine.dojo.problem import Problem
from dtengine.dojo.referee import Review, Standing
from dtengine.dojo.runs import Results, is_own
from dtengine.dojo.turns import Turns
from dtengine.dojo.wording import Help
from dtengine.errors import DtengineError
from dtengine.judge.adapters import in_background
from dtengine.watching import saves

_TICK = 0.2  # seconds
_WATCHED = (".dt", ".feature", ".yaml", ".py", ".js", ".mjs", ".ts", ".rb")


class Session:
    def __init__(self, folder: Folder, turns: Turns, help: Help = Help.NONE) -> None:
        self.folder, self.turns = folder, turns
        self.standing, self.help = Standing(folder.pack, 1, None, False), help
        self.log = Log(folder.path / LOG, folder.pack)
        self.log_error: DtengineError | None = None
        self.ended = Event()
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._review: Review | None = None
        self._ran: Results = {}

    def run(self, show: Callable[[], None], ring: Callable[[], None]) -> None:
        """Until `q`. `show` is called whenever something may have changed."""
        watcher = in_background(self._watch)
        self.log.turn(self.turns)
        try:
            while not self.ended.is_set():
                show()
                with suppress(Empty):
                    self._events.get(timeout=_TICK)()
                if self.turns.is_over:
                    ring()
                    self._rotate()
        finally:
            self.ended.set()
            self._write_log()
            watcher.join()

    def press(self, key: str) -> None:
        actions = {
            "h": self._more_help,
            "n": self._rotate,
            "p": self.turns.pause_or_resume,
            "q": self.ended.set,
        }
        if key in actions:
            self._events.put(actions[key])

    def _watch(self) -> None:
        root = self.folder.path.resolve()

        def matters(path: Path) -> bool:
            is_ours = root in path.parents and all(map(is_own, path.relative_to(root).parts))
            named = any(path.name in word for word in self.folder.solution.command)
            return is_ours and (path.suffix.lower() in _WATCHED or named)

        try:
            for _save in saves([root], matters, self.ended):
                self._events.put(self._saved)
        except OSError as error:  # without the watch, the screen would be stale and not say so
            self._events.put(partial(_raise, error))

    def _saved(self) -> None:
        """The table's verdict shows at once, and the rest when it comes."""
        self.log.save()
        try:
            self.folder = open_folder(self.folder.path)
        except DtengineError as error:
            self._review = None
            self._take(
                Standing(self.folder.pack, 1, Problem.of(error).within(self.folder.path), True)
            )
            return
        self._review = review = Review(self.folder)
        self._take(review.standing(self._ran, is_final=False))
        in_background(self._run_rest, review)

    def _run_rest(self, review: Review) -> None:
        try:
            self._events.put(partial(self._finished, review, review.run()))
        except Exception as error:
            self._events.put(partial(_raise, error))

    def _finished(self, review: Review, ran: Results) -> None:
        if review is self._review:  # else there has been a save since
            self._ran = ran
            self._take(review.standing(ran, is_final=True))

    def _take(self, standing: Standing) -> None:
        before = self.standing
        if standing.problem and standing.problem.is_unreadable and standing.pack is before.pack:
            # A slip of the fingers does not send the room back to the first stage.
            standing = replace(standing, number=max(standing.number, before.number))
        if standing.number != before.number:
            self.help = Help.NONE
        elif standing.problem != before.problem:
            self.help = min(self.help, Help.HINT)
        self.standing = standing
        if standing.problem or standing.is_green:
            self.log.standing(standing)
        if standing.is_final:
            self._write_log()

    def _more_help(self) -> None:
        if self.standing.problem:
            self.help = Help((self.help + 1) % len(Help))
            self.log.help(self.help)

    def _rotate(self) -> None:
        self.turns.rotate()
        self.log.turn(self.turns)
        self._write_log()

    def _write_log(self) -> None:
        """A full disk is no reason to stop a room; it is told at the end."""
        try:
            self.log.write()
            self.log_error = None
        except DtengineError as error:
            self.log_error = error


def _raise(error: Exception) -> None:
    raise error

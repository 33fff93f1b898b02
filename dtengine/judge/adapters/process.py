"""A child process that cannot block us, flood us or outlive us."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from threading import Lock, Thread
from typing import IO

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.judge.solution import Solution


def in_background(work: Callable[..., object], *arguments: object) -> Thread:
    """In the caller's language."""
    thread = Thread(target=copy_context().run, args=(work, *arguments), daemon=True)
    thread.start()
    return thread


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """Being told to end, or losing the terminal, must not leave a solution running."""
    endings = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    before = [
        signal.signal(each, lambda number, _frame: sys.exit(128 + number)) for each in endings
    ]
    try:
        yield
    finally:
        for each, handler in zip(endings, before, strict=True):
            signal.signal(each, handler)


class Capture:
    """Drains a pipe, so that its writer never waits. Past a limit, only the end is kept."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.size = 0
        self._kept = bytearray()
        self._reader = in_background(self._drain, pipe)

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 2**16):
                self.size += len(chunk)
                self._kept += chunk
                del self._kept[: -limits.ANSWER_BYTES.most]

    def text(self, wait: float = 1.0) -> str:
        self._reader.join(wait)
        return self._kept.decode("utf-8-sig", "replace")


_running: set["Process"] = set()
_starting = Lock()


@atexit.register
def _stop_all() -> None:
    """Background threads may still be judging. The lock is kept, so that they start no more."""
    _starting.acquire(timeout=1)
    for process in list(_running):
        process.stop()


class Process:
    def __init__(self, command: Sequence[str], solution: Solution) -> None:
        pipe = subprocess.PIPE
        try:
            with _starting:
                # In a session of its own, it can be ended together with whatever it starts.
                self._child = subprocess.Popen(
                    command,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=pipe,
                    cwd=solution.folder,
                    start_new_session=True,
                )
                _running.add(self)
        except OSError as error:
            message = _(
                "`{name}` cannot be started: {cause}", name=command[0], cause=error.strerror
            )
            raise DtengineError(message) from None
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self.stdin, self.stdout = self._child.stdin, self._child.stdout
        self.stderr = Capture(self._child.stderr)

    def send(self, data: bytes, close: bool = False) -> None:
        """A child that has gone is no error here: its missing answer will say more."""
        with suppress(OSError, ValueError):
            self.stdin.write(data)
            self.stdin.close() if close else self.stdin.flush()

    def ends_within(self, seconds: float) -> bool:
        waiter = in_background(self._child.wait)  # `wait(timeout)` polls, and so is late
        waiter.join(seconds)
        return not waiter.is_alive()

    def stop(self) -> int:
        """Gives the exit status."""
        _running.discard(self)
        with suppress(OSError):
            os.killpg(self._child.pid, signal.SIGKILL) if os.name == "posix" else self._child.kill()
        status = self._child.wait()
        with suppress(OSError):
            self.stdin.close()
        return status


def too_slow(solution: Solution) -> str:
    return _(
        "gave no answer in {seconds} s; is there a loop that never ends?",
        seconds=f"{solution.seconds:g}",
    )

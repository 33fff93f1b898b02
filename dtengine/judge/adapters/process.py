"""A child process that cannot block us, fill our memory, or run on after we exit."""

import atexit
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pathlib import Path
from subprocess import PIPE
from threading import Lock, Thread
from typing import IO

from dtengine import limits
from dtengine.i18n import N_, _
from dtengine.judge.adapters.process_group import ProcessGroup
from dtengine.judge.solution import CannotCallError, SolutionError, TooSlowError
from dtengine.position import Position


def in_background(work: Callable[..., object], *arguments: object) -> Thread:
    """Starts a thread that keeps the caller's language."""
    thread = Thread(target=copy_context().run, args=(work, *arguments), daemon=True)
    thread.start()
    return thread


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into a normal exit, which stops the child processes."""
    signals = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    handlers = {each: signal.signal(each, lambda n, _frame: sys.exit(128 + n)) for each in signals}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)


class PipeReader:
    """Reads a pipe all the time, so its writer never waits. Past a limit, it keeps the end."""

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

    def text(self) -> str:
        self._reader.join(timeout=1)
        return self._kept.decode("utf-8-sig", "replace").replace("\r\n", "\n")


_processes: set["Process"] = set()
_starting = Lock()


@atexit.register
def _stop_all() -> None:
    """Keeps the lock, so that background threads cannot start another process."""
    _starting.acquire(timeout=1)
    for process in list(_processes):
        process.stop()


class Process:
    def __init__(
        self, command: str | Sequence[str], cwd: Path, variables: Mapping[str, str] | None = None
    ) -> None:
        # Our pipes carry UTF-8, and a Python program would use the locale's encoding.
        env = {**os.environ, "PYTHONIOENCODING": "utf-8", **(variables or {})}
        try:
            with _starting:
                self._popen = ProcessGroup(
                    command, cwd, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env
                )
                _processes.add(self)
        except OSError as error:
            name, cause = command[0], error.strerror
            message = _("`{name}` cannot be started: {cause}", name=name, cause=cause)
            raise CannotCallError(message) from None
        assert self._popen.stdin and self._popen.stdout and self._popen.stderr
        self.stdin, self.stdout = self._popen.stdin, self._popen.stdout
        self.stderr = PipeReader(self._popen.stderr)

    def send(self, data: bytes, close: bool = False) -> None:
        """Ignores a closed pipe. The caller reports the missing answer, which says more."""
        with suppress(OSError, ValueError):
            self.stdin.write(data)
            self.stdin.close() if close else self.stdin.flush()

    def interrupt(self) -> None:
        """Asks a server to say where its solution hangs."""
        if hasattr(signal, "SIGALRM"):
            self._popen.send_signal(signal.SIGALRM)

    def ends_within(self, seconds: float) -> bool:
        waiter = in_background(self._popen.wait)  # `wait(timeout)` polls, which is slower
        waiter.join(seconds)
        return not waiter.is_alive()

    def stop(self) -> int:
        """Kills the process, and returns its exit status."""
        _processes.discard(self)
        with suppress(OSError):
            self._popen.kill()
        status = self._popen.wait()
        with suppress(OSError):
            self.stdin.close()
        return status


def timeout_error(seconds: float, position: Position) -> TooSlowError:
    message = N_("gave no answer in {seconds} s; is there a loop that never ends?")
    return TooSlowError(_(message, seconds=f"{seconds:g}"), position)


def exit_error(status: int | None, position: Position) -> SolutionError:
    message = _("ended with status {status} instead of answering", status=status)
    return SolutionError(message, position)

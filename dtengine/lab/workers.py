"""The workers that run tasks: a process for each core, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec

from dtengine.errors import DtengineError
from dtengine.grid.stepping.engine import cores
from dtengine.i18n import _
from dtengine.position import Position

_MOST_ON_WINDOWS = 61  # Python refuses a larger pool there


def workers(
    jobs: int | None, scheduler: str | None = None, connect_seconds: float = 10
) -> AbstractContextManager[Executor | None]:
    """Gives None for one job, because this process can do the work itself."""
    if scheduler:
        return _cluster(scheduler, connect_seconds)
    return nullcontext() if jobs == 1 else _local(jobs or cores())


@contextmanager
def _local(jobs: int) -> Iterator[Executor]:
    spawn = multiprocessing.get_context("spawn")  # a fork would copy the progress bar's locks
    others = set(multiprocessing.active_children())
    most = _MOST_ON_WINDOWS if os.name == "nt" else jobs
    pool = ProcessPoolExecutor(min(jobs, most), spawn, _start_worker)
    try:
        yield pool
    except BrokenExecutor:
        message = _("a worker was killed; run the same command again to carry on")
        raise DtengineError(message) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # so that Ctrl-C does not wait for running tasks
        pool.shutdown()


@contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Delays Ctrl-C. A worker that starts meanwhile inherits this, so it prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and exits if the parent is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str, connect_seconds: float) -> Iterator[Executor]:
    if not find_spec("distributed"):
        command = 'pip install ".[cluster]"'
        raise DtengineError(_("--scheduler needs Dask: {command}", command=command))
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=connect_seconds, set_as_default=False)
    except (OSError, ValueError) as error:
        message = _("no Dask scheduler answers here: {cause}", cause=error)
        raise DtengineError(message, Position(address)) from None
    with client:
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, ImportError) as error:
            message = _(
                "the cluster failed ({cause}); run the same command again to carry on", cause=error
            )
            raise DtengineError(message, Position(address)) from None

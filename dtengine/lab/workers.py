"""Who does the work: a process for each core, or a Dask cluster. Each is an `Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.lab.extras import install_command, installed
from dtengine.position import Position

CONNECT_SECONDS = 10


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers(jobs: int | None, scheduler: str | None = None) -> AbstractContextManager[Executor]:
    return _cluster(scheduler) if scheduler else _local(jobs or cores())


@contextmanager
def _local(jobs: int) -> Iterator[Executor]:
    spawn = multiprocessing.get_context("spawn")  # a fork would copy the progress bar's locks
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, spawn, _follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        message = _("a worker was killed; run the same command again to carry on")
        raise DtengineError(message) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # after Ctrl-C, nobody wants to wait for the task in hand
        pool.shutdown()


@contextmanager
def deaf_to_interrupts() -> Iterator[None]:
    """Holds Ctrl-C back. A worker started meanwhile never hears one, even while it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent() -> None:
    """Ctrl-C is the parent's business, and if the parent is killed, no worker stays behind."""

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    if not installed("cluster"):
        command = install_command("cluster")
        raise DtengineError(_("--scheduler needs Dask: {command}", command=command))
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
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

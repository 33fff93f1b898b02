"""Runs tasks. A task holds all its inputs, so it gives the same result on any worker."""

import hashlib
import json
import operator
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from itertools import islice
from queue import SimpleQueue
from typing import Any, Protocol

from dtengine.analysis import Progress
from dtengine.grid.automaton import no_progress
from dtengine.lab.checkpoint import Checkpoint
from dtengine.lab.workers import interrupts_blocked

MOST_SUBMITTED = 512  # enough to keep a cluster busy, without a future for each of 262,144 rules


class Task(Protocol):
    def hash_key(self) -> object:
        """All that the result depends on, as JSON data."""

    def __call__(self) -> Any:
        """The result, as JSON data."""


def key_of(task: Task) -> str:
    return hashlib.blake2b(json.dumps(task.hash_key()).encode(), digest_size=12).hexdigest()


@dataclass
class Runner:
    executor: Executor | None = None  # with none, the tasks run in this process
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    reused: int = 0  # results that the checkpoint already held

    def results(self, tasks: Sequence[Task], progress: Progress = no_progress) -> list[Any]:
        """In the order of the tasks, whatever the order in which they end."""
        keys = [key_of(task) for task in tasks]
        known = self.checkpoint.results
        wanted = {key: task for key, task in zip(keys, tasks, strict=True) if key not in known}
        self.reused += sum(key in known for key in keys)
        skipped = len(tasks) - len(wanted)
        for done, (key, result) in enumerate(self._as_completed(wanted), skipped + 1):
            self.checkpoint.record(key, result)
            progress(done, len(tasks))
        return [known[key] for key in keys]

    def _as_completed(self, tasks: Mapping[str, Task]) -> Iterator[tuple[str, Any]]:
        if not self.executor:
            yield from ((key, task()) for key, task in tasks.items())
            return
        waiting, ended = iter(tasks.items()), SimpleQueue[Future[Any]]()
        running: dict[Future[Any], str] = {}
        for _task in tasks:
            with interrupts_blocked():
                for key, task in islice(waiting, MOST_SUBMITTED - len(running)):
                    future = self.executor.submit(operator.call, task)
                    running[future] = key
                    future.add_done_callback(ended.put)
            future = ended.get()
            yield running.pop(future), future.result()

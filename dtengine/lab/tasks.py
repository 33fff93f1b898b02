"""Running tasks. A task holds all that its result depends on, so it gives the same anywhere."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from itertools import islice
from queue import SimpleQueue
from typing import Any, Protocol

from dtengine.lab.checkpoint import Checkpoint
from dtengine.lab.workers import deaf_to_interrupts

Advance = Callable[[int, int], None]

MOST_IN_FLIGHT = 512  # enough to feed a cluster, and far from a future for every rule


def quietly(done: int, total: int) -> None:
    """Progress that nobody watches."""


class Task(Protocol):
    def hash_key(self) -> object:
        """All that the result depends on, as JSON data."""

    def __call__(self) -> Any:
        """The result, as JSON data."""


def key_of(task: Task) -> str:
    return hashlib.blake2b(json.dumps(task.hash_key()).encode(), digest_size=12).hexdigest()


def _perform(task: Task) -> Any:
    return task()


@dataclass
class Runner:
    executor: Executor
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    reused: int = 0  # results that the checkpoint already held

    def results(self, tasks: Sequence[Task], advance: Advance = quietly) -> list[Any]:
        """In the order of the tasks, whatever the order in which they end."""
        keys = [key_of(task) for task in tasks]
        known = self.checkpoint.results
        wanted = {key: task for key, task in zip(keys, tasks, strict=True) if key not in known}
        self.reused += sum(key in known for key in keys)
        for done, (key, result) in enumerate(self._finishing(wanted), len(tasks) - len(wanted) + 1):
            self.checkpoint.record(key, result)
            advance(done, len(tasks))
        return [known[key] for key in keys]

    def _finishing(self, tasks: Mapping[str, Task]) -> Iterator[tuple[str, Any]]:
        waiting, ended = iter(tasks.items()), SimpleQueue[Future[Any]]()
        flying: dict[Future[Any], str] = {}
        for _task in tasks:
            with deaf_to_interrupts():
                for key, task in islice(waiting, MOST_IN_FLIGHT - len(flying)):
                    future = self.executor.submit(_perform, task)
                    flying[future] = key
                    future.add_done_callback(ended.put)
            future = ended.get()
            yield flying.pop(future), future.result()

"""Running tasks. A task holds all that its result depends on, so it gives the same anywhere."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Protocol

from dtengine.lab.checkpoint import Checkpoint
from dtengine.lab.workers import deaf_to_interrupts

Advance = Callable[[int, int], None]

MOST_IN_FLIGHT = 512  # enough to feed a cluster, and far from a future for every rule


def quietly(done: int, total: int) -> None:
    """Progress that nobody watches."""


class Task(Protocol):
    def identity(self) -> object:
        """All that the result depends on, as JSON data."""

    def __call__(self) -> Any:
        """The result, as JSON data."""


def key_of(task: Task) -> str:
    return hashlib.blake2b(json.dumps(task.identity()).encode(), digest_size=12).hexdigest()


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
        waiting, done = iter(wanted.items()), len(tasks) - len(wanted)
        flying: dict[Future[Any], str] = {}
        while done < len(tasks):
            with deaf_to_interrupts():
                for key, task in islice(waiting, MOST_IN_FLIGHT - len(flying)):
                    flying[self.executor.submit(_perform, task)] = key
            for future in wait(flying, return_when=FIRST_COMPLETED).done:
                self.checkpoint.record(flying.pop(future), future.result())
                done += 1
            advance(done, len(tasks))
        return [known[key] for key in keys]

"""Waiting for files to be saved."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from threading import Event

import watchfiles


def saves(
    paths: Iterable[Path], matters: Callable[[Path], bool], stop: Event | None = None
) -> Iterator[None]:
    """Yields at once, and again after each save. The watch has begun by the first yield.

    A file is watched through its folder, since editors save by renaming a draft over it.
    """
    paths = [path.resolve() for path in paths]

    def is_watched(_change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        return path in paths or (matters(path) and any(p in path.parents for p in paths))

    changes = watchfiles.watch(
        *{path if path.is_dir() else path.parent for path in paths},
        watch_filter=is_watched,
        recursive=any(path.is_dir() for path in paths),
        step=20,
        rust_timeout=50,
        yield_on_timeout=True,
        stop_event=stop,
    )
    for turn, changed in enumerate(changes):
        if changed or not turn:
            yield

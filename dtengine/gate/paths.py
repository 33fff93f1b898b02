"""Names and patterns for files, which mean the same from any working directory."""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from dtengine.files import relative_path, walk

_WILDCARDS = frozenset("*?[")


def absolute(path: str | Path) -> Path:
    """Without `..`, but with its links as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a circle of links


def relative_name(path: str | Path, folder: Path) -> str:
    """The one name that a file has from a folder, on every system."""
    return _composed(Path(relative_path(real(path), real(folder))).as_posix())


def matcher(file: str | Path) -> Callable[[Path], bool]:
    """Says whether an absolute pattern names the file, or a folder above it."""
    names = {_parts(absolute(file)), _parts(real(file))}
    return lambda pattern: any(_matches(_parts(pattern), parts) for parts in names)


def matching_files(pattern: Path) -> Iterator[Path]:
    start = Path(*takewhile(_WILDCARDS.isdisjoint, pattern.parts))
    if os.path.isfile(pattern):
        yield pattern
    else:
        yield from (file for file in walk(start, lambda _error: None) if matcher(file)(pattern))


def _matches(pattern: Sequence[str], parts: Sequence[str]) -> bool:
    if _WILDCARDS.isdisjoint("".join(pattern)):
        return pattern == parts[: len(pattern)]
    ends = {0}  # how many parts the pattern can have taken so far
    for piece in pattern:
        if ends and piece == "**":
            ends = set(range(min(ends), len(parts) + 1))
        else:
            left = ((n, parts[n]) for n in ends if n < len(parts))
            ends = {n + 1 for n, part in left if part == piece or fnmatchcase(part, piece)}
    return bool(ends)


@lru_cache(maxsize=10_000)
def _parts(path: Path) -> tuple[str, ...]:
    return tuple(_composed(os.path.normcase(part)) for part in path.parts)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS may keep an accent apart from its letter

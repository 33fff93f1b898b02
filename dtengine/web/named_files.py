"""The other files that a table names: its feeders and imports. Each request holds them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.formats import read_model
from dtengine.formats.common import DISK, Files


class Copies(Files):
    """Has only what a request brought, so no name in a request can reach the disk."""

    def __init__(self, file: str, contents: Mapping[str, bytes]) -> None:
        self.file, self.contents = file, contents

    def has(self, path: Path) -> bool:
        return str(path) in (self.file, *self.contents)

    def read(self, path: Path, or_its_start: bool = False) -> bytes:
        return self.contents.get(str(path), b"")

    def below(self, folder: Path) -> Iterable[Path]:
        return [path for path in map(Path, self.contents) if path.is_relative_to(folder)]


class _Beside(Files):
    """The disk, with paths that start at one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, path: Path) -> bool:
        return DISK.has(self.folder / path)

    def read(self, path: Path, or_its_start: bool = False) -> bytes:
        return DISK.read(self.folder / path, or_its_start)

    def below(self, folder: Path) -> Iterable[Path]:
        start = self.folder / folder
        return (folder / path.relative_to(start) for path in DISK.below(start))


def files_named_by(path: Path, content: bytes) -> dict[str, bytes]:
    disk = _Beside(path.parent)
    with suppress(DtengineError):  # the check reports it
        named = read_model(content, path.name, files=disk).other_files
        return {str(other): disk.read(other) for other in named if disk.has(other)}
    return {}

"""Where the files are that a table names: its feeders, and the models that DMN imports."""

import os
from collections.abc import Iterable
from pathlib import Path

from dtengine.files import read_bytes


class Files:
    """Those on the disk. A subclass may have them as they were in a git revision."""

    def has(self, path: Path) -> bool:
        return os.path.isfile(path)

    def read(self, path: Path, or_its_start: bool = False) -> bytes:
        return read_bytes(path, or_its_start)

    def below(self, folder: Path) -> Iterable[Path]:
        return folder.rglob("*")


class NoFiles(Files):
    """For text that does not come from a file, and must not reach any."""

    def has(self, path: Path) -> bool:
        return False

    def below(self, folder: Path) -> Iterable[Path]:
        return ()


DISK, NO_FILES = Files(), NoFiles()

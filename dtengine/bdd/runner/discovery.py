"""Finds the features and DMN test files that the paths on a command line name."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.files import STDIN, display_name, shipped, walk
from dtengine.i18n import _
from dtengine.position import Position

PIPED = Path(display_name(STDIN))  # stands for a feature on stdin, in the working folder


def is_feature(path: Path) -> bool:
    return path.suffix.lower() == ".feature"


def is_dmn_tests(path: Path) -> bool:
    if path.suffix.lower() != ".xml":
        return False
    from dtengine.bdd.tck import is_tck_file  # DMN is slow to import

    return is_tck_file(path)


def find_path(name: str) -> Path:
    """The path itself. If it is missing and starts with `features`, the shipped one."""
    path = Path(name)
    packaged = shipped("features").joinpath(*path.parts[1:])
    for each in (path, packaged) if path.parts[:1] == ("features",) else (path,):
        if os.path.exists(each):  # noqa: PTH110 (`Path.exists` raises on a very long name)
            return each
    raise DtengineError(_("there is no such file or folder"), Position(name))


def files_to_run(names: Iterable[str]) -> list[Path]:
    """Each file once, in the order given. A folder with nothing to run is an error."""
    found: dict[Path, None] = {}
    for name in names:
        path = PIPED if name == STDIN else find_path(name)
        files = [file for file in files_under(path) if _can_run(file)] if path.is_dir() else [path]
        if not files:
            raise DtengineError(_("there is no scenario in this folder"), Position(name))
        found |= dict.fromkeys(file.resolve() for file in files)
    return list(found)


def _can_run(path: Path) -> bool:
    return is_feature(path) or is_dmn_tests(path)


def files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: DtengineError) -> None:
        raise error

    return walk(folder, refuse)

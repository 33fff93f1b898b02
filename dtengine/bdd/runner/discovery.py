"""Finds the features and DMN test files that the paths on a command line name."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.files import STDIN, display_name, shipped, walk
from dtengine.gate import SettingsFinder
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import with_guess

PIPED = Path(display_name(STDIN))  # stands for a feature on stdin, in the working folder
_LEVELS_SEARCHED = 3


def is_feature(path: Path) -> bool:
    return path.suffix.lower() == ".feature"


def is_dmn_tests(path: Path) -> bool:
    if path.suffix.lower() != ".xml":
        return False
    from dtengine.bdd.tck import is_tck_file  # DMN is slow to import

    return is_tck_file(path)


def find_path(name: str, for_solution: bool = False) -> Path:
    """The path itself. If it is missing and starts with `features`, it may be the shipped one.

    In a project with features or settings of its own, that would be a pass for the wrong tests,
    unless they run on a solution.
    """
    path, message = Path(name), _("there is no such file or folder")
    if os.path.exists(path):
        return path
    if path.parts[:1] == ("features",):
        packaged = shipped("features").joinpath(*path.parts[1:])
        if for_solution and os.path.exists(packaged):
            return packaged
        if own := _first_below("*.feature"):
            guess = (_first_below(glob.escape(name)) or own).as_posix()
            message = with_guess(message, guess)
        elif os.path.exists(packaged) and not SettingsFinder().here().source.file:
            return packaged
    raise DtengineError(message, Position(name))


def _first_below(pattern: str) -> Path | None:
    """The match that is nearest to the working folder. Hidden folders are left out."""
    patterns = ("*/" * depth + pattern for depth in range(_LEVELS_SEARCHED + 1))
    return next((Path(path) for each in patterns for path in sorted(glob.glob(each))), None)  # noqa: PTH207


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

"""The decisions that a change to a git working tree can affect, as they were and as they are."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from dtengine.comparing.pairing import Version, Versions, versions
from dtengine.comparing.revision import Revision
from dtengine.errors import DtengineError
from dtengine.files import as_utf8, is_passed_by, relative_path
from dtengine.formats import by_suffix, format_of, is_mostly_data, read_model
from dtengine.formats.common import DISK, Files, NoTableError
from dtengine.i18n import _
from dtengine.position import Position

Filter = Callable[[Path], bool]

_MAY_NAME_A_FILE = re.compile(rb"(?i)\bfrom\b|\bimport\b|^PK")  # a workbook's text is packed


@dataclass
class Affected:
    files: list[tuple[Versions, Versions]] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # changed, but they hold no table


def affected(
    since: str, paths: Sequence[str], otherwise: str | None, is_excluded: Filter
) -> Affected:
    """With no paths, the whole repository counts."""
    named = [_absolute(path) for path in paths]
    start = named[0] if named else Path.cwd()
    revision = Revision(since, next(p for p in (start, *start.parents) if os.path.isdir(p)))
    for path, typed in zip(named, paths, strict=True):
        if not any(each.is_relative_to(path) for each in revision.paths):
            message = _("git has no such file or folder, now or in `{name}`", name=since)
            raise DtengineError(message, Position(typed))

    def is_wanted(path: Path) -> bool:
        inside = (path.relative_to(f) for f in named or [revision.root] if path.is_relative_to(f))
        is_found = by_suffix(path.name) and not all(map(is_passed_by, inside))
        return path in named or bool(is_found and not is_excluded(path))

    found = Affected()
    for old, new in _pairs(revision, is_wanted, is_excluded) if revision.changed else ():
        if revision.is_changed(new) or _reads_changed_file(revision, new):
            has_table = {old, new} & {*named} or _has_signs(revision, old) or _has_signs(DISK, new)
            if has_table:
                before = [_in_revision(since, each) for each in _read(revision, old, otherwise)]
                found.files.append((before, _read(DISK, new, otherwise)))
            elif not is_mostly_data(new.name):
                found.passed_over.append(relative_path(new))
    return found


def _absolute(path: str) -> Path:
    """As git knows it: a link to a file is a file of its own."""
    if os.path.isdir(path):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(Path(path).parent), Path(path).name)


def _pairs(
    revision: Revision, is_wanted: Filter, is_excluded: Filter
) -> Iterator[tuple[Path, Path]]:
    """Each file's old path and its new one. A file that moved out of the search is removed."""
    wanted, moves = set(filter(is_wanted, revision.paths)), revision.old_names.items()
    renamed = {new: old for new, old in moves if new in wanted and not is_excluded(old)}
    for path in sorted(wanted - {*renamed.values()}):
        yield renamed.get(path, path), path


def _reads_changed_file(revision: Revision, path: Path) -> bool:
    """Whether a feeder or an import of this unchanged file differs."""
    with suppress(DtengineError):  # if it cannot be read, that was so before
        if _MAY_NAME_A_FILE.search(data := DISK.read(path)) or b"\0" in data:
            others = read_model(data, str(path)).other_files
            if others or b"import" in as_utf8(data):  # what DMN imported may be gone
                others += read_model(data, str(path), files=revision).other_files
            return any(map(revision.is_changed, others))
    return False


def _has_signs(files: Files, path: Path) -> bool:
    try:
        data = files.read(path, or_its_start=True) if files.has(path) else b""
        return bool(data) and format_of(path.name, data).holds_tables(data, path.name)
    except DtengineError:
        return True  # reading it gives the error


def _read(files: Files, path: Path, otherwise: str | None) -> list[Version]:
    file = relative_path(path)
    if not files.has(path):
        return []
    try:
        model = read_model(files.read(Path(file)), file, otherwise, files)
    except DtengineError as error:
        was_no_table = isinstance(error, NoTableError) and not _has_signs(files, path)
        return [] if was_no_table else [Version(file, "", error)]
    return versions(model)


def _in_revision(name: str, version: Version) -> Version:
    """An error in an old file says so, as git does: `HEAD:prices.yaml`."""
    if not isinstance(error := version.table, DtengineError):
        return version
    position = replace(error.position, file=f"{name}:{error.file or version.file}")
    return replace(version, table=DtengineError(error.message, position))

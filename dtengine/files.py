"""Reading files, writing them whole or not at all, and finding those that ship with us."""

import errno
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.position import Position

STDIN = "-"
_START = 100_000  # bytes
_WRITE_BITS = 0o222
_NOT_OURS = ("node_modules", "__pycache__", "site-packages")


def shipped(folder: str) -> Path:
    """`tables` or `features`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "shipped" / folder
    return installed if installed.is_dir() else package.parent / folder


def display_name(path: str | Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def relative_path(path: str | Path, start: str | Path = os.curdir) -> str:
    """The path as it is, if it is on another drive or the working directory was deleted."""
    try:
        return os.path.relpath(path, start)
    except (OSError, ValueError):
        return str(path)


def unreadable(error: OSError, file: str) -> DtengineError:
    cause = _("No such file or directory") if error.errno == errno.ENOENT else error.strerror
    return DtengineError(_("cannot be read: {cause}", cause=cause), Position(file))


def walk(folder: str | Path, on_error: Callable[[DtengineError], None]) -> Iterator[Path]:
    """The files below a folder, through links. Hidden ones, such as drafts, are left out."""
    seen = set()  # a link may lead back to where it lies
    for parent, folders, files in os.walk(
        folder, onerror=lambda error: on_error(unreadable(error, error.filename)), followlinks=True
    ):
        seen.add(Path(parent).resolve())
        folders[:] = (f for f in folders if Path(parent, f).resolve() not in seen)
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NOT_OURS)
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def is_passed_by(path: Path) -> bool:
    """For a path inside a folder: whether it is hidden, not ours, or a spreadsheet's lock file."""
    return any(part.startswith((".", "~$")) or part in _NOT_OURS for part in path.parts)


def read_bytes(path: str | Path, or_its_start: bool = False) -> bytes:
    """A file that is too large is an error, unless its start will do."""
    where = Position(display_name(path))
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(limits.FILE_BYTES.most + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limits.FILE_BYTES.most + 1)
    except OSError as error:
        raise unreadable(error, where.file) from None
    return within_limit(data, where.file, or_its_start)


def within_limit(data: bytes, file: str, or_its_start: bool = False) -> bytes:
    if or_its_start and len(data) > limits.FILE_BYTES.most:
        return data[:_START]
    limits.FILE_BYTES.enforce(len(data), Position(file), DtengineError)
    return data


def decode(data: bytes, file: str) -> str:
    """UTF-8 text, with composed accents and `\\n` for every line end."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        where = Position(file, data.count(b"\n", 0, error.start) + 1)
        raise DtengineError(_("this is not UTF-8 text; save the file as UTF-8"), where) from None
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def as_utf8(data: bytes) -> bytes:
    """Text in any encoding, well enough to tell what the file is about."""
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.decode("utf-16" if is_utf16 else "utf-8", "replace").encode()


def read_text(path: str | Path) -> str:
    return decode(read_bytes(path), display_name(path))


def require_writable(path: str | Path) -> None:
    """Renaming a draft would replace even a read-only file, and so would the superuser."""
    exists = os.path.isfile(path)
    if exists and not (Path(path).stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
        raise DtengineError(_("this file is read-only, so it is left alone"), Position(str(path)))


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Leaves either the old file or the whole new one, whatever interrupts the writing."""
    require_writable(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe stays what it is
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = _("cannot be written: {cause}", cause=error.strerror)
        raise DtengineError(message, Position(str(path))) from None

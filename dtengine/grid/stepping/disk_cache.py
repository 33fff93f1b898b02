"""Keeps compiled code between runs, in the user's cache folder. Any failure is just a miss."""

import os
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

MOST_BYTES = 16 * 2**20
_CHECKSUM_BYTES = sha256().digest_size


def read(key: str) -> bytes | None:
    with suppress(OSError, RuntimeError):  # the latter if there is no home folder
        stored = _path(key).read_bytes()
        content = stored[_CHECKSUM_BYTES:]
        if stored == _with_checksum(key, content):
            return content
    return None


def write(key: str, content: bytes) -> None:
    """The file gets its name only when it is whole, so another process never reads a part."""
    with suppress(OSError, RuntimeError):
        path = _path(key)
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, suffix=path.suffix, delete=False) as file:
            file.write(_with_checksum(key, content))
        Path(file.name).replace(path)
        room = MOST_BYTES
        for kept in sorted(path.parent.glob("*.kernel"), key=lambda p: -p.stat().st_mtime_ns):
            if (room := room - kept.stat().st_size) < 0:
                kept.unlink()


def _with_checksum(key: str, content: bytes) -> bytes:
    return sha256(key.encode() + content).digest() + content


def _path(key: str) -> Path:
    folder = Path(os.environ.get("DTENGINE_CACHE") or _user_caches() / "dtengine")
    return folder / f"{sha256(key.encode()).hexdigest()}.kernel"


def _user_caches() -> Path:
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    return chosen if chosen.is_absolute() else Path.home() / usual

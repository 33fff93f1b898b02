"""The one file that `serve --write` may write. No request can name another."""

from hashlib import sha256
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.files import read_bytes, require_writable, write_atomically
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.web.sources import Source, from_base64, open_path


class ServedFile:
    """A stamp is a hash of the file's content. The page sends the last one that it saw."""

    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path.absolute()
        self.others: dict[Path, bytes] | None = None  # those that it named, as they were last read

    def read(self, fields: JsonObject) -> dict[str, object]:
        """The file, unless the page has it already, and its feeders and imports too."""
        content = read_bytes(self.path)
        is_known = _stamp(content) == fields.get("stamp", str) and self._others_are_same()
        return {"given": None if is_known else self._view(content)}

    def save(self, fields: JsonObject) -> dict[str, object]:
        """Writes only over the content that the page has seen. Else it gets what is there."""
        source, stamp = Source.from_request(fields), fields.get("stamp", str)
        if source.path != str(self.path):
            raise DtengineError(_("only {file} can be saved here; use Download", file=self.path))
        new = source.content
        view = self._view(new)  # this is slow, so it comes before the check for a clash
        if self.path.exists() and (old := read_bytes(self.path)) != new and _stamp(old) != stamp:
            return {"isSaved": False, "given": self._view(old)}
        write_atomically(self.path, new)
        return {"isSaved": True, "given": view}

    def _view(self, content: bytes) -> dict[str, object]:
        source = open_path(self.path, content)._replace(path=str(self.path))
        self.others = {self.path.parent / name: from_base64(data) for name, data in source.others}
        return source._asdict() | {"stamp": _stamp(content)}

    def _others_are_same(self) -> bool:
        return self.others is not None and all(
            path.is_file() and read_bytes(path) == data for path, data in self.others.items()
        )


def not_served(_fields: JsonObject) -> dict[str, object]:
    raise DtengineError(_("the server was started without --write; use Download"))


def _stamp(content: bytes) -> str:
    return sha256(content).hexdigest()

"""The one file that `serve --write` may write. No request can name another."""

from hashlib import sha256
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.files import read_bytes, require_writable, write_atomically
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.web.sources import Source, open_path


class ServedFile:
    """A stamp stands for one content of the file. The page sends the last one that it saw."""

    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path.absolute()

    def read(self, fields: JsonObject) -> dict[str, object]:
        """The file, unless the page has it already."""
        content = read_bytes(self.path)
        is_known = _stamp(content) == fields.get("stamp", str)
        return {"given": None if is_known else self._view(content)}

    def save(self, fields: JsonObject) -> dict[str, object]:
        """Writes only over the content that the page has seen. Else it gets what is there."""
        source, stamp = Source.from_request(fields), fields.get("stamp", str)
        if source.path != str(self.path):
            raise DtengineError(_("only {file} can be saved here; use Download", file=self.path))
        new = source.content
        view = self._view(new)  # before the last look, so that the write follows that at once
        if self.path.exists() and (old := read_bytes(self.path)) != new and _stamp(old) != stamp:
            return {"isSaved": False, "given": self._view(old)}
        write_atomically(self.path, new)
        return {"isSaved": True, "given": view}

    def _view(self, content: bytes) -> dict[str, object]:
        source = open_path(self.path, content)._replace(path=str(self.path))
        return source._asdict() | {"stamp": _stamp(content)}


def _stamp(content: bytes) -> str:
    return sha256(content).hexdigest()

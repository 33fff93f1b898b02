"""Finding the file that an <import> names. Only the model's own folder and those below it count."""

from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import as_utf8
from dtengine.formats.common import Files
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml


class Folder:
    """Text that does not come from a file has no folder, and so imports nothing."""

    def __init__(self, file: str, files: Files) -> None:
        self.file, self.files = Path(file), files
        self.imported: list[Path] = []

    def find(self, link: Element) -> XmlDocument | None:
        """The model with the import's namespace. If several have it, `locationURI` chooses."""
        namespace, name = xml.attribute(link, "namespace"), Path(link.get("locationURI", "")).name
        for path in sorted(self._models, key=lambda path: path.name != name):
            with suppress(DtengineError):  # a broken file is no model, and has no namespace
                data = self.files.read(path)
                if namespace.partition("&")[0].encode() in as_utf8(data):
                    document = xml.definitions(data, str(path))
                    if xml.attribute(document.root, "namespace") == namespace:
                        self.imported.append(path)
                        return document
        return None

    @cached_property
    def _models(self) -> list[Path]:
        """The nearest first."""
        if not self.files.has(self.file):
            return []
        folder = self.file.parent
        paths = islice(self.files.below(folder), limits.IMPORT_SEARCH.most)
        models = (path for path in paths if path.suffix.lower() in (".dmn", ".xml"))
        inside = (path for path in models if path.resolve().is_relative_to(folder.resolve()))
        return sorted(inside, key=lambda path: (len(path.parts), path))

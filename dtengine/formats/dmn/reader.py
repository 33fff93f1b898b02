"""Reading a DMN file: every decision and table in it, each knowing those that feed it."""

import re

from dtengine.files import as_utf8
from dtengine.formats.common import Files, NoTableError
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.graph import Graph, Reading
from dtengine.formats.dmn.imports import Folder
from dtengine.i18n import _
from dtengine.model import Model

_DECIDES = re.compile(rb"(?i)<(?:\w+:)?(?:decision|businessKnowledgeModel|inputEntry|literalExpr)")


def holds_tables(data: bytes, file: str) -> bool:
    """A sound file that holds only types, for other files to import, is no fault."""
    if _DECIDES.search(as_utf8(data)):
        return True
    read(data, file)
    return False


def read(data: bytes, file: str) -> XmlDocument:
    return xml.definitions(data, file)


def bind(document: XmlDocument, files: Files) -> Model:
    graph = Graph(document, Reading(folder := Folder(document.file, files)))
    found, services = graph.decisions(), graph.services()
    if not found:
        raise NoTableError(_("this DMN file has no decision"), document.position(document.root))
    return Model(document.file, tuple(found.values()), services, tuple(folder.imported))


def logic_elements(document: XmlDocument, files: Files) -> list[Element]:
    """For each decision of the model, the element that holds its logic."""
    return [*Graph(document, Reading(Folder(document.file, files))).decisions()]

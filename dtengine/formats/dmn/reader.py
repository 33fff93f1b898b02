"""Reading a DMN file: every decision and table in it, each knowing those that feed it."""

import re
from dataclasses import replace

from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Scope
from dtengine.files import as_utf8
from dtengine.formats.common import ActionReader, Files, NoTableError, Text
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.graph import Graph, Reading
from dtengine.formats.dmn.imports import Folder
from dtengine.i18n import _
from dtengine.model import Decision, Model

_DECIDES = re.compile(rb"(?i)<(?:\w+:)?(?:decision|businessKnowledgeModel|inputEntry|literalExpr)")


def holds_tables(data: bytes, file: str) -> bool:
    """A sound file that holds only types, for other files to import, is no fault."""
    if _DECIDES.search(as_utf8(data)):
        return True
    read(data, file)
    return False


def read(data: bytes, file: str) -> XmlDocument:
    return xml.definitions(data, file)


def bind(document: XmlDocument, otherwise: Text | None, files: Files) -> Model:
    graph = Graph(document, Reading(folder := Folder(document.file, files)))
    found, services = graph.decisions(), graph.services()
    if not found:
        raise NoTableError(_("this DMN file has no decision"), document.position(document.root))
    decisions = tuple(with_otherwise(each, otherwise) for each in found.values())
    return Model(document.file, decisions, services, tuple(folder.imported))


def logic_elements(document: XmlDocument, files: Files) -> list[Element]:
    """For each decision of the model, the element that holds its logic."""
    return [*Graph(document, Reading(Folder(document.file, files))).decisions()]


def with_otherwise(decision: Decision, otherwise: Text | None) -> Decision:
    name, table = decision
    if not otherwise or isinstance(table, DtengineError):
        return decision
    scope = Scope({name: domain.kind for name, domain in table.inputs.items()})
    try:
        with located(otherwise.position):
            action = ActionReader(scope, dict(table.outputs), None, "").read_otherwise(*otherwise)
    except TableError as error:
        return Decision(name, error)
    return Decision(name, replace(table, otherwise=action))

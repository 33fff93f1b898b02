"""DMN's XML: its versions, and the few ways in which we look into an element."""

import re
import unicodedata

from lxml import etree

from dtengine.errors import TableError
from dtengine.formats.common import NoTableError
from dtengine.formats.common.xml_document import Element, XmlDocument, XmlText
from dtengine.i18n import _
from dtengine.position import Position

VERSIONS = {"20151101": "1.1", "20180521": "1.2", "20191111": "1.3"}
VERSIONS |= {"20211108": "1.4", "20230324": "1.5", "20240513": "1.6"}

# What DMN has no word for is kept under this namespace, which other tools ignore.
OURS = "urn:dtengine:format:1"
WHOLE, NULLABLE, SECTION = (f"{{{OURS}}}{word}" for word in ("whole", "nullable", "section"))
EXACT = f"{{{OURS}}}exact"  # on a column whose cells suggest neither a type nor null
LOGIC = ["decisionTable", "literalExpression", "context", "invocation", "functionDefinition"]
LOGIC += ["relation", "list", "conditional", "filter", "for", "some", "every"]


def definitions(data: bytes, file: str) -> XmlDocument:
    document = XmlDocument(data, file)
    root = document.root
    namespace = etree.QName(root).namespace or ""
    dated = re.match(r"https?://www\.omg\.org/spec/DMN/(\d{8})", namespace)
    if not dated or tag(root).lower() != "definitions":
        message = _("no table here: the root element is not DMN's <definitions>")
        raise NoTableError(message, document.position(root))
    if dated[1] not in VERSIONS:
        message = _(
            "the namespace {namespace} is not that of DMN 1.1 to 1.6; save the file in one of"
            " those versions",
            namespace=namespace,
        )
        raise TableError(message, document.position(root))
    return document


def text_position(source: XmlText, address: tuple[str, int], parts: str, n: int = 0) -> Position:
    """The text in an element's nth part, among the parts whose name matches `parts`."""
    element = source.element(*address)
    for name, number in ((parts, n), ("text", 0)):
        element = [*source.elements(name, element.content)[number:], element][0]
    return source.position(element.content).trimmed()


def tag(element: Element) -> str:
    return etree.QName(element).localname


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)


def children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else list(element.iterchildren(f"{{*}}{name}"))


def logic_of(holder: Element | None) -> Element | None:
    """The expression inside a decision, an entry, a binding or the like."""
    inside = () if holder is None else holder.iterchildren("{*}*")
    return next((element for element in inside if tag(element) in LOGIC), None)


def variable_of(holder: Element) -> Element | None:
    return child(holder, "variable")


def rules_of(table: Element) -> list[Element]:
    """Its own, and then those with no action, which we keep where other tools do not look."""
    return children(table, "rule") + table.findall(f"../{{*}}extensionElements/{{{OURS}}}rule")


def content(element: Element | None) -> str:
    return "" if element is None else unicodedata.normalize("NFC", element.text or "").strip()


def text_of(expression: Element | None) -> str:
    return content(child(expression, "text"))


def attribute(element: Element | None, name: str) -> str:
    """On one line, as names are compared."""
    value = "" if element is None else element.get(name, "")
    return " ".join(unicodedata.normalize("NFC", value).split())


def name_of(element: Element) -> str:
    """The name by which expressions know an input, a decision or a context's entry."""
    variable = variable_of(element)
    return attribute(variable, "name") or attribute(element, "name") or attribute(element, "id")


def other_language(expression: Element) -> str:
    """The expression's language, if it is not FEEL. The file may state one for all."""
    stated = "expressionLanguage"
    language = expression.get(stated) or expression.getroottree().getroot().get(stated, "")
    if re.search(r"(?i)\bb-?feel\b", language):  # it gives 0, "" or false where FEEL gives null
        return "B-FEEL"
    return "" if "feel" in language.lower() else language

"""Telling Camunda's files from others, and what its engines read differently."""

from contextlib import suppress

from dtengine.feel import (
    CAMUNDA_7,
    CAMUNDA_8,
    DMN,
    TIMELINES,
    Dialect,
    Expr,
    Kind,
    Literal,
    apply,
    read_value,
)
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml

_NAMESPACES = ("http://camunda.org/schema/1.0/dmn", "http://operaton.org/schema/1.0/dmn")
_READ_FROM_TEXT = {Kind.NUMBER: Kind.NUMBER, Kind.BOOLEAN: Kind.BOOLEAN, Kind.DATE: Kind.DATE_TIME}
_PLATFORM = "{http://camunda.org/schema/modeler/1.0}executionPlatform"


def dialect_of(root: Element) -> Dialect:
    """A Camunda file that names no platform is 7's: the modeler has always marked 8's."""
    if platform := root.get(_PLATFORM):
        return CAMUNDA_8 if "cloud" in platform.lower() else CAMUNDA_7
    is_camundas = root.get("namespace") in _NAMESPACES or "Camunda" in root.get("exporter", "")
    names = (str(name) for each in root.iter("{*}decision", "{*}input") for name in each.attrib)
    is_camundas |= any(name[1:].startswith(_NAMESPACES) for name in names)
    return CAMUNDA_7 if is_camundas else DMN


def as_output(expr: Expr, kind: Kind) -> Expr:
    """Camunda 7 converts an outcome to its column's type: 5 to "5", and "5" to 5."""
    if kind is Kind.TEXT and expr.kind in (Kind.NUMBER, Kind.BOOLEAN, *TIMELINES):
        return apply("string", expr)
    if isinstance(expr, Literal) and expr.kind is Kind.TEXT and kind in _READ_FROM_TEXT:
        with suppress(ValueError):
            return Literal(read_value(expr.value, _READ_FROM_TEXT[kind]))
    return expr


def input_variable(column: Element) -> str:
    """The name by which Camunda 7 lets a column's cells call its value."""
    names = (xml.attribute(column, f"{{{namespace}}}inputVariable") for namespace in _NAMESPACES)
    return next(filter(None, names), "")

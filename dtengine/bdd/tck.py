"""Running the test files of the DMN TCK (Technology Compatibility Kit) against their models."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import (
    Kind,
    UndefinedError,
    Value,
    kind_of,
    literal,
    read_duration,
    read_value,
    same,
)
from dtengine.files import read_bytes
from dtengine.formats import read_model
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml
from dtengine.i18n import _
from dtengine.model import Decision, Table, whole_value
from dtengine.position import Position
from dtengine.runtime import Decider
from dtengine.text import excerpt, with_suggestion

TOLERANCE = Decimal("0.00000001")  # the kit's expected numbers are rounded

_ROOT = re.compile(rb"<(\w+:)?testCases[\s>]")
_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
_KINDS = dict.fromkeys(("decimal", "double", "float", "integer", "int", "long"), Kind.NUMBER)
_KINDS |= {"string": Kind.TEXT, "boolean": Kind.BOOLEAN, "date": Kind.DATE, "time": Kind.TIME}
_KINDS |= {"dateTime": Kind.DATE_TIME}


def is_tck_file(path: Path) -> bool:
    return path.suffix.lower() == ".xml" and bool(_ROOT.search(read_bytes(path)))


def run_tck(
    path: Path, on_table: Callable[[Table], None] = lambda table: None
) -> list[tuple[str, int, str | None]]:
    """For each case: its name, its line, and why it failed, if it did."""
    root = XmlDocument(read_bytes(path), str(path)).root
    cases, model_name = xml.children(root, "testCase"), xml.content(xml.child(root, "modelName"))
    if not cases or not model_name:
        message = _("a TCK file needs a <modelName> and at least one <testCase>")
        raise DtengineError(message, Position(str(path), 1))
    file = str(path.parent / model_name)
    model = read_model(read_bytes(file), file)
    decisions = {each.name: each for each in reversed(model.decisions)}
    results = root.iterfind("{*}testCase/{*}resultNode")
    # Where a case expects null or an error from an expression, a warning about it is no news.
    meant = {xml.attribute(result, "name") for result in results if _expects_nothing(result)}
    for name, table in reversed(decisions.values()):
        if isinstance(table, Table) and (table.conditions or name not in meant):
            on_table(table)
    decisions = {each.name: each for each in model.services} | decisions
    return [
        (_name(case, number), case.sourceline or 1, _failure(case, decisions))  # type: ignore[misc]
        for number, case in enumerate(cases, 1)
    ]


def _expects_nothing(result: Element) -> bool:
    value = xml.child(xml.child(result, "expected"), "value")
    is_null = value is not None and value.get(f"{_XSI}nil") == "true"
    return is_null or result.get("errorResult") == "true"


def _name(case: Element, number: int) -> str:
    parts = (xml.attribute(case, "id") or str(number), xml.content(xml.child(case, "description")))
    return excerpt(" ".join(" ".join(parts).split()))


def _failure(case: Element, decisions: dict[str, Decision]) -> str | None:
    results = xml.children(case, "resultNode")
    if not results:
        return _("this case has no <resultNode>, so it checks nothing")
    try:
        given = {xml.attribute(n, "name"): _value(n) for n in xml.children(case, "inputNode")}
        faults = [_fault(case, result, given, decisions) for result in results]
    except DtengineError as error:
        return str(error)
    return "\n".join(filter(None, faults)) or None


def _fault(
    case: Element, result: Element, given: dict[str, Value], decisions: dict[str, Decision]
) -> str | None:
    """A case may call a service or a function. Its results are then parts of that one's value."""
    name = xml.attribute(result, "name")
    called = xml.attribute(case, "invocableName") or name
    if called not in decisions:
        message = _("the model has no decision `{name}`", name=called)
        return with_suggestion(message, called, decisions)
    expected = _value(xml.child(result, "expected"))
    table = decisions[called].require_table()
    try:
        actual = whole_value(table, Decider(table).decide_exactly(given).outputs)
    except DecisionError as error:
        # The model's own error may be expected. What we cannot run never passes for one.
        is_ours = error.kind == "undecided" and not isinstance(error, UndefinedError)
        if is_ours or result.get("errorResult") != "true":
            raise
        actual = None
    if called != name and isinstance(actual, dict) and name in actual:
        actual = actual[name]
    if _agree(actual, expected):
        return None
    return _(
        "`{name}` is {actual}, but {expected} was expected",
        name=name,
        actual=literal(actual),
        expected=literal(expected),
    )


def _value(holder: Element | None) -> Value:
    if components := xml.children(holder, "component"):
        return {xml.attribute(component, "name"): _value(component) for component in components}
    items, value = xml.child(holder, "list"), xml.child(holder, "value")
    if items is not None and items.get(f"{_XSI}nil") != "true":
        return [_value(item) for item in xml.children(items, "item")]
    if value is None or value.get(f"{_XSI}nil") == "true":
        return None
    text, type = value.text or "", value.get(f"{_XSI}type", "string").rpartition(":")[2]
    try:
        return read_duration(text.strip()) if type == "duration" else read_value(text, _KINDS[type])
    except (KeyError, ValueError, OverflowError):
        message = _("`{text}` cannot be read as {type}", text=excerpt(text), type=type)
        raise DtengineError(message) from None


def _agree(actual: Value, expected: Value) -> bool:
    kind = kind_of(actual)
    if kind is not kind_of(expected):
        return False
    if kind is Kind.LIST:
        return len(actual) == len(expected) and all(map(_agree, actual, expected))
    if kind is Kind.CONTEXT:
        return actual.keys() == expected.keys() and all(
            _agree(actual[k], expected[k]) for k in actual
        )
    if kind is Kind.NUMBER:
        return abs(Fraction(actual) - Fraction(expected)) < TOLERANCE
    return same(actual, expected)

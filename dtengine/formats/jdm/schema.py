"""The types of the request's fields, from the JSON Schema of the input node."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import ANYTHING, Equals, Interval, Kind, Literal, Test
from dtengine.formats.common import Text
from dtengine.i18n import _
from dtengine.model import Domain

_KINDS = {"number": Kind.NUMBER, "integer": Kind.NUMBER, "string": Kind.TEXT}
_KINDS |= {"boolean": Kind.BOOLEAN, "array": Kind.LIST}
_OTHER_WAYS = ("enum", "const", "anyOf", "oneOf", "allOf", "not", "if", "$ref")  # to give a type


def domains(schema: Text) -> dict[str, Domain | None]:
    """By path. What else a schema asks is left out, so a domain is never too narrow.

    None is for a type that is not followed, such as a number or a text. The request's path is "".
    """
    try:
        return dict(_fields(json.loads(schema.text.strip() or "{}", parse_float=Decimal), ""))
    except json.JSONDecodeError as error:
        message = _("this is not valid JSON: {reason}", reason=error.msg)
        raise TableError(message, schema.position) from None
    except (RecursionError, ValueError):
        raise TableError(limits.NESTING.message, schema.position) from None


def _fields(schema: Any, path: str) -> Iterator[tuple[str, Domain | None]]:
    if not isinstance(schema, dict):
        return
    properties = schema.get("properties")
    for key, part in properties.items() if isinstance(properties, dict) else ():
        if key and "." not in key:
            yield from _fields(part, f"{path}.{key}" if path else key)
    is_object = schema.get("type") in (None, "object", ["object", "null"], ["null", "object"])
    if not is_object or any(key in schema for key in _OTHER_WAYS):
        yield path, _domain(schema) if path else None


def _domain(schema: dict[str, Any]) -> Domain | None:
    stated = schema.get("type")
    names = {*map(str, stated if isinstance(stated, list) else [stated])}
    name, *others = names - {"null"} or {"null"}
    if others or name not in _KINDS:
        return None
    kind, is_whole, is_nullable = _KINDS[name], name == "integer", "null" in names
    enum = [*map(feel.from_python, schema["enum"])] if isinstance(schema.get("enum"), list) else []
    values = [x for x in enum if feel.kind_of(x) is kind is not Kind.LIST]
    test = feel.one_of([Equals(Literal(x)) for x in values]) if values else _range(schema, kind)
    return Domain(kind, test, is_whole, is_nullable)


def _range(schema: dict[str, Any], kind: Kind) -> Test:
    def end(*keys: str) -> tuple[Literal | None, bool]:
        key = next((key for key in keys if type(schema.get(key)) in (int, Decimal)), None)
        return Literal(feel.number(schema[key])) if key else None, key == keys[-1]

    low, includes_low = end("exclusiveMinimum", "minimum")
    high, includes_high = end("exclusiveMaximum", "maximum")
    has_range = kind is Kind.NUMBER and (low or high)
    return Interval(low, high, includes_low, includes_high) if has_range else ANYTHING

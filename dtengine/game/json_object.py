"""A JSON object from a file or a request. Each field is validated when it is read."""

import json
from enum import StrEnum
from typing import Any, TypeVar

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.position import Position

Value = TypeVar("Value")
Choice = TypeVar("Choice", bound=StrEnum)


class JsonObject:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    @classmethod
    def parse(cls, text: str | bytes) -> "JsonObject":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            where = Position(line=getattr(error, "lineno", None))
            raise DtengineError(_("it is not valid JSON"), where) from None
        if not isinstance(data, dict):
            raise DtengineError(_("it is not a JSON object"))
        return cls(data)

    def get(self, name: str, kind: type[Value], default: Value | None = None) -> Value:
        value = self._data.get(name, default)
        if type(value) is not kind:
            raise _invalid(name)
        return value

    def choice(self, name: str, kind: type[Choice]) -> Choice:
        if self.get(name, str) not in [*kind]:
            message = _("`{name}` must be one of: {choices}", name=name, choices=", ".join(kind))
            raise DtengineError(message)
        return kind(self._data[name])

    def pair(self, name: str) -> tuple[int, int]:
        return _pair(self._data.get(name), name, int)

    def pairs(
        self, name: str, kind: type[Value], default: list[object] | None = None
    ) -> list[tuple[Value, Value]]:
        return [_pair(each, name, kind) for each in self.get(name, list, default)]

    def items(self, name: str, kind: type[Value]) -> list[Value]:
        if any(type(each) is not kind for each in self.get(name, list)):
            raise _invalid(name)
        return self.get(name, list)


def _pair(value: object, name: str, kind: type[Value]) -> tuple[Value, Value]:
    if not isinstance(value, list) or [*map(type, value)] != [kind, kind]:
        raise _invalid(name)
    return value[0], value[1]


def _invalid(name: str) -> DtengineError:
    return DtengineError(_("`{name}` is missing, or holds the wrong kind of value", name=name))

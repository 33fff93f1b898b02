"""Types: whether a value is of one, and the conversions that FEEL makes without being asked."""

from collections.abc import Callable
from datetime import UTC, time
from typing import NamedTuple

from dtengine.feel import times
from dtengine.feel.values import Kind, Value, kind_of

# The standard's names, and then those of DMN 1.1 and our own.
KINDS_BY_NAME = {kind.value: kind for kind in Kind} | {"string": Kind.TEXT}
KINDS_BY_NAME |= {"datetime": Kind.DATE_TIME, "daytimeduration": Kind.DURATION}
KINDS_BY_NAME |= {"yearmonthduration": Kind.MONTHS}


class Type(NamedTuple):
    kind: Kind = Kind.ANY
    item: "Type | None" = None  # of a list, or the ends of a range
    parts: tuple[tuple[str, "Type"], ...] = ()  # of a context, which may have more
    takes: tuple["Type", ...] | None = None  # of a function
    same_as: Callable[[], "Type"] | None = None  # where a type holds itself
    allows: Callable[[Value], bool] | None = None  # narrows what is assigned, not `instance of`

    def __str__(self) -> str:
        name = {Kind.TEXT: "string", Kind.ANY: "Any", Kind.NULL: "Null"}.get(self.kind, self.kind)
        if self.takes is not None:
            return f"{name}<{', '.join(map(str, self.takes))}> -> Any"
        inside = str(self.item or "") or ", ".join(f"{key}: {part}" for key, part in self.parts)
        return f"{name}<{inside}>" if inside else str(name)


def conforms(value: Value, type: Type, only_allowed: bool = True) -> bool:
    """Null conforms to every type."""
    if value is None:
        return True
    type = type.same_as() if type.same_as else type
    if type.kind not in (Kind.ANY, kind_of(value)):
        return False
    if only_allowed and type.allows and not type.allows(value):
        return False
    if type.takes is not None:
        return len(type.takes) == len(value.parameters) and all(
            map(_is_within, type.takes, value.types)
        )
    if type.item:
        items = value if type.kind is Kind.LIST else (value.start, value.end)
        return all(conforms(item, type.item, only_allowed) for item in items)
    return all(key in value and conforms(value[key], t, only_allowed) for key, t in type.parts)


def _is_within(narrow: Type, wide: Type) -> bool:
    parts = dict(narrow.parts)
    return (
        wide.kind in (Kind.ANY, narrow.kind)
        and (not wide.item or _is_within(narrow.item or Type(), wide.item))
        and all(key in parts and _is_within(parts[key], part) for key, part in wide.parts)
    )


def is_instance(value: Value, type: Type) -> bool:
    return type.kind is Kind.NULL if value is None else conforms(value, type, only_allowed=False)


def converts(given: Kind, wanted: Kind) -> bool:
    """Whether `converted` can make the one kind from the other."""
    return Kind.LIST in (given, wanted) or (given, wanted) == (Kind.DATE, Kind.DATE_TIME)


def converted(value: Value, kind: Kind) -> Value:
    """Into a list, out of a list of one, or from a date to its midnight in UTC."""
    given = kind_of(value)
    if kind in (given, Kind.ANY) or value is None:
        return value
    if kind is Kind.LIST:
        return [value]
    if given is Kind.LIST and len(value) == 1:
        return value[0]
    is_day = (given, kind) == (Kind.DATE, Kind.DATE_TIME)
    return times.combine(value, time(tzinfo=UTC)) if is_day else value


def coerced(value: Value, type: Type) -> Value:
    """The value as one of that type; null if it cannot be."""
    value = converted(value, type.kind)
    return value if conforms(value, type) else None

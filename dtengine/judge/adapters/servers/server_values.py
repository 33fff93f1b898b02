"""For `server.py`: makes the arguments that the annotations ask for, and encodes results."""

import datetime
import inspect
import re
import sys
import typing
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import cached_property
from inspect import Parameter
from numbers import Number
from types import ModuleType, NoneType, UnionType
from typing import Any

_MOST_BITS = 14_000  # Python refuses to print a number much larger
_MOST_DEPTH = 12  # objects may refer to each other
_MOMENTS: dict[str, Any] = {
    "date": datetime.date,
    "datetime": datetime.datetime,
    "time": datetime.time,
}
_SCALARS = (bool, int, float, str)
_LIBRARIES = {*sys.stdlib_module_names, "numpy"}
_STARS: dict[object, str] = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}

enums: list[type[Enum]] = []  # those that the function can see
missed: set[str] = set()  # the fields that it looked for in a Record, and did not find


class Unfit(Exception):
    """The value cannot be given as the type that the function declares."""


def key(name: object) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", str(name))).lower()


class Record(dict[str, Any]):
    """The inputs as one value, for `order["Unit price"]` and `order.unit_price` alike."""

    def __missing__(self, name: str) -> Any:
        for field, value in self.items():
            if key(field) == key(name):
                return value
        missed.add(str(name))
        raise KeyError(name)

    def __getattr__(self, name: str) -> Any:
        with suppress(KeyError):
            if not name.startswith("_"):
                return self[name]
        raise AttributeError(name)

    __setattr__ = dict.__setitem__

    def get(self, name: str, default: Any = None) -> Any:
        with suppress(KeyError):
            return self[name]
        return default


def enums_of(module: ModuleType) -> list[type[Enum]]:
    holders = [module, *filter(inspect.isclass, vars(module).values())]
    visible = [each for holder in holders for each in vars(holder).values()]
    return [each for each in visible if inspect.isclass(each) and issubclass(each, Enum)]


def parameters(function: Callable[..., Any]) -> list[Parameter]:
    with suppress(Exception):  # an annotation may name what only a type checker imports
        return [*inspect.signature(function, eval_str=True).parameters.values()]
    return [*inspect.signature(function).parameters.values()]


def described(p: Parameter) -> tuple[str, str, bool]:
    annotation = "" if p.annotation is p.empty else str(p.annotation)
    return _STARS.get(p.kind, p.name), annotation, p.default is p.empty and p.kind not in _STARS


def bound(
    wanted: Sequence[Parameter], given: Mapping[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """Passes values by position as far as the signature allows, and the rest by name."""
    positional: list[Any] = []
    named: dict[str, Any] = {}
    for at, p in enumerate(wanted):
        if (name := _STARS.get(p.kind, p.name)) not in given:
            continue
        if name == "*":
            positional += [decoded(item, p.annotation) for item in given[name]]
        elif name == "**":
            named |= decoded(given[name])
        elif at == len(positional) and p.kind is not p.KEYWORD_ONLY:
            positional.append(decoded(given[name], p.annotation))
        else:
            named[name] = decoded(given[name], p.annotation)
    return positional, named


def decoded(value: Any, hint: Any = None) -> Any:
    """`hint` is the annotation of the parameter."""
    if type(value) in _SCALARS and hint in (None, Parameter.empty, type(value)):
        return value  # most values are such, and the rest of this function is slow
    hint = _plain(hint)
    kind, items = typing.get_origin(hint) or hint, typing.get_args(hint)
    tag, content = next(iter(value.items())) if isinstance(value, dict) else ("", value)
    if value is None:
        return None
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return _member(content, [kind], is_needed=True)
    if _is_users_class(kind):
        return _built(kind, value, tag, content)
    if tag == "array":
        import numpy

        return numpy.array(content, dtype=int)
    if tag == "record":
        hints = typing.get_type_hints(kind) if typing.is_typeddict(kind) else {}
        hints = {key(name): each for name, each in hints.items()}
        return Record({name: decoded(v, hints.get(key(name))) for name, v in content.items()})
    if tag == "duration":
        return datetime.timedelta(seconds=content)
    if isinstance(content, list):
        usual = {"set": set, "tuple": tuple}.get(tag, list)
        make = kind if kind in (list, tuple, set, frozenset) else usual
        return make(decoded(item, items[0] if items else None) for item in content)
    if tag in _MOMENTS and kind is not str:
        return (kind if kind is datetime.datetime else _MOMENTS[tag]).fromisoformat(content)
    if tag == "member":
        return _member(content, enums)
    if tag == "decimal" or type(content) in (int, float):
        is_exact = getattr(kind, "__name__", "") in ("Decimal", "Fraction")
        make = kind if is_exact or kind is float else Decimal if tag else None
        return make(str(content)) if make else content
    return content


def _plain(hint: Any) -> Any:
    """The type inside `X | None`, `Annotated[X, ...]`, a NewType or an alias."""
    if typing.get_origin(hint) in (typing.Union, UnionType, typing.Annotated):
        return _plain(min(typing.get_args(hint), key=lambda each: each in (NoneType, int)))
    inner = getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None)
    return _plain(inner) if inner else hint


def _is_users_class(kind: Any) -> bool:
    is_class = inspect.isclass(kind) and not typing.is_typeddict(kind)
    is_concrete = is_class and not getattr(kind, "_is_protocol", False)
    return is_concrete and kind.__module__.partition(".")[0] not in _LIBRARIES


def _member(value: Any, classes: Iterable[type[Enum]], is_needed: bool = False) -> Any:
    members = [(name, each) for kind in classes for name, each in kind.__members__.items()]
    found = [each for _name, each in members if each.value == value]
    if isinstance(value, str) and key(value):
        found += [each for name, each in members if key(value) in (key(name), key(each.value))]
    if is_needed and not found:
        raise Unfit(f"{next(iter(classes)).__name__}({value!r})")
    return found[0] if found else value


def _built(kind: type, value: Any, tag: str, content: Any) -> Any:
    """An object of the user's own class: from a record's fields, one value, or a pair."""
    wanted = [p for p in parameters(kind) if p.kind not in _STARS]
    required = [p for p in wanted if p.default is p.empty]
    if tag == "record":
        fields = {key(name): each for name, each in content.items()}
        given = {p.name: value for p in required if _is_users_class(_plain(p.annotation))}
        given |= {p.name: fields[key(p.name)] for p in wanted if key(p.name) in fields}
        missed.update(p.name for p in wanted if p.name not in given)
    else:
        parts = content if tag == "tuple" and len(wanted) > 1 else [value]
        given = {p.name: part for p, part in zip(wanted, parts, strict=False)}
    if not given or any(p.name not in given for p in required):
        raise Unfit(f"{kind.__name__}({', '.join(p.name for p in wanted)})")
    positional, named = bound(wanted, given)
    return kind(*positional, **named)


def shown(positional: Sequence[Any], named: Mapping[str, Any]) -> str:
    text = ", ".join([*map(repr, positional), *(f"{n}={v!r}" for n, v in named.items())])
    return re.sub(r"<(\w+\.\w+): [^<>]*>", r"\1", text)  # an enum's member


def encoded(value: Any, depth: int = 0) -> Any:
    if isinstance(value, Enum):
        return {"member": [value.name, encoded(value.value, depth + 1)]}
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        return f"<int of {value.bit_length()} bits>"
    if value is None or isinstance(value, str | int | float):
        return value
    if depth > _MOST_DEPTH:
        return "..."
    if hasattr(type(value), "tolist"):  # numpy's scalars and arrays
        return encoded(value.tolist(), depth + 1)
    if isinstance(value, Number):
        return {"decimal": str(value)}
    if isinstance(value, datetime.timedelta):
        return {"duration": value.total_seconds()}
    for tag, kind in reversed(_MOMENTS.items()):
        if isinstance(value, kind):
            return {tag: value.isoformat()}
    if hasattr(type(value), "_asdict"):
        return {"fields": encoded(value._asdict(), depth)["record"]}
    if isinstance(value, Mapping):
        return {
            "record": {getattr(k, "name", str(k)): encoded(v, depth + 1) for k, v in value.items()}
        }
    if isinstance(value, Iterable) and not hasattr(value, "model_dump"):  # pydantic yields pairs
        items = [encoded(item, depth + 1) for item in value]
        return {"set": items} if isinstance(value, AbstractSet) else items
    return encoded(_attributes(value), depth + 2)


def _attributes(value: object) -> dict[str, Any]:
    kind = type(value)
    computed = [n for n, each in vars(kind).items() if isinstance(each, property | cached_property)]
    found = {}
    for name in (*getattr(value, "__dict__", ()), *getattr(kind, "__slots__", ()), *computed):
        with suppress(Exception):  # a property that fails is not a part of the answer
            found[name] = getattr(value, name)
    return found

"""A frozen dataclass that is quick to define, since `check` starts afresh on every save.

`dataclass` compiles six functions for each frozen class. This compiles one, and mypy keeps the
fields from being assigned.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Class) -> Class:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out, slowly
    made: Any = dataclass(cls, repr=False, eq=False)
    compared = [each for each in fields(made) if each.compare]
    key = attrgetter("__class__", *(each.name for each in compared))
    hashed = attrgetter("__class__.__name__", *(x.name for x in compared if x.hash is not False))
    methods = {
        "__eq__": lambda one, other: type(other) is cls and key(one) == key(other),
        "__hash__": lambda one: hash(hashed(one)),
        "__repr__": lambda one: f"{cls.__name__}{tuple(getattr(one, x.name) for x in compared)}",
    }
    for name in methods.keys() - vars(cls).keys():
        setattr(cls, name, methods[name])
    return cls

"""Values as JSON, for the servers. What JSON lacks is an object with one key, which is its tag."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dtengine.feel import as_text
from dtengine.judge.answers import Fields, Member


class Array(list[Any]):
    """The rows of a numpy array."""


_LISTS = {set: "set", tuple: "tuple", Array: "array"}
_READERS: dict[str, Callable[[Any], Any]] = {
    "record": dict,
    "fields": Fields,
    "set": list,
    "member": lambda pair: Member(*pair),
    "decimal": lambda text: Fraction(text) if "/" in text else Decimal(text),
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "duration": lambda seconds: timedelta(seconds=seconds),
}


def encoded(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {"record": {name: encoded(entry) for name, entry in value.items()}}
    if isinstance(value, list | set | tuple):
        items = [*map(encoded, sorted(value) if isinstance(value, set) else value)]
        return {_LISTS[type(value)]: items} if type(value) in _LISTS else items
    if isinstance(value, Member):
        return {"member": value.name}
    if isinstance(value, Decimal):
        return {"decimal": format(value, "f")}
    if isinstance(value, date | time):
        return {type(value).__name__: value.isoformat()}
    return {"duration": value.total_seconds()} if isinstance(value, timedelta) else as_text(value)


def decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(decoded, value)]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    is_record = isinstance(content, dict)
    try:
        return _READERS[tag](
            {k: decoded(v) for k, v in content.items()} if is_record else decoded(content)
        )
    except (ValueError, ArithmeticError, TypeError):  # such as a complex number, or the year 10000
        return str(content)

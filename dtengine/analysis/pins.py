"""A pin: an input on which some test holds the table to its decision."""

from collections.abc import Mapping
from typing import NamedTuple

from dtengine.expr.values import Value


class Pin(NamedTuple):
    inputs: Mapping[str, Value]
    outputs: frozenset[str]  # those that the test looks at

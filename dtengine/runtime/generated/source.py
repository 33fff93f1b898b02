"""Python source that is being written."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class GiveUp(Exception):
    """The generated code does not cover this case."""


class Source:
    """A table's names and texts never go into the text. They reach it as global variables."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.globals: dict[str, Any] = {"GiveUp": GiveUp}
        self._names: dict[int, str] = {}
        self._depth, self._variables = 1, 0

    def add(self, line: str) -> None:
        self.lines.append(" " * self._depth + line)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.add(f"{head}:")
        self._depth += 1
        yield
        self._depth -= 1

    def require(self, condition: str) -> None:
        self.add(f"if not ({condition}): raise GiveUp")

    def constant(self, value: object) -> str:
        if value is None:
            return "None"
        if type(value) is int or (type(value) is float and math.isfinite(value)):
            return f"({hex(value) if type(value) is int else value})"  # quicker than a variable
        name = self._names.setdefault(id(value), f"k{len(self._names)}")
        self.globals[name] = value
        return name

    def variable(self, expression: str = "") -> str:
        """A new one, with the value of the expression if there is one."""
        self._variables += 1
        if expression:
            self.add(f"v{self._variables} = {expression}")
        return f"v{self._variables}"

    def call(self, function: Callable[..., object], *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def dictionary(self, entries: dict[str, str]) -> str:
        return "{" + ", ".join(f"{self.constant(k)}: {v}" for k, v in entries.items()) + "}"

    def function(self, *parameters: str) -> Any:
        exec("\n".join([f"def decide({', '.join(parameters)}):", *self.lines]), self.globals)
        return self.globals["decide"]

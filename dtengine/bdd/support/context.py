"""The context of a scenario: all that its steps have set up so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.support.failures import NotUnderstood, StepFailure
from dtengine.bdd.support.resources import LoadedTable, Resources
from dtengine.i18n import LANGUAGES, _
from dtengine.judge import Adapter
from dtengine.model import GridSpec, Table

StepArgument = str | Sequence[Sequence[str]]  # a doc string, or the rows of a data table
S = TypeVar("S", bound="State")


class Step(NamedTuple):
    kind: str  # given, when or then
    keyword: str
    text: str
    line: int
    argument: StepArgument | None = None
    is_background: bool = False


class State:
    """Something that steps remember until the table changes. `Context.get` creates it."""

    def __init__(self, context: "Context") -> None:
        self.context = context


class Context:
    """With `on_solution`, the solution answers instead of the table."""

    def __init__(
        self, resources: Resources, file: Path, language: str, on_solution: bool = False
    ) -> None:
        self.resources, self.file, self.on_solution = resources, file, on_solution
        self.language = language if language in LANGUAGES else "en"
        self.line = 0  # of the current step
        self.edges, self.seed = resources.settings.edges, 0
        self.coin: bool | None = None  # the side, if a step has given it
        self.assertions: dict[LoadedTable, list[Assertion]] = {}  # for each table that has decided
        self.untested: dict[object, int] = {}  # what the latest `Given` steps set, with the line
        self.states: dict[type[State], State] = {}

    @cached_property
    def loaded(self) -> LoadedTable:
        """The default table, until a step names another."""
        return self.resources.default_table()

    @property
    def table(self) -> Table:
        return self.loaded.table

    @property
    def spec(self) -> GridSpec:
        if self.table.grid is None:
            raise NotUnderstood(
                _("`{table}` has no states, so it has no cells or grids", table=self.table.name)
            )
        return self.table.grid

    @property
    def solution(self) -> Adapter:
        """A solution need not grow the edges: it gets a grid with a margin."""
        return self.resources.adapter(self.loaded, "wrap" if self.edges == "wrap" else "dead")

    def get(self, kind: type[S]) -> S:
        if kind not in self.states:
            self.states[kind] = kind(self)
        return cast(S, self.states[kind])

    def use(self, loaded: LoadedTable) -> None:
        """Changes the table, and forgets what was drawn or decided under the last one."""
        self.set_once(LoadedTable)
        self.loaded, self.untested = loaded, {LoadedTable: self.line}
        self.states.clear()

    def set_once(self, *things: object) -> None:
        """If two steps in a row give a cell, a `Then` seems to check both but checks only one."""
        for thing in things:
            if (line := self.untested.setdefault(thing, self.line)) != self.line:
                raise StepFailure(
                    _("this replaces what line {line} gave, before anything tests it", line=line)
                )

    def cover(self, assertions: Iterable[Assertion] = ()) -> None:
        """Puts the table in the coverage report, with the decisions that a step has checked."""
        self.assertions.setdefault(self.loaded, []).extend(assertions)

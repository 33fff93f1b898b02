"""What one scenario has set up so far, and the ways in which a step can fail."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.phrases import phrases
from dtengine.bdd.support.resources import LoadedTable, Resources
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.judge import Adapter
from dtengine.model import GridSpec, Table, model_inputs

if TYPE_CHECKING:
    from dtengine.grid.automaton import Automaton

StepArgument = str | Sequence[Sequence[str]]  # a doc string, or a data table's rows
Scene = TypeVar("Scene")


class Step(NamedTuple):
    kind: str  # given, when or then
    keyword: str
    text: str
    line: int
    drawing: StepArgument | None = None
    is_background: bool = False


class StepFailure(DtengineError):
    """What a step says is not so. `details` are lines to show under the message."""

    def __init__(self, message: str, *details: str) -> None:
        super().__init__(message)
        self.details = details


class NotUnderstood(DtengineError):
    """The step fits a phrase, but cannot mean it. The message, if any, says why."""


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "«»") else text


class Context:
    """With `on_solution`, the solution answers in the table's place."""

    def __init__(
        self, resources: Resources, file: Path, language: str, on_solution: bool = False
    ) -> None:
        self.resources, self.file = resources, file
        self.language = language if language in LANGUAGES else "en"
        self.line = 0  # of the step being performed
        self.on_solution = on_solution
        self.edges, self.seed = resources.settings.edges, 0
        self.coin: bool | None = None  # if a step has said how it falls
        self.assertions: list[tuple[LoadedTable, Assertion]] = []
        self.asked: dict[LoadedTable, None] = {}  # the tables that have had to decide, in order
        self.untested: dict[object, int] = {}  # what this run of `Given`s has set, and on what line
        self._scenes: dict[type, object] = {}

    @cached_property
    def subject(self) -> LoadedTable:
        """The table under test, until a step names another."""
        return self.resources.default()

    @property
    def table(self) -> Table:
        return self.subject.table

    @property
    def spec(self) -> GridSpec:
        if self.table.grid is None:
            raise NotUnderstood(
                _("`{table}` has no states, so it has no cells or grids", table=self.table.name)
            )
        return self.table.grid

    @property
    def program(self) -> Adapter:
        """Edges that grow are our work: the solution gets a grid with room to spare."""
        return self.resources.program(self.subject, "wrap" if self.edges == "wrap" else "dead")

    @property
    def automaton(self) -> "Automaton":
        self.asked[self.subject] = None
        return self.subject.automaton(self.edges, self.seed)

    def get(self, kind: type[Scene]) -> Scene:
        """What a module of steps keeps from one step to the next. It starts as `kind()`."""
        if kind not in self._scenes:
            self._scenes[kind] = kind()
        get = self._scenes[kind]
        assert isinstance(get, kind)
        return get

    def clear(self, kind: type) -> None:
        self._scenes.pop(kind, None)

    def use(self, subject: LoadedTable) -> None:
        """Nothing that was drawn or decided under one table carries over to the next."""
        self.set_once(LoadedTable)
        self.subject, self.untested = subject, {LoadedTable: self.line}
        self._scenes.clear()

    def set_once(self, *things: object) -> None:
        """Of two cells given in a row, a `Then` would seem to judge both, and judge only one."""
        for thing in things:
            if (line := self.untested.setdefault(thing, self.line)) != self.line:
                raise StepFailure(
                    _("this replaces what line {line} gave, before anything tests it", line=line)
                )

    def cover(self, assertions: Iterable[Assertion]) -> None:
        """Notes decisions that a step has just checked, for coverage."""
        self.asked[self.subject] = None
        self.assertions += [(self.subject, cover) for cover in assertions]

    def names(self) -> list[str]:
        """The table's own words."""
        with suppress(DtengineError):
            table = self.table
            if table.grid:
                usual = phrases("words")["states"]
                return [*table.grid.numbers, *usual["alive"], *usual["dead"]]
            domains = {**model_inputs(table), **table.outputs}
            values = (str(value) for domain in domains.values() for value in domain.listed)
            return [*domains, *values, "true", "false"]
        return []

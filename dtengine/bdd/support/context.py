"""The context of a scenario: all that its steps have set up so far."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, TypeVar, cast

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.phrases import Phrasebook
from dtengine.bdd.support.failures import NotUnderstood, StepFailure
from dtengine.bdd.support.resources import LoadedTable, Resources
from dtengine.i18n import LANGUAGES, _
from dtengine.judge import Adapter, Solution
from dtengine.model import GridSpec, Table

StepArgument = str | Sequence[Sequence[str]]  # a doc string, or the rows of a data table
S = TypeVar("S", bound="State")


class Step(NamedTuple):
    kind: str  # given, when or then; empty after `*`, which leaves that to the words
    keyword: str
    text: str
    line: int
    argument: StepArgument | None = None
    is_background: bool = False
    examples: Mapping[str, str] = MappingProxyType({})  # the values in `text`, by their columns


class State:
    """Something that steps remember until the table changes. `Context.get` creates it."""

    def __init__(self, context: "Context") -> None:
        self.context = context

    @property
    def is_empty(self) -> bool:
        """If not, a `Then` step must read it before it is replaced, or the scenario ends."""
        return False


class Context:
    """In the `second_pass`, code answers in the place of each table that has some."""

    def __init__(
        self, resources: Resources, file: Path, language: str, second_pass: bool = False
    ) -> None:
        self.resources, self.file, self.second_pass = resources, file, second_pass
        self.language = language if language in LANGUAGES else "en"
        self.step = Step("given", "", "", 0)  # the current one
        self.kinds: list[str] = []  # of the steps that have run
        self.edges, self.seed = resources.settings.edges, 0
        self.coin: bool | None = None  # the side, if a step has given it
        self.assertions: dict[LoadedTable, list[Assertion]] = {}  # for each table that has decided
        self.tables: dict[LoadedTable, bool] = {}  # each that was used; True if its code was too
        self.states: dict[type[State], State] = {}
        self.unchecked: dict[type[State], int] = {}  # each with the line that last changed it
        self.trailing: int | None = None  # the line of the first step since the last `Then`
        self._touched: set[type[State]] = set()  # by the current step
        self._just_given: dict[object, tuple[int, int]] = {}  # with the step's number, and line

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return self.resources.phrasebook(self.file.parent)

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

    def solution_for(self, loaded: LoadedTable) -> Solution | None:
        bindings = self.resources.solutions.of(self.file, loaded.table)
        return bindings[0].solution if bindings else None

    @property
    def on_solution(self) -> bool:
        return self.second_pass and self.solution_for(self.loaded) is not None

    def calling(self) -> AbstractContextManager[Adapter]:
        """A solution need not grow the edges: it gets a grid with a margin."""
        solution, edges = self.solution_for(self.loaded), "wrap" if self.edges == "wrap" else "dead"
        assert solution
        self.tables[self.loaded] = True
        return self.resources.calling(solution, self.loaded, edges)

    def get(self, kind: type[S]) -> S:
        if kind not in self.states:
            self.states[kind] = kind(self)
        self._touched.add(kind)
        return cast(S, self.states[kind])

    def use(self, loaded: LoadedTable) -> None:
        """Changes the table, and forgets what was drawn or decided under the last one."""
        self.set_once(LoadedTable)
        self.forget(*self.states)
        self.loaded, self._just_given = loaded, {LoadedTable: self._just_given[LoadedTable]}
        self.tables.setdefault(loaded, False)

    def cover(self, assertions: Iterable[Assertion] = ()) -> None:
        """Puts the table in the coverage report, with the decisions that a step has checked."""
        self.tables.setdefault(self.loaded, False)
        self.assertions.setdefault(self.loaded, []).extend(assertions)

    # The rest keeps a scenario from passing while part of it is not checked.

    def begin_step(self, step: Step) -> None:
        self.step, self._touched = step, set()

    def end_step(self, kind: str) -> None:
        """A `Then` checks each state that it reads. Any other step leaves that state to check.

        A background serves many scenarios, and each may vary it or leave it unused.
        """
        self.kinds.append(kind)
        if kind != "given" or self.step.is_background:
            self._just_given.clear()
        if kind == "then":
            self.unchecked = {k: at for k, at in self.unchecked.items() if k not in self._touched}
            self.trailing = None
        elif not self.step.is_background:
            changed = (k for k in self._touched & self.states.keys() if not self.states[k].is_empty)
            self.unchecked |= dict.fromkeys(changed, self.step.line)
            self.trailing = self.trailing or self.step.line

    def end_suite_step(self, kind: str, seen: type[State] | None) -> None:
        """We cannot tell what a suite's own step does. It may check all that it can see."""
        self.kinds.append(kind)
        if seen or kind != "given":
            self._just_given.clear()
        if seen:
            self.unchecked.pop(seen, None)
        if kind == "then":
            self.trailing = None

    def set_once(self, *things: object) -> None:
        """If two steps in a row give a cell, a `Then` seems to check both but checks only one."""
        for thing in things:
            number, line = self._just_given.setdefault(thing, (len(self.kinds), self.step.line))
            if number != len(self.kinds):
                raise _replaced(line)

    def require_checked(self, kind: type[State]) -> None:
        if kind in self.unchecked:
            raise _replaced(self.unchecked[kind])

    def forget(self, *kinds: type[State]) -> None:
        for kind in kinds:
            self.require_checked(kind)
            self.states.pop(kind, None)


def _replaced(line: int) -> StepFailure:
    return StepFailure(
        _("this replaces what line {line} gave, before anything tests it", line=line)
    )

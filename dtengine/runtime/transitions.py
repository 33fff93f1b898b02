"""A grid table as a look-up: every case that a cell can be in, and its next state."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from dtengine.analysis.checks import require_sound
from dtengine.errors import TableError
from dtengine.feel import Expr, Test, names
from dtengine.i18n import _
from dtengine.model import CELL, COIN, GridSpec, Table
from dtengine.runtime.decider import Decider

Case = Mapping[str, Any]


@dataclass(frozen=True)
class Transitions:
    spec: GridSpec
    inputs: tuple[str, ...]  # `cell`, then the counts that the table reads, then perhaps `coin`
    next_states: Mapping[tuple[int, ...], int]  # by the values of those inputs

    @cached_property
    def count_names(self) -> list[str]:
        return self.spec.count_names(self.inputs)

    @property
    def has_coin(self) -> bool:
        return COIN in self.inputs

    def counts(self, neighbours: Iterable[int]) -> tuple[int, ...]:
        """The counts of a cell whose neighbours are in these states."""
        around = list(neighbours)
        counted = (states_counted(self.spec, name) for name in self.count_names)
        return tuple(sum(state in states for state in around) for states in counted)

    @cached_property
    def has_spontaneous_birth(self) -> bool:
        """Whether an empty cell can come alive with nothing around it."""
        empty = (0, *self.counts([0] * len(self.spec.offsets)))
        cases = [(*empty, False), (*empty, True)] if self.has_coin else [empty]
        return any(self.next_states[case] for case in cases)


def states_counted(spec: GridSpec, count_name: str) -> range:
    if count_name in spec.counts:
        return range(spec.counts.index(count_name), spec.counts.index(count_name) + 1)
    return range(1, len(spec.states))


def grid_spec_of(table: Table) -> GridSpec:
    if table.grid is None:
        message = _("`{name}` is not a grid table: it declares no `states`", name=table.name)
        raise TableError(message, table.position)
    if table.hit.returns_lists:
        message = _("a cell has one next state, but `{hit}` gives a list", hit=table.hit)
        raise TableError(message, table.position)
    return table.grid


def transitions(table: Table) -> Transitions:
    """Checks the table, then asks the interpreter about every case."""
    spec = grid_spec_of(table)
    require_sound(table)
    inputs = (CELL, *spec.count_names(table.inputs), *([COIN] if COIN in table.inputs else []))
    decide, key = _decider(table), itemgetter(*inputs)
    cases = spec.cases(table.inputs)
    if len(inputs) == 1:
        return Transitions(spec, inputs, {(case[CELL],): decide(case) for case in cases})
    return Transitions(spec, inputs, {key(case): decide(case) for case in cases})


def next_state(table: Table, outputs: Mapping[str, Any]) -> int:
    """The one output of a decision. A sum, or a count of rules, may be no state at all."""
    (state,) = outputs.values()
    if state not in range(len(grid_spec_of(table).states)):
        raise TableError(_("the outcome {value} is not a state", value=state), table.position)
    return int(state)


def _decider(table: Table) -> Callable[[Case], int]:
    """Decides once for all cases that reach the same rows, and agree on what those rows read."""
    decider = Decider(table)
    parts: list[Expr | Test] = [*table.action_exprs()]
    for condition, cells, fixed in zip(
        table.conditions, table.by_column, decider.fixed, strict=True
    ):
        for cell, indexed in zip(cells, fixed, strict=True):
            if cell.test is not indexed:  # the interpreter has to try this cell
                parts += cell.test, condition.expr
    read, known = itemgetter(*{CELL}.union(*map(names, parts))), dict[tuple[int, Any], int]()

    def decide(case: Case) -> int:
        key = (rows := decider.candidates(case), read(case))
        if key not in known:
            known[key] = next_state(table, decider.decide_among_rows(rows, case).outputs)
        return known[key]

    return decide

"""The trial for a grid table: compares each cell of each sample grid, and shrinks a failure."""

import math
import time
from collections.abc import Iterator, Mapping

from dtengine.i18n import _
from dtengine.judge.grid_oracle import CountedCell, GridOracle, Transition, counted_cells
from dtengine.judge.solution import Adapter, Grid, Place, SolutionError, TooSlowError
from dtengine.judge.trials.sample_grids import sample_grids
from dtengine.judge.trials.shrinking import smaller_grids
from dtengine.judge.verdict import BiasedCoin, NoAnswer, Observation, Verdict, Where, WrongGrid
from dtengine.model import COIN, Table

_TOSSES = 40  # a fair coin almost never falls the same way this many times
_SHRINKING_SECONDS = 10

GridFailure = WrongGrid | NoAnswer


class GridTrial:
    def __init__(self, table: Table, edges: str) -> None:
        self.table, self.oracle, self.grids = table, GridOracle(table, edges), sample_grids(table)

    def run(self, adapter: Adapter, keep_going: bool) -> Verdict:
        verdict, answers = Verdict(), {}
        failure: GridFailure | None = None
        for grid in self.grids:
            try:
                answers[grid] = adapter.next_grid(grid)
            except SolutionError as error:
                failure = NoAnswer(grid, error)
                break
            failure = failure or self._compare(grid, answers[grid])
            if failure and not keep_going:
                break
        if keep_going:
            verdict.observations = list(self._observations(answers))
        if failure:
            verdict.failure = failure = self._shrink(adapter, failure, verdict.notes)
            verdict.call = adapter.call_text(failure.given, _wrong_place(failure))
            if isinstance(failure, WrongGrid):
                verdict.expected = adapter.as_returned(failure.expected, failure.places[0])
        elif COIN in self.table.inputs:
            verdict.failure = self._biased_coin(answers)
            verdict.notes.append(_("where the table tosses a coin, either outcome is accepted"))
        else:
            verdict.is_proof = adapter.is_per_cell and self._holds_every_cell(answers)
        verdict.tried = self._tried(verdict.is_proof)
        return verdict

    def _holds_every_cell(self, answers: Mapping[Grid, Grid]) -> bool:
        states, around = len(self.oracle.spec.states), len(self.oracle.spec.offsets)
        seen = {cell for cell, _state, _where in self._cells(answers)}
        return len(seen) == states * math.comb(around + states - 1, around)

    def _tried(self, is_proof: bool) -> str:
        spec, n = self.oracle.spec, len(self.grids)
        if is_proof:
            return _("each state among each count of neighbours")
        if len(spec.states) > 2:
            return _("{n} grids, which hold each state among each count of neighbours", n=n)
        every = 2 ** (len(spec.offsets) + 1)
        return _("{n} grids, which hold all {every} neighbourhoods", n=n, every=every)

    def _compare(self, grid: Grid, answer: Grid) -> WrongGrid | None:
        wrong = self.oracle.wrong_cells(grid, answer)
        if not wrong:
            return None
        right = {place: next(iter(self.oracle.transitions(cell).values())) for place, cell in wrong}
        expected = tuple(
            tuple(right[r, c].state if (r, c) in right else state for c, state in enumerate(row))
            for r, row in enumerate(answer)
        )
        place, cell = wrong[0]
        return WrongGrid(grid, expected, answer, tuple(right), cell, right[place])

    def _try(self, adapter: Adapter, grid: Grid) -> GridFailure | None:
        try:
            return self._compare(grid, adapter.next_grid(grid))
        except SolutionError as error:
            return NoAnswer(grid, error)

    def _shrink(self, adapter: Adapter, failure: GridFailure, notes: list[str]) -> GridFailure:
        """Takes a smaller grid for as long as one fails in the same way."""
        if _is_timeout(failure):
            if failure.given == self.grids[-1]:
                notes.append(_("this is the largest grid; if it is only slow, raise the timeout"))
            return failure
        deadline, tried = time.monotonic() + _SHRINKING_SECONDS, {failure.given}
        smaller = smaller_grids(_grid(failure), _wrong_place(failure))
        while time.monotonic() < deadline and (grid := next(smaller, None)):
            found = None if grid in tried else self._try(adapter, grid)
            tried.add(grid)
            if found and type(found) is type(failure):
                if _is_timeout(found):
                    break
                failure, smaller = found, smaller_grids(grid, _wrong_place(found))
        adapter.stop()
        if not self._try(adapter, _grid(failure)):
            notes.append(_("asked afresh, it gets this right: does it remember earlier calls?"))
        return failure

    def _observations(self, answers: Mapping[Grid, Grid]) -> Iterator[Observation]:
        """Each answer to each kind of cell, with the place where it was first seen."""
        seen, (output,) = set(), self.table.outputs
        for cell, state, where in self._cells(answers):
            if (cell, state) not in seen:
                seen.add((cell, state))
                allowed = self.oracle.transitions(cell)
                inputs = allowed.get(state, next(iter(allowed.values()))).inputs
                yield Observation(inputs, {output: state}, state in allowed, where)

    def _biased_coin(self, answers: Mapping[Grid, Grid]) -> BiasedCoin | None:
        tosses: dict[tuple[int, ...], list[Transition]] = {}  # by the states that the coin allows
        for cell, state, _where in self._cells(answers):
            if len(allowed := self.oracle.transitions(cell)) > 1:
                tosses.setdefault(tuple(allowed), []).append(allowed[state])
        for chosen in tosses.values():
            if len(chosen) >= _TOSSES and len({each.state for each in chosen}) == 1:
                return BiasedCoin(chosen[-1], len(chosen))
        return None

    def _cells(self, answers: Mapping[Grid, Grid]) -> Iterator[tuple[CountedCell, int, Where]]:
        """Each cell of each grid, and the state that the solution gave it."""
        for grid, answer in answers.items():
            for (row, column), cell in counted_cells(grid, self.oracle.spec, self.oracle.edges):
                yield cell, answer[row][column], (len(grid), len(grid[0]), row, column)


def _grid(failure: GridFailure) -> Grid:
    assert isinstance(failure.given, tuple)
    return failure.given


def _wrong_place(failure: GridFailure) -> Place | None:
    return failure.places[0] if isinstance(failure, WrongGrid) else None


def _is_timeout(failure: GridFailure) -> bool:
    return isinstance(failure, NoAnswer) and isinstance(failure.error, TooSlowError)

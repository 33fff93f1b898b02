"""Holding a solution against a grid table."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping

from dtengine.i18n import _
from dtengine.judge.grid_oracle import CountedCell, Oracle
from dtengine.judge.solution import Adapter, Grid, Place, SolutionError, TooSlowError
from dtengine.judge.trials.sample_grids import trial_grids
from dtengine.judge.trials.shrinking import smaller_grids
from dtengine.judge.verdict import NoAnswer, NoToss, Observation, Verdict, WrongGrid
from dtengine.model import COIN, Table

_TOSSES = 40  # a fair coin falls the same way this often once in half a million million
_SHRINKING_SECONDS = 10


class GridTrial:
    def __init__(self, table: Table, edges: str) -> None:
        self.table, self.oracle, self.grids = table, Oracle(table, edges), trial_grids(table)

    def hold(self, program: Adapter, thorough: bool) -> Verdict:
        """It stops at the first wrong grid, unless it is to be `thorough`."""
        verdict, answers = Verdict(scope=self._scope()), {}
        failure: WrongGrid | NoAnswer | None = None
        for grid in self.grids:
            try:
                answers[grid] = program.next_grid(grid)
            except SolutionError as error:
                failure = NoAnswer(grid, error)
                break
            failure = failure or self._mistake(grid, answers[grid])
            if failure and not thorough:
                break
        if thorough:
            verdict.observations = list(self._observations(answers))
        if failure:
            verdict.failure = self._smallest(program, failure, verdict.notes)
        elif COIN in self.table.inputs:
            verdict.failure = self._bias(answers)
            verdict.notes.append(_("where the table tosses a coin, either outcome is accepted"))
        return verdict

    def _scope(self) -> str:
        spec = self.oracle.spec
        if len(spec.states) > 2:
            return _(
                "{n} grids, which hold each state among each count of neighbours", n=len(self.grids)
            )
        every = 2 ** (len(spec.offsets) + 1)
        return _("{n} grids, which hold all {every} neighbourhoods", n=len(self.grids), every=every)

    def _mistake(self, grid: Grid, answer: Grid) -> WrongGrid | None:
        wrong = self.oracle.wrong_cells(grid, answer)
        if not wrong:
            return None
        fates = {place: next(iter(self.oracle.fates(each).values())) for place, each in wrong}
        expected = tuple(
            tuple(fates[r, c].state if (r, c) in fates else state for c, state in enumerate(row))
            for r, row in enumerate(answer)
        )
        return WrongGrid(grid, expected, answer, tuple(fates), wrong[0][1], fates[wrong[0][0]])

    def _ask(self, program: Adapter, grid: Grid) -> WrongGrid | NoAnswer | None:
        try:
            return self._mistake(grid, program.next_grid(grid))
        except SolutionError as error:
            return NoAnswer(grid, error)

    def _smallest(
        self, program: Adapter, failure: WrongGrid | NoAnswer, notes: list[str]
    ) -> WrongGrid | NoAnswer:
        """Takes smaller grids for as long as one fails in the same way."""
        if _hangs(failure):
            if failure.asked == self.grids[-1]:
                notes.append(_("this is the largest grid; if it is only slow, raise the timeout"))
            return failure
        deadline, tried = time.monotonic() + _SHRINKING_SECONDS, {failure.asked}
        steps = _steps(failure)
        while time.monotonic() < deadline and (grid := next(steps, None)):
            if grid not in tried and type(found := self._ask(program, grid)) is type(failure):
                assert found
                if _hangs(found):
                    break
                failure, steps = found, _steps(found)
            tried.add(grid)
        program.stop()
        assert isinstance(failure.asked, tuple)
        if not self._ask(program, failure.asked):
            notes.append(_("asked afresh, it gets this right: does it remember earlier calls?"))
        return failure

    def _cells(
        self, answers: Mapping[Grid, Grid]
    ) -> Iterator[tuple[CountedCell, int, Grid, Place]]:
        for grid, answer in answers.items():
            for (row, column), situation in self.oracle.counted_cells(grid):
                yield situation, answer[row][column], grid, (row, column)

    def _observations(self, answers: Mapping[Grid, Grid]) -> Iterator[Observation]:
        """Each fate of each kind of cell, where it was first seen."""
        seen, (output,) = set(), self.table.outputs
        for situation, state, grid, place in self._cells(answers):
            if (situation, state) not in seen:
                seen.add((situation, state))
                fates, size = self.oracle.fates(situation), (len(grid), len(grid[0]))
                inputs = fates.get(state, next(iter(fates.values()))).inputs
                yield Observation(inputs, {output: state}, state in fates, (size, place))

    def _bias(self, answers: Mapping[Grid, Grid]) -> NoToss | None:
        tosses: dict[tuple[int, ...], Counter[int]] = {}
        examples = {}
        for situation, state, _grid, _place in self._cells(answers):
            if len(fates := self.oracle.fates(situation)) > 1:
                tosses.setdefault(tuple(fates), Counter())[state] += 1
                examples[tuple(fates)] = fates[state]
        one_sided = (
            NoToss(examples[sides], seen.total())
            for sides, seen in tosses.items()
            if len(seen) == 1
        )
        return next((each for each in one_sided if each.times >= _TOSSES), None)


def _steps(failure: WrongGrid | NoAnswer) -> Iterator[Grid]:
    assert isinstance(failure.asked, tuple)
    return smaller_grids(
        failure.asked, failure.places[0] if isinstance(failure, WrongGrid) else None
    )


def _hangs(failure: WrongGrid | NoAnswer) -> bool:
    return isinstance(failure, NoAnswer) and isinstance(failure.error, TooSlowError)

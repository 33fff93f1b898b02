"""A scenario's grid, as the generations pass."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from dtengine import limits
from dtengine.analysis.testgen import Assertion
from dtengine.bdd.asking import Reply, table_answer
from dtengine.bdd.stage import NotUnderstood, Stage, StepFailure
from dtengine.errors import GridError
from dtengine.grid.frame import Cells, Frame, Point
from dtengine.grid.randomness import coins
from dtengine.i18n import _
from dtengine.judge import CountedCell, counted_cells
from dtengine.model import COIN


class Board:
    def __init__(self) -> None:
        self.draw(np.zeros((0, 0), np.uint8))

    def draw(self, cells: Cells) -> None:
        limits.SCENARIO_CELLS.enforce(cells.size, family=GridError)
        self.first = self.frame = Frame(cells)
        self.start: Frame | None = None  # before the last `When`
        self.before: Frame | None = None  # one generation ago
        self.spelt_out = {0}  # the generations that the scenario has drawn, or checked, in full
        self.departure: Reply | None = None  # the first cell in which a solution left the table

    def drawn(self) -> Frame:
        if not self.frame.cells.size:
            raise NotUnderstood(_("there is no grid yet: a `Given` step must draw one"))
        return self.frame

    def evolved(self) -> Frame:
        """To check a grid that was only drawn would test nothing."""
        frame = self.drawn()
        if self.start is None:
            raise StepFailure(_("no generation has passed yet: a `When` step must come first"))
        return frame

    def advance(self, stage: Stage, count: int) -> None:
        limits.SCENARIO_GENERATIONS.enforce(count, family=GridError)
        automaton = stage.automaton
        self.start = self.drawn()
        is_by_cell = stage.on_solution or stage.coin is not None
        if count > 1 and not is_by_cell:
            self.frame, count = automaton.advance(self.frame, count - 1), 1
        for _generation in range(count):
            self.before = self.frame
            frame = self._by_cell(stage) if is_by_cell else automaton.advance(self.frame)
            self.frame = frame.within(self.first.box.joined(frame.cropped().box))

    def pin(self, stage: Stage, place: Point | None = None) -> None:
        """A check pins the decisions behind it only if the generation before is spelt out too."""
        if (
            self.before
            and self.before.generation in self.spelt_out
            and stage.bench.settings.coverage is not False
        ):
            decided = answers(stage, self.before)
            _pin(stage, (answer for at, answer in decided.items() if place in (None, at)))
        if place is None:
            self.spelt_out.add(self.frame.generation)

    def _by_cell(self, stage: Stage) -> Frame:
        """The next frame: from the solution, or else with the coin as the scenario fixed it."""
        frame = _roomy(stage, self.frame)
        decided = answers(stage, self.frame).values()
        states = [answer.state for answer in decided]
        if stage.on_solution:
            given = stage.program.next_grid(_grid(frame))
            pairs = zip(decided, (state for row in given for state in row), strict=True)
            states = [self._held(stage, answer, state) for answer, state in pairs]
        cells = np.array(states, np.uint8).reshape(frame.cells.shape)
        return Frame(cells, frame.generation + 1, frame.origin)

    def _held(self, stage: Stage, right: Reply, state: int) -> int:
        if right.allows(stage, state):
            return right.state
        self.departure = self.departure or right
        return state


def answers(stage: Stage, frame: Frame) -> dict[Point, Reply]:
    """What the table decides for each cell of the frame, in reading order."""

    @cache
    def answer(situation: CountedCell, coin: bool) -> Reply:
        toss = {COIN: coin} if COIN in stage.table.inputs else {}
        return table_answer(stage, situation.inputs(stage.spec) | toss)

    frame = _roomy(stage, frame)
    top, left, bottom, right = frame.box
    tosses = coins(stage.seed, frame.generation, *np.ogrid[top:bottom, left:right])
    return {
        (top + row, left + column): answer(
            situation, bool(tosses[row, column]) if stage.coin is None else stage.coin
        )
        for (row, column), situation in counted_cells(_grid(frame), stage.spec, stage.edges)
    }


def _roomy(stage: Stage, frame: Frame) -> Frame:
    return frame.within(frame.box.widened(1)) if stage.edges == "grow" else frame


def _grid(frame: Frame) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, frame.cells.tolist()))


def _pin(stage: Stage, decided: Iterable[Reply]) -> None:
    distinct = {id(answer): answer for answer in decided}.values()
    stage.pin(Assertion(answer.inputs, frozenset(answer.outputs)) for answer in distinct)

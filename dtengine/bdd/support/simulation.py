"""A scenario's grid, as the generations pass."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from dtengine import limits
from dtengine.analysis.testgen import Assertion
from dtengine.bdd.support.context import Context, NotUnderstood, StepFailure
from dtengine.bdd.support.evaluation import Evaluation, table_answer
from dtengine.errors import GridError
from dtengine.grid.frame import Cells, Frame, Point
from dtengine.grid.randomness import coins
from dtengine.i18n import _
from dtengine.judge import CountedCell, counted_cells
from dtengine.model import COIN


class Simulation:
    def __init__(self) -> None:
        self.draw(np.zeros((0, 0), np.uint8))

    def draw(self, cells: Cells) -> None:
        limits.SCENARIO_CELLS.enforce(cells.size, family=GridError)
        self.first = self.frame = Frame(cells)
        self.start: Frame | None = None  # before the last `When`
        self.before: Frame | None = None  # one generation ago
        self.known_generations = {
            0
        }  # the generations that the scenario has drawn, or checked, in full
        self.first_wrong_cell: Evaluation | None = (
            None  # the first cell in which a solution left the table
        )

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

    def advance(self, context: Context, count: int) -> None:
        limits.SCENARIO_GENERATIONS.enforce(count, family=GridError)
        automaton = context.automaton
        self.start = self.drawn()
        is_by_cell = context.on_solution or context.coin is not None
        if count > 1 and not is_by_cell:
            self.frame, count = automaton.advance(self.frame, count - 1), 1
        for _generation in range(count):
            self.before = self.frame
            frame = self._by_cell(context) if is_by_cell else automaton.advance(self.frame)
            self.frame = frame.within(self.first.bounds.union(frame.cropped().bounds))

    def cover(self, context: Context, place: Point | None = None) -> None:
        """A check pins the decisions behind it only if the generation before is spelt out too."""
        if (
            self.before
            and self.before.generation in self.known_generations
            and context.resources.settings.coverage is not False
        ):
            decided = answers(context, self.before)
            _pin(context, (answer for at, answer in decided.items() if place in (None, at)))
        if place is None:
            self.known_generations.add(self.frame.generation)

    def _by_cell(self, context: Context) -> Frame:
        """The next frame: from the solution, or else with the coin as the scenario fixed it."""
        frame = _roomy(context, self.frame)
        decided = answers(context, self.frame).values()
        states = [answer.state for answer in decided]
        if context.on_solution:
            given = context.program.next_grid(_grid(frame))
            pairs = zip(decided, (state for row in given for state in row), strict=True)
            states = [self._held(context, answer, state) for answer, state in pairs]
        cells = np.array(states, np.uint8).reshape(frame.cells.shape)
        return Frame(cells, frame.generation + 1, frame.origin)

    def _held(self, context: Context, right: Evaluation, state: int) -> int:
        if right.allows(context, state):
            return right.state
        self.first_wrong_cell = self.first_wrong_cell or right
        return state


def answers(context: Context, frame: Frame) -> dict[Point, Evaluation]:
    """What the table decides for each cell of the frame, in reading order."""

    @cache
    def answer(situation: CountedCell, coin: bool) -> Evaluation:
        toss = {COIN: coin} if COIN in context.table.inputs else {}
        return table_answer(context, situation.inputs(context.spec) | toss)

    frame = _roomy(context, frame)
    top, left, bottom, right = frame.bounds
    tosses = coins(context.seed, frame.generation, *np.ogrid[top:bottom, left:right])
    return {
        (top + row, left + column): answer(
            situation, bool(tosses[row, column]) if context.coin is None else context.coin
        )
        for (row, column), situation in counted_cells(_grid(frame), context.spec, context.edges)
    }


def _roomy(context: Context, frame: Frame) -> Frame:
    return frame.within(frame.bounds.widened(1)) if context.edges == "grow" else frame


def _grid(frame: Frame) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, frame.cells.tolist()))


def _pin(context: Context, decided: Iterable[Evaluation]) -> None:
    distinct = {id(answer): answer for answer in decided}.values()
    context.cover(Assertion(answer.inputs, frozenset(answer.outputs)) for answer in distinct)

"""The grid of a scenario, as the generations pass."""

from functools import cache, lru_cache
from itertools import chain

import numpy as np

from dtengine import limits
from dtengine.bdd.support.context import Context, State
from dtengine.bdd.support.evaluation import Evaluation, ask_table
from dtengine.bdd.support.failures import NotUnderstood, StepFailure
from dtengine.bdd.support.resources import LoadedTable
from dtengine.errors import GridError
from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Cells, Frame, Point
from dtengine.grid.randomness import coins
from dtengine.i18n import _
from dtengine.judge import CountedCell, counted_cells
from dtengine.model import COIN


class Simulation(State):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.draw(np.zeros((0, 0), np.uint8))

    @property
    def is_empty(self) -> bool:
        return not self.frame.cells.size

    def draw(self, cells: Cells) -> None:
        limits.SCENARIO_CELLS.enforce(cells.size, family=GridError)
        self.first = self.frame = Frame(cells)
        self.start: Frame | None = None  # before the last `When`
        self.setup: object = None  # the edges, the seed and the coin during that `When`
        self.previous: Frame | None = None  # one generation ago
        self.known_generations = {0}  # those that the scenario has drawn or checked in full
        self.first_wrong_cell: Evaluation | None = None  # where a solution first left the table

    def drawn(self) -> Frame:
        if self.is_empty:
            raise NotUnderstood(_("there is no grid yet: a `Given` step must draw one"))
        return self.frame

    def evolved(self) -> Frame:
        """A check of a grid that was only drawn would test nothing."""
        frame = self.drawn()
        if self.start is None:
            raise StepFailure(_("no generation has passed yet: a `When` step must come first"))
        if self.setup != self._setup_now():
            raise StepFailure(_("give the edges, the seed and the coin before the `When` step"))
        return frame

    def _setup_now(self) -> object:
        return self.context.edges, self.context.seed, self.context.coin

    def automaton(self) -> Automaton:
        self.context.cover()
        return _automaton(self.context.loaded, self.context.edges, self.context.seed)

    def advance(self, count: int) -> None:
        limits.SCENARIO_GENERATIONS.enforce(count, family=GridError)
        automaton = self.automaton()
        self.start, self.setup = self.drawn(), self._setup_now()
        is_by_cell = self.context.on_solution or self.context.coin is not None
        if count > 1 and not is_by_cell:
            self.frame, count = automaton.advance(self.frame, count - 1), 1
        for _generation in range(count):
            self.previous = self.frame
            frame = self._next_by_cell() if is_by_cell else automaton.advance(self.frame)
            self.frame = frame.within(self.first.bounds.union(frame.cropped().bounds))

    def cover(self, place: Point | None = None) -> None:
        """A check of a cell or a grid covers its decisions only if the previous grid is known."""
        is_measured = self.context.resources.settings.coverage is not False
        if is_measured and self.previous and self.previous.generation in self.known_generations:
            cells = self.evaluate_cells(self.previous).items()
            distinct = {id(cell): cell for at, cell in cells if place in (None, at)}
            self.context.cover(cell.assertion(cell.outputs) for cell in distinct.values())
        if place is None:
            self.known_generations.add(self.frame.generation)

    def evaluate_cells(self, frame: Frame) -> dict[Point, Evaluation]:
        """What the table decides for each cell of the frame, in reading order."""
        context, frame = self.context, self._with_margin(frame)

        @cache
        def evaluate(cell: CountedCell, coin: bool) -> Evaluation:
            toss = {COIN: coin} if COIN in context.table.inputs else {}
            return ask_table(context, cell.inputs(context.spec) | toss)

        top, left, bottom, right = frame.bounds
        tosses = coins(context.seed, frame.generation, *np.ogrid[top:bottom, left:right])
        return {
            (top + row, left + column): evaluate(
                cell, bool(tosses[row, column]) if context.coin is None else context.coin
            )
            for (row, column), cell in counted_cells(_rows(frame), context.spec, context.edges)
        }

    def _next_by_cell(self) -> Frame:
        """The next frame from the solution, or else from the table with a fixed coin."""
        frame = self._with_margin(self.frame)
        right = self.evaluate_cells(self.frame).values()
        states = [cell.state for cell in right]
        if self.context.on_solution:
            with self.context.calling() as solution:
                given = chain.from_iterable(solution.next_grid(_rows(frame)))
            for at, (cell, state) in enumerate(zip(right, given, strict=True)):
                if not cell.allows(state):
                    states[at] = state
                    self.first_wrong_cell = self.first_wrong_cell or cell
        cells = np.array(states, np.uint8).reshape(frame.cells.shape)
        return Frame(cells, frame.generation + 1, frame.origin)

    def _with_margin(self, frame: Frame) -> Frame:
        return frame.within(frame.bounds.widened(1)) if self.context.edges == "grow" else frame


@lru_cache
def _automaton(loaded: LoadedTable, edges: str, seed: int) -> Automaton:
    return Automaton(loaded.table, edges=edges, seed=seed)


def _rows(frame: Frame) -> tuple[tuple[int, ...], ...]:
    return tuple(map(tuple, frame.cells.tolist()))

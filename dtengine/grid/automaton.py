"""A grid table, ready to run."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from dtengine.analysis import Progress
from dtengine.errors import DecisionError, GridError
from dtengine.grid.frame import Cells, Frame, Point, as_cells, require_size
from dtengine.grid.growing import grow
from dtengine.grid.randomness import Words
from dtengine.grid.stepping import Engine, from_origin, pack, unpack
from dtengine.grid.tiles import TiledFrame, tiled
from dtengine.i18n import _
from dtengine.model import COIN, NEIGHBOURS, Table, validate_inputs
from dtengine.runtime.transitions import transitions
from dtengine.text import with_suggestion

EDGES = ("dead", "wrap", "grow")

_SECONDS_BETWEEN_REPORTS = 0.2  # Ctrl-C can also stop Numba only between reports
_NUMBA_SPEEDUP = 10
_CELLS_AHEAD = 2**17  # the most that are computed before they are asked for
_MOST_MARGIN = 16


def no_progress(done: int, total: int) -> None:
    pass


class Automaton:
    """Runs a grid table on grids. A table with errors is refused, with its findings.

    `edges` is `dead` (cells outside are empty), `wrap` (a torus) or `grow` (an endless plane).
    `seed` fixes the coin. `run` and `transition` are public; the rest is internal.
    """

    def __init__(self, table: Table, edges: str = "dead", seed: int = 0) -> None:
        if edges not in EDGES:
            raise GridError(_("edges are dead, wrap or grow, and not `{edges}`", edges=edges))
        self.table, self.edges, self.seed = table, edges, _integer("seed", seed)
        self.transitions = transitions(table)
        self.spec = self.transitions.spec
        if edges == "grow" and self.transitions.has_spontaneous_birth:
            message = _(
                "the edges cannot grow: under this table an empty cell with no neighbours"
                " comes alive, which would fill the endless plane"
            )
            raise GridError(message, table.position)

    def run(self, cells: ArrayLike, generations: int = 1, start: int = 0) -> Cells:
        """A new grid, `generations` later. `start` is the generation of the given grid."""
        return self.advance(self.frame(cells, start), generations).cells

    def transition(self, cell: int | str, **inputs: object) -> int:
        """One cell's next state, as in `transition(cell=1, neighbours=2)`.

        To count one state, write `neighbours_red=2`, or `neighbours={"red": 2}` if the rest are 0.
        """
        given = {
            name.replace(f"{NEIGHBOURS}_", f"{NEIGHBOURS}.", 1): v for name, v in inputs.items()
        }
        if isinstance(by_state := given.get(NEIGHBOURS), Mapping):
            del given[NEIGHBOURS]
            given = dict.fromkeys(self.spec.counts[1:], 0) | given
            given |= {f"{NEIGHBOURS}.{state}": number for state, number in by_state.items()}
        for name in given.keys() - self.spec.inputs.keys():
            message = _("the table has no input `{name}`", name=name)
            raise DecisionError(with_suggestion(message, name, self.spec.inputs))
        if given.get(COIN) in (0, 1):
            given[COIN] = bool(given[COIN])
        case = validate_inputs(self.table, {"cell": cell, **given})
        return self.transitions.next_states[tuple(case[name] for name in self.transitions.inputs)]

    def frame(self, cells: ArrayLike, start: int = 0) -> Frame:
        return Frame(as_cells(cells, len(self.spec.states)), _integer("start", start))

    def advance(
        self, frame: Frame, generations: int = 1, progress: Progress = no_progress
    ) -> Frame:
        """Like `run`. A growing grid covers the given bounds and all living cells."""
        span = _generations(frame.generation, generations)
        if self.edges != "grow":
            (cells,) = self._bounded(frame.cells[None], span, frame.origin, progress)
            return Frame(cells, span.stop, frame.origin)
        for living in grow(self.engine, frame, span.stop):
            require_size(*living.bounds.shape)
            progress(living.generation - span.start, generations)
        return living.within(frame.bounds.union(living.bounds))

    def advance_tiled(self, frame: Frame, generations: int, progress: Progress) -> TiledFrame:
        """Like `advance` with growing edges, for a result whose box may be too large to hold."""
        for living in grow(self.engine, frame, _generations(frame.generation, generations).stop):
            progress(living.generation - frame.generation, generations)
        return tiled(living) if isinstance(living, Frame) else living

    def frames(self, cells: ArrayLike, start: int = 0) -> Iterator[Frame]:
        """The given generation and every one after it, without end."""
        first = self.frame(cells, start)
        for frame in self.cropped_frames(first):
            yield frame.within(first.bounds.union(frame.bounds)) if self.edges == "grow" else frame

    def cropped_frames(self, first: Frame) -> Iterator[Frame]:
        """Like `frames`, but a growing grid has no margins, so equal shapes have equal cells."""
        if self.edges != "grow":
            batches = self.batches(first.cells[None], first.generation)
            for generation, (cells,) in enumerate(batches, first.generation):
                yield Frame(cells, generation)
        living, ahead = first.cropped(), 1
        yield living
        while living.cells.size:
            # A pattern grows by one cell a generation at most, so a margin of n lasts for n steps.
            box = living.within(living.bounds.widened(ahead))
            span = range(box.generation, box.generation + ahead)
            planes = pack(box.cells[None], self.engine.circuit.depth)
            _planes, history = self._history(planes, len(box.cells), span, box.origin)
            for generation, (cells,) in enumerate(history, span.start + 1):
                yield (living := Frame(cells, generation, box.origin).cropped())
                if not living.cells.size:
                    break
            ahead = min(2 * ahead, _MOST_MARGIN, _CELLS_AHEAD // box.cells.size + 1)
        for generation in count(living.generation + 1):
            yield living._replace(generation=generation)

    def run_batch(self, grids: ArrayLike, generations: int = 1, start: int = 0) -> Cells:
        """Like `run`, for separate grids of one size, indexed [grid, row, column]."""
        return self._bounded(self._batch(grids), _generations(start, generations))

    def batches(self, grids: ArrayLike, start: int = 0, needed: int = 0) -> Iterator[Cells]:
        """Like `frames`, for grids of one size. `needed` is how many the caller will take."""
        stack = self._batch(grids)
        while not stack.size:
            yield stack.copy()
        planes, rows = pack(stack, self.engine.circuit.depth), stack.shape[1]
        yield stack.copy()
        ahead, most, needed = 1, max(1, min(64, _CELLS_AHEAD // stack.size)), needed - 1
        while True:
            planes, history = self._history(planes, rows, range(start, start + ahead), (0, 0))
            yield from history
            start, needed = start + ahead, needed - ahead
            ahead = min(2 * ahead, most, needed if needed > 0 else most)

    def needs_coin(self, frame: Frame) -> bool:
        """Whether the next state of any cell depends on its coin."""
        if not self.transitions.has_coin or not frame.cells.size:
            return False
        cells = np.pad(frame.cells, 1) if self.edges == "grow" else frame.cells
        depth = self.engine.circuit.depth
        outputs = self.engine.outputs(pack(cells[None], depth), len(cells), self._wraps)
        return bool(unpack(outputs[depth:], len(cells)).any())

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.transitions, self.seed)

    @property
    def _wraps(self) -> bool:
        return self.edges == "wrap"

    def _batch(self, grids: ArrayLike) -> Cells:
        if self.edges == "grow":
            raise GridError(_("grids that grow cannot be run as a batch"))
        return as_cells(grids, len(self.spec.states), dimensions=3)

    def _bounded(
        self, grids: Cells, span: range, origin: Point = (0, 0), progress: Progress = no_progress
    ) -> Cells:
        if not grids.size or not span:
            return grids.copy()
        engine, rows, total = self.engine, grids.shape[1], span.stop - span.start
        planes = pack(grids, engine.circuit.depth)
        engine.choose_stepper(planes[0].size, total)
        speedup = _NUMBA_SPEEDUP if engine.uses_numba and not engine.has_coin else 1
        stride = int(speedup * _SECONDS_BETWEEN_REPORTS / engine.seconds(planes[0].size)) + 1
        locate = from_origin(origin)
        for done in range(0, total, stride):
            planes = engine.run(planes, rows, self._wraps, span[done : done + stride], locate)
            progress(min(done + stride, total), total)
        return unpack(planes, rows)

    def _history(self, planes: Words, rows: int, span: range, origin: Point) -> tuple[Words, Cells]:
        """The last planes, and the grids after each step.

        Unpacking costs more than a step on a small grid, so it is done for many steps at once.
        """
        self.engine.choose_stepper(planes[0].size, 1)
        history, locate = [], from_origin(origin)
        for step in range(len(span)):
            planes = self.engine.run(planes, rows, self._wraps, span[step : step + 1], locate)
            history.append(planes.copy())
        grids = unpack(np.concatenate(history, axis=2), rows)
        return planes, grids.reshape(len(span), -1, *grids.shape[1:])


def _generations(start: int, generations: int) -> range:
    if _integer("generations", generations) < 0:
        raise GridError(_("a grid cannot be run backwards"))
    return range(start, start + int(generations))


def _integer(name: str, number: object) -> int:
    if not isinstance(number, Integral):
        raise GridError(_("`{name}` must be a whole number", name=name))
    return int(number)

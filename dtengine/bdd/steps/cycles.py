"""What becomes of a grid in the long run."""

from copy import copy

from dtengine import limits
from dtengine.bdd.support import Context, StepFailure
from dtengine.bdd.support.grid_checks import expect_grid
from dtengine.bdd.support.simulation import Simulation
from dtengine.errors import GridError
from dtengine.grid.classify import Cycle, find_cycle
from dtengine.grid.frame import Frame
from dtengine.i18n import _, ngettext

PATIENCE = 1_000  # generations, unless the step names more


def is_still(context: Context) -> None:
    frame = context.get(Simulation).drawn()
    later = _later(context, 1)
    expect_grid(context, later, frame.within(later.frame.bounds.union(frame.bounds)).cells)
    cycle = _cycle(context, frame, 1)
    if not cycle.is_still:
        raise _refuted(cycle)


def has_period(context: Context, period: int, moves: str = "") -> None:
    """The least period, from the grid as it is now."""
    cycle = _cycle(context, context.get(Simulation).drawn(), max(period, PATIENCE))
    is_right_kind = {"": True, "yes": cycle.moves, "no": not cycle.moves and period > 1}[moves]
    if cycle.start or cycle.period != period or cycle.dies_out or not is_right_kind:
        raise _refuted(cycle)
    _follow(context, context.get(Simulation).frame, period)


def dies_out(context: Context, after: int | None = None, within: int | None = None) -> None:
    """Generations count from the grid that was given."""
    board = context.get(Simulation)
    board.drawn()
    cycle = _cycle(context, board.first, max(after or within or 0, PATIENCE) + 1)
    is_late = within is not None and cycle.start > within
    if not cycle.dies_out or is_late or after not in (None, cycle.start):
        raise _refuted(cycle)
    _follow(context, board.first, cycle.start + 1)


def _later(context: Context, generations: int) -> Simulation:
    """A look ahead, which leaves the scenario's own board where it is."""
    board = copy(context.get(Simulation))
    board.known_generations = set(board.known_generations)
    board.advance(context, generations)
    return board


def _cycle(context: Context, frame: Frame, most: int) -> Cycle:
    limits.SCENARIO_GENERATIONS.enforce(most - 1, family=GridError)
    if context.coin is not None:
        raise StepFailure(_("in the long run the coins come from the seed; do not fix their side"))
    cycle = find_cycle(context.automaton, frame.cells, most, frame.generation)
    if cycle is None:
        message = ngettext(
            "no repeat that is free of chance was found within {n} generation",
            "no repeat that is free of chance was found within {n} generations",
            most,
        )
        raise StepFailure(message)
    return cycle


def _follow(context: Context, frame: Frame, generations: int) -> None:
    """The table has borne the claim out. A solution must go the same way, step by step."""
    board = Simulation()
    board.first = board.frame = frame
    for _generation in range(generations if context.on_solution else 0):
        right = context.automaton.advance(board.frame)
        board.advance(context, 1)
        expect_grid(
            context, board, right.within(board.frame.bounds.union(right.cropped().bounds)).cells
        )


def _refuted(cycle: Cycle) -> StepFailure:
    if cycle.dies_out:
        return StepFailure(
            ngettext(
                "it dies out after {n} generation", "it dies out after {n} generations", cycle.start
            )
        )
    if cycle.is_still:
        what = _("it is a still life")
    elif cycle.moves:
        what = _("it is a spaceship with period {period}", period=cycle.period)
    else:
        what = _("it oscillates with period {period}", period=cycle.period)
    if cycle.start:
        what = _(
            "it takes until generation {start} to settle; then {what}", start=cycle.start, what=what
        )
    return StepFailure(what)

"""What a grid does in the long run: it stays still, repeats or dies out."""

from copy import copy

from dtengine import limits
from dtengine.bdd.support import Context, StepFailure
from dtengine.bdd.support.grid_checks import expect_frame
from dtengine.bdd.support.simulation import Simulation
from dtengine.errors import GridError
from dtengine.grid.classify import Cycle, find_cycle
from dtengine.grid.frame import Frame
from dtengine.i18n import _, ngettext

_SEARCHED = 1_000  # generations, unless the step names more


def is_still(context: Context) -> None:
    ahead = copy(context.get(Simulation))  # the scenario's own grid stays where it is
    ahead.known_generations = set(ahead.known_generations)
    frame = ahead.drawn()
    ahead.advance(1)
    expect_frame(ahead, frame)
    cycle = _cycle(context, frame, 1)
    if not cycle.is_still:
        raise StepFailure(_describe(cycle))


def has_period(context: Context, period: int, moves: str = "") -> None:
    """The least period, from the grid as it is now."""
    cycle = _cycle(context, context.get(Simulation).drawn(), max(period, _SEARCHED))
    is_right_kind = {"": True, "yes": cycle.moves, "no": not cycle.moves and period > 1}[moves]
    if cycle.start or cycle.period != period or cycle.dies_out or not is_right_kind:
        raise StepFailure(_describe(cycle))
    _check_solution(context, context.get(Simulation).frame, period)


def dies_out(context: Context, after: int | None = None, within: int | None = None) -> None:
    """Generations count from the grid that was given."""
    simulation = context.get(Simulation)
    simulation.drawn()
    cycle = _cycle(context, simulation.first, max(after or within or 0, _SEARCHED) + 1)
    is_late = within is not None and cycle.start > within
    if not cycle.dies_out or is_late or after not in (None, cycle.start):
        raise StepFailure(_describe(cycle))
    _check_solution(context, simulation.first, cycle.start + 1)


def _cycle(context: Context, frame: Frame, most: int) -> Cycle:
    limits.SCENARIO_GENERATIONS.enforce(most - 1, family=GridError)
    if context.coin is not None:
        raise StepFailure(_("in the long run the coins come from the seed; do not fix their side"))
    cycle = find_cycle(context.get(Simulation).automaton(), frame.cells, most, frame.generation)
    if cycle is None:
        message = ngettext(
            "no repeat that is free of chance was found within {n} generation",
            "no repeat that is free of chance was found within {n} generations",
            most,
        )
        raise StepFailure(message)
    return cycle


def _check_solution(context: Context, frame: Frame, generations: int) -> None:
    """The claim holds for the table, so a solution must give the same grid in each generation."""
    simulation = Simulation(context)
    simulation.first = simulation.frame = frame
    for _generation in range(generations if context.on_solution else 0):
        right = simulation.automaton().advance(simulation.frame)
        simulation.advance(1)
        expect_frame(simulation, right.cropped())


def _describe(cycle: Cycle) -> str:
    start = cycle.start
    if cycle.dies_out:
        return ngettext(
            "it dies out after {n} generation", "it dies out after {n} generations", start
        )
    if cycle.is_still:
        what = _("it is a still life")
    elif cycle.moves:
        what = _("it is a spaceship with period {period}", period=cycle.period)
    else:
        what = _("it oscillates with period {period}", period=cycle.period)
    if start:
        return _("it takes until generation {start} to settle; then {what}", start=start, what=what)
    return what

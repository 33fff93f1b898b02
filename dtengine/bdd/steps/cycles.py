"""What becomes of a grid in the long run."""

from copy import copy

from dtengine import limits
from dtengine.bdd.board import Board
from dtengine.bdd.comparing import expect_grid
from dtengine.bdd.stage import Stage, StepFailure
from dtengine.errors import GridError
from dtengine.grid.classify.cycles import Cycle, find_cycle
from dtengine.grid.frame import Frame
from dtengine.i18n import _, ngettext

PATIENCE = 1_000  # generations, unless the step names more


def is_still(stage: Stage) -> None:
    frame = stage.scene(Board).drawn()
    later = _later(stage, 1)
    expect_grid(stage, later, frame.within(later.frame.box.joined(frame.box)).cells)
    cycle = _cycle(stage, frame, 1)
    if not cycle.is_still:
        raise _refuted(cycle)


def has_period(stage: Stage, period: int, moves: str = "") -> None:
    """The least period, from the grid as it is now."""
    cycle = _cycle(stage, stage.scene(Board).drawn(), max(period, PATIENCE))
    is_right_kind = {"": True, "yes": cycle.moves, "no": not cycle.moves and period > 1}[moves]
    if cycle.start or cycle.period != period or cycle.dies_out or not is_right_kind:
        raise _refuted(cycle)
    _follow(stage, stage.scene(Board).frame, period)


def dies_out(stage: Stage, after: int | None = None, within: int | None = None) -> None:
    """Generations count from the grid that was given."""
    board = stage.scene(Board)
    board.drawn()
    cycle = _cycle(stage, board.first, max(after or within or 0, PATIENCE) + 1)
    is_late = within is not None and cycle.start > within
    if not cycle.dies_out or is_late or after not in (None, cycle.start):
        raise _refuted(cycle)
    _follow(stage, board.first, cycle.start + 1)


def _later(stage: Stage, generations: int) -> Board:
    """A look ahead, which leaves the scenario's own board where it is."""
    board = copy(stage.scene(Board))
    board.spelt_out = set(board.spelt_out)
    board.advance(stage, generations)
    return board


def _cycle(stage: Stage, frame: Frame, most: int) -> Cycle:
    limits.SCENARIO_GENERATIONS.enforce(most - 1, family=GridError)
    if stage.coin is not None:
        raise StepFailure(_("in the long run the coins come from the seed; do not fix their side"))
    cycle = find_cycle(stage.automaton, frame.cells, most, frame.generation)
    if cycle is None:
        message = ngettext(
            "no repeat that is free of chance was found within {n} generation",
            "no repeat that is free of chance was found within {n} generations",
            most,
        )
        raise StepFailure(message)
    return cycle


def _follow(stage: Stage, frame: Frame, generations: int) -> None:
    """The table has borne the claim out. A solution must go the same way, step by step."""
    board = Board()
    board.first = board.frame = frame
    for _generation in range(generations if stage.on_solution else 0):
        right = stage.automaton.advance(board.frame)
        board.advance(stage, 1)
        expect_grid(stage, board, right.within(board.frame.box.joined(right.cropped().box)).cells)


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

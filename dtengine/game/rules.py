"""The rules of one game: its table, its board and its options."""

from dataclasses import dataclass
from functools import cache, cached_property

from dtengine import limits
from dtengine.errors import DtengineError, TableError
from dtengine.formats import load, shipped_tables
from dtengine.game.options import DEFAULT_LIMIT, Edges, ImmigrationOrder, Player, StableBoardRule
from dtengine.grid.automaton import Automaton
from dtengine.i18n import _
from dtengine.model import Table

OPENING_PIECES = 5
INTERVAL = 10  # generations from one immigration to the next
SHORTEST_SIDE = 4  # leaves room for both openings


class GameError(DtengineError):
    """A move, an option or a saved game that the rules do not allow."""


@cache
def immigration() -> Table:
    return load(shipped_tables()["immigration"])


@dataclass(frozen=True)
class GameRules:
    table: Table
    size: tuple[int, int] = (25, 25)
    edges: Edges = Edges.DEAD
    first: ImmigrationOrder = ImmigrationOrder.LARGER
    stable: StableBoardRule = StableBoardRule.CONTINUE
    limit: int = DEFAULT_LIMIT  # the generation at which the larger population wins
    seed: int = 0  # for the computer's choices, and the table's coins

    def __post_init__(self) -> None:
        if not self.table.grid or len(self.table.grid.states) != 1 + len(Player):
            message = _("the game needs a grid table with three states: empty, and one a player")
            raise TableError(message, self.table.position)
        if min(self.size) < SHORTEST_SIDE:
            raise GameError(_("a board has at least {n} rows and {n} columns", n=SHORTEST_SIDE))
        if self.limit < INTERVAL or self.limit % INTERVAL:
            raise GameError(_("the last generation must be 10, 20, 30 or a later immigration"))
        if not 0 <= self.seed < 2**53:  # JavaScript cannot hold a larger integer
            raise GameError(_("a game's seed is a whole number from 0 to {most}", most=2**53 - 1))
        limits.BOARD_SIDE.enforce(max(self.size), family=GameError)
        limits.GAME_GENERATIONS.enforce(self.limit, family=GameError)

    @cached_property
    def automaton(self) -> Automaton:
        return Automaton(self.table, edges=self.edges.value, seed=self.seed)

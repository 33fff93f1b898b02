"""Who sits at the board, and how those that are not people choose a square."""

from collections.abc import Mapping
from random import Random

from dtengine.game import computer, openings
from dtengine.game.state import Game, Square
from dtengine.game.terms import Player, Seat

Seats = Mapping[Player, Seat]


def humans(seats: Seats) -> list[Player]:
    return [player for player in Player if seats[player] is Seat.HUMAN]


def choose(seat: Seat, game: Game) -> Square:
    """The same position and seed give the same square, after an undo or a resume too."""
    chance = Random(f"{game.rules.seed}/{len(game.moves)}")
    return (_at_random if seat is Seat.RANDOM else computer.choose)(game, chance)


def _at_random(game: Game, chance: Random) -> Square:
    """Opens with a living pattern, and then adds pieces beside its own."""
    if game.generation == 0 and (plans := openings.plans(game, chance)):
        return chance.choice(plans[0])
    empty = game.board == 0
    beside = empty & computer.near(game, game.board == game.due[0], 1)
    return chance.choice(openings.squares(beside if beside.any() else empty))

"""How the computer and the random player choose a square."""

from collections.abc import Mapping
from random import Random

from dtengine.game import computer, openings
from dtengine.game.options import Player, PlayerType
from dtengine.game.state import Game, Square

PlayerTypes = Mapping[Player, PlayerType]


def humans(player_types: PlayerTypes) -> list[Player]:
    return [player for player in Player if player_types[player] is PlayerType.HUMAN]


def choose(player_type: PlayerType, game: Game) -> Square:
    """The same position and seed give the same square, after an undo or a resume too."""
    rng = Random(f"{game.rules.seed}/{len(game.moves)}")
    return (_at_random if player_type is PlayerType.RANDOM else computer.choose)(game, rng)


def _at_random(game: Game, rng: Random) -> Square:
    """Opens with a living pattern, and then adds pieces beside its own."""
    if game.generation == 0 and (plans := openings.plans(game, rng)):
        return rng.choice(plans[0])
    empty = game.board == 0
    beside = empty & computer.near(game, game.board == game.due[0], 1)
    return rng.choice(openings.squares(beside if beside.any() else empty))

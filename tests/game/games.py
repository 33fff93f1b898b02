"""Games to test with."""

from dtengine.game import players
from dtengine.game.rules import GameRules, immigration
from dtengine.game.state import Game

# Black's boat lasts, and White's diagonal is gone by generation 3. Squares count from 1.
BOAT = [(1, 2), (2, 1), (2, 3), (3, 1), (3, 2)]
DIAGONAL = [(n, n + 5) for n in range(1, 6)]
FAR_BOAT = [(row + 6, column + 6) for row, column in BOAT]


def in_turn(black, white):
    return [square for pair in zip(black, white, strict=True) for square in pair]


def new(**rules):
    return Game.new(GameRules(immigration(), **rules))


def opened(black, white, **rules):
    game = new(**rules)
    for row, column in in_turn(black, white):
        game = game.place((row - 1, column - 1))
    return game


def run_on(game):
    """To the next immigration, or the end."""
    while not game.due and not game.result:
        game = game.step()
    return game


def played_out(game, player_type):
    while not (game := run_on(game)).result:
        game = game.place(players.choose(player_type, game))
    return game

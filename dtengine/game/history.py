"""Undo and replay. The rules and the moves fix a whole game, so it is simply played again."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator

from dtengine.game.options import Player
from dtengine.game.rules import GameError, GameRules
from dtengine.game.state import Game, Square
from dtengine.i18n import _


def positions(rules: GameRules, squares: Iterable[Square], generation: int) -> Iterator[Game]:
    """Every position from the empty board, through all the moves, and on to that generation."""
    yield (game := Game.new(rules))
    for square in squares:
        while not game.due and not game.result:
            yield (game := game.step())
        yield (game := game.place(square))
    while game.generation < generation:
        yield (game := game.step())


def replay_moves(rules: GameRules, squares: Iterable[Square], generation: int) -> Game:
    return deque(positions(rules, squares, generation), maxlen=1).pop()


def positions_so_far(game: Game) -> Iterator[Game]:
    return positions(game.rules, [move.square for move in game.moves], game.generation)


def undo(game: Game, players: Collection[Player] = tuple(Player)) -> Game:
    """The position before the last piece that one of these players placed."""
    theirs = [at for at, move in enumerate(game.moves) if move.player in players]
    if not theirs:
        raise GameError(_("there is no move to take back"))
    *kept, last = game.moves[: theirs[-1] + 1]
    return replay_moves(game.rules, [move.square for move in kept], last.generation)

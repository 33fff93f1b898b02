"""Five-piece patterns that live. None is written here: the table is asked which do."""

from functools import lru_cache
from itertools import combinations, product
from random import Random

import numpy as np

from dtengine.game.rules import INTERVAL, OPENING_PIECES, Player, Rules
from dtengine.game.state import Game, Square
from dtengine.grid.frame import Cells

Plan = tuple[Square, ...]  # squares that one player means to fill

_BOX = 4  # the patterns tried are all that fit a square of this side
_MARGIN = 6  # room for them to grow in


def plans(game: Game, chance: Random) -> list[Plan]:
    """The ways in which the player to move can still finish a living pattern, shuffled."""
    own, free = set(squares(game.board == game.due[0])), squares(game.board == 0)
    found = []
    for pattern in living_patterns(game.rules):
        for top, left in pattern:
            row, column = min(own) if own else chance.choice(free)
            placed = {(row + down - top, column + right - left) for down, right in pattern}
            if own <= placed and all(_is_free(game.board, square) for square in placed - own):
                found.append(tuple(sorted(placed - own)))
    chance.shuffle(found)
    return [plan for plan in found if plan]


@lru_cache(maxsize=8)
def living_patterns(rules: Rules) -> list[Plan]:
    """Those that, left alone, still have a piece at the second immigration."""
    every = combinations(product(range(_BOX), repeat=2), OPENING_PIECES)
    patterns = [pattern for pattern in every if _is_in_the_corner(pattern)]
    empty = np.zeros((_BOX + 2 * _MARGIN,) * 2, np.uint8)
    boards = np.roll(filled(empty, patterns, Player.BLACK), _MARGIN, axis=(1, 2))
    lives = rules.automaton.run_batch(boards, 2 * INTERVAL).any(axis=(1, 2))
    return [pattern for pattern, does in zip(patterns, lives, strict=True) if does]


def filled(board: Cells, choices: list[Plan], player: Player) -> Cells:
    """A stack of boards: for each plan, this one with the player's pieces on its squares."""
    boards = np.repeat(board[np.newaxis], len(choices), axis=0)
    places = [(at, *square) for at, plan in enumerate(choices) for square in plan]
    boards[tuple(np.transpose(places))] = player
    return boards


def squares(where: np.ndarray) -> list[Square]:
    return [(row, column) for row, column in np.argwhere(where).tolist()]


def _is_in_the_corner(pattern: Plan) -> bool:
    """Any other is one of these, moved."""
    return not any(map(min, zip(*pattern, strict=True)))


def _is_free(board: Cells, square: Square) -> bool:
    return all(0 <= at < side for at, side in zip(square, board.shape, strict=True)) and (
        not board[square]
    )

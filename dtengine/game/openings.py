"""Openings are five-piece patterns that survive. They are found by running the table."""

from functools import lru_cache
from itertools import combinations, product
from random import Random

import numpy as np

from dtengine.game.options import Player
from dtengine.game.rules import INTERVAL, OPENING_PIECES, GameRules
from dtengine.game.state import Game, Square
from dtengine.grid.frame import Cells

Plan = tuple[Square, ...]  # squares that one player means to fill

_SIDE = 4  # the patterns tried are all that fit a square of this side
_MARGIN = 6  # room for them to grow in


def plans(game: Game, rng: Random) -> list[Plan]:
    """The ways in which the player to move can still finish a living pattern, shuffled."""
    own, empty = set(squares(game.board == game.due[0])), squares(game.board == 0)
    usable, found = own.union(empty), []
    for pattern in living_patterns(game.rules):
        for top, left in pattern:  # each of its pieces in turn is laid on one square
            row, column = min(own) if own else rng.choice(empty)
            placed = {(row + down - top, column + right - left) for down, right in pattern}
            if own < placed <= usable:
                found.append(tuple(sorted(placed - own)))
    rng.shuffle(found)
    return found


@lru_cache(maxsize=8)
def living_patterns(rules: GameRules) -> list[Plan]:
    """The patterns that still have a piece at the second immigration, with no opponent."""
    every = combinations(product(range(_SIDE), range(_SIDE)), OPENING_PIECES)
    # A pattern that does not touch both the top and the left is a shifted copy of one that does.
    patterns = [p for p in every if min(r for r, _c in p) == min(c for _r, c in p) == 0]
    empty = np.zeros((_SIDE + 2 * _MARGIN,) * 2, np.uint8)
    boards = np.roll(boards_with(empty, patterns, Player.BLACK), _MARGIN, axis=(1, 2))
    lives = rules.automaton.run_batch(boards, 2 * INTERVAL).any(axis=(1, 2))
    return [patterns[at] for at in np.flatnonzero(lives)]


def boards_with(board: Cells, choices: list[Plan], player: Player) -> Cells:
    """A stack of boards: for each plan, this one with the player's pieces on its squares."""
    boards = np.repeat(board[np.newaxis], len(choices), axis=0)
    places = [(at, *square) for at, plan in enumerate(choices) for square in plan]
    boards[tuple(np.transpose(places))] = player
    return boards


def squares(where: np.ndarray) -> list[Square]:
    return [(row, column) for row, column in np.argwhere(where).tolist()]

"""The computer player. It puts each possible move on its own board, and runs them as a batch.

Its effort is counted in squares and not in seconds, so that a seed always gives the same game.
"""

from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from dtengine.game import openings
from dtengine.game.openings import Plan, boards_with, squares
from dtengine.game.options import Edges, Player
from dtengine.game.rules import INTERVAL
from dtengine.game.state import Game, Square
from dtengine.grid.frame import Cells

Scores = NDArray[np.float64]

EFFORT = 2_400_000  # squares, over all the boards that one move may try
REACH = 2  # a piece further than this from all others shares no neighbour with any
OPENING_DISTANCE = 5  # how far from the opponent it likes to open
FINALISTS = 8  # the moves that are tried against the opponent's replies
WEIGHTS = (1.0, 0.6, 0.3)  # of the next immigrations; the later ones are less certain
WIN_SCORE = 10.0


def choose(game: Game, rng: Random) -> Square:
    # A fresh automaton has done little work, so it does not pause the game to compile with Numba.
    game = replace(game, rules=replace(game.rules))
    is_opening = game.due.count(game.due[0]) > 1
    if is_opening and (plans := openings.plans(game, rng)):
        return rng.choice(_best_opening(game, plans))
    return _best_piece(game, rng)


def near(game: Game, pieces: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    """The squares that are within reach of some piece."""
    wraps = game.rules.edges is Edges.WRAP
    padded = np.pad(pieces, reach, "wrap") if wraps else np.pad(pieces, reach)
    windows = np.lib.stride_tricks.sliding_window_view(padded, pieces.shape)
    return np.asarray(windows.any(axis=(0, 1)))


def _best_opening(game: Game, plans: list[Plan]) -> Plan:
    """The plan that grows most alone. It keeps away from the opponent's unfinished opening."""
    player = game.due[0]
    crowded = near(game, game.board == player.other, OPENING_DISTANCE)
    distant = [plan for plan in plans if not any(crowded[square] for square in plan)]
    plans = (distant or plans)[: EFFORT // game.board.size // 3]
    alone = np.where(game.board == player, game.board, 0)
    return plans[np.argmax(_scores(game, boards_with(alone, plans, player), player))]


def _best_piece(game: Game, rng: Random) -> Square:
    player, boards_allowed = game.due[0], EFFORT // game.board.size
    choices = _single_pieces(game, game.board, rng)[: boards_allowed // 3]
    boards = boards_with(game.board, choices, player)
    best: list[int] = np.argsort(-_scores(game, boards, player), stable=True)[:FINALISTS].tolist()
    if game.due == (player, player.other):  # the opponent places last
        replies = (boards_allowed - len(choices)) // FINALISTS
        best = sorted(best, key=lambda at: -_after_best_reply(game, boards[at], replies, rng))
    return choices[best[0]][0]


def _single_pieces(game: Game, board: Cells, rng: Random) -> list[Plan]:
    """Each empty square near a piece, and one distant square, which works as a pass."""
    matters = near(game, board > 0, REACH)
    found = squares(matters & (board == 0))
    rng.shuffle(found)
    return [(square,) for square in squares(~matters)[:1] + found]


def _after_best_reply(game: Game, board: Cells, most: int, rng: Random) -> float:
    player = game.due[0]
    replies = _single_pieces(game, board, rng)[:most]
    return float(_scores(game, boards_with(board, replies, player.other), player).min())


def _scores(game: Game, boards: Cells, player: Player) -> Scores:
    """For each board, the player's lead at the coming immigrations, as a share of all pieces."""
    scores = np.zeros(len(boards))
    starts = range(game.generation, game.rules.limit, INTERVAL)
    for start, weight in zip(starts, WEIGHTS, strict=False):
        boards = game.rules.automaton.run_batch(boards, INTERVAL, start)
        own, theirs = ((boards == each).sum(axis=(1, 2)) for each in (player, player.other))
        scores += weight * (own - theirs) / (own + theirs + 10)
        ending = np.sign(own) - np.sign(theirs)  # 1 if the player is left alone, -1 if the other is
        scores += weight * ending * (WIN_SCORE if start == game.generation else 0.5)
    return scores

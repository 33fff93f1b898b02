import numpy as np
import pytest

from dtengine.game import Edges, Player, PlayerType, openings
from dtengine.game.players import choose
from dtengine.game.state import Game
from tests.game.games import BOAT, FAR_BOAT, new, opened, played_out, run_on
from tests.seeds import seeds


def test_living_patterns_are_found_by_running_the_table():
    living = {frozenset(pattern) for pattern in openings.living_patterns(new().rules)}
    assert {(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)} in living  # the R-pentomino
    assert {(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)} in living  # the glider
    assert {(0, 0), (0, 1), (0, 2), (0, 3), (1, 1)} not in living  # gone in three


@pytest.mark.parametrize("seed", seeds(2))
def test_the_random_player_opens_with_a_living_pattern(seed):
    game = new(seed=seed)
    while game.due:
        game = game.place(choose(PlayerType.RANDOM, game))
    pieces = np.argwhere(game.board == Player.BLACK)
    shape = tuple(map(tuple, (pieces - pieces.min(axis=0)).tolist()))
    assert shape in openings.living_patterns(game.rules)


@pytest.mark.parametrize("seed", seeds(4))
def test_the_random_player_adds_pieces_beside_its_own(seed):
    game = run_on(opened(BOAT, FAR_BOAT, seed=seed))
    own = np.argwhere(game.board == game.turn)
    assert np.abs(own - choose(PlayerType.RANDOM, game)).max(axis=1).min() == 1


def test_the_computer_finds_the_piece_that_wins():
    board = np.zeros((12, 12), np.uint8)
    board[1:3, 1:3], board[8:10, 8:10] = Player.BLACK, Player.WHITE
    game = Game(new(size=(12, 12)).rules, board, 10, due=(Player.WHITE,))
    assert run_on(game.place(choose(PlayerType.COMPUTER, game))).result.winner is Player.WHITE


def test_the_computer_allows_for_the_reply():
    """Any lone block can be killed with one piece, so the first to move must see to that."""
    board = np.zeros((12, 12), np.uint8)
    board[1:3, 1:3], board[8:10, 8:10] = Player.BLACK, Player.WHITE
    game = Game(new(size=(12, 12)).rules, board, 10, due=(Player.BLACK, Player.WHITE))
    game = game.place(choose(PlayerType.COMPUTER, game))
    endings = [run_on(game.place(reply)).result for reply in openings.squares(game.board == 0)]
    assert Player.WHITE not in [ending.winner for ending in endings if ending]


@pytest.mark.parametrize("player_type", [PlayerType.COMPUTER, PlayerType.RANDOM])
@pytest.mark.parametrize(("size", "edges"), [((4, 4), Edges.DEAD), ((4, 9), Edges.WRAP)])
def test_a_seed_gives_one_legal_game_on_any_board(player_type, size, edges):
    start = new(size=size, edges=edges, limit=20, seed=7)
    one, again = played_out(start, player_type), played_out(start, player_type)
    assert len(one.moves) >= 10
    assert one.moves == again.moves


def test_seeds_differ():
    assert len({choose(PlayerType.COMPUTER, new(seed=seed)) for seed in range(2)}) > 1

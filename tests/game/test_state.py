"""The rules themselves are specified in features/immigration.feature. These are the corners."""

from dataclasses import replace

import numpy as np
import pytest

from dtengine.errors import DtengineError
from dtengine.formats import load, loads
from dtengine.game import Player, PlayerType
from dtengine.game.history import positions_so_far, undo
from dtengine.game.rules import GameError, GameRules
from dtengine.game.state import Game
from tests.game.games import BOAT, DIAGONAL, FAR_BOAT, new, opened, played_out, run_on

FROZEN = "@states dead ., black B, white W\ncell\n- * unchanged\n"


def test_a_move_leaves_the_old_game_as_it_was():
    before = new()
    after = before.place((0, 0))
    assert (before.board.sum(), before.turn, before.moves) == (0, Player.BLACK, ())
    assert (after.board.sum(), after.turn) == (1, Player.WHITE)


@pytest.mark.parametrize("square", [(-1, 0), (0, -1), (25, 0), (0, 25), (10**30, 0)])
def test_a_square_off_the_board_is_refused(square):
    with pytest.raises(GameError, match="off the board"):
        new().place(square)


def test_no_generation_passes_while_a_piece_is_due_or_after_the_end():
    with pytest.raises(GameError, match="has to be placed"):
        new().step()
    with pytest.raises(GameError, match="is over"):
        run_on(opened(BOAT, DIAGONAL)).step()


@pytest.mark.parametrize(("empty", "due"), [(0, ()), (1, (Player.WHITE,))])
def test_only_as_many_immigrate_as_there_is_room_for(empty, due):
    board = np.array([0] * empty + [1] + [2] * (15 - empty), np.uint8).reshape(4, 4)
    game = Game(GameRules(loads(FROZEN)[0], (4, 4)), board, generation=9).step()
    assert (game.due, game.result) == (due, None)


def test_the_table_drives_the_game():
    frozen = opened(BOAT, DIAGONAL)
    frozen = run_on(replace(frozen, rules=GameRules(loads(FROZEN)[0])))
    assert (frozen.result, frozen.population(Player.WHITE)) == (None, 5)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"size": (3, 25)}, "at least 4"),
        ({"size": (25, 101)}, "limit of 100"),
        ({"limit": 0}, "last generation"),
        ({"limit": 25}, "last generation"),
        ({"limit": 1010}, "limit of 1,000"),
        ({"seed": -1}, "seed"),
    ],
)
def test_rules_that_make_no_game_are_refused(rules, message):
    with pytest.raises(GameError, match=message):
        new(**rules)


def test_a_table_must_have_a_state_for_each_player():
    with pytest.raises(DtengineError, match="three states"):
        GameRules(load("life"))


def test_undo_goes_back_over_generations_and_the_computers_reply():
    moment = run_on(opened(BOAT, FAR_BOAT))
    later = run_on(moment.place((20, 20)).place((22, 2)))
    back = undo(later, [moment.turn])
    assert (later.generation, back.generation, back.due) == (20, 10, moment.due)
    assert np.array_equal(back.board, moment.board)
    assert undo(later).turn is moment.turn.other
    with pytest.raises(GameError, match="no move"):
        undo(new().place((0, 0)), [Player.WHITE])


def test_the_past_of_a_game_with_coins_is_as_it_was_played():
    game = played_out(
        Game.new(GameRules(load("two-strains"), (9, 9), limit=30, seed=4)), PlayerType.RANDOM
    )
    *earlier, last = positions_so_far(game)
    assert len(earlier) == len(game.moves) + game.generation
    assert np.array_equal(last.board, game.board)
    assert last.result == game.result

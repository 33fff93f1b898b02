"""Immigration: start a game with the scenario's table, make moves, and check the position."""

from dataclasses import replace
from typing import Any

import numpy as np

from dtengine.bdd.support import Context, NotUnderstood, State, StepArgument, StepFailure, indented
from dtengine.bdd.support.drawings import read_drawing
from dtengine.game import Edges, ImmigrationOrder, Player, StableBoardRule
from dtengine.game.history import replay_moves
from dtengine.game.openings import squares
from dtengine.game.rules import OPENING_PIECES, GameError, GameRules
from dtengine.game.state import Game
from dtengine.game.text import position_text, status_text
from dtengine.grid.frame import Cells
from dtengine.i18n import _
from dtengine.report.grids import marked_rows


class _Current(State):
    game: Game | None = None


def new_game(context: Context) -> None:
    _start(context, Game.new(_rules(context)))


def opened_game(context: Context, argument: StepArgument) -> None:
    """The players place the drawn pieces in turn."""
    board = read_drawing(context.spec, argument)
    pieces = [squares(board == player) for player in Player]
    if any(len(own) != OPENING_PIECES for own in pieces):
        raise StepFailure(_("an opening has {n} pieces of each player", n=OPENING_PIECES))
    in_turn = [square for pair in zip(*pieces, strict=True) for square in pair]
    _start(context, replay_moves(_rules(context, board), in_turn, 0))


def game_in_progress(context: Context, generation: int, argument: StepArgument) -> None:
    board = read_drawing(context.spec, argument)
    _start(context, Game(_rules(context, board), board, generation))


def who_is_first(context: Context, first: str) -> None:
    _change_rules(context, first=ImmigrationOrder(first))


def stability_ends_it(context: Context, stable: str) -> None:
    _change_rules(context, stable=StableBoardRule(stable))


def last_generation(context: Context, limit: int) -> None:
    _change_rules(context, limit=limit)


def places(context: Context, player: str, row: int, column: int) -> None:
    has_the_turn(context, player)
    context.get(_Current).game = _game(context).place((row - 1, column - 1))


def play_goes_on(context: Context, generation: int) -> None:
    game = _game(context)
    while game.generation < generation and not game.due and not game.result:
        game = game.step()
    context.get(_Current).game = game
    _expect(context, game.generation == generation)


def has_size(context: Context, rows: int, columns: int) -> None:
    _expect(context, _game(context).board.shape == (rows, columns))


def has_the_turn(context: Context, player: str = "") -> None:
    _expect(context, _game(context).turn is _player(player))


def cannot_place(context: Context, player: str, row: int, column: int) -> None:
    try:
        mover = _game(context).place((row - 1, column - 1)).moves[-1].player
    except GameError:
        return
    _expect(context, mover is not _player(player))


def has_pieces(context: Context, player: str, count: int) -> None:
    _expect(context, _game(context).population(Player[player.upper()]) == count)


def position_is(context: Context, argument: StepArgument) -> None:
    _expect(context, np.array_equal(_game(context).board, read_drawing(context.spec, argument)))


def marks_are(context: Context, argument: StepArgument) -> None:
    """As `play --step` draws them: `-B` for a black piece that dies, `+W` for a white one born."""
    game = _game(context)
    lines = argument.strip().splitlines() if isinstance(argument, str) else map("".join, argument)
    drawn = marked_rows(game.board, game.next_board(), context.spec, colour=False)
    said, found = (["".join(line.split()) for line in each] for each in (lines, drawn))
    _expect(context, said == found, marked=True)


def ends(context: Context, player: str = "") -> None:
    result = _game(context).result
    _expect(context, result is not None and result.winner is _player(player))


def goes_on(context: Context) -> None:
    _expect(context, _game(context).result is None)


def _start(context: Context, game: Game) -> None:
    context.forget(_Current)
    context.get(_Current).game = game


def _rules(context: Context, board: Cells | None = None) -> GameRules:
    if context.edges not in [*Edges]:
        raise StepFailure(_("the game's board cannot grow"))
    size = GameRules.size if board is None else (len(board), len(board[0]))
    return GameRules(context.table, size, Edges(context.edges), seed=context.seed)


def _change_rules(context: Context, **changes: Any) -> None:
    game = _game(context)
    context.get(_Current).game = replace(game, rules=replace(game.rules, **changes))


def _game(context: Context) -> Game:
    game = context.get(_Current).game
    if game is None:
        raise NotUnderstood(_("no game was given"))
    if (game.rules.edges, game.rules.seed) != (context.edges, context.seed):
        raise StepFailure(_("give the edges and the seed before the game"))
    return game


def _player(name: str) -> Player | None:
    return Player[name.upper()] if name else None


def _expect(context: Context, holds: bool, marked: bool = False) -> None:
    if not holds:
        game = _game(context)
        lines = [*position_text(game, marked).split("\n"), status_text(game)]
        raise StepFailure(_("the game stands otherwise:"), *indented(lines))

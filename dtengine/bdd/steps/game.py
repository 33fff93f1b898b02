"""Immigration: a game under the scenario's table, its moves, and how it stands."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtengine.bdd.drawings import read_drawing
from dtengine.bdd.explaining import indented
from dtengine.bdd.stage import Drawing, NotUnderstood, Stage, StepFailure
from dtengine.game import wording
from dtengine.game.drawing import position_text
from dtengine.game.history import replayed
from dtengine.game.openings import squares
from dtengine.game.rules import OPENING_PIECES, GameError, Rules
from dtengine.game.state import Game
from dtengine.game.terms import Edges, First, Player, Stable
from dtengine.grid.frame import Cells
from dtengine.i18n import _
from dtengine.report.grids import marked_rows


@dataclass
class Sitting:
    game: Game | None = None


def new_game(stage: Stage) -> None:
    stage.scene(Sitting).game = Game.new(_rules(stage))


def opened_game(stage: Stage, drawing: Drawing) -> None:
    """The pieces are placed in turn, as they would be."""
    board = read_drawing(stage.spec, drawing)
    pieces = [squares(board == player) for player in Player]
    if any(len(own) != OPENING_PIECES for own in pieces):
        raise StepFailure(_("an opening has {n} pieces of each player", n=OPENING_PIECES))
    in_turn = [square for pair in zip(*pieces, strict=True) for square in pair]
    stage.scene(Sitting).game = replayed(_rules(stage, board), in_turn, 0)


def game_in_progress(stage: Stage, generation: int, drawing: Drawing) -> None:
    board = read_drawing(stage.spec, drawing)
    stage.scene(Sitting).game = Game(_rules(stage, board), board, generation)


def who_is_first(stage: Stage, first: str) -> None:
    _agree(stage, first=First(first))


def stability_ends_it(stage: Stage, stable: str) -> None:
    _agree(stage, stable=Stable(stable))


def last_generation(stage: Stage, limit: int) -> None:
    _agree(stage, limit=limit)


def places(stage: Stage, player: str, row: int, column: int) -> None:
    has_the_turn(stage, player)
    stage.scene(Sitting).game = _game(stage).place((row - 1, column - 1))


def play_goes_on(stage: Stage, generation: int) -> None:
    game = _game(stage)
    while game.generation < generation and not game.due and not game.result:
        game = game.step()
    _expect(game, game.generation == generation)
    stage.scene(Sitting).game = game


def has_size(stage: Stage, rows: int, columns: int) -> None:
    _expect(game := _game(stage), game.board.shape == (rows, columns))


def has_the_turn(stage: Stage, player: str = "") -> None:
    _expect(game := _game(stage), game.turn is _player(player))


def cannot_place(stage: Stage, player: str, row: int, column: int) -> None:
    game = _game(stage)
    try:
        mover = game.place((row - 1, column - 1)).moves[-1].player
    except GameError:
        return
    _expect(game, mover is not _player(player))


def has_pieces(stage: Stage, player: str, count: int) -> None:
    _expect(game := _game(stage), game.population(Player[player.upper()]) == count)


def position_is(stage: Stage, drawing: Drawing) -> None:
    _expect(game := _game(stage), np.array_equal(game.board, read_drawing(stage.spec, drawing)))


def marks_are(stage: Stage, drawing: Drawing) -> None:
    """As `play --step` draws them: `-B` for a black piece that dies, `+W` for a white one born."""
    game = _game(stage)
    lines = drawing.strip().splitlines() if isinstance(drawing, str) else map("".join, drawing)
    drawn = marked_rows(game.board, game.next_board(), stage.spec, colour=False)
    said, found = (["".join(line.split()) for line in each] for each in (lines, drawn))
    _expect(game, said == found, marked=True)


def ends(stage: Stage, player: str = "") -> None:
    game = _game(stage)
    _expect(game, game.result is not None and game.result.winner is _player(player))


def goes_on(stage: Stage) -> None:
    _expect(game := _game(stage), game.result is None)


def _rules(stage: Stage, board: Cells | None = None) -> Rules:
    if stage.edges not in [*Edges]:
        raise StepFailure(_("the game's board cannot grow"))
    size = Rules.size if board is None else (len(board), len(board[0]))
    return Rules(stage.table, size, Edges(stage.edges), seed=stage.seed)


def _agree(stage: Stage, **terms: Any) -> None:
    game = _game(stage)
    stage.scene(Sitting).game = replace(game, rules=replace(game.rules, **terms))


def _game(stage: Stage) -> Game:
    game = stage.scene(Sitting).game
    if game is None:
        raise NotUnderstood(_("no game was given"))
    if (game.rules.edges, game.rules.seed) != (stage.edges, stage.seed):
        raise StepFailure(_("give the edges and the seed before the game"))
    return game


def _player(name: str) -> Player | None:
    return Player[name.upper()] if name else None


def _expect(game: Game, is_so: bool, marked: bool = False) -> None:
    if not is_so:
        lines = [*position_text(game, marked).split("\n"), wording.status(game)]
        raise StepFailure(_("the game stands otherwise:"), *indented(lines))

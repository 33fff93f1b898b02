"""A game in words, for the terminal and the workbench alike."""

from dtengine.game.rules import OPENING_PIECES
from dtengine.game.state import Game, Move, Reason, square_text
from dtengine.game.terms import Player
from dtengine.i18n import N_, _

_NAMES = {Player.BLACK: N_("Black"), Player.WHITE: N_("White")}
_VERDICTS = {Player.BLACK: N_("Black wins"), Player.WHITE: N_("White wins"), None: N_("A draw")}
_TURNS = {Player.BLACK: N_("Black to place"), Player.WHITE: N_("White to place")}
_MOVES = {Player.BLACK: N_("Black places {square}."), Player.WHITE: N_("White places {square}.")}
_REASONS = {
    Reason.ALONE: N_("Only one population is left at generation {n}."),
    Reason.EXTINCT: N_("Both populations have died out by generation {n}."),
    Reason.STABLE: N_("The board is stable at generation {n}."),
    Reason.LIMIT: N_("Generation {n} is the last, so the populations are counted."),
}


def name(player: Player) -> str:
    return _(_NAMES[player])


def headline(game: Game) -> str:
    if game.result:
        return _(_VERDICTS[game.result.winner])
    return _(_TURNS[game.turn]) if game.turn else _("Life goes on")


def detail(game: Game) -> str:
    if game.result:
        return _(_REASONS[game.result.reason], n=game.generation)
    if not game.turn:
        return _("The next immigration is at generation {n}.", n=game.next_immigration)
    if game.generation:
        return _("Immigration: each player adds one piece.")
    piece = OPENING_PIECES - game.due.count(game.turn) + 1
    return _("The opening: piece {n} of {pieces}.", n=piece, pieces=OPENING_PIECES)


def status(game: Game) -> str:
    return f"{headline(game)}. {detail(game)}"


def move_text(move: Move) -> str:
    return _(_MOVES[move.player], square=square_text(move.square))

"""A game as text, for the terminal and the workbench."""

from dtengine.game.options import Player
from dtengine.game.rules import OPENING_PIECES
from dtengine.game.state import Game, Move, Reason, square_text
from dtengine.grid.frame import Frame
from dtengine.i18n import N_, _
from dtengine.report import paint
from dtengine.report.grids import marks_text
from dtengine.text import printable

_STYLES = ("faint", "warning", "note")  # of the empty squares, and of each player's pieces
_NAMES = {Player.BLACK: N_("Black"), Player.WHITE: N_("White")}
_RESULTS = {Player.BLACK: N_("Black wins"), Player.WHITE: N_("White wins"), None: N_("A draw")}
_TURNS = {Player.BLACK: N_("Black to place"), Player.WHITE: N_("White to place")}
_MOVES = {Player.BLACK: N_("Black places {square}."), Player.WHITE: N_("White places {square}.")}
_REASONS = {
    Reason.ALONE: N_("Only one population is left at generation {n}."),
    Reason.EXTINCT: N_("Both populations have died out by generation {n}."),
    Reason.STABLE: N_("The board is stable at generation {n}."),
    Reason.LIMIT: N_("Generation {n} is the last, so the populations are counted."),
}


def headline_text(game: Game) -> str:
    if game.result:
        return _(_RESULTS[game.result.winner])
    return _(_TURNS[game.turn]) if game.turn else _("Life goes on")


def detail_text(game: Game) -> str:
    if game.result:
        return _(_REASONS[game.result.reason], n=game.generation)
    if not game.turn:
        return _("The next immigration is at generation {n}.", n=game.next_immigration)
    if game.generation:
        return _("Immigration: each player adds one piece.")
    piece = OPENING_PIECES - game.due.count(game.turn) + 1
    return _("The opening: piece {n} of {pieces}.", n=piece, pieces=OPENING_PIECES)


def status_text(game: Game) -> str:
    return f"{headline_text(game)}. {detail_text(game)}"


def move_text(move: Move) -> str:
    return _(_MOVES[move.player], square=square_text(move.square))


def position_text(game: Game, marked: bool = False, colour: bool = False) -> str:
    """The board. With `marked`, it shows the births and deaths of the next generation."""
    spec, (rows, columns) = game.rules.automaton.spec, game.board.shape
    symbols = [state.symbol for state in spec.states]
    if marked:  # a grid of one column gives a line for each square, and then the legend
        before, after = (Frame(each.reshape(-1, 1)) for each in (game.board, game.next_board()))
        squares = marks_text(before, after, spec, colour).split("\n")
    else:
        squares = [" " + paint(symbols[state], _STYLES[state], colour) for state in game.board.flat]
    lines = ["   " + "".join(f"{n:>3}" for n in range(1, columns + 1))]
    lines += [f"{n + 1:>3} " + " ".join(squares[n * columns :][:columns]) for n in range(rows)]
    return "\n".join([*lines, printable(_populations(game, symbols)), *squares[rows * columns :]])


def _populations(game: Game, symbols: list[str]) -> str:
    sizes = (f"{_(_NAMES[p])} ({symbols[p]}) {game.population(p)}" for p in Player)
    return _("Generation {n}: {populations}", n=game.generation, populations=", ".join(sizes))

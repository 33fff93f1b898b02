"""A position as text, with its rows and columns numbered."""

from dtengine.game import wording
from dtengine.game.state import Game
from dtengine.game.terms import Player
from dtengine.grid.frame import Frame
from dtengine.i18n import _
from dtengine.report import paint
from dtengine.report.grids import marks_text
from dtengine.text import printable

_STYLES = ("faint", "warning", "note")  # of the empty squares, and of each player's pieces


def position_text(game: Game, marked: bool = False, colour: bool = False) -> str:
    """With `marked`, it shows what the next generation will bring."""
    spec, (rows, columns) = game.rules.automaton.spec, game.board.shape
    symbols = [state.symbol for state in spec.states]
    if marked:  # as one long column, which gives a line for each square, and then the key
        before, after = (Frame(each.reshape(-1, 1)) for each in (game.board, game.next_board()))
        squares = marks_text(before, after, spec, colour).split("\n")
    else:
        squares = [" " + paint(symbols[state], _STYLES[state], colour) for state in game.board.flat]
    lines = ["   " + "".join(f"{n:>3}" for n in range(1, columns + 1))]
    lines += [f"{n + 1:>3} " + " ".join(squares[n * columns :][:columns]) for n in range(rows)]
    return "\n".join([*lines, printable(_census(game, symbols)), *squares[rows * columns :]])


def _census(game: Game, symbols: list[str]) -> str:
    sizes = (f"{wording.name(p)} ({symbols[p]}) {game.population(p)}" for p in Player)
    return _("Generation {n}: {populations}", n=game.generation, populations=", ".join(sizes))

"""A position as text, with its rows and columns numbered."""

from dtengine.game import wording
from dtengine.game.rules import Player
from dtengine.game.state import Game
from dtengine.grid.why import Mark, marks
from dtengine.i18n import _
from dtengine.report.style import paint
from dtengine.text import printable

# A mark stands after its square, so that the piece under it still shows.
_SIGNS = {Mark.NONE: " ", Mark.BIRTH: "+", Mark.DEATH: "x", Mark.CHANGE: "~"}
_MARK_STYLES = {Mark.BIRTH: "note", Mark.DEATH: "error", Mark.CHANGE: "warning"}
_STATE_STYLES = ("faint", "strong", "good")


def position_text(game: Game, marked: bool = False, colour: bool = False) -> str:
    """With `marked`, it shows what the next generation will bring."""
    symbols = [state.symbol for state in game.rules.automaton.world.states]
    fates = marks(game.board, game.next_board() if marked else game.board)

    def square(state: int, mark: Mark) -> str:
        style = _MARK_STYLES.get(mark, _STATE_STYLES[state])
        return " " + paint(symbols[state] + _SIGNS[mark], style, colour)

    numbers = "".join(f"{n:>2} " for n in range(1, game.board.shape[1] + 1))
    rows = [
        f"{n:>3}{''.join(map(square, states, row_marks))}".rstrip()
        for n, (states, row_marks) in enumerate(zip(game.board, fates, strict=True), 1)
    ]
    key = [_("Marks: x dies, + is born.")] if marked else []
    key += [_("A piece marked ~ changes side.")] if (fates == Mark.CHANGE).any() else []
    return "\n".join([f"   {numbers}".rstrip(), *rows, printable(_census(game, symbols)), *key])


def _census(game: Game, symbols: list[str]) -> str:
    sizes = (f"{wording.name(p)} ({symbols[p]}) {game.population(p)}" for p in Player)
    return _("Generation {n}: {populations}", n=game.generation, populations=", ".join(sizes))

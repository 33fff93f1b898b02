"""A game is immutable: `place` and `step` each return a new one."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from dtengine.game.options import ImmigrationOrder, Player, StableBoardRule
from dtengine.game.rules import INTERVAL, OPENING_PIECES, GameError, GameRules
from dtengine.grid.frame import Cells
from dtengine.i18n import _

Square = tuple[int, int]  # row and column, from 0


class Move(NamedTuple):
    player: Player
    square: Square
    generation: int


class Reason(StrEnum):
    ALONE = "alone"  # one population is left when an immigration is due
    EXTINCT = "extinct"
    STABLE = "stable"
    LIMIT = "limit"


class Result(NamedTuple):
    winner: Player | None  # None for a draw
    reason: Reason


@dataclass(frozen=True, eq=False)
class Game:
    rules: GameRules
    board: Cells
    generation: int = 0
    due: tuple[Player, ...] = ()  # who has a piece to place before the next generation, in order
    moves: tuple[Move, ...] = ()
    result: Result | None = None

    @classmethod
    def new(cls, rules: GameRules) -> "Game":
        return cls(rules, np.zeros(rules.size, np.uint8), due=(*Player,) * OPENING_PIECES)

    @property
    def turn(self) -> Player | None:
        return self.due[0] if self.due else None

    @property
    def next_immigration(self) -> int:
        return (self.generation // INTERVAL + 1) * INTERVAL

    @property
    def majority(self) -> Player | None:
        lead = self.population(Player.BLACK) - self.population(Player.WHITE)
        return Player.BLACK if lead > 0 else Player.WHITE if lead < 0 else None

    def population(self, player: Player) -> int:
        return int(np.count_nonzero(self.board == player))

    def next_board(self) -> Cells:
        return self.rules.automaton.run(self.board, 1, self.generation)

    def place(self, square: Square) -> "Game":
        self._require_legal(square)
        board, player = self.board.copy(), self.due[0]
        board[square] = player
        move = Move(player, square, self.generation)
        return replace(self, board=board, due=self.due[1:], moves=(*self.moves, move))

    def step(self) -> "Game":
        self._require_unfinished()
        if self.due:
            raise GameError(_("a piece has to be placed before the next generation"))
        after = replace(self, board=self.next_board(), generation=self.generation + 1)
        if result := after._result(is_stable=np.array_equal(self.board, after.board)):
            return replace(after, result=result)
        return after if after.generation % INTERVAL else replace(after, due=after._immigrants())

    def _result(self, is_stable: bool) -> Result | None:
        living = [player for player in Player if self.population(player)]
        if not living:
            return Result(None, Reason.EXTINCT)
        if len(living) == 1:  # it wins only if it lasts until the immigration
            return None if self.generation % INTERVAL else Result(living[0], Reason.ALONE)
        if is_stable and self.rules.stable is not StableBoardRule.CONTINUE:
            is_draw = self.rules.stable is StableBoardRule.DRAW
            return Result(None if is_draw else self.majority, Reason.STABLE)
        return Result(self.majority, Reason.LIMIT) if self.generation >= self.rules.limit else None

    def _immigrants(self) -> tuple[Player, ...]:
        if larger := self.majority:
            first = larger if self.rules.first is ImmigrationOrder.LARGER else larger.other
        else:  # placing last is an advantage, so equal players take turns at it
            first = self.moves[-1].player if self.moves else Player.BLACK
        return (first, first.other)[: np.count_nonzero(self.board == 0)]

    def _require_legal(self, square: Square) -> None:
        self._require_unfinished()
        (row, column), (rows, columns) = square, self.board.shape
        if not self.due:
            message = _("no piece can be placed until generation {n}", n=self.next_immigration)
            raise GameError(message)
        if not (0 <= row < rows and 0 <= column < columns):
            message = _(
                "{square} is off the board: rows go from 1 to {rows}, columns from 1 to {columns}",
                square=square_text(square),
                rows=rows,
                columns=columns,
            )
            raise GameError(message)
        if self.board[square]:
            message = _("{square} is taken; choose an empty square", square=square_text(square))
            raise GameError(message)

    def _require_unfinished(self) -> None:
        if self.result:
            raise GameError(_("the game is over"))


def square_text(square: Square) -> str:
    return f"{square[0] + 1},{square[1] + 1}"

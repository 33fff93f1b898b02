"""The choices for a game. They are apart from `rules`, so that `--help` needs no numpy."""

from enum import IntEnum, StrEnum

DEFAULT_LIMIT = 200  # generations


class Player(IntEnum):
    """The value is the number of the player's state in the table."""

    BLACK = 1
    WHITE = 2

    @property
    def other(self) -> "Player":
        return Player.WHITE if self is Player.BLACK else Player.BLACK

    @property
    def key(self) -> str:
        return self.name.lower()


class Edges(StrEnum):
    DEAD = "dead"
    WRAP = "wrap"


class ImmigrationOrder(StrEnum):
    LARGER = "larger"  # the larger population places first
    SMALLER = "smaller"


class StableBoardRule(StrEnum):
    """What happens after a generation with no births and no deaths."""

    CONTINUE = "continue"
    DRAW = "draw"
    MAJORITY = "majority"


class PlayerType(StrEnum):
    HUMAN = "human"
    COMPUTER = "computer"
    RANDOM = "random"

"""The words in which a game is set up. Listing them needs no numpy."""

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
    """Which population immigrates first."""

    LARGER = "larger"
    SMALLER = "smaller"


class StableBoardRule(StrEnum):
    """What comes of a generation with no births and no deaths."""

    CONTINUE = "continue"
    DRAW = "draw"
    MAJORITY = "majority"


class PlayerType(StrEnum):
    HUMAN = "human"
    COMPUTER = "computer"
    RANDOM = "random"

from enum import Enum, auto
from typing import NamedTuple


class Decision(Enum):
    APPROVE = auto()
    REVIEW = auto()
    DECLINE = auto()


class Offer(NamedTuple):
    decision: Decision
    limit: int

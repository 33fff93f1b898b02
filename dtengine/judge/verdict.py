"""What the judge finds. These are values: `wording` puts them into words."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dtengine.judge.grid_oracle import CountedCell, Fate
from dtengine.judge.solution import Grid, Place, SolutionError, Values
from dtengine.model import Answer


class WrongGrid(NamedTuple):
    asked: Grid
    expected: Grid
    answer: Grid
    places: tuple[Place, ...]  # of the wrong cells
    situation: CountedCell  # of the first of them
    fate: Fate  # what that one should have become, and why


class WrongOutputs(NamedTuple):
    asked: Values
    expected: Answer
    answer: Values


class NoAnswer(NamedTuple):
    asked: Grid | Values | None  # None if it failed before it was asked
    error: SolutionError


class NoToss(NamedTuple):
    """Where the table tosses a coin, the solution always takes the same side."""

    fate: Fate
    times: int


Failure = WrongGrid | WrongOutputs | NoAnswer | NoToss


class Observation(NamedTuple):
    """What the solution made of one input. For a cell, `where` is its grid's size and its place."""

    inputs: Values
    answer: Values
    is_right: bool
    where: tuple[Place, Place] | None = None


@dataclass
class Verdict:
    failure: Failure | None = None
    doubt: str = ""  # why finding no failure is not enough
    scope: str = ""  # what it was tried on
    call: str = ""  # how to meet the failure again
    notes: list[str] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.failure and not self.doubt

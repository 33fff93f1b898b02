"""What the judge finds, as values. `verdict_text` puts them into words."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dtengine.judge.grid_oracle import CountedCell, Transition
from dtengine.judge.solution import Grid, Place, SolutionError, Values
from dtengine.model import Answer


class WrongGrid(NamedTuple):
    given: Grid
    expected: Grid
    answer: Grid
    places: tuple[Place, ...]  # of the wrong cells
    cell: CountedCell  # the first wrong cell
    transition: Transition  # what the table decides for that cell


class WrongOutputs(NamedTuple):
    given: Values
    expected: Answer
    answer: Values


class NoAnswer(NamedTuple):
    given: Grid | Values | None  # None if the solution failed before the first call
    error: SolutionError


class BiasedCoin(NamedTuple):
    """Where the table tosses a coin, the solution always gives the same state."""

    transition: Transition
    times: int


Failure = WrongGrid | WrongOutputs | NoAnswer | BiasedCoin
Where = tuple[int, int, int, int]  # a grid's height and width, and a row and column in it


class Observation(NamedTuple):
    """The solution's answer to one input."""

    inputs: Values
    answer: Values
    is_right: bool
    where: Where | None = None  # only for a cell


@dataclass
class Verdict:
    failure: Failure | None = None
    undecided: str = ""  # why the solution is not passed, although nothing failed
    tried: str = ""  # the samples, in words
    call: str = ""  # code that repeats the failure
    notes: list[str] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    expected: Any = None  # for a wrong grid, what that call should return; None if unknown
    is_proof: bool = False  # whether every possible input was tried

    @property
    def passed(self) -> bool:
        return not self.failure and not self.undecided

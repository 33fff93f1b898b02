"""The settings and the results of a run. They are plain values, so they can be pickled."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from dtengine.bdd.bindings import Binding
from dtengine.bdd.selection import Selection
from dtengine.errors import DtengineError
from dtengine.judge import DEFAULT_TIMEOUT, Solution

# `test`: under a solution, a scenario that the table itself does not pass.
# `code`: the table passes the scenario, and the solution does not.
# `file`: the whole file was refused.
Blame = Literal["", "test", "code", "file"]
EDGES = ("dead", "wrap", "grow")


@dataclass(frozen=True)
class Settings:
    table: str = "life"  # for the features that name none
    otherwise: str | None = None
    edges: str = "dead"
    solution: Solution | None = None  # for every table that has no binding
    coverage: bool | None = None  # None: only for small tables
    folder: Path = Path()  # where relative paths start, also that of `table`
    bindings: tuple[Binding, ...] = ()
    reads_solutions: bool = False  # whether `solutions` in each feature's settings count too
    timeout: float = DEFAULT_TIMEOUT  # for those
    selection: Selection = field(default_factory=Selection)


@dataclass(frozen=True)
class ScenarioResult:
    """One scenario, or one row of an outline's examples."""

    file: str
    line: int | None  # of the step that failed; else of the scenario, or of its row
    name: str
    passed: bool
    message: str = ""  # one line
    details: tuple[str, ...] = ()  # both grids, the rule that decided
    blame: Blame = ""
    step: str = ""  # the one that failed
    start: int | None = None  # the line of the scenario, or of its row
    seconds: float = 0

    @classmethod
    def refusal(cls, error: DtengineError) -> "ScenarioResult":
        others = tuple(map(str, error.others))
        return cls(
            error.file, error.line, Path(error.file).name, False, error.message, others, "file"
        )


@dataclass(frozen=True)
class Coverage:
    """How much of a table the scenarios cover. A case is a row that `scenarios` would write."""

    table: str
    rules: int
    cases: int
    uncovered_rules: tuple[str, ...]  # each in words
    uncovered_cases: tuple[str, ...]
    doubt: str = ""  # if set, why these figures are not proved

    @property
    def percent(self) -> float:
        covered = self.cases - len(self.uncovered_cases)
        return 100 * covered / self.cases if self.cases else 0


class LeftOut(NamedTuple):
    """A scenario that was not selected."""

    file: str
    line: int | None
    name: str


class TableUnderTest(NamedTuple):
    name: str
    solution: str  # empty if it has none
    is_tested: bool  # whether any scenario asked that solution


@dataclass(frozen=True)
class Run:
    results: tuple[ScenarioResult, ...]
    coverage: tuple[Coverage, ...] = ()
    least_coverage: float = 0  # percent, of each table
    warnings: tuple[str, ...] = ()  # about how the tables were read
    tables: tuple[TableUnderTest, ...] = ()  # only if some table has a solution
    left_out: tuple[LeftOut, ...] = ()

    @property
    def is_covered(self) -> bool | None:
        """None if that is undecided. Scenarios that use no table have no coverage."""
        if not self.least_coverage:
            return True
        proved = [each.percent for each in self.coverage if not each.doubt]
        if not self.coverage or not all(percent >= self.least_coverage for percent in proved):
            return False
        return True if len(proved) == len(self.coverage) else None

    @property
    def failures(self) -> list[ScenarioResult]:
        return [result for result in self.results if not result.passed]

    @property
    def passed(self) -> bool:
        return bool(self.results) and not self.failures

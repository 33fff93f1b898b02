"""What a check returns. Findings are plain values, and `report/` prints them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dtengine.errors import TableError
from dtengine.feel import Value
from dtengine.model import Table
from dtengine.position import NOWHERE, Position

Severity = Literal["error", "warning", "note"]

MOST_KEPT = 100  # findings of each code; the rest are only counted


class Fed(NamedTuple):
    """The value of a fed input in an example, and the feeder's rows that gave it."""

    name: str
    value: Value
    source: Table
    rules: tuple[int, ...]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    position: Position = NOWHERE
    rules: tuple[int, ...] = ()  # row numbers; the row at fault comes first
    row: tuple[str, ...] | None = None  # the cells of the case in question
    example: Mapping[str, Value] | None = None  # a real input that shows it
    help: str = ""
    claim: str = ""  # the text of the claim that it is about
    other: Mapping[str, Value] | None = None  # the second input, if a claim takes two
    feeds: tuple[Fed, ...] = ()
    other_feeds: tuple[Fed, ...] = ()  # those that differ for the second input
    perhaps_unreachable: bool = False  # the example has a fed value that may never be given

    @property
    def fed(self) -> dict[str, Value] | None:
        return {each.name: each.value for each in self.feeds} or None

    @property
    def line(self) -> int | None:
        return self.position.line

    @property
    def column(self) -> int | None:
        return self.position.column


def reading_warnings(table: Table) -> list[Finding]:
    """The readers find these, and give each one its code."""
    return [
        Finding(guess.warning, "warning", guess.message, guess.position, help=guess.advice)
        for guess in table.guesses
        if guess.warning
    ]


@dataclass(frozen=True)
class Accepted:
    """Findings that do not fail the check. `count` includes those that were cut."""

    findings: tuple[Finding, ...] = ()
    count: int = 0


@dataclass(frozen=True)
class Report:
    table: Table
    complete: bool | None  # no gap; None if that is undecided
    consistent: bool | None  # no other error; None if that is undecided
    findings: tuple[Finding, ...]
    assumptions: tuple[str, ...] = ()
    proved_impossible: tuple[int, ...] = ()  # row numbers
    proved_claims: tuple[str, ...] = ()
    cut_short: tuple[str, ...] = ()  # codes of which there may be more than were counted
    # How many findings there are of each code and severity, those that were cut included.
    counts: Mapping[tuple[str, Severity], int] = field(default_factory=dict)
    # What a team has accepted is in neither `findings` nor `counts`, and changes no verdict.
    ignored: Accepted = field(default_factory=Accepted)
    baselined: Accepted = field(default_factory=Accepted)

    @property
    def omitted(self) -> int:
        return sum(self.counts.values()) - len(self.findings)

    @property
    def clean(self) -> bool:
        accepted = self.ignored.count + self.baselined.count
        return not self.count("error") and not self.count("warning") and not accepted

    def count(self, severity: Severity) -> int:
        return sum(n for (_code, level), n in self.counts.items() if level == severity)


class FaultyTableError(TableError):
    """A table that was read, but has errors that prevent the operation."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report.table.position)
        self.report = report

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message, self.report)


class UndecidedError(TableError):
    """The operation needs a proof, and none was found."""

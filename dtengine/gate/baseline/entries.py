"""Findings as a baseline keeps them: with no row number, no example and no message."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import Finding, Report, Undecided, is_fixed, members, outside_domain, set_of
from dtengine.analysis.checks import (
    bad_expression,
    bad_outcome,
    conflict,
    gap,
    guesses,
    not_impossible,
    not_missing,
    overlap,
    redundant,
    undecided,
    unreachable,
)
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import isolated_regions, model_regions
from dtengine.feel import FALSE, Literal, Mistake
from dtengine.gate.baseline import canonical
from dtengine.gate.baseline.canonical import Declaration, Row
from dtengine.model import HitPolicy, Section, Table

# Each of these is a set of inputs, which is known as long as it does not grow.
_OF_INPUTS = ("gap", "conflict", "overlap", "not-impossible", "bad-outcome")
# Nobody can tell whether these have grown, so they are known only while the table stays the same.
_OF_THE_TABLE = ("undecided", "broken-claim", "failing-feeder")
_REFUSED = "a fed value that the table does not take"  # no row can describe such a gap

# The checks that can have more findings than a report keeps.
_FINDERS = {
    "bad-expression": bad_expression.find,
    "bad-outcome": bad_outcome.find,
    "conflict": conflict.find,
    "doubtful": guesses.find,
    "gap": gap.find,
    "not-impossible": not_impossible.find,
    "not-missing": not_missing.find,
    "overlap": overlap.find,
    "redundant": redundant.find,
    "undecided": undecided.find,
    "unreachable": unreachable.find,
}


class Entry(NamedTuple):
    """A finding about inputs stands for those that match all of `rows`, and none of `unless`."""

    code: str
    about: str = ""
    rows: tuple[Row, ...] = ()
    unless: tuple[Row, ...] = ()

    @property
    def is_of_the_table(self) -> bool:
        return self.code in _OF_THE_TABLE or self.about == _REFUSED

    @property
    def is_of_inputs(self) -> bool:
        return self.code in _OF_INPUTS and not self.is_of_the_table

    @property
    def is_all_gaps(self) -> bool:
        """Every input that no row covers. There may be too many such gaps to list."""
        return self.code == "gap" and not self.rows and not self.about


class Reading(NamedTuple):
    """The options of the check that change what it finds."""

    literal: bool = False
    isolated: bool = False

    def regions(self, table: Table) -> Regions:
        is_free = self.isolated or self.literal
        return isolated_regions(table, self.literal) if is_free else model_regions(table)

    def text(self, table: Table) -> str:
        flags = ["literal"] * self.literal + ["isolated"] * bool(self.isolated and table.requires)
        return ", ".join([canonical.dialect_text(table), *flags])


class Record(NamedTuple):
    """One table's entries, and what their meaning depends on."""

    reading: str
    digest: str
    declarations: Mapping[str, Declaration]
    entries: Sequence[Entry]


def by_entry(report: Report, reading: Reading) -> dict[Entry, list[Finding]]:
    """The errors and warnings. Those that the report only counted are looked for again."""
    if not report.count("error") and not report.count("warning"):
        return {}
    describer = _Describer(report.table, regions := reading.regions(report.table))
    found: dict[Entry, list[Finding]] = {}
    for kind, count in report.counts.items():
        code, severity = kind
        findings = [f for f in report.findings if (f.code, f.severity) == kind]
        if len(findings) < count and code in _FINDERS and severity != "note":
            regions.budget.renew()
            with suppress(Undecided):
                again = [f for f in _FINDERS[code](regions) if (f.code, f.severity) == kind]
                findings = again if len(findings) < len(again) <= count else findings
        for finding in findings if severity != "note" else ():
            found.setdefault(describer.entry(finding), []).append(finding)
    return found


class _Describer:
    def __init__(self, table: Table, regions: Regions) -> None:
        self.table, self.regions = table, regions
        self.columns = canonical.column_texts(self.table)
        self.row = cache(lambda at: canonical.row_text(self.columns, regions.rows[at].cells))

    def entry(self, finding: Finding) -> Entry:
        entry = Entry(finding.code, self._about(finding))
        rows = [number - 1 for number in finding.rules]
        if entry.is_of_inputs:
            unless = self._rows(members(self._excluded(finding, rows)))
            return entry._replace(rows=self._rows(rows), unless=unless)
        if entry.is_of_the_table or entry.code == "bad-expression":
            return entry
        return entry._replace(rows=self._rows(rows[:1]))

    def _rows(self, rows: Iterable[int]) -> tuple[Row, ...]:
        return tuple(sorted(set(map(self.row, rows))))

    def _excluded(self, finding: Finding, rows: list[int]) -> int:
        """The rows that prevent the finding for the inputs that they match."""
        regions, excluded = self.regions, 0
        matching = set_of(rows)
        if finding.code == "gap":
            excluded = regions.rules | regions.missing
            excluded |= 0 if rows else regions.unfilled | regions.otherwise
        elif finding.code == "bad-outcome":
            excluded = regions.overriding(self._acting(finding))
        elif finding.code == "conflict" and not matching & regions.rules:
            excluded = regions.rules
        return regions.search.index.touching(regions.common(matching), excluded | regions.assumed)

    def _acting(self, finding: Finding) -> int:
        """The row at fault. `otherwise` has no number, and comes last."""
        return finding.rules[0] - 1 if finding.rules else len(self.regions.rows) - 1

    def _about(self, finding: Finding) -> str:
        if finding.code == "gap" and finding.row is None:
            return _REFUSED
        if finding.code == "conflict":
            return " | ".join(sorted(map(self._outcome, finding.rules)))
        if finding.code == "bad-outcome":
            return self._bad_outputs(self._acting(finding))
        if finding.code == "bad-expression":
            mistakes = (node for node in self.table.nodes() if isinstance(node, Mistake))
            texts = (feel.unparse(each) for each in mistakes if each.reason == finding.message)
            return min(texts, default="")
        if finding.code in ("doubtful", "unknown-question"):  # quotes are not translated
            return " | ".join(sorted(re.findall("`([^`]*)`", finding.message)))
        return " ".join(finding.claim.split())

    def _outcome(self, number: int) -> str:
        row = self.table.rows[number - 1]
        text = canonical.outcome_text(self.table, row.action)
        return text if row.section is Section.RULES else f"{text} ({row.section})"

    def _bad_outputs(self, at: int) -> str:
        """A computed outcome is at fault for more inputs once its domain is narrower."""
        table, parts = self.table, []
        for (name, domain), expr in zip(
            table.outputs.items(), self.regions.outcomes[at], strict=True
        ):
            if outside_domain(table, expr, domain) != FALSE:
                limits = () if isinstance(expr, Literal) else canonical.declaration(domain)
                parts.append(", ".join([f"{name} = {feel.unparse(expr)}", *limits]))
        if table.hit is HitPolicy.PRIORITY and not all(map(is_fixed, self.regions.by_outcome)):
            parts.append(canonical.digest(table))  # cells alone do not say which rule wins
        return "; ".join(sorted(parts))

"""Which findings are in the baseline. A finding is new unless it is proved to be there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dtengine.analysis import MOST_KEPT, Accepted, Finding, Report
from dtengine.gate.baseline import canonical
from dtengine.gate.baseline.entries import Entry, Reading, Record, by_entry
from dtengine.gate.baseline.growth import Growth

_ORDER_DECIDES = ("redundant", "unreachable")  # which rules they name depends on their order

Findings = dict[Entry, list[Finding]]


class Match:
    def __init__(self, report: Report, reading: Reading, record: Record) -> None:
        self.table, self.reading, self.record = report.table, reading, record
        self.gone = 0  # the entries that are no longer needed, in whole or in part
        self.changed: list[str] = []  # inputs or tables whose change makes the entries invalid
        self._new = [finding for finding in report.findings if finding.severity == "note"]
        self._known: list[Finding] = []
        self._counts, self._cut_short = Counter(report.counts), dict.fromkeys(report.cut_short)
        today = by_entry(report, reading)
        self._is_same = bool(today) and record.digest == canonical.digest(self.table)
        self._is_same &= record.reading == reading.text(self.table)
        self._match_inputs({e: found for e, found in today.items() if e.is_of_inputs})
        self._match_others({e: found for e, found in today.items() if not e.is_of_inputs})
        self.report = replace(
            report,
            findings=self._kept(self._new),
            counts=+self._counts,
            cut_short=tuple(self._cut_short),
            baselined=Accepted(self._kept(self._known), len(self._known)),
        )

    def _settle(
        self, findings: Sequence[Finding], known: Sequence[Finding], new: Sequence[Finding]
    ) -> None:
        """Puts the known and the new findings in the place of some of the report's."""
        self._counts[findings[0].code, findings[0].severity] += len(new) - len(findings)
        self._known += known
        self._new += new

    def _kept(self, findings: list[Finding]) -> tuple[Finding, ...]:
        codes = dict.fromkeys(code for code, _severity in self._counts)
        groups = ([finding for finding in findings if finding.code == code] for code in codes)
        return tuple(finding for group in groups for finding in group[:MOST_KEPT])

    def _match_inputs(self, today: Findings) -> None:
        recorded = [entry for entry in self.record.entries if entry.is_of_inputs]
        now = canonical.declarations(self.table) if today and recorded else {}
        then = {name: was for name, was in self.record.declarations.items() if name in now}
        changed = [name for name, (kind, _values) in then.items() if kind != now[name][0]]
        if today and recorded and self.record.reading != self.reading.text(self.table):
            was, is_now = (
                set(x.split(", ")) for x in (self.record.reading, self.reading.text(self.table))
            )
            changed += sorted(was ^ is_now)
        if changed:
            self.changed, recorded = changed, []
        domain = tuple((name, was[1]) for name, was in then.items() if was != now[name])
        growth = Growth(self.table, self.reading, recorded, [*today], domain)
        codes = {entry.code for entry in today}
        others = (entry for entry in recorded if not (self._is_same and entry.code in codes))
        self.gone += sum(map(growth.has_shrunk, others))
        for entry, findings in today.items():
            cases = growth.new_cases(entry, findings[0])
            if cases is None and growth.is_cut_short:
                self.changed.append(self.table.name)
            if cases == []:
                self._settle(findings, findings, [])
            elif cases and entry.is_all_gaps:
                self._settle(findings, growth.old_cases(entry, findings[0]), cases)
                self._cut_short.pop("gap", None)
                if growth.is_cut_short:
                    self._cut_short["gap"] = None
            else:
                self._settle(findings, [], [*(cases or findings)[:1], *findings[1:]])

    def _match_others(self, today: Findings) -> None:
        recorded = Counter(entry for entry in self.record.entries if not entry.is_of_inputs)
        is_same = self._is_same
        found = Counter({entry: len(findings) for entry, findings in today.items()})
        spare = Counter(entry.code for entry in (recorded - found).elements())
        only_moved = is_same and any(entry.code in _ORDER_DECIDES for entry in recorded)
        for entry, findings in today.items():
            known = recorded[entry]
            if known and entry.is_of_the_table and not is_same:
                known = 0
                self.changed.append(self.table.name)
            elif only_moved and entry.code in _ORDER_DECIDES:
                known = len(findings)
            elif is_same and entry.code == "doubtful":  # it names the first case in its column
                moved = min(spare[entry.code], max(len(findings) - known, 0))
                known, spare[entry.code] = known + moved, spare[entry.code] - moved
            self._settle(findings, findings[:known], findings[known:])
        self.gone += sum(n for c, n in spare.items() if not (only_moved and c in _ORDER_DECIDES))

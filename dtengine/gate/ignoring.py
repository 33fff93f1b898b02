"""Ignored findings leave a report. They are still counted, and the verdicts stay as they are."""

from collections.abc import Collection
from dataclasses import replace

from dtengine.analysis import Accepted, Report


def with_ignored(report: Report, codes: Collection[str]) -> Report:
    counts = {key: n for key, n in report.counts.items() if key[0] not in codes}
    ignored = tuple(finding for finding in report.findings if finding.code in codes)
    return replace(
        report,
        findings=tuple(finding for finding in report.findings if finding.code not in codes),
        counts=counts,
        ignored=Accepted(ignored, sum(report.counts.values()) - sum(counts.values())),
    )

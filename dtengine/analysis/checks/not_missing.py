"""`not-missing`: the rules already cover part of a missing row."""

from collections.abc import Iterator

from dtengine.analysis import Finding, members
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    advice = _("narrow the missing row, or remove it")
    for at in members(regions.missing | regions.unfilled):
        for rule in members(regions.touching(at, regions.rules)):
            pair = 1 << at | 1 << rule
            if (example := regions.try_witness(pair)) is not None:
                a, b = regions.rows[at].number, regions.rows[rule].number
                message = _("row {a} is listed as missing, but row {b} decides this case", a=a, b=b)
                rows, box = [at, rule], regions.common(pair)
                yield finding(
                    regions, "not-missing", "warning", message, advice, rows, example, box
                )
                break

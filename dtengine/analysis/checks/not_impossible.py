"""`not-impossible`: a real input matches a row that was called impossible."""

from collections.abc import Iterator

from dtengine.analysis import Finding, members
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    advice = _("narrow the row or an input's domain, or make it a rule with an action")
    for at in members(regions.impossible & ~regions.proved & ~regions.assumed):
        if (example := regions.try_witness(1 << at)) is not None:
            n, box = regions.rows[at].number, regions.boxes[at]
            message = _("row {n} is called impossible, but it can happen", n=n)
            yield finding(regions, "not-impossible", "error", message, advice, [at], example, box)

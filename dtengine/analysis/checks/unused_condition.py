"""`unused-condition`: every rule has `-` in a column."""

from collections.abc import Iterator

from dtengine.analysis import Finding
from dtengine.analysis.space import Regions
from dtengine.feel import ANYTHING
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    table = regions.table
    for number, condition in enumerate(table.conditions):
        if all(rule.cells[number].test is ANYTHING for rule in table.rules):
            message = _("no rule asks about `{column}`", column=condition.heading)
            advice = _("remove the column, or run `dtengine simplify`")
            yield Finding("unused-condition", "note", message, condition.position, help=advice)

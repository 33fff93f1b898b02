"""`failing-feeder`: a decision that feeds this one fails, or a table that it calls does."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from dtengine.analysis import Finding
from dtengine.analysis.checks import calls
from dtengine.analysis.checks.common import failure_before
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import ModelSpace
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.text import excerpt


def find(regions: Regions, table: Table, checked: Collection[Table]) -> Iterator[Finding]:
    """A feeder that is `checked` has findings of its own."""
    yield from calls.refused_arguments(table)
    space = regions.space
    for feeder, fails in [*space.execution.failures()] if isinstance(space, ModelSpace) else ():
        if feeder not in checked and (found := failure_before(regions, fails, "failing-feeder")):
            message = _(
                "`{table}`, which feeds this decision, fails on this input: {reason}",
                table=excerpt(feeder.name),
                reason=found.message,
            )
            advice = _("mend that decision, at {position}", position=feeder.position)
            yield replace(found, message=message, help=advice)

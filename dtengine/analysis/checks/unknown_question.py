"""`unknown-question`: some questions are the Life kata's, but others are not, so all stay free."""

from collections.abc import Iterator

from dtengine.analysis import Finding
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    for condition in regions.table.conditions:
        if condition.question in regions.table.unknown_questions:
            message = _(
                "`{question}` is not one of the Life kata's questions, so all are read as free",
                question=condition.question,
            )
            advice = _("reword it, or give every question an expression")
            yield Finding("unknown-question", "warning", message, condition.position, help=advice)

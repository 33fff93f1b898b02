"""`undecided`: a cell is beyond analysis, or a check could not be finished."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import Finding
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions
from dtengine.feel import Unsupported
from dtengine.i18n import _
from dtengine.text import excerpt


def find(regions: Regions) -> Iterator[Finding]:
    for at, column in sorted(regions.opaque_columns.items()):
        cell = regions.rows[at].cells[column]
        message = _(
            "the cell `{cell}` under `{column}` is beyond analysis; all that does not rest on"
            " row {n} was checked",
            cell=excerpt(cell.text),
            column=excerpt(regions.table.conditions[column].heading),
            n=regions.rows[at].number,
        )
        part = cell.test if isinstance(cell.test, Unsupported) else None
        advice = _("compare with fixed values, or give the test a column of its own")
        advice = part.reason if part else advice
        yield finding(
            regions, "undecided", "error", message, advice, [at], column=column, part=part
        )
    for at, outcome in enumerate(regions.outcomes):
        for column, expr in enumerate(outcome, len(regions.table.conditions)):
            if isinstance(expr, Unsupported):
                message = _(
                    "the outcome `{text}` is beyond analysis; the cells of its row were checked",
                    text=excerpt(expr.text),
                )
                yield finding(
                    regions,
                    "undecided",
                    "error",
                    message,
                    expr.reason,
                    [at],
                    column=column,
                    part=expr,
                )


def unfinished(regions: Regions, code: str, over_budget: bool, absent: Sequence[str]) -> Finding:
    """`absent` lists the codes that the table is proved not to have."""
    if over_budget:
        message = _("the search for `{code}` ran out of budget", code=code)
        advice = _("split the table, or give it fewer rules that overlap")
    else:
        message = _("the search for `{code}` met an expression that is beyond analysis", code=code)
        advice = _("use linear arithmetic, or give the inputs small domains")
    if absent:
        message = _("{message}; proved absent: {codes}", message=message, codes=", ".join(absent))
    return finding(regions, "undecided", "error", message, advice)

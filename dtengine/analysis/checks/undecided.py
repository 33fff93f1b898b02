"""`undecided`: a cell is beyond analysis, or a check could not be finished."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import Finding
from dtengine.analysis.checks.common import finding, parts_of
from dtengine.analysis.space import Regions
from dtengine.feel import Expr, Unsupported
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
        part = next(iter(parts_of(cell.test, Unsupported)), None)
        advice = _("compare with fixed values, or give the test a column of its own")
        advice = part.reason if part else advice
        yield finding(
            regions, "undecided", "error", message, advice, [at], column=column, part=part
        )
    yield from unsupported_outcomes(regions)


def unsupported_outcomes(regions: Regions) -> Iterator[Finding]:
    for at, outcome in enumerate(regions.outcomes):
        for column, expr in enumerate(outcome, len(regions.table.conditions)):
            for part in parts_of(expr, Unsupported)[:1]:
                message = _(
                    "the outcome `{text}` is beyond analysis; the cells of its row were checked",
                    text=excerpt(part.text),
                )
                code, advice = "undecided", part.reason
                yield finding(
                    regions, code, "error", message, advice, [at], column=column, part=part
                )


def unfinished(
    regions: Regions, code: str, doubts: Sequence[Expr] | None, absent: Sequence[str]
) -> Finding:
    """`absent` lists the codes that the table is proved not to have."""
    advice = _("use linear arithmetic, or give the inputs small domains")
    if doubts is None:
        message = _("the search for `{code}` ran out of budget", code=code)
        advice = _("split the table, or give it fewer rules that overlap")
    elif doubts:
        texts = (f"`{excerpt(regions.space.terms.text(term))}`" for term in doubts[:3])
        message = _(
            "the search for `{code}` rests on {terms}, which is beyond analysis, and no input that"
            " was tried shows one",
            code=code,
            terms=", ".join(texts),
        )
        advice = _(
            "add rows for all the values of its type, and null, or give the inputs small domains"
        )
    else:
        message = _("the search for `{code}` met an expression that is beyond analysis", code=code)
    if absent:
        message = _("{message}; proved absent: {codes}", message=message, codes=", ".join(absent))
    return finding(regions, "undecided", "error", message, advice)

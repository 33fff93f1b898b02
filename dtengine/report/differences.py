"""A comparison of two tables, in words or as data."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import Verdict
from dtengine.analysis.diff import Bound, Comparison
from dtengine.i18n import N_, _, ngettext
from dtengine.model import Table
from dtengine.report.examples import example_text, picture, values_text
from dtengine.report.rows import beside

_FAULTS = {
    "gap": N_("no rule decides it"),
    "conflict": N_("its rules are in conflict"),
    "impossible": N_("it is called impossible"),
    "domain": N_("a value is outside its domain"),
    "undecided": N_("a cell cannot be run"),
}


def comparison_lines(comparison: Comparison, a: Table, labels: tuple[str, str]) -> Iterator[str]:
    """Inputs and outputs go by the names that `a` has for them."""
    width = max(map(len, labels)) + 1
    for example, ours, theirs, region, is_partial in comparison.differences:
        results = [
            f"  {label + ':':<{width}} {verdict_text(a, verdict)}"
            for label, verdict in zip(labels, (ours, theirs), strict=True)
        ]
        if a.grid:
            yield from beside(picture(a.grid, example), [example_text(a, example), *results])
        elif region is None or (is_partial and example and not region):
            yield from (example_text(a, example), *results)
        else:
            yield _region_text(region, is_partial)
            if example:
                yield "  " + _("example: {values}", values=example_text(a, example))
            yield from results
        yield ""
    if comparison.has_more:
        yield _("... and more")
    first, second = labels
    if comparison.equal:
        yield _("{a} and {b} are equal: they decide every input the same", a=first, b=second)
    elif comparison.equal is None and comparison.mismatch:
        yield _("undecided: {reason}", reason=comparison.mismatch)
    elif comparison.equal is None:
        yield _(
            "undecided: no difference between {a} and {b} was found, but"
            " not every input could be covered",
            a=first,
            b=second,
        )
    elif comparison.mismatch:
        yield _("{a} and {b} differ: {reason}", a=first, b=second, reason=comparison.mismatch)
    else:
        yield _("{a} and {b} differ", a=first, b=second)
    yield from ("  " + _("assumed: {assumption}", assumption=a) for a in comparison.assumptions)


def _region_text(region: Sequence[Bound], is_partial: bool) -> str:
    sides = {"": "", "a": " " + _("(before)"), "b": " " + _("(after)")}
    bounds = "; ".join(
        f"{' '.join(column.split())}{sides[side]}: {cell}" for column, cell, side in region
    )
    if not region:
        return _("for every input")
    return _(
        N_("for some or all inputs where {region}") if is_partial else N_("where {region}"),
        region=bounds,
    )


def verdict_text(table: Table, verdict: Verdict) -> str:
    result = _(_FAULTS[verdict.fault]) if verdict.fault else values_text(table, verdict.outputs)
    if not verdict.rules:
        return result
    rows = ", ".join(map(str, verdict.rules))
    return ngettext(
        "{result} (row {rows})",
        "{result} (rows {rows})",
        len(verdict.rules),
        result=result,
        rows=rows,
    )


def comparison_data(comparison: Comparison) -> dict[str, object]:
    return {
        "equal": comparison.equal,
        "differences": [
            {"example": example, "a": a._asdict(), "b": b._asdict()}
            | ({} if region is None else {"region": [bound._asdict() for bound in region]})
            for example, a, b, region, _is_partial in comparison.differences
        ],
        "more": comparison.has_more,
        "reason": comparison.mismatch or None,
        "assumptions": comparison.assumptions,
    }

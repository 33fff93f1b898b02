"""`bad-outcome`: a row can give a value that is outside its output's domain."""

from collections.abc import Iterator
from functools import cache

from dtengine.analysis import Finding, is_fixed, is_untyped, members, outside_domain, verdict_of
from dtengine.analysis.checks.common import finding
from dtengine.analysis.solver import Example, value_of
from dtengine.analysis.space import Regions
from dtengine.feel import FALSE, Expr, literal
from dtengine.i18n import _
from dtengine.model import HitPolicy
from dtengine.text import excerpt


def find(regions: Regions) -> Iterator[Finding]:
    table = regions.table

    @cache
    def fault(output: str, expr: Expr) -> Expr:
        """Most expressions are right for every input, so one question settles all their rows."""
        constraint = outside_domain(table, expr, table.outputs[output])
        return constraint if regions.exists(0, 0, constraint) else FALSE

    for at in members(regions.rules | regions.missing | regions.otherwise):
        outputs = zip(table.outputs, regions.outcomes[at], strict=True)
        for column, (output, expr) in enumerate(outputs, len(table.conditions)):
            if (constraint := fault(output, expr)) == FALSE:
                continue
            if (example := _deciding_example(regions, at, constraint)) is None:
                continue
            message = _(
                "`{name}` can be {value}, which is outside its domain, {domain}",
                name=output,
                value=excerpt(literal(value_of(expr, example))),
                domain=excerpt(str(table.outputs[output])),
            )
            advice = _("mend the action, or widen the output's domain")
            yield finding(
                regions, "bad-outcome", "error", message, advice, [at], example, column=column
            )


def _deciding_example(regions: Regions, at: int, constraint: Expr) -> Example | None:
    """Under `priority`, computed outcomes rank by their values, so the row may lose after all."""
    table, row = regions.table, 1 << at
    example = regions.try_witness(row, regions.overriding(at), constraint)
    is_ranked = table.hit is HitPolicy.PRIORITY and row & regions.rules
    if example is None or not is_ranked or all(map(is_fixed, regions.by_outcome)):
        return example
    if regions.rows[at].number in verdict_of(table, table.rules, example).rules:
        return example
    example = regions.try_witness(row, regions.rules & ~row, constraint)
    regions.is_undecided |= example is None
    return example


def assumptions(regions: Regions) -> Iterator[str]:
    acting = [outcome for outcome in regions.outcomes if outcome]
    for number, (name, domain) in enumerate(regions.table.outputs.items()):
        if any(is_untyped(outcome[number], domain) for outcome in acting):
            yield _(
                "the expressions for `{name}` are assumed to give {type}", name=name, type=domain
            )

"""`bad-outcome`: a row can give a value that is outside its output's domain."""

from collections.abc import Iterator
from functools import cache

from dtengine.analysis import Finding, is_untyped, members, outside
from dtengine.analysis.checks.common import finding
from dtengine.analysis.solver import value_of
from dtengine.analysis.space import Regions
from dtengine.feel import FALSE, Expr, literal
from dtengine.i18n import _
from dtengine.text import excerpt


def find(regions: Regions) -> Iterator[Finding]:
    table = regions.table

    @cache
    def fault(output: str, expr: Expr) -> Expr:
        """Most expressions are right for every input, and one question settles all their rows."""
        claim = outside(table, expr, table.outputs[output])
        return claim if regions.exists(0, 0, claim) else FALSE

    for at in members(regions.rules | regions.missing | regions.otherwise):
        for output, expr in zip(table.outputs, regions.outcomes[at], strict=True):
            if (claim := fault(output, expr)) == FALSE:
                continue
            with regions.doubting():
                if (example := regions.witness(1 << at, regions.overriding(at), claim)) is not None:
                    message = _(
                        "`{name}` can be {value}, which is outside its domain, {domain}",
                        name=output,
                        value=excerpt(literal(value_of(expr, example))),
                        domain=excerpt(str(table.outputs[output])),
                    )
                    advice = _("mend the action, or widen the output's domain")
                    yield finding(regions, "bad-outcome", "error", message, advice, [at], example)


def assumptions(regions: Regions) -> Iterator[str]:
    acting = [outcome for outcome in regions.outcomes if outcome]
    for number, (name, domain) in enumerate(regions.table.outputs.items()):
        if any(is_untyped(outcome[number], domain) for outcome in acting):
            yield _(
                "the expressions for `{name}` are assumed to give {type}", name=name, type=domain
            )

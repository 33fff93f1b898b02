"""Inputs that never reach a table's rows: a feeder fails, or gives a value that is refused."""

from collections.abc import Collection, Iterator

from dtengine.analysis import Finding, Undecided
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import Formula, ModelSpace, replay
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.text import excerpt


def find(regions: Regions, checked: Collection[Table]) -> Iterator[Finding]:
    """`failing-feeder`. Without it, a table that cannot be decided could pass on its own."""
    if not isinstance(space := regions.space, ModelSpace):
        return
    for feeder, fails in [*space.execution.failures()]:
        if feeder not in checked and (found := _shown(regions, space, fails)):
            message = _(
                "`{table}`, which feeds this decision, fails on this input: {reason}",
                table=excerpt(feeder.name),
                reason=found[1],
            )
            advice = _("check it too, at {position}", position=feeder.position)
            yield _finding(space, "failing-feeder", message, found[0], advice)


def refused_values(regions: Regions) -> Iterator[Finding]:
    """A `gap`, since no rule can decide a value that the table does not take."""
    if not isinstance(space := regions.space, ModelSpace):
        return
    advice = _("widen the domain of this input, or mend the decision that gives it")
    for refused in space.execution.arguments(space.execution.inputs.table).refused.values():
        if found := _shown(regions, space, refused):
            yield _finding(space, "gap", found[1], found[0], advice)


def _shown(regions: Regions, space: ModelSpace, fails: Formula) -> tuple[Example, str] | None:
    """An input for which the formula is true, and the interpreter's error for it."""
    try:
        if (example := space.model.example([fails])) is None:
            return None
        if error := replay(space.execution.inputs.table, example).error:
            return example, error
    except Undecided:
        pass
    regions.is_undecided = True
    return None


def _finding(space: ModelSpace, code: str, message: str, example: Example, advice: str) -> Finding:
    inputs = space.execution.inputs
    return Finding(
        code,
        "error",
        message,
        inputs.table.position,
        example=example,
        help=advice,
        perhaps_unreachable=bool(inputs.free),
    )

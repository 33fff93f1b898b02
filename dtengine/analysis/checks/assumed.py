"""What a report assumes and does not prove."""

from collections.abc import Iterator

from dtengine.analysis import members
from dtengine.analysis.checks import bad_outcome
from dtengine.analysis.space import Regions
from dtengine.i18n import _, ngettext
from dtengine.model import never_null
from dtengine.text import excerpt


def assumptions(regions: Regions) -> Iterator[str]:
    table, space = regions.table, regions.space
    yield from (guess.message for guess in table.guesses if not guess.warning)
    if space.independent:
        yield _("the columns are read as independent of each other")
    elif free := [f"`{c.question}`" for c in table.conditions if c.is_free]:
        yield _(
            "these questions are free, with no expression: {questions}", questions=", ".join(free)
        )
    without_null = [
        name
        for name in table.inputs
        if table.dialect.null_inputs and not space.inputs[name].nullable
    ]
    for condition, column in zip(table.conditions, space.columns[table], strict=True):
        if (axis := space.axes[column.axis]).is_free and not space.independent:
            yield _(
                "the column `{column}` is beyond analysis, so it is checked as a free input of"
                " type {type}",
                column=excerpt(condition.heading),
                type=axis.domain.kind,
            )
            if not axis.domain.nullable and not never_null(condition.expr, space.inputs):
                without_null.append(condition.heading)
    if rows := [str(regions.rows[at].number) for at in members(regions.assumed)]:
        yield ngettext(
            "row {rows} is assumed impossible, not proved",
            "rows {rows} are assumed impossible, not proved",
            len(rows),
            rows=", ".join(rows),
        )
    yield from bad_outcome.assumptions(regions)
    if without_null:
        yield _(
            "null was left out of the check for {names}",
            names=", ".join(f"`{excerpt(name)}`" for name in dict.fromkeys(without_null)),
        )

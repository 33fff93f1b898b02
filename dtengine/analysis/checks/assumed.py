"""What a report assumes and does not prove."""

from collections.abc import Iterator

from dtengine.analysis import members
from dtengine.analysis.checks import bad_outcome
from dtengine.analysis.space import Regions
from dtengine.feel import ANYTHING, Apply, Kind, walk
from dtengine.i18n import _, ngettext
from dtengine.model import never_null
from dtengine.text import excerpt

_MOMENTS = (Kind.DATE, Kind.DATE_TIME)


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
        axis = space.axes[column.axis]
        if axis.is_free and not space.independent:
            yield _(
                "the column `{column}` is beyond analysis, so it is checked as a free input of"
                " type {type}",
                column=excerpt(condition.heading),
                type=axis.domain.kind,
            )
        is_left_out = axis.is_free and not (space.independent or axis.domain.nullable)
        if axis.has_terms:
            is_left_out = not space.terms.assumed.isdisjoint(walk(condition.expr))
        if is_left_out and not never_null(condition.expr, space.inputs):
            without_null.append(condition.heading)
    listed = [name for name, domain in table.inputs.items() if domain.test is not ANYTHING]
    if table.dialect.lists_only_suggest and (
        listed := [n for n in listed if n not in table.requires]
    ):
        yield _(
            "only the listed values of {names} were checked, but Camunda takes any",
            names=", ".join(f"`{excerpt(name)}`" for name in listed),
        )
    if _depends_on_zones(regions):
        yield _("times with a zone were left out of the check")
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


def _depends_on_zones(regions: Regions) -> bool:
    """An offset can put a time outside the day. A time with one, less a time with none, is null."""
    kinds = {domain.kind for domain in regions.table.inputs.values()}
    if Kind.DATE_TIME not in kinds:
        return Kind.TIME in kinds
    nodes = (node for part in regions.table.parts() for node in walk(part))
    differences = (x for x in nodes if isinstance(x, Apply) and x.function == "-")
    return Kind.TIME in kinds or any(x.arguments[-1].kind in _MOMENTS for x in differences)

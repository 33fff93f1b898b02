"""What a report assumes and does not prove."""

from collections.abc import Iterator

from dtengine.analysis import members, solver_limits, taken_as_free
from dtengine.analysis.checks import bad_outcome
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import ModelSpace
from dtengine.feel import ANYTHING, Kind, Literal, Name, tree, walk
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
    yield from _about_feeders(regions)
    given = space.given
    without_null = [n for n, d in given.items() if table.dialect.null_inputs and not d.nullable]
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
            is_left_out = not space.terms.assumed.isdisjoint(space.terms.inside([axis.expr]))
        if (is_left_out or axis.skips_null) and not never_null(condition.expr, space.inputs):
            without_null.append(condition.heading)
    listed = [n for n, d in given.items() if d.test != ANYTHING and n not in table.requires]
    if listed and table.dialect.lists_only_suggest:
        yield _(
            "only the listed values of {names} were checked, but Camunda takes any",
            names=", ".join(f"`{excerpt(name)}`" for name in listed),
        )
    yield from _about_expressions(regions)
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


def _about_feeders(regions: Regions) -> Iterator[str]:
    space = regions.space
    if not isinstance(space, ModelSpace):
        if regions.table.requires:
            yield taken_as_free(regions.table.requires)
        return
    if space.execution.inputs.free:
        yield taken_as_free(space.execution.inputs.free)
    if space.model.gave_up:
        yield _("the whole model was too hard, so for some cases the fed inputs were taken as free")
    elif space.may_miss_warnings:
        yield _(
            "rules that only the whole model makes unreachable or redundant may have been missed"
        )


def _about_expressions(regions: Regions) -> Iterator[str]:
    table, space = regions.table, regions.space
    columns = space.columns[table]
    cells = (column.tests[text] for column in columns for text in column.own_axes)
    outcomes = {
        expr for outcome in regions.outcomes for expr in outcome if not isinstance(expr, Literal)
    }
    parts = (*(condition.expr for condition in table.conditions), *cells, *outcomes)
    nodes = [node for part in parts for node in walk(part)]
    if called := sorted({f"`{node.name}`" for node in nodes if isinstance(node, tree.Defined)}):
        yield _(
            "these functions are checked apart, each with its own file, and are taken to accept"
            " their arguments: {names}",
            names=", ".join(called),
        )
    for type in sorted({str(x.type) for x in outcomes if isinstance(x, tree.Typed) and not x.asks}):
        yield _("a result that is not of type {type} becomes null", type=excerpt(type))
    yield from solver_limits((axis.expr for axis in space.axes), space.solver.domains.values())
    yield from space.model.assumptions() if isinstance(space, ModelSpace) else ()
    for name in space.solver.flat_lists():
        text = space.terms.text(Name(name, Kind.LIST))
        yield _("lists inside the list `{name}` were left out of the check", name=excerpt(text))

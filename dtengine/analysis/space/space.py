"""The inputs of some tables. It says whether a box is possible, and finds an input in it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from dtengine import limits
from dtengine.analysis import (
    SCALARS,
    BeyondAnalysis,
    Box,
    Budget,
    OverBudget,
    Segment,
    Segments,
    Undecided,
    lowest,
)
from dtengine.analysis.solver import Example, Solver, Terms, value_of
from dtengine.analysis.space.axes import AxisBuilder
from dtengine.errors import TableError
from dtengine.feel import ANYTHING, FALSE, TRUE, Equals, Expr, Name
from dtengine.i18n import _
from dtengine.model import DASH, Domain, Table

if TYPE_CHECKING:
    from dtengine.analysis.solver.samples import Sampler


class Group(NamedTuple):
    """Axes that share inputs, so that not all of their combinations can happen."""

    axes: tuple[int, ...]
    inputs: frozenset[str]


class Space:
    def __init__(
        self,
        tables: Iterable[Table],
        inputs: Mapping[str, Domain],
        budget: Budget,
        independent: bool = False,
    ) -> None:
        tables = list(tables)
        self.budget, self.independent, self.inputs = budget, independent, inputs
        self.given = inputs  # what a caller gives; in a model's space, the model's inputs
        self.solver = Solver(dict(inputs), None if independent else tables[0].grid, budget)
        self.terms = Terms(self.solver)
        self._defaults = default_inputs(inputs, tables[0])
        builder = AxisBuilder(self.terms, independent)
        self.columns = {table: builder.add(table) for table in tables}
        builder.cut(column for columns in self.columns.values() for column in columns)
        self.axes = builder.axes
        self.full: Box = tuple(axis.segments.full for axis in self.axes)
        segments = sum(mask.bit_length() for mask in self.full)
        limits.INDEX.enforce(segments * sum(len(t.rows) for t in tables), tables[0].position)
        read = [Group((n,), self.solver.inputs_of(axis.expr)) for n, axis in enumerate(self.axes)]
        self.groups = _joined(read)
        # For finding real inputs, each opaque term is grouped with the inputs that it reads.
        self._real_groups = _joined(g._replace(inputs=self.terms.reads(g.inputs)) for g in read)
        self.sampled = [group for group in self._real_groups if self._needs_samples(group.inputs)]
        # Only these groups can make a box impossible.
        self.linked = [g for g in self.groups if len(g.axes) > 1 or self.axes[g.axes[0]].is_partial]
        self.is_linked = bool(self.linked)
        # An input that only one axis reads needs no solver: a segment's sample is an example.
        self._lone_inputs: list[tuple[int, str, list[Segment]]] = []
        self._solved: list[Group] = []
        for group in self.groups:
            axis = self.axes[group.axes[0]]
            if len(group.axes) == len(group.inputs) == 1 and isinstance(axis.expr, Name):
                self._lone_inputs.append((group.axes[0], axis.expr.name, axis.segments.items))
            else:
                self._solved.append(group)
        self._solve = cache(self._solve_group)
        self._constraint = cache(lambda axis, mask: self.axes[axis].constraint(mask))

    @cached_property
    def sampler(self) -> "Sampler":
        from dtengine.analysis.solver.samples import Sampler

        return Sampler([part for table in self.columns for part in table.parts()], self.terms)

    def boxes(self, table: Table) -> tuple[list[Box], dict[int, int]]:
        """Each row's box, and the column of each row's opaque cell. Such a cell counts as `-`."""
        by_axis = [[mask] * len(table.rows) for mask in self.full]
        opaque = {}
        for number, cells in enumerate(table.by_column):
            masks = self.columns[table][number].masks
            for at, cell in enumerate(cells):
                if cell is DASH:
                    continue
                if not (found := masks.get(cell.text)):
                    opaque[at] = number
                else:
                    by_axis[found[0]][at] &= found[1]
        return [*zip(*by_axis, strict=True)] if by_axis else [()] * len(table.rows), opaque

    def possible(self, box: Box, quickly: bool = False) -> bool:
        """False only if that is proved. If `quickly`, a model's space may try less hard."""
        try:
            return all(box) and all(
                self._solve_in(group, box, False) is not None for group in self.linked
            )
        except OverBudget:
            raise
        except Undecided:
            return True

    def trimmed(self, box: Box) -> Box:
        """For showing a box. A model's space leaves out fed values that cannot be there."""
        return box

    def example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        """An input in the box that satisfies the constraint; None if there is none.

        An opaque term may have a value here that it never gives.
        """
        if constraint == FALSE or not self.possible(box):
            return None
        self.budget.spend(10 + 3 * len(box))
        example = dict(self._defaults)
        for axis, name, items in self._lone_inputs:
            example[name] = items[lowest(box[axis])].sample
        for group in self._solved:
            part = self._solve_in(group, box, True)
            if part is None:
                return None
            example |= part
        if constraint != TRUE and not self._shows(constraint, example):
            constraint = self.terms.abstracted(constraint) or constraint
            inputs = self.solver.inputs_of(constraint)
            groups = [group for group in self.groups if group.inputs & inputs]
            constraints = [self._constraint(a, box[a]) for group in groups for a in group.axes]
            constraints.append((constraint, Equals(TRUE)))
            inputs = inputs.union(*(group.inputs for group in groups))
            part = self.solver.solve(constraints, inputs, needs_example=True)
            if part is None:
                return None
            example |= part
        return example

    def real_example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        """Like `example`, but each opaque term has its real value."""
        groups = self.sampled
        doubts: tuple[Expr, ...] = ()
        try:
            if (example := self.example(box, constraint)) is None:
                return None
        except BeyondAnalysis as error:  # samples may succeed where the solver did not
            if self.solver.spec or self.independent:
                raise
            example, groups, doubts = dict(self._defaults), self._real_groups, error.args
        read = self.solver.inputs_of(constraint)
        if not self._shows(constraint, example) or any(read & g.inputs for g in groups):
            *others, asked = _joined([*self._real_groups, Group((), read)])
            example |= self._sample(asked, box, example, constraint, doubts)
            groups = [group for group in groups if group in others]
        for group in groups:
            example |= self._sample(group, box, example, TRUE, doubts)
        return example

    def _sample(
        self, group: Group, box: Box, first: Example, constraint: Expr, doubts: tuple[Expr, ...]
    ) -> Example:
        """Real values for the group's inputs."""
        narrowed = [self._constraint(a, box[a]) for a in group.axes if box[a] != self.full[a]]
        narrowed += [(constraint, Equals(TRUE))] * (constraint != TRUE)
        if (found := self.sampler.solve(narrowed, group.inputs, first)) is not None:
            return found
        raise BeyondAnalysis(*(self.terms.inside(expr for expr, _test in narrowed) or doubts))

    def _needs_samples(self, inputs: frozenset[str]) -> bool:
        has_conditions = any(self.solver.domains[x].condition is not ANYTHING for x in inputs)
        return has_conditions or not inputs.isdisjoint(self.terms.definitions)

    def _shows(self, constraint: Expr, example: Example) -> bool:
        with suppress(BeyondAnalysis):
            return constraint == TRUE or value_of(constraint, example) is True
        return False

    def inputs_for(self, table: Table, example: Example) -> Example:
        """An example as `decide` takes it: the table's inputs, and its free columns' values."""
        seen = {name: example[name] for name in table.inputs}
        for name, column in zip(table.column_names, self.columns[table], strict=True):
            axis = self.axes[column.axis]
            if axis.is_free:
                seen[name] = example[axis.variable]
        return seen

    def _solve_in(self, group: Group, box: Box, needs_example: bool) -> Example | None:
        self.budget.spend(len(group.axes))
        return self._solve(group, tuple(box[axis] for axis in group.axes), needs_example)

    def _solve_group(self, group: Group, masks: Box, needs_example: bool) -> Example | None:
        pairs = zip(group.axes, masks, strict=True)
        narrowed = [self._constraint(axis, mask) for axis, mask in pairs if mask != self.full[axis]]
        return self.solver.solve(narrowed, group.inputs, needs_example)


def _joined(parts: Iterable[Group]) -> list[Group]:
    """Those that share an input become one. The last part is in the last group."""
    groups: list[Group] = []
    for part in parts:
        joined = [part, *(group for group in groups if group.inputs & part.inputs)]
        groups = [group for group in groups if not group.inputs & part.inputs]
        axes = sorted(axis for group in joined for axis in group.axes)
        groups.append(Group(tuple(axes), part.inputs.union(*(group.inputs for group in joined))))
    return groups


def default_inputs(inputs: Mapping[str, Domain], table: Table) -> Example:
    """A value for each input, to use where its value does not matter."""
    return {name: _default(name, domain, table) for name, domain in inputs.items()}


def _default(name: str, domain: Domain, table: Table) -> object:
    if table.grid and name == table.grid.counts[0]:
        return len(table.grid.offsets)  # the other counts are 0, so all neighbours are empty
    if domain.kind not in SCALARS and domain.nullable:
        return None
    items = Segments(domain).items
    if not items:
        message = _("the domain of `{name}`, {domain}, has no values", name=name, domain=domain)
        raise TableError(message, table.position)
    return items[0].sample

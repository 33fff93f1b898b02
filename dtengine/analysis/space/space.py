"""The inputs of some tables. It says whether a box is possible, and finds an input in it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from dtengine import limits
from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Budget,
    OverBudget,
    Segment,
    Segments,
    Undecided,
    lowest,
)
from dtengine.analysis.solver import Constraint, Example, Sampler, Solver, value_of
from dtengine.analysis.space.axes import SCALARS, AxisBuilder
from dtengine.errors import TableError
from dtengine.feel import FALSE, TRUE, Equals, Expr, Name, names
from dtengine.i18n import _
from dtengine.model import Domain, Table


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
        self.solver = Solver(dict(inputs), None if independent else tables[0].grid, budget)
        self.sampler = Sampler(tables, self.solver)
        self._defaults = default_inputs(inputs, tables[0])
        builder = AxisBuilder(self.solver, self.sampler, independent)
        self.columns = {table: builder.add(table) for table in tables}
        builder.cut(column for columns in self.columns.values() for column in columns)
        self.axes = builder.axes
        self.full: Box = tuple(axis.segments.full for axis in self.axes)
        segments = sum(mask.bit_length() for mask in self.full)
        limits.INDEX.enforce(segments * sum(len(t.rows) for t in tables), tables[0].position)
        self.groups = self._group({})
        # For finding real inputs, each opaque column is grouped with the inputs that it reads.
        opaque = self.sampler.definitions
        self.sampled = [group for group in self._group(opaque) if group.inputs & opaque.keys()]
        # Only these groups can make a box impossible.
        self.linked = [g for g in self.groups if len(g.axes) > 1 or self.axes[g.axes[0]].is_partial]
        # An input that only one axis reads needs no solver: a segment's sample is an example.
        self._lone_inputs: list[tuple[int, str, list[Segment]]] = []
        self._solved: list[Group] = []
        for group in self.groups:
            axis = self.axes[group.axes[0]]
            if len(group.axes) == len(group.inputs) == 1 and isinstance(axis.expr, Name):
                self._lone_inputs.append((group.axes[0], axis.expr.name, axis.segments.items))
            else:
                self._solved.append(group)
        self._solve, self._constraint = cache(self._solve_group), cache(self._axis_constraint)

    def boxes(self, table: Table) -> tuple[list[Box], dict[int, int]]:
        """Each row's box, and the column of each row's opaque cell. Such a cell counts as `-`."""
        boxes = [list(self.full) for _row in table.rows]
        opaque = {}
        for number, column in enumerate(self.columns[table]):
            masks = column.masks
            for at, row in enumerate(table.rows):
                if found := masks.get(row.cells[number].text):
                    axis, mask = found
                    boxes[at][axis] &= mask
                else:
                    opaque[at] = number
        return [tuple(box) for box in boxes], opaque

    def possible(self, box: Box) -> bool:
        """False only if that is proved."""
        try:
            return all(box) and all(
                self._solve_in(group, box, False) is not None for group in self.linked
            )
        except OverBudget:
            raise
        except Undecided:
            return True

    def example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        """An input in the box that satisfies the constraint; None if there is none.

        An opaque column may have a value here that its expression never gives.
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
        if constraint != TRUE and value_of(constraint, example) is not True:
            inputs = self.solver.inputs_of(constraint)
            groups = [group for group in self.groups if group.inputs & inputs]
            constraints = [
                self._constraint(axis, box[axis]) for group in groups for axis in group.axes
            ]
            inputs = inputs.union(*(group.inputs for group in groups))
            part = self.solver.solve(
                [*constraints, (constraint, Equals(TRUE))], inputs, needs_example=True
            )
            if part is None:
                return None
            example |= part
        return example

    def real_example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        """Like `example`, but each opaque column that can be evaluated has its real value."""
        example = self.example(box, constraint)
        if example is None:
            return None
        for group in self.sampled:
            narrowed = [self._constraint(a, box[a]) for a in group.axes if box[a] != self.full[a]]
            for sample in self.sampler.samples(group.inputs).solutions(narrowed):
                self.budget.spend(10)
                if value_of(constraint, example | sample) is True:
                    example |= sample
                    break
            else:
                raise BeyondAnalysis
        return example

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
        narrowed = [
            (a, mask) for a, mask in zip(group.axes, masks, strict=True) if mask != self.full[a]
        ]
        return self.solver.solve(
            [self._constraint(*pair) for pair in narrowed], group.inputs, needs_example
        )

    def _axis_constraint(self, axis: int, mask: int) -> Constraint:
        return self.axes[axis].constraint(mask)

    def _group(self, definitions: Mapping[str, Expr]) -> list[Group]:
        groups: list[Group] = []
        for number, axis in enumerate(self.axes):
            inputs = self.solver.inputs_of(axis.expr)
            inputs = inputs.union(
                *(names(definitions[name]) for name in inputs & definitions.keys())
            )
            joined = [group for group in groups if group.inputs & inputs]
            groups = [group for group in groups if not group.inputs & inputs]
            axes = sorted([number, *(axis for group in joined for axis in group.axes)])
            groups.append(Group(tuple(axes), inputs.union(*(group.inputs for group in joined))))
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

"""All the inputs of some tables, and one question: is this box possible, and for which input?"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from dtengine import limits
from dtengine.analysis import Box, Budget, OverBudget, Segment, Segments, Undecided, lowest
from dtengine.analysis.solver import Claim, Example, Solver, value_of
from dtengine.analysis.space.axes import SCALARS, Layout
from dtengine.errors import TableError
from dtengine.feel import FALSE, TRUE, Equals, Expr, Name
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
        literal: bool = False,
    ) -> None:
        tables, domains = list(tables), dict(inputs)
        self.budget, self.literal, self.inputs = budget, literal, inputs
        self.solver = Solver(domains, None if literal else tables[0].grid, budget)
        self._usual = default_inputs(inputs, tables[0])
        layout = Layout(domains, self.solver, literal)
        self.columns = {table: layout.add(table) for table in tables}
        layout.cut()
        self.axes = layout.axes
        self.full: Box = tuple(axis.segments.full for axis in self.axes)
        segments = sum(mask.bit_length() for mask in self.full)
        limits.INDEX.enforce(segments * sum(len(t.rows) for t in tables), tables[0].position)
        self.groups = self._group()
        self.linked = [g for g in self.groups if len(g.axes) > 1 or self.axes[g.axes[0]].is_partial]
        # An input with an axis to itself needs no solver: any segment's sample will do.
        self._plain: list[tuple[int, str, list[Segment]]] = []
        self._solved: list[Group] = []
        for group in self.groups:
            axis = self.axes[group.axes[0]]
            if len(group.axes) == len(group.inputs) == 1 and isinstance(axis.expr, Name):
                self._plain.append((group.axes[0], axis.expr.name, axis.segments.items))
            else:
                self._solved.append(group)
        self._solve, self._claim = cache(self._solve_group), cache(self._axis_claim)

    def boxes(self, table: Table) -> tuple[list[Box], dict[int, int]]:
        """Each row's box; and for rows with a cell beyond analysis (drawn as `-`), its column."""
        boxes = [list(self.full) for _row in table.rows]
        doubtful = {}
        for number, column in enumerate(self.columns[table]):
            segments = self.axes[column.axis].segments
            spots = {
                text: (column.axis, segments.mask(column.tests[text])) for text in column.fixed
            }
            column.spellings = {mask: text for text, (_axis, mask) in reversed(spots.items())}
            for text, axis in column.own_axes.items():
                spots[text] = axis, self.axes[axis].segments.mask(Equals(TRUE))
            for at, row in enumerate(table.rows):
                if spot := spots.get(row.cells[number].text):
                    boxes[at][spot[0]] &= spot[1]
                else:
                    doubtful[at] = number
        return [tuple(box) for box in boxes], doubtful

    def possible(self, box: Box) -> bool:
        """False only if that is proved."""
        try:
            return all(box) and all(
                self._in(group, box, False) is not None for group in self.linked
            )
        except OverBudget:
            raise
        except Undecided:
            return True

    def example(self, box: Box, claim: Expr = TRUE) -> Example | None:
        """An input in the box for which the claim is true; None if there is none."""
        if claim == FALSE or not self.possible(box):
            return None
        self.budget.spend(10 + 3 * len(box))
        example = dict(self._usual)
        for axis, name, items in self._plain:
            example[name] = items[lowest(box[axis])].sample
        for group in self._solved:
            part = self._in(group, box, True)
            if part is None:
                return None
            example |= part
        if claim != TRUE and value_of(claim, example) is not True:
            inputs = self.solver.tied(claim)
            groups = [group for group in self.groups if group.inputs & inputs]
            claims = [self._claim(axis, box[axis]) for group in groups for axis in group.axes]
            inputs = inputs.union(*(group.inputs for group in groups))
            part = self.solver.solve([*claims, (claim, Equals(TRUE))], inputs, show=True)
            if part is None:
                return None
            example |= part
        return example

    def seen_by(self, table: Table, example: Example) -> Example:
        """An example as `decide` takes it: the table's inputs, and its free columns' values."""
        seen = {name: example[name] for name in table.inputs}
        for name, column in zip(table.column_names, self.columns[table], strict=True):
            axis = self.axes[column.axis]
            if axis.is_free and isinstance(axis.expr, Name):
                seen[name] = example[axis.expr.name]
        return seen

    def _in(self, group: Group, box: Box, show: bool) -> Example | None:
        self.budget.spend(len(group.axes))
        return self._solve(group, tuple(box[axis] for axis in group.axes), show)

    def _solve_group(self, group: Group, masks: Box, show: bool) -> Example | None:
        narrowed = [
            (a, mask) for a, mask in zip(group.axes, masks, strict=True) if mask != self.full[a]
        ]
        return self.solver.solve([self._claim(*pair) for pair in narrowed], group.inputs, show)

    def _axis_claim(self, axis: int, mask: int) -> Claim:
        return self.axes[axis].claim(mask)

    def _group(self) -> list[Group]:
        groups: list[Group] = []
        for number, axis in enumerate(self.axes):
            inputs = self.solver.tied(axis.expr)
            joined = [group for group in groups if group.inputs & inputs]
            groups = [group for group in groups if not group.inputs & inputs]
            axes = sorted([number, *(axis for group in joined for axis in group.axes)])
            groups.append(Group(tuple(axes), inputs.union(*(group.inputs for group in joined))))
        return groups


def default_inputs(inputs: Mapping[str, Domain], table: Table) -> Example:
    """A value for each input, for where it makes no difference."""
    return {name: _usual(name, domain, table) for name, domain in inputs.items()}


def _usual(name: str, domain: Domain, table: Table) -> object:
    if table.grid and name == table.grid.counts[0]:
        return len(table.grid.offsets)  # the other counts are 0, so all neighbours are empty
    if domain.kind not in SCALARS and domain.nullable:
        return None
    items = Segments(domain).items
    if not items:
        message = _("the domain of `{name}`, {domain}, has no values", name=name, domain=domain)
        raise TableError(message, table.position)
    return items[0].sample

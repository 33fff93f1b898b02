"""A table's space, in which a box is possible only if some input to the model leads there."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, cached_property

from dtengine import feel
from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Budget,
    Progress,
    Undecided,
    inference_notes,
    inferred_domains,
    lowest,
    members,
    set_of,
    with_domains,
    with_mask,
    with_null_columns,
)
from dtengine.analysis.solver import Example, value_of
from dtengine.analysis.space import Regions, Space
from dtengine.analysis.symbolic.execution import Execution, is_decided
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.inputs import ModelInputs, can_run
from dtengine.analysis.symbolic.model_solver import ModelSolver, model_budget
from dtengine.analysis.symbolic.tables import domain_of
from dtengine.analysis.symbolic.values import Scope, Values, is_finite
from dtengine.feel import NULL, TRUE, Expr, Kind, Name
from dtengine.model import Domain, Guess, Table

MODEL_INPUT = "`model"  # in an example, the input to the model that gives the table's inputs
_STEPS_FOR_WARNINGS = 1_000_000
_MOST_TRIMMED = 12  # segments; each is a question for the solver


def model_regions(
    table: Table, progress: Progress | None = None, steps: int | None = None
) -> Regions:
    """As `Regions.of`, but over the model's inputs where that can be done."""
    with suppress(BeyondAnalysis):
        if table.requires and not table.grid:
            inputs = ModelInputs(table, cuts=True)
            values = Values(inputs.domains)
            execution = Execution(values, inputs)
            scope, fault, _refused = execution.arguments(table)
            typed = _with_inference_notes(
                with_domains(table, fed_domains(values, table, scope)), inputs.inferred
            )
            typed = with_null_columns(typed, [n for n in table.requires if NULL in scope[n]])
            budget = Budget(len(table.rows), progress, steps)
            model = ModelSolver(values, model_budget(table, steps=steps))
            space = ModelSpace([typed], budget, model, scope, is_decided(fault), execution)
            return Regions(typed, space)
    return isolated_regions(table, False, progress, steps)


def isolated_regions(
    table: Table, independent: bool, progress: Progress | None = None, steps: int | None = None
) -> Regions:
    inferred = inferred_domains(table)
    typed = with_domains(table, inferred)
    return Regions.of(_with_inference_notes(typed, inferred), independent, progress, steps)


def _with_inference_notes(table: Table, inferred: Mapping[str, Domain]) -> Table:
    guesses = (Guess(text, table.position) for text in inference_notes(inferred))
    return replace(table, guesses=(*table.guesses, *guesses))


def fed_domains(values: Values, table: Table, scope: Scope) -> dict[str, Domain]:
    """The domains that the table's inputs have in the model. Those of fed numbers stay wide."""
    found = {}
    for name, declared in table.inputs.items():
        domain = domain_of(values, scope[name], declared)
        if name in table.requires and scope[name] != {Name(name, domain.kind): ALWAYS}:
            is_wide = declared.kind is not Kind.ANY and not table.dialect.lists_only_suggest
            wide = declared if is_wide else Domain(domain.kind)
            nullable = domain.nullable or table.dialect.null_inputs
            domain = replace(
                domain if domain.kind is Kind.TEXT and domain.listed else wide, nullable=nullable
            )
        found[name] = domain
    return found


class ModelSpace(Space):
    """Where the model is too hard, it answers as the table's own space does."""

    def __init__(
        self,
        tables: Sequence[Table],
        budget: Budget,
        model: ModelSolver,
        scope: Scope,
        premise: Formula,
        execution: Execution,
    ) -> None:
        """`scope` has the values of the tables' inputs. Only inputs with the `premise` count."""
        super().__init__(tables, {n: d for t in tables for n, d in t.inputs.items()}, budget)
        self.model, self.scope, self.premise, self.execution = model, scope, premise, execution
        self.values, self.is_linked = execution.values, True
        self.given = execution.inputs.domains
        self.refused = execution.arguments(execution.inputs.table).refused.values()
        self._names = {name: self.values.name(value) for name, value in scope.items()}
        self.may_miss_warnings = self._is_relaxed = self._skips_model = False
        self._formula = cache(self._axis_formula)
        self._exprs = [self._in_inputs(axis.expr) for axis in self.axes]
        self._values = [
            self.execution.evaluator.total(expr, scope) if expr else None for expr in self._exprs
        ]
        fed = {name for table in tables for name in table.requires}
        self.fed_axes = [
            n for n, x in enumerate(self._exprs) if fed.intersection(feel.names(x or NULL))
        ]
        in_dmn = any(table.dialect.null_inputs for table in tables)
        self._fed_nulls = [
            axis.segments.null if in_dmn and n in self.fed_axes else 0
            for n, axis in enumerate(self.axes)
        ]
        # The simulation's inputs are made for the formulas that there are when it starts.
        for axis, value in zip(self.axes, self._values, strict=True):
            if value and not is_finite(value):
                self.values.passes(value, feel.OneOf((axis.domain.test, *axis.tests)))
        outcomes = {expr for table in tables for expr in table.action_exprs()}
        for expr in sorted((x for x in outcomes if feel.names(x) and can_run([x])), key=repr):
            self.values.variable(self.execution.evaluator.total(expr, scope))

    @contextmanager
    def relaxed(self) -> Iterator[None]:
        """For warnings that advise removing a row. They get a smaller budget, and may be missed.

        Any input to a DMN model may be null, so a row may be there for a fed null.
        """
        model, budget = self.model, self.model.budget
        gave_up, most = model.gave_up, budget.most
        budget.allow(_STEPS_FOR_WARNINGS)
        self._is_relaxed = True
        model.gave_up = self._skips_model = not self._is_quick
        try:
            yield
        finally:
            self.may_miss_warnings |= model.gave_up
            self._is_relaxed = self._skips_model = False
            model.gave_up, budget.most = gave_up, most

    @cached_property
    def _is_quick(self) -> bool:
        return self.model.is_quick()

    def possible(self, box: Box, quickly: bool = False) -> bool:
        if not super().possible(box) or NEVER in (formulas := self.formulas(box)):
            return False
        return quickly or self._skips_model or self.model.possible(formulas)

    def example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        found = super().example(box, constraint)
        if found is None or constraint == TRUE or self._skips_model:
            return found
        formulas = [*self.formulas(box), self._holds(constraint)]
        return found if self.model.possible(formulas) else None

    def real_example(self, box: Box, constraint: Expr = TRUE) -> Example | None:
        if self._skips_model:
            return None
        with suppress(Undecided):
            formulas = [*self.formulas(box, is_strict=True), self._holds(constraint)]
            variables = [x.name for x in self._names.values() if isinstance(x, Name)]
            found = self.model.example(formulas, variables) if all(box) else None
            return None if found is None else self._as_example(box, found)
        self.model.gave_up = True
        example = super().real_example(box, constraint)
        fed = self.execution.inputs.table.requires
        if example and any(example[name] is None for name in fed if name not in self.given):
            raise BeyondAnalysis  # on its own the table has no such fault, so it is only a doubt
        return example

    def trimmed(self, box: Box) -> Box:
        for axis in self.fed_axes:
            if box[axis] != self.full[axis] and 1 < box[axis].bit_count() <= _MOST_TRIMMED:
                parts = ((n, with_mask(box, axis, 1 << n)) for n in members(box[axis]))
                kept = set_of(n for n, part in parts if self.possible(part))
                box = with_mask(box, axis, kept or box[axis])
        return box

    def inputs_for(self, table: Table, example: Example) -> Example:
        found = super().inputs_for(table, example)
        if MODEL_INPUT not in example:
            return found
        axes = zip(table.column_names, self.columns[table], strict=True)
        columns = {name: found[name] for name, column in axes if not self._exprs[column.axis]}
        return found | {MODEL_INPUT: example[MODEL_INPUT] | columns}

    def _as_example(self, box: Box, found: Example) -> Example:
        example = {name: value_of(expr, found) for name, expr in self._names.items()}
        for axis, expr, mask in zip(self.axes, self._exprs, box, strict=True):
            if axis.is_free and axis.variable not in example:
                free = axis.segments.items[lowest(mask)].sample
                example[axis.variable] = value_of(expr, example) if expr else free
        return example | {MODEL_INPUT: {name: found[name] for name in self.given}}

    def formulas(self, box: Box, is_strict: bool = False) -> list[Formula]:
        skips = self._is_relaxed and not is_strict
        masks = enumerate(zip(box, self.full, self._fed_nulls, strict=True))
        narrowed = (
            self._formula(axis, mask)
            for axis, (mask, full, null) in masks
            if not (skips and mask & null) and mask != full
        )
        return [self.premise, *narrowed]

    def _axis_formula(self, axis: int, mask: int) -> Formula:
        value = self._values[axis]
        return self.values.passes(value, self.axes[axis].segments.test(mask)) if value else ALWAYS

    def _holds(self, constraint: Expr) -> Formula:
        if not (expr := self._in_inputs(constraint)):
            raise BeyondAnalysis(constraint)
        return self.values.is_true(self.execution.evaluator.total(expr, self.scope))

    def _in_inputs(self, expr: Expr) -> Expr | None:
        """With each opaque term in the place of its variable; None if it cannot be run."""
        while terms := {n: t for n in feel.names(expr) if (t := self.terms.definitions.get(n))}:
            expr = feel.substituted(expr, terms)
        is_known = self.scope.keys() >= set(feel.names(expr))
        return expr if is_known and can_run([expr]) else None

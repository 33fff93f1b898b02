"""The `decision` fixture, through which a suite's own steps and ours see each other's work."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from reprlib import repr as short_repr
from typing import Any

from dtengine.bdd.support import NO_INPUT, NO_OUTPUT, Context, GivenInputs, Step, StepFailure
from dtengine.errors import DtengineError
from dtengine.feel import Value, from_python, to_python
from dtengine.i18n import _
from dtengine.model import Table, model_inputs
from dtengine.text import excerpt, with_suggestion


@dataclass
class Decision:
    """A step may read each of these, change it or replace it."""

    table: Table | str | None = None  # a step may also give a name, as in `Given the table`
    inputs: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, Any] = field(default_factory=dict)  # empty until the inputs are decided

    def copy(self) -> "Decision":
        return Decision(self.table, deepcopy(dict(self.inputs)), deepcopy(dict(self.outputs)))

    def show(self, context: Context) -> None:
        """Puts the scenario's state here. A step may hold on to the two dicts, so they stay."""
        given = context.get(GivenInputs)
        decided = [each.outputs for each in given.evaluations or ()]
        inputs = _common(given.cases)
        outputs = _common(decided) if given.reported is None else given.reported
        self.table = context.table
        for ours, theirs in ((inputs, self.inputs), (outputs, self.outputs)):
            theirs.clear()
            theirs.update(deepcopy(to_python(dict(ours))))


def take_suite_step(context: Context, step: Step, before: Decision, after: Decision | None) -> None:
    """Follows a suite's own step. With no fixture it cannot see our work, so it checks none."""
    context.begin_step(step)
    if after and _take_changes(context, before, after):
        context.end_step("when")
        return
    if after:  # we cannot tell which outputs the step reads, so the code must be right about all
        context.get(GivenInputs).expect_agreement()
    context.end_suite_step(step.kind or "then", GivenInputs if after else None)


def _take_changes(context: Context, before: Decision, after: Decision) -> bool:
    """Whether there are any. Values are compared as text, since `True == 1`."""
    resources, table = context.resources, after.table
    if is_new_table := table is not None and table is not before.table:
        if isinstance(table, Table):
            context.use(resources.keep(table))
        else:
            context.use(resources.named_table(str(table), context.file.parent))
    new_inputs, new_outputs = (
        repr(now) != repr(then)
        for now, then in ((after.inputs, before.inputs), (after.outputs, before.outputs))
    )
    if new_inputs:
        given = context.get(GivenInputs)
        inputs = _values(after.inputs, model_inputs(context.table), NO_INPUT)
        given.cases = [{n: v for n, v in c.items() if n not in before.inputs} for c in given.cases]
        given.add([inputs])
    if new_outputs and (after.outputs or not new_inputs):  # an empty answer is an answer
        context.get(GivenInputs).evaluate(_values(after.outputs, context.table.outputs, NO_OUTPUT))
    return is_new_table or new_inputs or new_outputs


def _values(given: Mapping[str, Any], names: Iterable[str], template: str) -> dict[str, Value]:
    values = {}
    for name, value in given.items():
        if name not in names:
            message = _(template, name=excerpt(str(name)))
            raise StepFailure(with_suggestion(message, str(name), names))
        try:
            values[name] = from_python(value)
        except (ValueError, DtengineError):
            message = _(
                "`{name}` is {value}, which no table can hold", name=name, value=short_repr(value)
            )
            raise StepFailure(message) from None
    return values


def _common(cases: Iterable[Mapping[str, Value]]) -> dict[str, Value]:
    """A step such as `fewer than 2 neighbours` makes several cases. This is what they share."""
    first, *others = [*cases] or [{}]
    return {name: v for name, v in first.items() if all(each.get(name) == v for each in others)}

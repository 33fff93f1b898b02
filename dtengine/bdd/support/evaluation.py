"""Gives inputs to the table or the solution, and checks what comes back."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.support.context import Context, State
from dtengine.bdd.support.failures import StepFailure, indented, rule_lines
from dtengine.bdd.support.values import spells_value, with_decimal_point
from dtengine.errors import DecisionError
from dtengine.feel import Kind, Value, kind_of
from dtengine.i18n import _
from dtengine.judge import Adapter, SolutionError, agree
from dtengine.model import (
    CELL,
    COIN,
    NEIGHBOURS,
    GridSpec,
    Table,
    accepted_inputs,
    model_inputs,
    resolve_inputs,
    validate_value,
)
from dtengine.report import cell_text, neighbours, picture, value_text, values_text

Values = Mapping[str, Value]


@dataclass(frozen=True)
class Evaluation:
    """One input, with the outputs or the error that it gave."""

    context: Context
    inputs: Values
    outputs: Values = field(default_factory=dict)
    rules: tuple[int, ...] = ()
    error: DecisionError | None = None
    is_valid_input: bool = True
    right_outputs: Values | None = None  # the table's, if `outputs` are the code's

    @property
    def error_kind(self) -> str | None:
        if not self.is_valid_input:
            return "input"
        return self.error.kind if self.error else None

    @property
    def state(self) -> int:
        """The one output of a grid table."""
        (state,) = self.outputs.values()
        return int(state)

    def allows(self, state: int) -> bool:
        """A solution tosses its own coin, so the state for the other side is right too."""
        if state == self.state or COIN not in self.inputs:
            return state == self.state
        other = ask_table(self.context, {**self.inputs, COIN: not self.inputs[COIN]})
        return not other.error and state == other.state

    def explanation(self) -> list[str]:
        """The input, and the rows that decided it."""
        table = self.context.table
        if table.grid and CELL in self.inputs:
            top, middle, bottom = picture(table.grid, self.inputs)
            words = cell_text(table.grid, self.inputs)
            lines = indented([f" {top}", f" {middle}    {words}", f" {bottom}"])
        else:
            lines = [_("the input: {values}", values=values_text(table, self.inputs))]
        return lines + (rule_lines(table, self.rules) if self.rules or not self.error else [])

    def failure(self, message: str) -> StepFailure:
        return StepFailure(message, *(self.explanation() if self.is_valid_input else ()))

    def mismatch(self, output: str, expected: str) -> StepFailure:
        actual = value_text(self.context.table, output, self.outputs.get(output))
        values = {"name": output, "expected": expected, "actual": actual}
        if self.right_outputs is not None:
            return self.failure(_("the solution gives {name} = {actual}, not {expected}", **values))
        return self.failure(_("the table gives {name} = {actual}, not {expected}", **values))

    def with_answer(self, outputs: Values) -> "Evaluation":
        """What code gave for this input. A float's rounding error makes no difference."""
        right = self.outputs
        outputs = {n: right[n] if agree(right.get(n), v) else v for n, v in outputs.items()}
        return replace(self, outputs=outputs, right_outputs=right)

    def assertion(self, outputs: Iterable[str]) -> Assertion:
        return Assertion(self.inputs, frozenset(outputs))


def ask_table(context: Context, given: Values) -> Evaluation:
    try:
        inputs = resolve_inputs(context.table, given)
    except DecisionError as error:
        return Evaluation(context, given, error=error, is_valid_input=False)
    try:
        return Evaluation(context, inputs, *context.loaded.decider.decide(given))
    except DecisionError as error:
        return Evaluation(context, inputs, {}, error.rules, error)


def _refuse_overruled(table: Table, given: Values, own: Set[str]) -> None:
    """A fed value that is given takes its feeder's place, so the feeder's inputs are not read."""
    unread, overruled = set(own) - accepted_inputs(table).keys(), {}
    for name, required in table.requires.items():
        if name in given and not required.hides:
            overruled[name] = model_inputs(required.source).keys()
        else:
            unread -= model_inputs(required.source).keys()
    for name in (name for name in overruled if unread & overruled[name]):
        with suppress(DecisionError):  # the feeder gives nothing, so nothing contradicts it
            fed = resolve_inputs(table, {n: v for n, v in given.items() if n != name})[name]
            if not agree(fed, resolve_inputs(table, given)[name]):
                message = _(
                    "the other inputs make `{name}` {value}, so they would not be read",
                    name=name,
                    value=value_text(table, name, fed),
                )
                raise StepFailure(message)


def _ask_solution(right: Evaluation, given: Values) -> Evaluation:
    table = right.context.table
    try:
        with right.context.calling() as solution:
            if table.grid:
                return _ask_about_cell(solution, table.grid, right)
            inputs = _with_models_inputs(table, given) if table.requires else right.inputs
            return right.with_answer(next(solution.decisions([inputs])))
    except SolutionError as error:
        raise right.failure(str(error)) from None


def _with_models_inputs(table: Table, given: Values) -> Values:
    """A function may take the fed values, or the inputs that they come from."""
    from dtengine.analysis.symbolic import replay  # slow to import

    inputs, domains = {}, model_inputs(table)
    for name, value in given.items():
        with suppress(DecisionError):  # the table took the input, so no decision reads this one
            inputs[name] = validate_value(name, value, domains[name])
    return {**inputs, **replay(table, given).inputs}


def _ask_about_cell(solution: Adapter, spec: GridSpec, right: Evaluation) -> Evaluation:
    """The solution gets a 3x3 grid with the cell in the middle."""
    states = dict(zip(spec.offsets, neighbours(spec, right.inputs), strict=True))
    states[0, 0] = right.inputs.get(CELL, 0)
    grid = tuple(tuple(states.get((row, column), 0) for column in (-1, 0, 1)) for row in (-1, 0, 1))
    state = solution.next_grid(grid)[1][1]
    if right.allows(state):
        return right
    return right.with_answer(dict.fromkeys(right.outputs, state))


class GivenInputs(State):
    """The inputs given so far. A step such as `fewer than 2 neighbours` makes several cases."""

    cases: Sequence[Values] = ({},)
    evaluations: list[Evaluation] | None = None
    reported: Values | None = None  # the outputs, if a suite's own step has given them
    own: frozenset[str] = frozenset()  # the names that were given after the background
    counts_all_neighbours = False  # if so, no neighbour has a state that the steps left out

    @property
    def is_empty(self) -> bool:
        return not any(self.cases) and self.evaluations is None

    def drop_decision(self) -> None:
        if self.evaluations is not None:
            self.context.require_checked(GivenInputs)
        self.evaluations = self.reported = None

    def add(self, choices: Sequence[Values], counts_all_neighbours: bool = False) -> None:
        if self.evaluations is not None and counts_all_neighbours:  # the steps start another cell
            self.cases = [{n: v for n, v in self.cases[0].items() if not n.startswith(NEIGHBOURS)}]
        cases = ({**case, **choice} for case in self.cases for choice in choices)
        self.cases = [*{repr(case): case for case in cases}.values()]
        self.drop_decision()
        self.own = self.own.union(*choices) if not self.context.step.is_background else self.own
        self.counts_all_neighbours |= counts_all_neighbours

    def evaluate(self, reported: Values | None = None) -> None:
        """If no step gave the side of the coin, the scenario must hold for both sides."""
        context, cases = self.context, self.cases
        context.cover()
        if self.reported is not None:
            self.drop_decision()
        if spec := context.table.grid:
            sides = (True, False) if context.coin is None else (context.coin,)
            tosses = [{COIN: side} for side in sides] if COIN in context.table.inputs else [{}]
            cases = [{**toss, **self._with_zeros(spec, case)} for case in cases for toss in tosses]
        for case in cases:
            _refuse_overruled(context.table, case, self.own)
        self.evaluations = [ask_table(context, case) for case in cases]
        self.reported, pairs = reported, zip(self.evaluations, cases, strict=True)
        if context.second_pass and reported is not None:
            self.evaluations = [e if e.error else e.with_answer(reported) for e, _case in pairs]
        elif context.on_solution:
            self.evaluations = [e if e.error else _ask_solution(e, case) for e, case in pairs]

    def evaluated(self) -> list[Evaluation]:
        if self.evaluations is None:
            raise StepFailure(_("nothing has been decided yet: a `When` step must come first"))
        return self.evaluations

    def expect(self, output: str, text: str) -> None:
        table = self.context.table
        for each in self.evaluated():
            if each.error:
                raise each.failure(each.error.message)
            value = each.outputs.get(output)
            if kind_of(value) is Kind.NUMBER:
                text = with_decimal_point(text, self.context.language)
            if not spells_value(text, value, table.outputs[output]):
                expected = value_text(table, output, int(text)) if table.grid else text
                raise each.mismatch(output, expected)
        self.context.cover(each.assertion([output]) for each in self.evaluated())

    def expect_agreement(self) -> None:
        """All that the code gave is what the table gives."""
        for each in self.evaluations or ():
            for output, right in (each.right_outputs or {}).items():
                if not agree(right, each.outputs.get(output, right)):
                    raise each.mismatch(output, value_text(self.context.table, output, right))

    def _with_zeros(self, spec: GridSpec, case: Values) -> Values:
        gives_total = NEIGHBOURS in case or spec.counts[0] in case
        if gives_total or not self.counts_all_neighbours:
            return case
        return {**dict.fromkeys(spec.counts[1:], 0), **case}

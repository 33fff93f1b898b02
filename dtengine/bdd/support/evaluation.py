"""Putting inputs to a table, or to a solution in its place, and holding it to the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.support.context import Context, StepFailure
from dtengine.bdd.support.explanations import indented, rule_lines
from dtengine.bdd.support.values import is_meant
from dtengine.errors import DecisionError
from dtengine.feel import Value
from dtengine.i18n import _
from dtengine.judge import agree
from dtengine.model import CELL, COIN, NEIGHBOURS, GridSpec, resolve_inputs
from dtengine.report import cell_text, neighbours, picture, value_text, values_text

Inputs = Mapping[str, Value]


@dataclass(frozen=True)
class Evaluation:
    inputs: Inputs
    outputs: Inputs = field(default_factory=dict)
    rules: tuple[int, ...] = ()
    fault: DecisionError | None = None
    is_admitted: bool = True

    @property
    def fault_kind(self) -> str | None:
        if self.fault is None:
            return None
        return self.fault.kind if self.is_admitted else "input"

    @property
    def state(self) -> int:
        """A grid table's one output."""
        (state,) = self.outputs.values()
        return int(state)

    def allows(self, context: Context, state: int) -> bool:
        """A solution tosses its own coin, so what the other side would give is right too."""
        if state == self.state or COIN not in self.inputs:
            return state == self.state
        other = table_answer(context, {**self.inputs, COIN: not self.inputs[COIN]})
        return not other.fault and state == other.state

    def reasons(self, context: Context) -> list[str]:
        """The input, and the rows that decided it."""
        table = context.table
        if table.grid and CELL in self.inputs:
            top, middle, bottom = picture(table.grid, self.inputs)
            words = cell_text(table.grid, self.inputs)
            lines = indented([f" {top}", f" {middle}    {words}", f" {bottom}"])
        else:
            lines = [_("the input: {values}", values=values_text(table, self.inputs))]
        return lines + (rule_lines(table, self.rules) if self.rules or not self.fault else [])

    def failure(self, context: Context, message: str) -> StepFailure:
        return StepFailure(message, *(self.reasons(context) if self.is_admitted else ()))

    def mismatch(self, context: Context, output: str, expected: str) -> StepFailure:
        actual = value_text(context.table, output, self.outputs.get(output))
        values = {"name": output, "expected": expected, "actual": actual}
        if context.on_solution:
            message = _("the solution gives {name} = {actual}, not {expected}", **values)
        else:
            message = _("the table gives {name} = {actual}, not {expected}", **values)
        return self.failure(context, message)

    def hold_to_table(self, context: Context) -> None:
        for output, right in table_answer(context, self.inputs).outputs.items():
            if not agree(right, self.outputs.get(output)):
                raise self.mismatch(context, output, value_text(context.table, output, right))


def table_answer(context: Context, given: Inputs) -> Evaluation:
    try:
        inputs = resolve_inputs(context.table, given)
    except DecisionError as fault:
        return Evaluation(given, fault=fault, is_admitted=False)
    try:
        return Evaluation(inputs, *context.subject.decider.decide(given))
    except DecisionError as fault:
        return Evaluation(inputs, {}, fault.rules, fault)


class GivenInputs:
    """The inputs given so far. A step such as `fewer than 2 neighbours` makes several cases."""

    def __init__(self) -> None:
        self.cases: list[Inputs] = [{}]
        self.answers: list[Evaluation] | None = None
        self.has_all_neighbours = False  # so that there are none of the states left unmentioned

    @property
    def is_put(self) -> bool:
        return self.cases != [{}]

    def give(self, choices: Sequence[Inputs], are_all: bool = False) -> None:
        """`are_all` says that they count the neighbours in full."""
        if self.answers is not None and are_all:  # another cell, after one has been judged
            self.cases = [{n: v for n, v in self.cases[0].items() if not n.startswith(NEIGHBOURS)}]
        cases = ({**case, **choice} for case in self.cases for choice in choices)
        self.cases = [*{repr(case): case for case in cases}.values()]
        self.answers = None
        self.has_all_neighbours |= are_all

    def ask(self, context: Context) -> None:
        """Where the coin's side is not given, the scenario must hold for both."""
        context.asked[context.subject] = None
        cases = self.cases
        if spec := context.table.grid:
            sides = (True, False) if context.coin is None else (context.coin,)
            tosses = [{COIN: side} for side in sides] if COIN in context.table.inputs else [{}]
            cases = [{**toss, **self._filled(spec, case)} for case in cases for toss in tosses]
        self.answers = [table_answer(context, case) for case in cases]
        if context.on_solution:
            self.answers = [a if a.fault else _solution_answer(context, a) for a in self.answers]

    def answered(self) -> list[Evaluation]:
        if self.answers is None:
            raise StepFailure(_("nothing has been decided yet: a `When` step must come first"))
        return self.answers

    def expect(self, context: Context, output: str, text: str) -> None:
        table = context.table
        for answer in self.answered():
            if answer.fault:
                raise answer.failure(context, answer.fault.message)
            if not is_meant(text, answer.outputs.get(output), table.outputs[output]):
                expected = value_text(table, output, int(text)) if table.grid else text
                raise answer.mismatch(context, output, expected)
        context.cover(Assertion(answer.inputs, frozenset([output])) for answer in self.answered())

    def expect_fault(self, context: Context, kind: str) -> None:
        for answer in self.answered():
            if answer.fault_kind != kind:
                message = _(
                    "the table decides it: {values}",
                    values=values_text(context.table, answer.outputs),
                )
                raise answer.failure(context, answer.fault.message if answer.fault else message)
        context.cover(
            Assertion(a.inputs, frozenset(context.table.outputs))
            for a in self.answered()
            if a.is_admitted
        )

    def _filled(self, spec: GridSpec, case: Inputs) -> Inputs:
        gives_total = NEIGHBOURS in case or spec.counts[0] in case
        if gives_total or not self.has_all_neighbours:
            return case
        return {**dict.fromkeys(spec.counts[1:], 0), **case}


def _solution_answer(context: Context, right: Evaluation) -> Evaluation:
    spec = context.table.grid
    if not spec:
        return replace(right, outputs=next(context.program.decisions([right.inputs])))
    states = dict(zip(spec.offsets, neighbours(spec, right.inputs), strict=True))
    states[0, 0] = right.inputs.get(CELL, 0)
    grid = tuple(
        tuple(states.get((down, across), 0) for across in (-1, 0, 1)) for down in (-1, 0, 1)
    )
    state = context.program.next_grid(grid)[1][1]
    if right.allows(context, state):
        return right
    return replace(right, outputs=dict.fromkeys(right.outputs, state))

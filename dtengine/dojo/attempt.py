"""A room's table beside the pack's reference, on cases for which the reference has the answer."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path

from dtengine.analysis import Finding
from dtengine.analysis.checks import errors_of
from dtengine.analysis.diff import alignment
from dtengine.analysis.space import Regions, default_inputs
from dtengine.errors import DecisionError, TableError
from dtengine.feel import Literal, Value, evaluate, literal, same
from dtengine.formats import load, loads
from dtengine.i18n import _
from dtengine.judge import Values
from dtengine.judge.trials import Case, complexity, representative_inputs
from dtengine.model import (
    CELL,
    COIN,
    Action,
    Answer,
    Rule,
    Table,
    column_value,
    decide,
    decide_among,
    validate_inputs,
)
from dtengine.report import Line, draw, value_text


@cache
def reference_table(path: Path) -> Table:
    return load(path)


class Attempt:
    """The cases only steer the room. What ends the work on a table is a proof."""

    def __init__(self, table: Table, reference: Table) -> None:
        _require_comparable(table, reference)
        self.table, self.reference = table, alignment.in_terms_of(table, reference)

    @cached_property
    def cases(self) -> list[Case]:
        """In the order of the reference's rows, which is that of the statement."""
        reference = self.reference
        inputs = _cells(self.table) if reference.grid else _landmarks(reference)
        cases = [Case(validate_inputs(reference, each), decide(reference, each)) for each in inputs]
        return sorted(cases, key=lambda case: (not case.decision.rules, case.decision.rules))

    @cached_property
    def errors(self) -> tuple[Finding, ...]:
        return errors_of(Regions.of(self.table)).findings

    def answers(self, inputs: Values) -> tuple[Value, ...]:
        """To the room's questions."""
        return tuple(column_value(self.table, c, inputs) for c in range(len(self.table.conditions)))

    def decision(self, case: Case, rows: Sequence[Rule] | None = None) -> Answer | None:
        """By the room's table, or by some of its rows; None if they do not decide."""
        try:
            return decide_among(self.table, self.table.rows if rows is None else rows, case.inputs)
        except DecisionError:
            return None

    def is_right(self, case: Case, rows: Sequence[Rule] | None = None) -> bool:
        decision = self.decision(case, rows)
        return decision is not None and same(decision.outputs, case.decision.outputs)

    def action(self, case: Case) -> Action:
        """The reference's."""
        rules = case.decision.rules
        action = self.reference.rows[rules[0] - 1].action if rules else self.reference.otherwise
        assert action
        return action

    def fits(self, action: Action, case: Case) -> bool:
        outputs = case.decision.outputs.items()
        return all(same(evaluate(action.expr(name), case.inputs), value) for name, value in outputs)

    def row_for(self, case: Case) -> list[str]:
        """The row that the room should write for a case, drawn under its questions."""
        return draw(self.table, [Line("", self._cells_for(case), f"* {self._action_text(case)}")])

    def _cells_for(self, case: Case) -> list[str]:
        theirs, ours = ([c.expr for c in t.conditions] for t in (self.table, self.reference))
        if theirs == ours and case.decision.rules:
            return [cell.text for cell in self.reference.rows[case.decision.rules[0] - 1].cells]
        own = self.answers(case.inputs)
        others = [
            self.answers(c.inputs) for c in self.cases if c.decision.rules != case.decision.rules
        ]
        kept = set(range(len(own)))
        for column in sorted(kept, key=lambda column: own[column] is True):  # a yes says more
            if not any(all(other[c] == own[c] for c in kept - {column}) for other in others):
                kept.remove(column)
        spelled = (str(int(v)) if isinstance(v, bool) else literal(v) for v in own)
        return [text if column in kept else "-" for column, text in enumerate(spelled)]

    def _action_text(self, case: Case) -> str:
        """States go by the room's names for them, or as at the dojo, by 1 and 0."""
        action, spec = self.action(case), self.table.grid
        (output, state), *_others = case.decision.outputs.items()
        if not spec or not isinstance(action.expr(output), Literal):
            return action.text
        name = value_text(self.table, output, state) if len(spec.states) > 2 else state
        if not any(row.action for row in self.table.rows):  # so the output has no name yet
            return _("cell = {state}", state=name)
        return f"{output} = {name}"


@lru_cache(maxsize=8)
def attempt_in(content: bytes, file: str, reference: Path) -> Attempt:
    """The same object for the same content, so that what is known of it need not be found again."""
    table, *others = loads(content, file)
    if others:
        raise TableError(_("a second table begins here; keep to one"), others[0].position)
    return Attempt(table, reference_table(reference))


def _cells(table: Table) -> list[Values]:
    assert table.grid
    spec = table.grid
    coins = [{COIN: False}, {COIN: True}] if COIN in table.inputs else [{}]
    every = product(range(len(spec.states)), spec.possible_counts(spec.counts[1:]), coins)
    return [{CELL: state, **counts, **coin} for state, counts, coin in every]


@cache
def _landmarks(reference: Table) -> list[Values]:
    found = [
        default_inputs(reference.inputs, reference),
        *representative_inputs(Regions.of(reference), most_equalities=20),
    ]
    return sorted(found, key=complexity)


def _require_comparable(table: Table, reference: Table) -> None:
    for condition in table.conditions:
        if not condition.is_free or condition.question not in (
            table.unknown_questions or [condition.question]
        ):
            continue
        message = _(
            "`{question}` is not understood; reword it, or write an expression after its `?`",
            question=condition.question,
        )
        raise TableError(message, condition.position)
    if reason := alignment.mismatch(reference, table):
        raise TableError(_("this is not the kata's table: {reason}", reason=reason), table.position)
    if not table.grid and (
        table.inputs.keys() - reference.inputs or table.outputs.keys() != reference.outputs.keys()
    ):
        message = _(
            "the kata's table takes {inputs}, and gives {outputs}",
            inputs=", ".join(reference.inputs),
            outputs=", ".join(reference.outputs),
        )
        raise TableError(message, table.position)

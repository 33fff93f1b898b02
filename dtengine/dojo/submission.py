"""The group's table, and sample cases in which to compare it with the pack's reference."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import chain, product

from dtengine.analysis import Finding
from dtengine.analysis.checks import errors_of
from dtengine.analysis.diff import alignment
from dtengine.analysis.space import Regions, default_inputs
from dtengine.errors import DecisionError, TableError
from dtengine.feel import Literal, Value, literal, same
from dtengine.formats import loads
from dtengine.i18n import N_, _
from dtengine.judge import Values
from dtengine.judge.boundaries import representative_inputs
from dtengine.judge.cases import Case
from dtengine.judge.sample_inputs import complexity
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


def reference_case(reference: Table, inputs: Values) -> Case:
    return Case(validate_inputs(reference, inputs), decide(reference, inputs))


class Submission:
    """The cases only guide the group. The goal `equal` ends the work on a table, with a proof."""

    def __init__(self, table: Table, reference: Table) -> None:
        _require_comparable(table, reference)
        self.table, self.reference = table, alignment.in_terms_of(table, reference)
        self.rows_with_actions = [row for row in table.rows if row.action]

    @cached_property
    def cases(self) -> list[Case]:
        """In the order of the reference's rows, because the kata's statement has that order."""
        reference = self.reference
        inputs = _grid_inputs(self.table) if reference.grid else _plain_inputs(reference)
        cases = []
        for each in inputs:
            with suppress(DecisionError):  # the reference assumes that it is impossible
                cases.append(reference_case(reference, each))
        return sorted(cases, key=lambda case: (not case.decision.rules, case.decision.rules))

    @cached_property
    def errors(self) -> tuple[Finding, ...]:
        return errors_of(Regions.of(self.table)).findings

    def answers(self, inputs: Values) -> tuple[Value, ...]:
        """The answers to the group's questions: the value of each column."""
        return tuple(column_value(self.table, c, inputs) for c in range(len(self.table.conditions)))

    def decision(self, case: Case, rows: Sequence[Rule] | None = None) -> Answer | None:
        """What the group's table, or some of its rows, decide. None if they do not decide."""
        try:
            return decide_among(self.table, self.table.rows if rows is None else rows, case.inputs)
        except DecisionError:
            return None

    def is_right(self, case: Case, rows: Sequence[Rule] | None = None) -> bool:
        decision = self.decision(case, rows)
        return decision is not None and same(decision.outputs, case.decision.outputs)

    def expected_action(self, case: Case) -> Action | None:
        rules = case.decision.rules
        return self.reference.rows[rules[0] - 1].action if rules else self.reference.otherwise

    def row_for(self, case: Case) -> list[str]:
        """The row that the group should write for a case, drawn under its questions."""
        row = self._reference_row(case)
        if not (action := row.action if row else self.expected_action(case)):
            return []
        cells = [cell.text for cell in row.cells] if row else self._cells_for(case)
        tail = f"* {self._action_text(case, action)}"
        lines = draw(self.table, [Line("", cells, tail)])
        is_whole = all(cell in lines[-1] for cell in cells)  # a drawing cuts a long cell short
        return lines if is_whole else [f"{' | '.join(cells)} {tail}"]

    def _reference_row(self, case: Case) -> Rule | None:
        """If the questions are the same. Where the order of rows counts, it is the next one."""
        table, reference = self.table, self.reference
        if [c.expr for c in table.conditions] != [c.expr for c in reference.conditions]:
            return None
        later = () if reference.hit.must_agree else reference.rules[len(table.rules) :]
        deciding = (reference.rows[number - 1] for number in case.decision.rules)
        return next(chain(later, deciding), None)

    def _cells_for(self, case: Case) -> list[str]:
        own = self.answers(case.inputs)
        rules = case.decision.rules
        others = [self.answers(each.inputs) for each in self.cases if each.decision.rules != rules]
        # Drop each column that is not needed to tell this case from the others, a no before a yes.
        kept = set(range(len(own)))
        for column in sorted(kept, key=lambda column: own[column] is True):
            if not any(all(other[c] == own[c] for c in kept - {column}) for other in others):
                kept.remove(column)
        texts = (str(int(v)) if isinstance(v, bool) else literal(v) for v in own)
        return [text if column in kept else "-" for column, text in enumerate(texts)]

    def _action_text(self, case: Case, action: Action) -> str:
        """Writes a state as 1 or 0, or by the group's name for it if there are more than two."""
        spec = self.table.grid
        (output, state), *_others = case.decision.outputs.items()
        if not spec or not isinstance(action.expr(output), Literal):
            return action.text
        name = value_text(self.table, output, state) if len(spec.states) > 2 else state
        if output == CELL:  # the group has not given it a name of its own
            return _("cell = {state}", state=name)
        return f"{output} = {name}"


@lru_cache(maxsize=8)
def load_submission(content: bytes, file: str, reference: Table) -> Submission:
    """Cached, so that a table that has not changed is not analysed again."""
    table, *others = loads(content, file)
    if others:
        raise TableError(_("a second table begins here; keep to one"), others[0].position)
    return Submission(table, reference)


def _grid_inputs(table: Table) -> list[Values]:
    assert table.grid
    spec = table.grid
    coins = [{COIN: False}, {COIN: True}] if COIN in table.inputs else [{}]
    every = product(range(len(spec.states)), spec.possible_counts(spec.counts[1:]), coins)
    return [{CELL: state, **counts, **coin} for state, counts, coin in every]


@cache
def _plain_inputs(reference: Table) -> list[Values]:
    found = representative_inputs(Regions.of(reference), most_equalities=20)
    return sorted([default_inputs(reference.inputs, reference), *found], key=complexity)


def _require_comparable(table: Table, reference: Table) -> None:
    given = [condition.expr for condition in reference.conditions if condition.is_free]
    for condition in table.conditions:
        question, unknown = condition.question, table.unknown_questions
        is_unknown = not unknown or question in unknown
        if condition.is_free and is_unknown and condition.expr not in given:
            message = _(
                "`{question}` is not understood; reword it, or write an expression after its `?`",
                question=question,
            )
            raise TableError(message, condition.position)
    if reason := alignment.mismatch(reference, table):
        raise TableError(_("this is not the kata's table: {reason}", reason=reason), table.position)
    has_other_inputs = bool(table.inputs.keys() - reference.inputs)
    if not table.grid and (has_other_inputs or table.outputs.keys() != reference.outputs.keys()):
        takes, gives = ", ".join(reference.inputs), ", ".join(reference.outputs)
        text = N_("the kata's table takes {inputs}, and gives {outputs}")
        raise TableError(_(text, inputs=takes, outputs=gives), table.position)

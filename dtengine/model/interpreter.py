"""What a table means. It is slow and plain, and all faster code is tested against it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from dtengine import feel
from dtengine.errors import DecisionError, Fault
from dtengine.feel import ANYTHING, Inputs, Test, Unsupported, Value
from dtengine.feel.functions import call
from dtengine.i18n import N_, _
from dtengine.model.inputs import validate_inputs
from dtengine.model.requirements import Answer, with_fed_inputs
from dtengine.model.table import Action, HitPolicy, Rule, Section, Table
from dtengine.model.trace import Step, add_step

Outputs = dict[str, Value]


def decide(table: Table, given: Mapping[str, object]) -> Answer:
    return decide_among(table, table.rows, resolve_inputs(table, given))


def resolve_inputs(table: Table, given: Mapping[str, object]) -> dict[str, Value]:
    """The caller's inputs, and those that other decisions give, all validated."""
    return validate_inputs(table, with_fed_inputs(table, given, decide_and_trace))


def decide_among(table: Table, rows: Sequence[Rule], inputs: Inputs) -> Answer:
    """Tries the impossible rows, then the rules, then the missing rows, then `otherwise`.

    A caller may leave out of `rows` those that it knows do not match.
    """

    def matches(section: Section) -> Iterator[Rule]:
        return matching(table, (row for row in rows if row.section is section), inputs)

    if impossible := list(matches(Section.IMPOSSIBLE))[:1]:
        raise _fault("impossible", N_("row {rows} says that this input is impossible"), impossible)

    most = 1 if table.hit is HitPolicy.FIRST else None
    if rules := list(islice(matches(Section.RULES), most)):
        return _apply_hit_policy(table, rules, inputs)

    missing = list(matches(Section.MISSING))
    if filled := [row for row in missing if row.action]:
        return _fallback(table, _agreed_outputs(table, filled, inputs), filled)
    if missing and table.fails_on_unfilled:
        raise _fault("gap", N_("row {rows} leaves this input undecided, with `?`"), missing[:1])

    if table.otherwise:
        return _fallback(table, outcome(table, table.otherwise, inputs), [])
    if table.collects_without_match:
        return _collect(table, [], inputs)
    if table.dialect.null_without_match:
        return Answer(dict.fromkeys(table.outputs), ())
    if table.dialect.takes_request:
        raise DecisionError(_("ZEN stops with an error on this input"), table.position, "gap")
    raise DecisionError(_("no rule decides this input"), table.position, "gap")


def decide_and_trace(table: Table, inputs: Inputs) -> Answer:
    """For a table that feeds another, or that an expression calls. `--explain` shows each."""
    answer = None
    try:
        answer = decide_among(table, table.rows, inputs)
        return answer
    finally:
        add_step(Step(table, inputs, answer))


# Which rows match


def matching(table: Table, rows: Iterable[Rule], inputs: Inputs) -> Iterator[Rule]:
    return (row for row in rows if failing_column(table, row, inputs) is None)


def failing_column(table: Table, row: Rule, inputs: Inputs) -> int | None:
    """The first column whose cell does not match. Cells that cannot be run are tried last."""

    def is_unsupported(column: int) -> bool:
        return Unsupported in (type(row.cells[column].test), type(table.conditions[column].expr))

    asked = [column for column, cell in enumerate(row.cells) if cell.test is not ANYTHING]
    for column in sorted(asked, key=is_unsupported):
        if not cell_matches(table, column, row.cells[column].test, inputs):
            return column
    return None


def cell_matches(table: Table, column: int, test: Test, inputs: Inputs) -> bool:
    return test is ANYTHING or feel.passes(column_value(table, column, inputs), test, inputs)


def column_value(table: Table, column: int, inputs: Inputs) -> Value:
    """A caller may give a column's value directly, under the column's name."""
    name = table.column_names[column]
    return inputs[name] if name in inputs else feel.evaluate(table.conditions[column].expr, inputs)


# What the matching rows give


def _apply_hit_policy(table: Table, rules: list[Rule], inputs: Inputs) -> Answer:
    if table.hit is HitPolicy.UNIQUE and len(rules) > 1:
        raise _fault("conflict", N_("rows {rows} match together, but the policy is unique"), rules)
    if table.hit in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER):
        rules = sorted(rules, key=lambda rule: rank(table, rule, inputs))
    if table.hit.returns_many:
        return _collect(table, rules, inputs)
    deciding = rules if table.hit.must_agree else rules[:1]
    return Answer(_agreed_outputs(table, deciding, inputs), _numbers(deciding))


def _agreed_outputs(table: Table, rows: list[Rule], inputs: Inputs) -> Outputs:
    first, *others = (outcome(table, row.action, inputs, row.number) for row in rows)
    if not all(feel.same(first, other) for other in others):
        raise _fault("conflict", N_("rows {rows} match this input, and disagree"), rows)
    return first


def _collect(table: Table, rules: list[Rule], inputs: Inputs) -> Answer:
    """For each output, the list of the rules' values, or their sum, minimum, maximum or count."""
    outputs: Outputs = {name: [] for name in table.outputs}
    for rule in rules:
        assert rule.action
        for name, value in outcome(table, rule.action, inputs, rule.number).items():
            if name in rule.action.assignments or not table.dialect.collects_filled:
                outputs[name].append(value)
    if not table.hit.returns_lists:
        aggregate = table.hit.removeprefix("collect ")
        outputs = {name: call(aggregate, [values]) for name, values in outputs.items()}
    return Answer(outputs, _numbers(rules))


def _fallback(table: Table, outputs: Outputs, rows: list[Rule]) -> Answer:
    """The answer of missing rows or of `otherwise`. A table that gives lists still does."""
    if table.hit.returns_lists:
        outputs = {name: [value] for name, value in outputs.items()}
    return Answer(outputs, _numbers(rows))


def outcome(table: Table, action: Action | None, inputs: Inputs, *rows: int) -> Outputs:
    """The outputs of an action, each checked against its domain. An error names the `rows`."""
    assert action
    outputs = {name: feel.evaluate(action.expr(name), inputs) for name in table.outputs}
    for name, value in outputs.items():
        if value is None and table.may_give_null(action.expr(name)):
            continue
        domain = table.enforced(table.outputs[name])
        if not domain.allows(value):
            message = _(
                "the outcome `{name} = {value}` is outside its domain, {domain}",
                name=name,
                value=feel.literal(value),
                domain=domain,
            )
            raise DecisionError(message, action.position, "domain", rows)
    return outputs


def rank(table: Table, rule: Rule, inputs: Inputs) -> tuple[int, ...]:
    """For each output, the place of the rule's value among the declared ones. Lower ones win."""
    assert rule.action
    places = []
    for name, domain in table.outputs.items():
        order, value = domain.listed, feel.evaluate(rule.action.expr(name), inputs)
        places.append(order.index(value) if value in order else len(order))
    return tuple(places)


def _numbers(rows: Iterable[Rule]) -> tuple[int, ...]:
    return tuple(row.number for row in rows)


def _fault(kind: Fault, message: str, rows: list[Rule]) -> DecisionError:
    message = _(message, rows=", ".join(map(str, _numbers(rows))))
    return DecisionError(message, rows[0].position, kind, _numbers(rows))

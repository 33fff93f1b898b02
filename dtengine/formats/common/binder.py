"""From a document to a model: the one place where the text of a table gets its meaning."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from dtengine import feel, limits
from dtengine.errors import TableError, located
from dtengine.feel import Kind, Name, Scope
from dtengine.formats.common import questions
from dtengine.formats.common.actions import ActionReader, assignments
from dtengine.formats.common.document import Document, RawColumn, RawTable, Text
from dtengine.formats.common.domains import listed_words
from dtengine.formats.common.doubts import table_doubts
from dtengine.formats.common.feeders import fed_domain, joined, requirements
from dtengine.formats.common.rows import cells_and_action
from dtengine.formats.common.rules import read_rules
from dtengine.formats.common.settings import HITS, check_version, chosen, declared, declared_grid
from dtengine.i18n import LANGUAGES, _
from dtengine.model import (
    CELL,
    YES_OR_NO,
    Condition,
    Domain,
    GridSpec,
    Guess,
    HitPolicy,
    Table,
    asked_if_null,
)


def named_tables(document: Document) -> Iterator[RawTable]:
    """A table with no name is named after the file."""
    stem = PurePath(document.file).stem.strip("<>") or "table"
    for number, raw in enumerate(document.tables, 1):
        name = Text(f"{stem}-{number}" if document.tables[1:] else stem, raw.position)
        yield replace(raw, settings={"name": name, **raw.settings})


def bind_table(raw: RawTable, feeders: Mapping[str, Table] | None = None) -> Table:
    """`feeders` has the table that gives each input that is declared with `from`."""
    if raw.bind:
        return raw.bind(raw)
    check_version(raw.settings.get("format"))
    limits.ROWS.enforce(len(raw.rows), raw.position)
    limits.COLUMNS.enforce(len(raw.columns or ()), raw.position)
    requires = requirements(raw, feeders) if feeders else {}
    fed = {name: fed_domain(required) for name, required in requires.items()}
    inputs, outputs = declared(raw.inputs, fed), declared(raw.outputs)

    free = [c.question for c in raw.columns or () if not c.expression]
    unknown = [question for question in free if not questions.expression_for(question)]
    is_kata = bool(free) and not unknown and not inputs
    spec = declared_grid(raw, questions.KATA if is_kata else None)
    columns = _columns(raw, inputs, spec)
    if spec:
        inputs, outputs = spec.inputs, {_grid_output(raw, len(columns)): spec.inputs[CELL]}
    else:
        inputs |= {n: YES_OR_NO for n in map(questions.input_name, free) if n not in inputs}

    values = spec.numbers if spec else listed_words([*inputs.values(), *outputs.values()])
    kinds = {name: domain.kind for name, domain in inputs.items()}
    scope = Scope(kinds, values, hints=raw.unused, aliases=spec.aliases if spec else {})
    conditions = tuple(_condition(column, scope) for column in columns)
    actions = ActionReader(scope, outputs, spec)
    rows = read_rules(raw, conditions, inputs, scope, actions)
    otherwise = None
    if "otherwise" in raw.settings:
        text, position = raw.settings["otherwise"]
        otherwise = actions.read_otherwise(text.strip(), position)

    language = questions.language_of([column.question for column in columns])
    name = raw.settings["name"].text if "name" in raw.settings else ""
    table = Table(
        name=" ".join(name.split()),
        inputs=inputs,
        outputs=actions.outputs,
        conditions=conditions,
        rows=rows,
        hit=chosen(raw.settings, "hit", HITS, HitPolicy.ANY),
        otherwise=otherwise,
        grid=spec,
        language=chosen(raw.settings, "language", {code: code for code in LANGUAGES}, language),
        position=raw.position,
        requires=requires,
        guesses=(
            *raw.guesses,
            *_unknown_questions(conditions, unknown if len(unknown) < len(free) else []),
        ),
    )
    with located(raw.settings["hit"].position if "hit" in raw.settings else raw.position):
        check_policy(table)
    return replace(
        joined(table, raw) if requires else table,
        inputs=_grid_inputs(table, spec) if spec else with_nulls(table) | fed,
        guesses=(*table.guesses, *table_doubts(table, scope, actions.is_closed)),
    )


def _unknown_questions(conditions: Sequence[Condition], unknown: list[str]) -> Iterator[Guess]:
    for condition in conditions:
        if condition.question in unknown:
            message = _(
                "`{question}` is not one of the Life kata's questions, so all are read as free",
                question=condition.question,
            )
            advice = _("reword it, or give every question an expression")
            yield Guess(message, condition.position, "unknown-question", advice)


def _columns(raw: RawTable, inputs: Mapping[str, Domain], spec: GridSpec | None) -> list[RawColumn]:
    if raw.columns is None:
        if spec:
            message = _("a grid table needs `conditions`, such as `[cell, neighbours]`")
            raise TableError(message, raw.position)
        declarations = zip(inputs, raw.inputs, strict=True)
        return [RawColumn("", feel.name_text(n), text.position) for n, (_n, text) in declarations]
    return [_with_expression(column, spec) if spec else column for column in raw.columns]


def _with_expression(column: RawColumn, spec: GridSpec) -> RawColumn:
    if column.expression:
        return column
    expression = questions.expression_for(column.question)
    if not expression or len(spec.states) > 2:
        message = _("in a grid table, `{question}` needs an expression", question=column.question)
        raise TableError(message, column.position)
    for ours, theirs in zip(questions.KATA.states, spec.states, strict=True):
        if expression == f"{CELL} = {ours.name}":
            return column._replace(expression=f"{CELL} = {theirs.name}")
    return column._replace(expression=expression)


def _condition(column: RawColumn, scope: Scope) -> Condition:
    question, text = " ".join(column.question.split()), column.expression.strip()
    with located(column.position):
        if text:
            expr = feel.read_expression(text, scope)
        elif name := questions.input_name(question):
            expr = Name(name, scope.inputs[name])
        else:
            raise TableError(_("this column has no question and no expression"))
    return Condition(question, text, expr, expr.kind, column.position)


def _grid_output(raw: RawTable, width: int) -> str:
    """A grid table's output has whatever name its first assignment gives it."""
    for row in raw.rows:
        with suppress(TableError):  # it is reported when the row is read
            for name, _value in assignments(cells_and_action(row, width, True)[1] or ""):
                return name
    with suppress(TableError):
        for name, _value in assignments(raw.settings.get("otherwise", ("",))[0]):
            return name
    return CELL


def check_policy(table: Table) -> None:
    ranked = table.hit in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER)
    if table.grid and (ranked or table.hit.returns_many):
        raise TableError(_("a grid table's policy must be any, unique or first"))
    if ranked and not any(domain.listed for domain in table.outputs.values()):
        raise TableError(
            _(
                "the policy `{hit}` needs an order of outcomes; declare an output as a list of"
                " values, the highest first",
                hit=table.hit,
            )
        )
    if table.hit.returns_many and not table.hit.returns_lists and len(table.outputs) > 1:
        raise TableError(_("the policy `{hit}` takes only one output", hit=table.hit))
    if table.hit is HitPolicy.SUM:
        for rule in table.rules:
            assert rule.action
            with located(rule.position):
                feel.require(rule.action.expr(*table.outputs), Kind.NUMBER)


def _grid_inputs(table: Table, spec: GridSpec) -> dict[str, Domain]:
    """Only the inputs that the table reads, so that the stepper counts only those neighbours."""
    read = {CELL}.union(*map(feel.names, table.parts()))
    limits.COUNTED_STATES.enforce(len(read & set(spec.counts)), table.position)
    return {name: domain for name, domain in spec.inputs.items() if name in read}


def with_nulls(table: Table) -> dict[str, Domain]:
    """An input can be null once the table asks whether it is."""
    nullable = set(asked_if_null(table.questions()))
    return {n: replace(d, nullable=True) if n in nullable else d for n, d in table.inputs.items()}

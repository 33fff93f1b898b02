"""From a <decisionTable>, or any other one expression, to a table."""

import re
from dataclasses import replace

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.feel import (
    ANYTHING,
    CAMUNDA_7,
    DMN,
    NULL,
    Expr,
    Kind,
    Name,
    Test,
    name_text,
    unparse,
    unparse_test,
)
from dtengine.formats.common import HITS, Text, cell_error, check_policy, chosen, with_nulls
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.camunda import as_output
from dtengine.formats.dmn.columns import Column, as_cells_show, condition, declarations
from dtengine.formats.dmn.doubts import table_doubts
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.expressions import ExpressionReader
from dtengine.formats.dmn.item_types import Type, domain_of
from dtengine.i18n import _
from dtengine.model import (
    DASH,
    Action,
    Cell,
    Condition,
    Domain,
    Guess,
    HitPolicy,
    Rule,
    Section,
    Table,
)
from dtengine.position import Position
from dtengine.text import excerpt

_NEEDS_RESPELLING = re.compile(r"\d,[\d.]|\n|//|/\*|'")  # our own rows would misread these


def decision_table(element: Element, name: str, result_type: Type, env: Environment) -> Table:
    where, hit = env.position(element), _hit(element, env)
    inputs, outputs = xml.children(element, "input"), xml.children(element, "output")
    rules = xml.rules_of(element)
    limits.ROWS.enforce(len(rules), where)
    limits.COLUMNS.enforce(max(len(inputs), len(outputs)), where)
    asked = [_entries(rule, "inputEntry", len(inputs), env) for rule in rules]
    columns = [Column(e, n + 1, [row[n] for row in asked]) for n, e in enumerate(inputs)]

    found = declarations(columns, env)
    reader = _Reader(env.expression_reader(found), env, _by_name(outputs, name, where))
    conditions = tuple(condition(column, reader.expressions, env) for column in columns)
    cells = [reader.cells(*pair) for pair in zip(columns, conditions, strict=True)]
    rows = tuple(
        reader.rule(rule, at + 1, tuple(column[at] for column in cells))
        for at, rule in enumerate(rules)
    )
    defaults = [xml.child(output, "defaultOutputEntry") for output in outputs]
    otherwise = reader.action(defaults, where) if any(map(xml.text_of, defaults)) else None
    result_type = result_type if result_type.is_known else env.types.of(element)
    types = reader.output_types(
        rows, (result_type.item if hit.returns_lists else None) or result_type
    )
    table = replace(
        _empty_table(name, types, env, where), conditions=conditions, rows=rows, hit=hit
    )
    with located(where):
        check_policy(table)
    table = env.with_inputs(replace(table, otherwise=otherwise), found)
    guesses = (*table.guesses, *table_doubts(element, columns, table, env))
    pairs = zip(columns, conditions, strict=True)
    exact = [c.expr for column, c in pairs if not column.suggests_types]
    stated = {expr.name: table.inputs[expr.name] for expr in exact if isinstance(expr, Name)}
    kind = _value_kind(table, result_type)
    return replace(table, inputs=with_nulls(table) | stated, guesses=guesses, value_kind=kind)


def _value_kind(table: Table, declared: Type) -> Kind:
    """The standard puts one result in a list, or takes it out of one, to fit the declared type."""
    is_list = table.hit.returns_lists or [d.kind for d in table.outputs.values()] == [Kind.LIST]
    differs = is_list != (declared.domain.kind is Kind.LIST)
    return declared.domain.kind if differs and table.dialect == DMN else Kind.ANY


def formula(expr: Expr, name: str, result_type: Type, env: Environment, logic: Element) -> Table:
    """One expression is a table of one row and no columns."""
    where = env.position(logic)
    locate = env.locator(logic) if xml.tag(logic) == "literalExpression" else None
    action = Action(f"{name_text(name)} = {unparse(expr)}", {name: expr}, where)
    rows = (Rule(1, Section.RULES, (), action, position=where, locate=locate),)
    table = _empty_table(name, {name: _or_null(result_type)}, env, where)
    return env.with_inputs(replace(table, rows=rows, hit=HitPolicy.UNIQUE), {})


def _or_null(type: Type) -> Type:
    """In DMN a null outcome is no fault."""
    return replace(type, domain=replace(type.domain, nullable=True))


def _empty_table(name: str, outputs: dict[str, Type], env: Environment, where: Position) -> Table:
    domains = {name: domain_of(type) for name, type in outputs.items()}
    guesses = tuple(Guess(guess, where) for type in outputs.values() for guess in type.guesses)
    return Table(name, {}, domains, (), (), position=where, dialect=env.dialect, guesses=guesses)


def _hit(element: Element, env: Environment) -> HitPolicy:
    policy = element.get("hitPolicy") or "UNIQUE"
    if policy.upper() == "COLLECT":
        policy = f"{policy} {element.get('aggregation', '')}"
    return chosen(
        {"hitPolicy": Text(policy, env.position(element))}, "hitPolicy", HITS, HitPolicy.UNIQUE
    )


def _entries(rule: Element, tag: str, wanted: int, env: Environment) -> list[Element]:
    entries = xml.children(rule, tag)
    if len(entries) != wanted:
        message = _(
            "the rule `{id}` has {n} of <{tag}>, but the table asks for {wanted}",
            id=excerpt(xml.attribute(rule, "id")) or "<rule>",
            n=len(entries),
            tag=tag,
            wanted=wanted,
        )
        raise TableError(message, env.position(rule))
    return entries


def _by_name(outputs: list[Element], decision: str, where: Position) -> dict[str, Element]:
    if not outputs:
        raise TableError(_("this table has no <output>"), where)
    found: dict[str, Element] = {}
    for number, output in enumerate(outputs, 1):
        unnamed = xml.attribute(output, "label") or f"output {number}"
        name = xml.attribute(output, "name") or (decision if len(outputs) == 1 else unnamed)
        if name in found:
            raise TableError(_("`{name}` is declared twice", name=name), where)
        found[name] = output
    return found


class _Reader:
    """Reads the rules of one table."""

    def __init__(
        self, expressions: ExpressionReader, env: Environment, outputs: dict[str, Element]
    ) -> None:
        self.expressions, self.env, self.outputs = expressions, env, outputs
        self.kinds = {name: env.types.of(output).domain.kind for name, output in outputs.items()}
        self.is_camunda_7 = env.dialect == CAMUNDA_7

    def cells(self, column: Column, asked: Condition) -> list[Cell]:
        tests = column.tests(self.expressions, asked.kind)
        known = {id(ANYTHING): DASH}
        for entry, (text, language), test in zip(column.entries, column.cells, tests, strict=True):
            if id(test) not in known:
                self._refuse_undeclared(test, entry, text, asked.heading)
                respell = language or _NEEDS_RESPELLING.search(text) or column.subject in text
                known[id(test)] = Cell(unparse_test(test) if respell else text, test)
        return [known[id(test)] for test in tests]

    def rule(self, element: Element, number: int, cells: tuple[Cell, ...]) -> Rule:
        where = self.env.position(element)
        marked = element.get(xml.SECTION, "")
        section = Section(marked) if marked in list(Section) else Section.RULES
        action = None
        if section is Section.RULES or not str(element.tag).startswith(f"{{{xml.OURS}}}"):
            entries = _entries(element, "outputEntry", len(self.outputs), self.env)
            is_unfilled = section is Section.MISSING and not any(map(xml.text_of, entries))
            action = None if is_unfilled else self.action([*entries], where)
        notes = [xml.content(xml.child(element, "description"))]
        notes += map(xml.text_of, xml.children(element, "annotationEntry"))
        note = " ".join(" ".join(notes).split())
        locate = self.env.locator(element, "(?:input|output)Entry")
        return Rule(number, section, cells, action, note, where, locate)

    def action(self, entries: list[Element | None], where: Position) -> Action:
        assignments: dict[str, Expr] = {}
        for name, entry in zip(self.outputs, entries, strict=True):
            if entry is not None and (text := xml.text_of(entry)) not in ("", "-"):
                assignments[name] = self.expressions.expression(entry)
                self._refuse_undeclared(assignments[name], entry, text, name)
                if self.is_camunda_7:
                    assignments[name] = as_output(assignments[name], self.kinds[name])
        shown = assignments or {next(iter(self.outputs)): NULL}
        text = "; ".join(f"{name_text(n)} = {unparse(expr)}" for n, expr in shown.items())
        return Action(text, assignments if self.env.dialect.collects_filled else shown, where)

    def output_types(self, rows: tuple[Rule, ...], whole: Type) -> dict[str, Type]:
        """An output's own declaration comes first, then that of the decision's value."""
        found = {}
        for name, output in self.outputs.items():
            own = self.env.types.of(output)
            outer = whole if len(self.outputs) == 1 else whole.parts.get(name, Type())
            kinds = {row.action.expr(name).kind for row in rows if row.action} - {NULL.kind}
            if not own.is_known and outer.item and len(self.outputs) == 1 and kinds != {Kind.LIST}:
                outer = Type()  # the list may be the whole result, or each rule's output
            is_wider = not own.is_known or own.domain == Domain(outer.domain.kind)
            type = outer if is_wider and outer.is_known else own
            type = as_cells_show(type, kinds, self.env).within(xml.child(output, "outputValues"))
            found[name] = type if output.get(xml.NULLABLE) == "false" else _or_null(type)
        return found

    def _refuse_undeclared(
        self, node: Expr | Test, entry: Element, text: str, heading: str
    ) -> None:
        try:
            self.expressions.refuse_undeclared(node, text)
        except TableError as error:
            with located(self.env.locator(entry)()):
                raise cell_error(text, heading, error) from None

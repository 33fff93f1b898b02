"""Writing DMN 1.3: one decision for each table, in standard FEEL."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml import etree

from dtengine import feel
from dtengine.feel import ANYTHING, NULL, Equals, Expr, Kind, Name, Not, OneOf, Test, Unsupported
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.declarations import NAMESPACE, Declarations, add, add_text, holder
from dtengine.i18n import _
from dtengine.model import UNDECLARED, Action, Condition, Domain, Rule, Section, Table


def write(tables: Sequence[Table]) -> str:
    root = etree.Element(f"{{{NAMESPACE}}}definitions", nsmap={None: NAMESPACE, "dt": xml.OURS})  # type: ignore[dict-item]
    root.attrib.update({"id": "definitions", "namespace": "urn:dtengine:tables"})
    root.attrib.update({"name": "decisions", "exporter": "dtengine"})
    types, inputs = Declarations(root), _shared_inputs(tables)
    holders = dict.fromkeys(holder(name, inputs) for name in inputs)
    input_ids = {name: f"input_{number}" for number, name in enumerate(holders, 1)}
    ids = {table: f"decision_{number}" for number, table in enumerate(tables, 1)}
    for table, id in ids.items():
        name = _decision_name(table, tables, input_ids)
        decision = add(root, "decision", id=id, name=name)
        add(decision, "variable", name=name)
        links = {}
        for name in table.inputs:
            if _is_fed(table, name, tables):
                links[ids[table.requires[name].source]] = "requiredDecision"
            else:
                links[input_ids[holder(name, inputs)]] = "requiredInput"
        for target, kind in links.items():
            add(add(decision, "informationRequirement"), kind, href=f"#{target}")
        _add_logic(decision, table, types, f"{id}_")
    for name, id in input_ids.items():
        types.add_input(name, inputs, id)
    text = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'


def losses(tables: Sequence[Table]) -> Iterator[str]:
    shared = _shared_inputs(tables)
    for table in tables:
        yield from (f"{table.name}: {loss}" for loss in _losses(table, tables, shared))


def _losses(table: Table, tables: Sequence[Table], shared: dict[str, Domain]) -> Iterator[str]:
    if table.grid:
        yield _("DMN has no grids; the states become numbers, and the table a plain one")
    if any(not row.action for row in table.rows):
        yield _("other DMN tools will not see impossible rows, nor missing rows with no action")
    if any(row.action for row in table.missing):
        yield _("other DMN tools will take missing rows for ordinary rules")
    if table.hit.returns_many and not (table.dialect.null_without_match or table.otherwise):
        yield _("where no rule matches, DMN gives null, and not an empty list or a count of 0")
    if any(domain.whole for domain in table.inputs.values()):
        yield _("FEEL has no integers; other DMN tools will also accept fractions")
    for name, domain in table.inputs.items():
        if name in table.requires and not _is_fed(table, name, tables):
            yield _("`{name}` becomes an input, apart from the decision that gives it", name=name)
        if shared.get(name) is UNDECLARED and domain.kind is not Kind.ANY:
            yield _("`{name}` has another domain in another table, so it is untyped", name=name)


def _is_fed(table: Table, name: str, tables: Sequence[Table]) -> bool:
    """Whether the input is the value of a decision in this file, and goes by a name of that."""
    if name not in table.requires or (source := table.requires[name].source) not in tables:
        return False
    return name.partition(".")[0] in (source.name, *source.outputs)


def _shared_inputs(tables: Sequence[Table]) -> dict[str, Domain]:
    """A file has one input of each name. Where tables disagree, their columns give the type."""
    found: dict[str, Domain] = {}
    for table in tables:
        for name, domain in table.inputs.items():
            domain = replace(domain, text="")
            if not _is_fed(table, name, tables) and found.setdefault(name, domain) != domain:
                found[name] = UNDECLARED
    return found


def _decision_name(table: Table, tables: Sequence[Table], inputs: dict[str, str]) -> str:
    """No two things in a DMN file may have one name."""
    namesakes = [other for other in tables if other.name == table.name]
    is_taken = len(namesakes) > 1 or table.name in inputs
    return f"{table.name} {namesakes.index(table) + 1}" if is_taken else table.name


def _add_logic(decision: Element, table: Table, types: Declarations, id: str) -> None:
    policy, aggregation = table.hit.upper(), ""
    if table.hit.returns_many and not table.hit.returns_lists:
        policy, aggregation = policy.split()
    logic = add(
        decision, "decisionTable", id=f"{id}table", hitPolicy=policy, aggregation=aggregation
    )
    # Rows with no action are no rules of DMN's, so they go where other tools will not look.
    aside = logic
    if not all(row.action for row in table.rows):
        decision.insert(0, aside := add(decision, "extensionElements"))
    for number, condition in enumerate(table.conditions, 1):
        column = add(logic, "input", id=f"{id}input_{number}", label=condition.heading)
        type = types.type_of(_domain(table, condition))
        _add_feel(column, "inputExpression", condition.expr, typeRef=type)
    for number, (name, domain) in enumerate(table.outputs.items(), 1):
        type = types.type_of(replace(domain, nullable=False))
        output = add(logic, "output", id=f"{id}output_{number}", name=name, typeRef=type)
        if not domain.nullable:
            output.set(xml.NULLABLE, "false")
        if domain.listed:  # the order of priority
            add_text(output, "outputValues", feel.unparse_test(domain.test))
        if table.otherwise:
            _add_feel(output, "defaultOutputEntry", table.otherwise.expr(name))
    for row in table.rows:
        tag = "rule" if row.action else f"{{{xml.OURS}}}rule"
        _fill(add(logic if row.action else aside, tag, id=f"{id}rule_{row.number}"), table, row)


def _fill(rule: Element, table: Table, row: Rule) -> None:
    id = rule.get("id")
    if row.section is not Section.RULES:
        rule.set(xml.SECTION, row.section.value)
    if row.note:
        add(rule, "description", row.note)
    for number, (condition, cell) in enumerate(zip(table.conditions, row.cells, strict=True), 1):
        _add_feel(
            rule, "inputEntry", _standard(table, condition, cell.test), id=f"{id}_if_{number}"
        )
    for number, name in enumerate(table.outputs, 1):
        if row.action:
            _add_feel(rule, "outputEntry", row.action.expr(name), id=f"{id}_then_{number}")


def cell_feel(table: Table, column: int, test: Test) -> str:
    return feel.unparse_test(_standard(table, table.conditions[column], test))


def outcome_feel(table: Table, action: Action, output: str) -> str:
    return feel.unparse(action.expr(output))


def _standard(table: Table, condition: Condition, test: Test) -> Test:
    may_be_null = not isinstance(condition.expr, Name) or _domain(table, condition).nullable
    return _refusing_null(test) if may_be_null and test is not ANYTHING else test


def _add_feel(parent: Element, tag: str, node: Expr | Test, **attributes: str) -> None:
    """What came in another language goes out marked so, or it could be misread as FEEL."""
    text = feel.unparse(node) if isinstance(node, Expr) else feel.unparse_test(node)
    language = node.language if isinstance(node, Unsupported) else ""
    add_text(parent, tag, text, expressionLanguage=language, **attributes)


def _domain(table: Table, condition: Condition) -> Domain:
    if isinstance(condition.expr, Name):
        return table.inputs[condition.expr.name]
    return condition.declared or Domain(condition.kind)


def _refusing_null(test: Test) -> Test:
    """In FEEL null passes `not(3)`. In our own formats it does not, so we say `not(3, null)`."""
    if isinstance(test, OneOf):
        return OneOf(tuple(map(_refusing_null, test.options)))
    if not isinstance(test, Not) or test.takes_null or feel.names_null(test):
        return test
    excepted = feel.options(test.test)
    only_equals = all(isinstance(option, Equals) for option in excepted)
    return Not(OneOf((*excepted, Equals(NULL)))) if only_equals else test

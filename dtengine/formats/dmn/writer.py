"""Writing DMN 1.3: one decision for each table, in standard FEEL."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from html import unescape

from lxml import etree

from dtengine import feel
from dtengine.feel import Expr, Kind, Name, Test, Unsupported
from dtengine.formats.common.losses import is_on_times, is_standard, unwritten
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.declarations import NAMESPACE, Declarations, add, add_text, holder
from dtengine.formats.dmn.names import legal_names
from dtengine.i18n import _
from dtengine.model import UNDECLARED, Action, Condition, Domain, Requirement, Rule, Section, Table
from dtengine.standard_feel import Standard, allowed_values, is_rounded


def write(tables: Sequence[Table]) -> str:
    root = etree.Element(f"{{{NAMESPACE}}}definitions", nsmap={None: NAMESPACE, "dt": xml.OURS})  # type: ignore[dict-item]
    root.attrib.update({"id": "definitions", "namespace": "urn:dtengine:tables"})
    root.attrib.update({"name": "decisions", "exporter": "dtengine"})
    types, spellings = Declarations(root), _spellings(*tables)
    inputs = {spellings[name]: domain for name, domain in _shared_inputs(tables).items()}
    holders = dict.fromkeys(holder(name, inputs) for name in inputs)
    input_ids = {name: f"input_{number}" for number, name in enumerate(holders, 1)}
    ids = {table: f"decision_{number}" for number, table in enumerate(tables, 1)}
    names = _decision_names(tables, input_ids)
    for table, id in ids.items():
        decision = add(root, "decision", id=id, name=names[table])
        add(decision, "variable", name=names[table])
        links = {}
        for name in table.inputs:
            if _is_fed(table, name, tables):
                links[ids[table.requires[name].source]] = "requiredDecision"
            else:
                links[input_ids[holder(spellings[name], inputs)]] = "requiredInput"
        for target, kind in links.items():
            add(add(decision, "informationRequirement"), kind, href=f"#{target}")
        # The standard knows what a decision gives by the name of that decision.
        fed = {name: ".".join((names[r.source], *r.path)) for name, r in _froms(table).items()}
        _add_logic(decision, table, types, spellings | fed, f"{id}_")
    for name, id in input_ids.items():
        types.add_input(name, inputs, id)
    text = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}'


def losses(tables: Sequence[Table]) -> Iterator[str]:
    shared = _shared_inputs(tables)
    for name, spelling in _spellings(*tables).items():
        if spelling != name:
            yield _("FEEL cannot spell `{name}`, so it becomes `{new}`", name=name, new=spelling)
    for table in tables:
        found = dict.fromkeys(_losses(table, tables, shared))
        yield from (f"{table.name}: {loss}" for loss in found)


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
        is_hidden = any(other.partition(".")[0] == name for other in shared)  # by an input
        is_hidden &= name not in _froms(table)
        if name in table.requires and (is_hidden or not _is_fed(table, name, tables)):
            yield _("`{name}` becomes an input, apart from the decision that gives it", name=name)
        if shared.get(name) is UNDECLARED and domain.kind is not Kind.ANY:
            yield _("`{name}` has another domain in another table, so it is untyped", name=name)
    yield from unwritten(table)
    parts = table.nodes()
    if not table.dialect.dmn_arithmetic and any(map(is_rounded, parts)):
        yield _("DMN rounds each step to 34 digits, so a division may give another result")
    if not table.dialect.dmn_arithmetic and any(map(is_on_times, parts)):
        yield _("`=` and `-` on times differ in DMN, for parts of a millisecond and mixed zones")
    for part in parts:
        if isinstance(part, feel.Apply) and part.function.startswith("zen "):
            yield _("other DMN tools do not have `{function}`", function=part.function)
        elif isinstance(part, feel.Apply) and not is_standard(part):
            yield _("only Camunda has this use of `{function}`", function=part.function)


@lru_cache(maxsize=1)
def _spellings(*tables: Table) -> dict[str, str]:
    return legal_names(n for table in tables for n in table.inputs if n not in _froms(table))


def _froms(table: Table) -> dict[str, Requirement]:
    """The inputs that a native table declares with `from`, if FEEL can spell their outputs."""
    found = {name: table.requires[name] for name in table.sources}
    return {n: r for n, r in found.items() if all(_legal(part) == part for part in r.path)}


def _legal(name: str) -> str:
    return legal_names([word := name.replace(".", "_")])[word]


def _is_fed(table: Table, name: str, tables: Sequence[Table]) -> bool:
    """Whether the input is the value of a decision in this file, and goes by a name of that."""
    if name in table.sources:
        return name in _froms(table)
    if name not in table.requires or (source := table.requires[name].source) not in tables:
        return False
    is_spelled = _spellings(*tables)[name] == name
    return is_spelled and not {name, name.partition(".")[0]}.isdisjoint(
        [source.name, *source.outputs]
    )


def _shared_inputs(tables: Sequence[Table]) -> dict[str, Domain]:
    """A file has one input of each name. Where tables disagree, their columns give the type."""
    found: dict[str, Domain] = {}
    for table in tables:
        for name, domain in table.declared_inputs.items():
            domain = replace(domain, text="")
            if not _is_fed(table, name, tables) and found.setdefault(name, domain) != domain:
                found[name] = UNDECLARED
    return found


def _decision_names(tables: Sequence[Table], inputs: dict[str, str]) -> dict[Table, str]:
    """No two things in a DMN file may have one name."""
    spelled = {required.source for table in tables for required in _froms(table).values()}
    names = {table: _legal(table.name) if table in spelled else table.name for table in tables}
    found = {}
    for table, name in names.items():
        namesakes = [other for other in tables if names[other] == name]
        is_taken = len(namesakes) > 1 or name in inputs
        found[table] = f"{name} {namesakes.index(table) + 1}" if is_taken else name
    return found


def _add_logic(
    decision: Element, table: Table, types: Declarations, spellings: Mapping[str, str], id: str
) -> None:
    standard = Standard(table)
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
        expr = standard.expression(condition.expr)
        label = condition.question or _text(expr, {})
        column = add(logic, "input", id=f"{id}input_{number}", label=label)
        if _misleads(table, number - 1):
            column.set(xml.EXACT, "true")
        type = types.type_of(_domain(table, condition))
        _add_feel(column, "inputExpression", expr, spellings, typeRef=type)
    for number, (name, domain) in enumerate(table.outputs.items(), 1):
        type = types.type_of(replace(domain, nullable=False))
        output = add(logic, "output", id=f"{id}output_{number}", name=name, typeRef=type)
        if not domain.nullable:
            output.set(xml.NULLABLE, "false")
        if domain.listed:  # the order of priority
            add_text(output, "outputValues", feel.unparse_test(allowed_values(domain)))
        if table.otherwise:
            default = standard.expression(table.otherwise.expr(name))
            _add_feel(output, "defaultOutputEntry", default, spellings)
    for row in table.rows:
        tag = "rule" if row.action else f"{{{xml.OURS}}}rule"
        rule = add(logic if row.action else aside, tag, id=f"{id}rule_{row.number}")
        _fill(rule, table, row, spellings)


def _misleads(table: Table, column: int) -> bool:
    """Whether the cells would suggest a type that the column lacks, or a null that it refuses."""
    condition = table.conditions[column]
    tests = [*map(Standard(table, condition).cell, table.distinct_tests[column].values())]
    ends = [end for test in tests for end in feel.operands(test, only_ends=True)]
    refuses_null = isinstance(condition.expr, Name) and not _domain(table, condition).nullable
    is_untyped = Kind.ANY in (condition.kind, *(end.kind for end in ends))
    return is_untyped or (refuses_null and any(map(feel.names_null, tests)))


def _fill(rule: Element, table: Table, row: Rule, spellings: Mapping[str, str]) -> None:
    id = rule.get("id")
    if row.section is not Section.RULES:
        rule.set(xml.SECTION, row.section.value)
    if row.note:
        add(rule, "description", row.note)
    for column, cell in enumerate(row.cells):
        test = Standard(table, table.conditions[column]).cell(cell.test)
        _add_feel(rule, "inputEntry", test, spellings, id=f"{id}_if_{column + 1}")
    for number, name in enumerate(table.outputs, 1):
        if row.action:
            expr = Standard(table).expression(row.action.expr(name))
            _add_feel(rule, "outputEntry", expr, spellings, id=f"{id}_then_{number}")


def cell_feel(table: Table, column: int, test: Test) -> str:
    """A cell for the table's own DMN file."""
    return _text(Standard(table, table.conditions[column]).cell(test), _own_spellings(table))


def outcome_feel(table: Table, action: Action, output: str) -> str:
    """An outcome for the table's own DMN file."""
    return _text(Standard(table).expression(action.expr(output)), _own_spellings(table))


@lru_cache(maxsize=1)
def _own_spellings(table: Table) -> dict[str, str]:
    """Backticks are Camunda's. A name keeps them if the file has them around it."""
    places = [condition.position for condition in table.conditions]
    columns = range(len(table.conditions) + len(table.outputs))
    odd = [name for name in table.inputs if not feel.is_bare(name)]
    places += (row.position_of(column) for row in table.rows if odd for column in columns)
    source = "\n".join(unescape(place.text[slice(*place.span or (0, 0))]) for place in places)
    return {name: f"`{name}`" for name in odd if f"`{name}`" in source}


def _text(node: Expr | Test, spellings: Mapping[str, str]) -> str:
    def spell(name: str) -> str:
        return spellings.get(name, name)

    if isinstance(node, Expr):
        return feel.unparse(node, 0, spell)
    return feel.unparse_test(node, spell)


def _add_feel(
    parent: Element, tag: str, node: Expr | Test, spellings: Mapping[str, str], **attributes: str
) -> None:
    """What came in another language goes out marked so, or it could be misread as FEEL."""
    language = node.language if isinstance(node, Unsupported) else ""
    add_text(parent, tag, _text(node, spellings), expressionLanguage=language, **attributes)


def _domain(table: Table, condition: Condition) -> Domain:
    if isinstance(condition.expr, Name):
        return table.inputs[condition.expr.name]
    return condition.declared or Domain(condition.kind)

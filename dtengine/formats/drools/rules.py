"""A row of a `RuleTable`: what it asks, what it does, and its attributes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dtengine.errors import TableError, located
from dtengine.formats.common import QUOTED
from dtengine.formats.drools import drl, templates
from dtengine.formats.drools.drl import Bindings, Constant, Field, JavaError, Operation, Term
from dtengine.formats.drools.layout import Column, RuleTable
from dtengine.formats.sheets.sheet import Row
from dtengine.i18n import _

TODAY = Field("", "today")
GROUPS = ("AGENDA-GROUP", "RULEFLOW-GROUP")
DATES = {"DATE-EFFECTIVE": ">=", "DATE-EXPIRES": "<"}

_MODIFY = re.compile(r"modify ?\( ?([\w$]+) ?\) ?\{(.*?)\}(.*)")
_CALL = re.compile(r"([\w$.]+(?:\(\)[\w$.]+)*) ?\((.*)\)")
_ASSIGNMENT = re.compile(r"([\w$]+\.[\w$.]+) ?=(?!=)(.+)")
_DECLARATION = re.compile(r"^[\w.<>, ]+ ([\w$]+) ?= ?new ")
_HALTS = re.compile(r"(drools|kcontext)\..*\b(halt|clearAgenda)")
_READS = re.compile(QUOTED + r"|(?<![\w$])[\w$]++(?:\.(?:get|is)\w+\(\))++(?!\.)")
_DELETES = ("retract", "delete", "drools.retract", "drools.delete")


class Part(NamedTuple):
    """A constraint, or the value of an effect. `term` is None for code that we cannot read."""

    column: Column
    code: str
    term: Term | None

    @property
    def is_code(self) -> bool:
        return not isinstance(self.term, Constant) or self.term.form == "named"


@dataclass(eq=False)
class SheetRule:
    row: Row
    attributes: dict[str, str]
    constraints: list[Part] = field(default_factory=list)
    sets: dict[Field, Part] = field(default_factory=dict)
    calls: dict[str, list[Part]] = field(default_factory=dict)  # all other effects, by name
    adds: dict[Field, Part] = field(default_factory=dict)  # calls such as `setN(getN() + 1)`
    joins: list[Part] = field(default_factory=list)  # constraints that only tie facts together
    steps: list[str] = field(default_factory=list)  # its statements' names, in order
    updates: set[str] = field(default_factory=set)  # the facts that it tells Drools have changed
    names: Bindings = field(default_factory=Bindings)  # as its actions see them
    locals: list[str] = field(default_factory=list)  # its own variables, which no other rule sets
    stops: bool = False  # no rule fires after it

    def parts(self) -> list[Part]:
        """Those that the table computes."""
        return [*self.constraints, *self.sets.values()]


def terms_of(parts: Iterable[Part]) -> list[Term]:
    return [part.term for part in parts if part.term]


def read_rules(
    table: RuleTable, columns: list[Column], rows: list[Row], defaults: dict[str, str]
) -> tuple[list[SheetRule], Bindings]:
    rules, bindings = [SheetRule(row, dict(defaults)) for row in rows], Bindings()
    headed = {column.at: column for column in columns}

    def read(rule: SheetRule, names: Bindings, actions: bool) -> None:
        for at in filter(rule.row.at, range(table.left, len(rule.row.cells))):
            with located(table.sheet.position(rule.row, at)):
                if at not in headed:
                    raise TableError(_("this cell has no CONDITION, ACTION or attribute above it"))
                if (headed[at].kind == "ACTION") == actions:
                    _read_cell(rule, headed[at], rule.row.at(at), names)

    for rule in rules:
        read(rule, bindings, actions=False)
        rule.names = replace(bindings, variables={**bindings.variables}, changed={})
    # Actions come last, since a rule with no conditions can use a name that only others bind.
    for rule in rules:
        rule.names.variables = bindings.variables | rule.names.variables
        read(rule, rule.names, actions=True)
    return rules, bindings


def _read_cell(rule: SheetRule, column: Column, cell: str, bindings: Bindings) -> None:
    if column.kind not in ("CONDITION", "ACTION"):
        rule.attributes[column.kind] = cell
        if sign := DATES.get(column.kind):
            term = Operation(sign, (TODAY, Constant(cell, "quoted")))
            rule.constraints.append(Part(column, cell, term))
    elif not column.template:
        message = _(
            "this cell's column has no template, in the second row under {kind}", kind=column.kind
        )
        raise TableError(message)
    elif column.kind == "ACTION":
        for statement in _without_modify(rule, templates.statements(column, cell)):
            _read_statement(rule, column, statement)
    else:
        code = templates.condition(column, cell)
        try:
            terms = drl.read_patterns(code, bindings)
            if any(_lacks_quotes(part, cell) for term in terms for part in drl.walk(term)):
                raise JavaError
            rule.constraints += (Part(column, code, term) for term in terms)
        except JavaError:
            rule.constraints.append(Part(column, code, None))


def _lacks_quotes(term: Term, cell: str) -> bool:
    """In `colour == red`, the cell `red` is more likely text or an import than another field."""
    match term:
        case Operation("==" | "!=", (_left, Field(_fact, path))):
            return path in map(drl.property_name, templates.split(cell, ","))
    return False


def _without_modify(rule: SheetRule, statements: list[str]) -> Iterator[str]:
    for statement in statements:
        while block := _MODIFY.fullmatch(statement):
            rule.updates.add(block[1])
            statement = block[3].strip()
            yield from (f"{block[1]}.{each}" for each in templates.split(block[2], ",;") if each)
        if update := re.fullmatch(r"(?:drools\.)?update ?\(([\w$]+)\)", statement):
            rule.updates.add(update[1])
        elif statement:
            yield statement


def _read_statement(rule: SheetRule, column: Column, statement: str) -> None:
    rule.locals += _DECLARATION.findall(statement)
    name, place, argument = _split_statement(statement)
    target = _term(place, replace(rule.names, changed={}))
    if not isinstance(target, Field) or name.partition(".")[0] in rule.locals:
        target = None
    is_put = target and name.endswith(".put")
    code = templates.split(argument, ",")[-1] if is_put else argument.strip()
    value = Part(column, code, _term(code, rule.names))
    if not (target and value.term):
        _forget(argument if target else statement, rule.names)
    rule.steps += [rule.sets[target].code, name] if target in rule.sets else [name]
    if target:
        rule.names.changed[target] = value.term
        # A rule that adds to a field, as in `setScore(getScore() + 1)`, overwrites nothing.
        if target in rule.sets or not (value.term and target in drl.fields(value.term)):
            rule.sets[target] = value
            return
        rule.adds[target] = value
    rule.calls.setdefault(name.replace("$", ""), []).append(value)
    is_last_fact = name in _DELETES and len(rule.names.facts) == 1
    rule.stops |= is_last_fact or bool(_HALTS.fullmatch(name))


def _split_statement(statement: str) -> tuple[str, str, str]:
    """Its name, the code that would read what it sets, and its argument."""
    if found := _ASSIGNMENT.fullmatch(statement):
        return found[1], found[1], found[2]
    found = _CALL.fullmatch(statement)
    if not found or re.match(r'[^("]*\)', found[2]):  # or the chain `a(1).b(2)`
        return "code", "", statement
    name, argument = found.groups()
    getter = re.sub(r"\.set([^a-z][\w$]*)$", r".get\1()", name)
    match templates.split(argument, ","):
        case [value] if value and getter != name:
            return name, getter, argument
        case [key, _value] if name.endswith(".put"):
            return name, f"{name[:-4]}.get({key})", argument
    return name, "", argument


def _term(code: str, names: Bindings) -> Term | None:
    with suppress(JavaError):
        return drl.read_value(code, names)
    return None


def _forget(code: str, names: Bindings) -> None:
    """Code that is not run may change each fact that it names, unless it only calls getters."""
    for name in re.findall(r"(?<![\w$.])[\w$]+", _READS.sub("", code)):
        for fact, _path in drl.fields(names.variables.get(name, Field(name.lstrip("$")))):
            names.changed |= {field: None for field in names.changed if field.fact == fact}
            names.changed[Field(fact)] = None

"""A row of a `RuleTable`: what it asks, what it does, and its attributes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from dtengine.errors import TableError, located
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
_DELETES = ("retract", "delete", "drools.retract", "drools.delete")


class Part(NamedTuple):
    """A constraint, or the value of an effect. `term` is None for code that we cannot read."""

    column: Column
    code: str
    term: Term | None


@dataclass(eq=False)
class SheetRule:
    row: Row
    attributes: dict[str, str]
    constraints: list[Part] = field(default_factory=list)
    sets: dict[Field, Part] = field(default_factory=dict)
    calls: dict[str, list[Part]] = field(default_factory=dict)  # all other effects, by name
    updates: bool = False  # it tells Drools that a fact has changed
    locals: list[str] = field(default_factory=list)  # its own variables, which no other rule sets
    stops: bool = False  # no rule fires after it


def read_rules(
    table: RuleTable, columns: list[Column], rows: list[Row], defaults: dict[str, str]
) -> tuple[list[SheetRule], Bindings]:
    rules, bindings = [SheetRule(row, dict(defaults)) for row in rows], Bindings()
    headed = {column.at: column for column in columns}
    cells = [(r, at) for r in rules for at in range(table.left, len(r.row.cells)) if r.row.at(at)]
    # Actions come last, since a rule with no conditions can use a name that only others bind.
    cells.sort(key=lambda cell: cell[1] in headed and headed[cell[1]].kind == "ACTION")
    for rule, at in cells:
        with located(table.sheet.position(rule.row, at)):
            if at not in headed:
                raise TableError(_("this cell has no CONDITION, ACTION or attribute above it"))
            _read_cell(rule, headed[at], rule.row.at(at), bindings)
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
            _read_statement(rule, column, statement, bindings)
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
            rule.updates, statement = True, block[3].strip()
            yield from (f"{block[1]}.{each}" for each in templates.split(block[2], ",;") if each)
        if re.fullmatch(r"(drools\.)?update ?\([\w$]+\)", statement):
            rule.updates = True
        elif statement:
            yield statement


def _read_statement(rule: SheetRule, column: Column, statement: str, bindings: Bindings) -> None:
    def term(text: str) -> Term | None:
        with suppress(JavaError):
            return drl.read_value(text, bindings)
        return None

    rule.locals += _DECLARATION.findall(statement)
    found = _CALL.fullmatch(statement)
    if found and not re.match(r'[^("]*\)', found[2]):  # unlike the chain `a(1).b(2)`
        name, argument = found.groups()
        getter = re.sub(r"\.set([^a-z][\w$]*)$", r".get\1()", name)
        *keys, last = templates.split(argument, ",")
        target = term(getter) if getter != name and last and not keys else None
        if (
            name.endswith(".put")
            and len(keys) == 1
            and (target := term(f"{name[:-4]}.get({keys[0]})"))
        ):
            argument = last
    elif found := _ASSIGNMENT.fullmatch(statement):
        (name, argument), target = found.groups(), term(found[1])
    else:
        name, argument, target = "code", statement, None
    value = Part(column, argument.strip(), term(argument))
    # A rule that adds to a field, as in `setScore(getScore() + 1)`, overwrites nothing.
    adds = value.term and target in drl.fields(value.term)
    if isinstance(target, Field) and not adds and name.partition(".")[0] not in rule.locals:
        rule.sets[target] = value
    else:
        rule.calls.setdefault(name.replace("$", ""), []).append(value)
        is_last_fact = name in _DELETES and len(bindings.facts) == 1
        rule.stops |= is_last_fact or bool(_HALTS.fullmatch(name))

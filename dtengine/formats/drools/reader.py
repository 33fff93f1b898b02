"""The tables of a Drools sheet. Each is bound by itself, so that an error hides no other."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import RawTable, Text, read_domain
from dtengine.formats.drools import assumptions, constants, drl, inputs, layout
from dtengine.formats.drools.binder import Binder
from dtengine.formats.drools.drl import Constant, Field, Operation, Term
from dtengine.formats.drools.layout import Column, RuleTable
from dtengine.formats.drools.left_out import left_out
from dtengine.formats.drools.rules import GROUPS, Part, SheetRule, read_rules, terms_of
from dtengine.formats.drools.translation import Translator
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Guess, Table

_YES = ("true", "yes", "y", "on")
_SEVERAL = re.compile(r"\$2|forall|\bin ?\(")
_BARE_FIELD = re.compile(r"\w+ ?($|[<>=!]|\b(in|not|matches|contains)\b)")


def read(sheets: Sequence[Sheet], first: Sheet) -> list[RawTable]:
    """`first` is the first sheet of the workbook."""
    found: list[tuple[RuleTable, dict[str, str]]] = []
    for sheet in sheets:
        if sheet.error:
            raise sheet.error
        settings = layout.settings(sheet)
        found += ((table, settings) for table in layout.rule_tables(sheet))
    limits.SHEET_TABLES.enforce(len(found))
    names, raw_tables = Counter(table.name for table, _settings in found), []
    for table, settings in found:
        raw = RawTable(table.position, bind=partial(_bind, table, settings, table.sheet is first))
        tab = f"{table.sheet.tab}: " if sheets[1:] and names[table.name] > 1 else ""
        raw.settings = {"name": Text(tab + table.name, raw.position)} if table.name else {}
        raw_tables.append(raw)
    return raw_tables


def _bind(table: RuleTable, settings: dict[str, str], is_first: bool, raw: RawTable) -> Table:
    guesses = [*raw.guesses, *assumptions.about_sheet(table, is_first)]
    columns, rows = _with_patterns(table.columns(), guesses), table.rows()[0]
    if table.sheet.decimal_commas and rows != (rows := [_with_points(r, columns) for r in rows]):
        guesses.append(Guess(_("a comma between digits was read as a decimal mark")))
    rules, bindings = read_rules(table, columns, rows, settings)
    if off := [r for r in rules if r.attributes.get("ENABLED", "true").lower() not in _YES]:
        cells = assumptions.listed(table.sheet.position(r.row, table.left).cell for r in off)
        message = _("these rules are not ENABLED, and were left out: {cells}", cells=cells)
        guesses.append(Guess(message))
        rules = [rule for rule in rules if rule not in off]
    if not any(rule.sets or rule.calls for rule in rules):
        message = _(
            "this table has no rule with an ACTION; its rules begin five rows below `RuleTable`"
        )
        raise TableError(message, table.position)
    guesses += (*_drop_joins(rules, bindings), *_ask_for_groups(rules, columns))
    classes = constants.shorten(rules)
    guesses += assumptions.about_rules(table, rules, bindings)

    declared = inputs.declared_types(settings.get("DECLARE", ""))
    declared |= {Field("", kind.lower()): "text" for kind in GROUPS}
    kinds = {field: read_domain(type).kind for field, type in declared.items()}
    terms = terms_of(part for rule in rules for part in rule.parts())
    sums = terms_of(part for rule in rules for part in rule.adds.values())
    translator = Translator(terms, sums, kinds)
    domains, about_types = inputs.domains(table, rules, translator, declared)
    is_sequential = settings.get("SEQUENTIAL", "").lower() in _YES
    binder = Binder(table, rules, translator, domains, is_sequential)
    rest = left_out(binder, bindings, classes) | {"RuleTable": [is_first]}
    return replace(binder.table(raw, [*guesses, *about_types]), left_out=rest)


def _with_patterns(columns: list[Column], guesses: list[Guess]) -> list[Column]:
    """Saving a workbook as CSV leaves a merged pattern only in its first column."""
    for at, column in enumerate(columns[1:], 1):
        left = columns[at - 1]
        is_bare = not column.pattern and _BARE_FIELD.match(column.template)
        if is_bare and left.pattern and left.kind == column.kind == "CONDITION":
            columns[at] = column._replace(pattern=left.pattern)
            message = _(
                "a field with no fact above it belongs to the fact on its left; Drools needs"
                " those cells merged"
            )
            guesses += {Guess(message)} - {*guesses}
    return columns


def _with_points(row: Row, columns: list[Column]) -> Row:
    """`0,5` is one number, unless its template takes several values."""
    cells = [*row.cells]
    for column in columns:
        if re.fullmatch(r"-?\d+,\d+", row.at(column.at)) and not _SEVERAL.search(column.template):
            cells[column.at] = cells[column.at].replace(",", ".")
    return row._replace(cells=cells)


def _drop_joins(rules: list[SheetRule], bindings: drl.Bindings) -> Iterator[Guess]:
    """With one fact of each type, `Ticket(customer == $c)` only says that they belong together."""

    def is_join(term: Term | None) -> bool:
        sides = term.operands if isinstance(term, Operation) and term.operator == "==" else ()
        are_fields = all(isinstance(side, Field) for side in sides)
        return are_fields and any(side in facts for side in sides)

    facts = {t for t in bindings.variables.values() if isinstance(t, Field) and not t.path}
    for rule in rules:
        rule.joins = [part for part in rule.constraints if is_join(part.term)]
        rule.constraints = [part for part in rule.constraints if not is_join(part.term)]
    if joins := [part.code for rule in rules for part in rule.joins]:
        yield Guess(_("the facts belong together, as in {code}", code=assumptions.listed(joins)))


def _ask_for_groups(rules: list[SheetRule], columns: list[Column]) -> Iterator[Guess]:
    """Rules of different groups never fire together, so the group that runs is an input."""
    for column in (column for column in columns if column.kind in GROUPS):
        groups = [rule.attributes.get(column.kind, "MAIN") for rule in rules]
        for rule, group in zip(rules, groups, strict=True) if len({*groups}) > 1 else ():
            term = Operation("==", (Field("", column.kind.lower()), Constant(group, "quoted")))
            rule.constraints.append(Part(column, group, term))
    if kinds := [kind for kind in GROUPS if any(kind in rule.attributes for rule in rules)]:
        yield Guess(_("each {kind} runs, and was checked by itself", kind=kinds[0]))

"""What a sheet does that its table leaves out, and what was guessed. The report lists them all."""

from collections.abc import Iterable, Iterator

from dtengine.formats.common import doubt
from dtengine.formats.drools import drl
from dtengine.formats.drools.firing import priority
from dtengine.formats.drools.layout import RuleTable
from dtengine.formats.drools.rules import DATES, TODAY, Part, SheetRule, terms_of
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.text import excerpt

_LEFT_OUT = ("DURATION", "TIMER", "CALENDARS", "NO-LOOP", "LOCK-ON-ACTIVE", "AUTO-FOCUS")
_MOST_LISTED = 10


def listed(names: Iterable[str]) -> str:
    distinct = [f"`{excerpt(name)}`" for name in dict.fromkeys(names)]
    return ", ".join(distinct[:_MOST_LISTED]) + ", ..." * bool(distinct[_MOST_LISTED:])


def about_sheet(table: RuleTable, is_first: bool) -> Iterator[Guess]:
    sheet, (rules, ignored) = table.sheet, table.rows()
    if not is_first:
        yield Guess(_("Drools reads only the first sheet, unless it is told to read this one"))
    if table.lacks_patterns:
        message = _("this table has no row for the types of facts, so today's Drools refuses it")
        yield doubt(message, table.position, _("add an empty row above the templates"))
    for row in ignored[:1]:
        message = _("Drools ends the table at the empty row above, so this row is not a rule")
        advice = _("delete the empty row, or move this text to the left of the table")
        yield doubt(message, sheet.position(row, table.left), advice)
    cells = (
        guess._replace(position=sheet.position(row, at))
        for row in reversed(rules)
        for at, guess in sheet.doubts.get(row.number, {}).items()
        if at >= table.left
    )
    yield from {guess.advice: guess for guess in cells}.values()  # the first of each kind


def about_rules(
    table: RuleTable, rules: list[SheetRule], bindings: drl.Bindings
) -> Iterator[Guess]:
    yield Guess(
        _(
            "there is one fact of each type, its fields are null only where a cell asks, and"
            " each rule is tried once, apart from the rules of other tables"
        )
    )
    if twins := [name for names in bindings.facts.values() if names[1:] for name in names]:
        message = _(
            "{names} are different facts, but Drools also tries one fact as several of them",
            names=listed(twins),
        )
        yield Guess(message)
    terms = terms_of(part for rule in rules for part in rule.parts())
    constants = [x for term in terms for x in drl.walk(term) if isinstance(x, drl.Constant)]
    if named := [constant.text for constant in constants if constant.form == "named"]:
        yield Guess(
            _("these Java constants all differ, and are read as text: {names}", names=listed(named))
        )
    if calls := [name for rule in rules for name in rule.calls]:
        message = _(
            "these actions are listed and not run, so what they change was left out: {names}",
            names=listed(calls),
        )
        yield Guess(message)
    left_out = [key for key in _LEFT_OUT if any(key in rule.attributes for rule in rules)]
    if not any(TODAY in drl.fields(term) for term in terms):  # the dates are for the whole sheet
        left_out += (key for key in DATES if key in rules[0].attributes)
    if left_out := left_out + ["PRIORITY"] * (None in map(priority, rules)):
        yield Guess(_("these attributes were left out: {names}", names=listed(left_out)))
    yield from _feeding(table, rules)


def _fields(parts: Iterable[Part]) -> set[drl.Field]:
    return {field for term in terms_of(parts) for field in drl.fields(term)}


def _feeding(table: RuleTable, rules: list[SheetRule]) -> Iterator[Guess]:
    """Rules that change what other rules read. One warning is enough to distrust the table."""
    asked = _fields(part for rule in rules for part in rule.constraints)
    used = _fields(part for rule in rules for part in rule.sets.values())
    added_to = {field for rule in rules for field in rule.adds}
    types = {f"new {field.fact}(" for field in asked}
    changes = [
        (rule, part)
        for rule in rules
        for field, part in (rule.adds | rule.sets).items()
        if field in used
        or (rule.updates and field in asked)
        or (field in added_to and field in rule.sets)
    ]
    changes += (
        (rule, part)
        for rule in rules
        for name, parts in rule.calls.items()
        for part in parts
        if "insert" in name and part.code.startswith(tuple(types))
    )
    for rule, part in changes[:1]:
        message = _(
            "this action changes what the rules read, so Drools can go on to another result;"
            " only the facts as they were given were checked"
        )
        advice = _("move the rules that read the new value to a table of their own")
        yield doubt(message, table.sheet.position(rule.row, part.column.at), advice)
    if any(rule.updates for rule in rules):
        yield Guess(_("the rules that fire again after `update` or `modify` were left out"))

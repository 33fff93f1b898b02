"""The inputs of a table: the fields that its rules read, each with a domain."""

import re
from collections.abc import Iterator
from itertools import islice

from dtengine.feel import literal
from dtengine.formats.common import doubt, read_domain
from dtengine.formats.drools import drl
from dtengine.formats.drools.assumptions import listed
from dtengine.formats.drools.drl import Field
from dtengine.formats.drools.layout import RuleTable
from dtengine.formats.drools.rules import GROUPS, SheetRule
from dtengine.formats.drools.translation import Translator, comparison
from dtengine.i18n import _
from dtengine.model import Domain, Guess

_JAVA_TYPES = dict.fromkeys(("int", "integer", "long", "short", "biginteger"), "integer")
_JAVA_TYPES |= dict.fromkeys(("double", "float", "bigdecimal"), "number")
_JAVA_TYPES |= {"string": "text", "boolean": "boolean", "localdate": "date"}


def declared_types(declarations: str) -> dict[Field, str]:
    """From the sheet's `Declare`, as in `declare Person age: int end`."""
    blocks = (block.partition(" ") for block in re.split(r"\bdeclare +", declarations)[1:])
    return {
        Field(fact, name): _JAVA_TYPES[type.lower()]
        for fact, _space, body in blocks
        for name, type in re.findall(r"\b(\w+) ?: ?(?:\w+\.)*(\w+)", body)
        if type.lower() in _JAVA_TYPES
    }


def domains(
    table: RuleTable, rules: list[SheetRule], translator: Translator, declared: dict[Field, str]
) -> tuple[dict[str, Domain], list[Guess]]:
    found, inferred, guesses = {}, [], list[Guess]()
    for field, name in translator.names.items():
        text = declared.get(field, translator.kinds[field].value)
        if not field.fact and name.upper() in GROUPS:
            text = literal([*dict.fromkeys(c.text for _sign, c in translator.compared[field])])
        elif field not in declared:
            if text == "number" and (steps := {*_steps(field, translator)}):
                text = "integer"
                guesses += islice(_step_doubts(table, rules, field, steps), 1)
            inferred.append(f"{name}: {text}")
        found[name] = read_domain(text + ", null" * translator.is_nullable(field))
    message = _("these types were inferred from the cells: {names}", names=listed(inferred))
    return found, [Guess(message)] * bool(inferred) + guesses


def _steps(field: Field, translator: Translator) -> Iterator[str]:
    """Each n where a cell ends at n and another begins at n + 1, if all the values are whole."""
    tests = [(sign, c.text) for sign, c in translator.compared[field] if c != drl.NULL]
    if all(re.fullmatch(r"-?\d{1,50}", text) for _sign, text in tests):
        starts = {int(text) for sign, text in tests if sign in ("==", ">=")}
        ends = (int(text) for sign, text in tests if sign in ("==", "<="))
        yield from (str(end) for end in ends if end + 1 in starts)


def _step_doubts(
    table: RuleTable, rules: list[SheetRule], field: Field, steps: set[str]
) -> Iterator[Guess]:
    """Bands such as 0 to 100 and 101 to 200 have a gap, if the field is a `double`."""
    for row, part in ((rule.row, part) for rule in rules for part in rule.constraints):
        found = comparison(part.term) if part.term else None
        if found and found[:2] == (field, "<=") and (end := found[2].text) in steps:
            message = _(
                "`{name}` was taken to be a whole number; if it is not, there may be a gap"
                " between {a} and {b}",
                name=field.path or field.fact,
                a=end,
                b=int(end) + 1,
            )
            advice = _("end each band with `<` and the start of the next, which suits both")
            yield doubt(message, table.sheet.position(row, part.column.at), advice)

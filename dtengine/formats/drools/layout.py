"""Finding each `RuleTable` in a sheet, with its columns and its rows, as Drools does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import excerpt

# Any other heading is known by its first letter.
_LETTERS = {"C": "CONDITION", "A": "ACTION", "N": "NAME", "I": "DESCRIPTION", "@": "METADATA"}
_LETTERS |= {"P": "PRIORITY", "D": "DURATION", "T": "TIMER", "B": "ENABLED", "E": "CALENDARS"}
_LETTERS |= {"U": "NO-LOOP", "L": "LOCK-ON-ACTIVE", "F": "AUTO-FOCUS", "X": "ACTIVATION-GROUP"}
_LETTERS |= {"G": "AGENDA-GROUP", "R": "RULEFLOW-GROUP", "V": "DATE-EFFECTIVE", "Z": "DATE-EXPIRES"}
KEYWORDS = {*_LETTERS.values(), "RULESET", "SEQUENTIAL", "IMPORT", "VARIABLES", "FUNCTIONS"}
KEYWORDS |= {"QUERIES", "DECLARE", "NOTES", "ESCAPEQUOTES", "UNIT", "DIALECT"}
KEYWORDS |= {"NUMERICDISABLED", "SEQUENTIALMAXPRIORITY", "SEQUENTIALMINPRIORITY"}
_PARAMETER = re.compile(r"\$(param|1)")


class Column(NamedTuple):
    at: int
    kind: str  # such as CONDITION or PRIORITY
    pattern: str  # the fact that it is about
    template: str
    label: str
    position: Position


class RuleTable(NamedTuple):
    sheet: Sheet
    title: Row
    left: int  # cells further left are comments
    below: list[Row]  # up to the next table

    @property
    def name(self) -> str:
        return self.title.at(self.left)[len("RuleTable") :].strip(" -:")

    @property
    def position(self) -> Position:
        return self.sheet.position(self.title, self.left)

    @property
    def lacks_patterns(self) -> bool:
        """The first versions of Drools had no row for the types of facts."""
        second, third = (_PARAMETER.search(" ".join(self._header(n).cells)) for n in (2, 3))
        return bool(second and not third)

    @property
    def first_rule(self) -> int:
        """It follows the columns' kinds, patterns, templates and labels."""
        return self.title.number + 5 - self.lacks_patterns

    def columns(self) -> list[Column]:
        kinds, patterns, templates, labels = map(self._header, (1, 2, 3, 4))
        if self.lacks_patterns:
            patterns, templates, labels = Row(0, 0, []), patterns, templates
        limits.COLUMNS.enforce(len(kinds.cells) - self.left, self.position)
        found = []
        for at in filter(kinds.at, range(self.left, len(kinds.cells))):
            word, pattern = kinds.at(at).upper(), patterns.at(at).removesuffix("...")
            word = word.replace("SALIENCE", "PRIORITY")
            kind = word if word in _LETTERS.values() else _LETTERS.get(word[0])
            if not kind:
                message = _(
                    "`{text}` is not CONDITION, ACTION or an attribute such as PRIORITY",
                    text=excerpt(kinds.at(at)),
                )
                raise TableError(message, self.sheet.position(kinds, at))
            if _PARAMETER.search(pattern):
                message = _("this row is for the types of facts; move the template to the next row")
                raise TableError(message, self.sheet.position(patterns, at))
            where = self.sheet.position(templates if templates.at(at) else kinds, at)
            found.append(Column(at, kind, pattern, templates.at(at), labels.at(at), where))
        return found

    def rows(self) -> tuple[list[Row], list[Row]]:
        """The rules, which end at an empty row; and what follows them, but for settings."""
        first = self.first_rule
        rules: list[Row] = []
        rest: list[Row] = []
        for row in self.below:
            if row.number >= first and any(row.cells[self.left :]):
                follows = row.number <= (rules[-1].number if rules else first) + 1
                (rules if follows else rest).append(row)
        return rules, [row for row in rest if not KEYWORDS & {*map(str.upper, row.texts)}]

    def _header(self, offset: int) -> Row:
        number = self.title.number + offset
        rows = (row for row in self.below[:offset] if row.number == number)
        return next(rows, Row(number, self.title.line + offset, []))


def rule_tables(sheet: Sheet) -> list[RuleTable]:
    starts = [*_starts(sheet)]
    ends = [*(number for number, _left in starts[1:]), len(sheet.rows)]
    return [
        RuleTable(sheet, sheet.rows[number], left, sheet.rows[number + 1 : end])
        for (number, left), end in zip(starts, ends, strict=False)
    ]


def _starts(sheet: Sheet) -> Iterator[tuple[int, int]]:
    for number, row in enumerate(sheet.rows):
        lefts = [at for at, text in enumerate(row.cells) if text[:9].lower() == "ruletable"]
        yield from ((number, left) for left in lefts[:1])


def settings(sheet: Sheet) -> dict[str, str]:
    """Each keyword outside the tables, in capitals, with the text to its right."""
    inside = set()
    for table in rule_tables(sheet):
        last = max([table.first_rule - 1, *(r.number for r in table.rows()[0])])
        inside |= set(range(table.title.number, last + 1))
    found: dict[str, str] = {}
    for texts in (iter(row.texts) for row in sheet.rows if row.number not in inside):
        for key in map(str.upper, texts):
            if key in KEYWORDS and (value := next(texts, "")):
                found[key] = f"{found.get(key, '')} {value}".strip()
    return found

"""Sheets of rule engines that we do not read. Read as plain tables, they would mean nonsense."""

import re

from dtengine.errors import TableError
from dtengine.formats.sheets.sheet import Sheet
from dtengine.i18n import _

_TYPE = r"(?:void|int|long|double|float|boolean|[A-Z][\w.]*)(?: ?\[\])*"
_SIGNATURE = rf"(?:Collect (?:as \w+ )?)?{_TYPE} \w+ ?\( ?(?:{_TYPE} \w++ ?+,? ?)*\)"
_JAVA = r"(?=.*\b(?:void|int|double|boolean|String|Integer|Double|Boolean|SpreadsheetResult)\b)"
# For each engine: a table's first cell, and what the row under it must hold, if anything.
_TABLES = (
    ("OpenL Tablets", r"(?:Simple|Smart)(?:Rules|Lookup) .*\(.*\)|Datatype [A-Z]\w*( <\w+>)?", ""),
    ("OpenRules", rf"Rules (?=void ){_SIGNATURE}", r"(?i:if|then)\b.*"),
    ("OpenL Tablets", r"(?:Rules|DT) .*\(.*\)", r"(?:[HM]?C|C?RET)\d+"),
    (
        "OpenL Tablets",
        rf"(?:Rules|DT|Spreadsheet|Calc|TBasic|Algorithm|ColumnMatch(?: <\w+>)?|Method) {_JAVA}"
        + _SIGNATURE,
        "",
    ),
    ("OpenRules", r"(?:DecisionTable\w+|BigTable\w*|RuleFamily) \w+|Glossary glossary", ""),
    ("OpenRules", r"DecisionTable \w+", r"Condition\w*|Conclusion\w*|Action\w*|If|Then"),
    ("OpenRules", r"(?:Decision|DT) (?![Tt]able)\w+", r"Conclusion|Action[A-Z]\w+"),
    ("OpenRules", r"(?:Decision|DT) [A-Z]?[a-z]+[A-Z]\w+", r"Condition|Action|If|Then|Decisions"),
)
_KEYWORD = re.compile(r"\0(?:S[imp]|Rule|D[Tea]|Calc|TBasic|Algo|Column|Method|Big|Gloss)")


def refuse_other_tools(sheet: Sheet) -> None:
    for at, row in enumerate(sheet.rows):
        if not _KEYWORD.search("\0" + "\0".join(row.cells)):
            continue
        below = [text for other in sheet.rows[at + 1 : at + 4] for text in other.texts]
        for text in (text for text in row.texts if len(text) < 500):
            for tool, first, then in _TABLES:
                if re.fullmatch(first, text) and any(re.fullmatch(then or ".*", t) for t in below):
                    message = _(
                        "this is a table of {tool}, which dtengine does not read; copy its rules"
                        " to a plain sheet, with one heading for each column",
                        tool=tool,
                    )
                    raise TableError(message, sheet.position(row, row.cells.index(text)))

"""The advanced layout of camunda-dmn-xlsx. Its simple layout is a plain sheet.

Five rows head each column: `Input` or `Output`, a label, a language, an expression and a type.
The hit policy stands before the types.
"""

import re
from collections import Counter

from dtengine import limits
from dtengine.feel import literal
from dtengine.formats.common import DASHES
from dtengine.formats.sheets.dmn_layout import column_of
from dtengine.formats.sheets.layout import Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block, role
from dtengine.formats.sheets.sheet import Row
from dtengine.i18n import _
from dtengine.model import Guess, Section
from dtengine.text import excerpt

_TYPES = {"string": "text", "integer": "integer", "long": "integer", "double": "number"}
_TYPES |= {"number": "number", "boolean": "boolean", "date": "", "": ""}
_LANGUAGE = re.compile(r"(?i)|expression|feel|juel|\w*script|groovy|j?ruby|[pj]ython")
_NAME = re.compile(r"[^\W\d][\w. ]*")
_TEST = re.compile(r'"|not\(|[<>]|[\[(\]].*\.\.')
_MARKS = {"input", "output"}
_HEADER_ROWS = 5


def find_camunda(block: Block) -> tuple[Block, Layout] | None:
    rows = block.every_row()
    top = next((at for at, row in enumerate(rows[: len(block.titles) + 1]) if _marks(row)), None)
    if top is None:
        return None
    marked = [at for at, text in enumerate(rows[top].cells) if text.lower() in _MARKS]
    if not (header := _header(rows[top : top + _HEADER_ROWS], marked)):
        return None
    marks, labels, _languages, texts, types = header
    own = Block(block.sheet, [*block.settings], rows[:top])
    for row in rows[top:]:
        is_inside = row.number <= types.number or any(map(row.at, marked))
        (own.rows if is_inside else own.footer).append(row)
    rules = [row for row in own.rows if row.number > types.number]
    sections = [Section.RULES] * len(rules)
    layout = Layout([], sections, [], is_explicit=True, kind="camunda", blank="any")
    own.settings.append(("hit", (0 not in marked and types.at(0)) or "unique", types))
    repeats = Counter(texts.at(at) for at in marked if role(marks.at(at)) == "input")
    last = max(len(row.cells) for row in own.rows)
    limits.SHEET_CELLS.enforce(last * len(rules), own.sheet.position(marks))
    for at in sorted({*marked, *range(1, last)}):
        cells = [(row, at) for row in rules]
        kind = role(marks.at(at)) if at in marked else "note"
        field = column_of(own.sheet, (texts, at), cells, sections, kind)
        layout.fields.append(field)
        if field.role == "note":
            field.heading = "note"
            continue
        is_repeated = field.role == "input" and repeats[field.heading] > 1
        if field.role == "input" and not _NAME.fullmatch(field.heading):
            layout.guesses.append(_name_by_label(field, labels.at(at)))
        domain = _TYPES[types.at(at).lower()]
        if domain == "text":
            field.cells = [*map(_quoted, field.cells)]
        if not is_repeated:
            field.heading += domain and f": {domain}"
        elif all(key != f"input {field.heading}" for key, _value, _row in own.settings):
            own.settings.append((f"input {field.heading}", domain or "any", types))
    outputs = layout.having("output")
    for rule in range(len(rules)):
        if not any(field.cells[rule] for field in outputs):
            outputs[0].cells[rule] = "null"
    return own, layout


def _marks(row: Row) -> bool:
    return {text.lower() for text in row.texts} >= _MARKS


def _header(rows: list[Row], marked: list[int]) -> list[Row] | None:
    """An empty row is either one of the five, or only stands between them."""
    numbered, first = {row.number: row for row in rows}, rows[0].number
    as_numbered = [numbered.get(n, Row(n, n, [])) for n in range(first, first + _HEADER_ROWS)]
    for header in (as_numbered, rows) if len(rows) == _HEADER_ROWS else (as_numbered,):
        _marks, _labels, languages, texts, types = header
        if types.cells and all(
            _LANGUAGE.fullmatch(languages.at(n)) and texts.at(n) and types.at(n).lower() in _TYPES
            for n in marked
        ):
            return header
    return None


def _name_by_label(field: SheetColumn, label: str) -> Guess:
    """What is proved for every value of the column holds whatever its code works out."""
    code = excerpt(field.heading)
    name = re.sub(r"[`:?]", "", label) or f"column {field.position.cell}"
    field.heading = f"`{name}`"
    message = _(
        "`{name}` was read as an input that can take any value; its code `{code}` is not run",
        name=name,
        code=code,
    )
    return Guess(message, field.position)


def _quoted(text: str) -> str:
    """The converter takes the whole cell for one string, commas and capitals included."""
    return text if not text or text in DASHES or _TEST.match(text) else literal(text)

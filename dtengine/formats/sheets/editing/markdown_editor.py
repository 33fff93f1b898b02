"""Editing a table in Markdown. New cells are as wide as their neighbours, if those are aligned."""

import re
from typing import NamedTuple

from dtengine.formats.common import Document
from dtengine.formats.common.changes import Changes
from dtengine.formats.sheets.editing.plan import Line
from dtengine.formats.sheets.editing.planner import make_plan
from dtengine.formats.sheets.editing.text_rows import TextRows
from dtengine.formats.sheets.layout import find_layout
from dtengine.formats.sheets.markdown_format import CELL, escaped, is_delimiter

_EDGES = re.compile(r"(\s*(?:> (?=\|))?\|?)((?:[^\\]|\\.?)*?)(\|\s*)?")


class _Row(NamedTuple):
    start: str  # the indentation, a quote's mark, and the first pipe
    cells: list[str]
    end: str

    @classmethod
    def cut(cls, line: str, width: int) -> "_Row":
        start, middle, end = _EDGES.fullmatch(line).groups("")  # type: ignore[union-attr]
        cells = CELL.findall(middle + (" |" if " |" in middle and not end else "|"))[:-1]
        return cls(start, cells + [" "] * (width - len(cells)), end)

    def holding(self, cells: list[str]) -> str:
        if not self.start.endswith("|") and not self.cells[0].startswith(" "):
            cells = [cells[0].lstrip(), *cells[1:]]
        # Without a pipe before it, an empty first cell would not be seen.
        start = self.start if cells[0] or self.start.endswith("|") else f"{self.start}| "
        return start + ("|".join(cells) + self.end if self.end else "|".join(cells).rstrip())


def edit(document: Document, changes: Changes) -> bytes:
    plan = make_plan(document, changes)
    rows, width = TextRows(document.data, r"[^\r\n]*+"), len(plan.old_columns)
    top, bottom = (plan.block.band or plan.block.rows[0]).number, plan.block.rows[-1].number
    rulers = {
        number: _Row.cut(text, width)
        for number in range(top + 1, max(bottom, top + 2))
        if number not in plan.old_rows
        and is_delimiter((text := rows.texts.get(number, "")).lstrip("> "))
    }
    header = _Row.cut(rows.texts[top], width)
    ruler = rulers.get(top + 1, header)

    notes = {  # as they show, and as they are typed
        note: _Row.cut(rows.texts[row.number], width).cells[at].strip()
        for field in find_layout(plan.block).having("note")
        for note, row, at in zip(field.cells, field.rows, field.columns, strict=True)
        if note
    }
    longest_first = "|".join(map(re.escape, sorted(notes, key=len, reverse=True))) or "(?!)"
    old_note = re.compile(rf"(?:^|(?<=; ))({longest_first})(?=; |$)")

    def markup(text: str) -> str:
        """Notes that are joined or copied keep their links and emphasis."""
        parts = old_note.split(text)
        return "".join(notes[part] if at % 2 else escaped(part) for at, part in enumerate(parts))

    def write(row: Line) -> str:
        line, cells = rows.texts[row.old], plan.cells(row)
        if row.old < top and not line.lstrip("> ").startswith("|"):  # a setting, in prose
            return "".join(re.findall(r"^\s*(?:[-*+]\s+)?", line)) + escaped(cells[0][1] or "")
        old = _Row.cut(line, plan.width(row.old))
        texts = [
            old.cells[c.old] if text is None else _cell(markup(text), c.old, old, header, ruler)
            for c, text in cells
        ]
        return old.holding(texts + old.cells[plan.width(row.old) :])

    if [column.old for column in plan.columns] != [*range(width)]:
        for number, old in rulers.items():
            rows.texts[number] = old.holding(
                [old.cells[c.old] for c in plan.columns] + old.cells[width:]
            )
    return rows.edited(plan, write, top + (top + 1 in rulers))


def _cell(text: str, at: int, like: _Row, header: _Row, ruler: _Row) -> str:
    old = like.cells[at]
    margin = " " * any(cell.endswith(" ") for cell in like.cells[:-1])
    left = margin if at or like.start.endswith("|") else ""
    is_aligned = [*map(len, like.cells[:-1])] == [*map(len, header.cells[:-1])]
    room = len(old) - len(left + margin) if is_aligned else 0
    dashes = "".join(ruler.cells[at : at + 1]).strip()
    side = "<" if not dashes.endswith(":") else "^" if dashes.startswith(":") else ">"
    return f"{left}{text:{side}{max(room, 1 if margin else 0) or ''}}{margin}"

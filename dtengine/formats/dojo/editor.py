"""Editing a table in dojo text."""

import re

from dtengine.formats.common import Document, RawTable, action_text
from dtengine.formats.common.changes import Changes
from dtengine.formats.common.row_editor import RowEditor
from dtengine.formats.common.text_editor import TextEditor
from dtengine.formats.dojo.lines import HEADINGS
from dtengine.model import Section
from dtengine.position import Span


def edit(document: Document, changes: Changes) -> bytes:
    editor, raw = TextEditor(document.data.decode()), document.tables[changes.number]
    rows = RowEditor(editor, raw, changes)
    steps = [column.position for column in raw.columns or ()] or [raw.position]
    staircase = [*map(editor.lines, steps)]
    headings = {section: editor.lines(position) for section, position in raw.headings.items()}
    end = max([*staircase, *headings.values(), *map(rows.span, changes.old.rows)])
    _edit_otherwise(editor, raw, changes, staircase[0])
    _drop_columns(editor, staircase, changes)
    for name, (_text, position) in raw.inputs:
        if name in changes.domains:  # only null can be left undeclared here
            at = editor.lines(position).end
            editor.replace(Span(at, at), ", null")
    new_sections = []
    for section in Section:
        lines, above = rows.edit(section), headings.get(section)
        if section is Section.RULES:
            above = above or staircase[-1]
        elif above and changes.old.section(section) and not changes.section(section):
            editor.delete(above)
        if lines and not above:
            new_sections += [f"---- {HEADINGS[changes.old.language][section][0]}", *lines]
        for line in lines if above else ():
            editor.insert_after(above or end, line)
    if not changes.rows and Section.RULES not in headings:  # a lone question would be prose
        new_sections.append(f"---- {HEADINGS[changes.old.language][Section.RULES][0]}")
    for line in new_sections:
        editor.insert_after(end, line)
    return editor.result().encode()


def _edit_otherwise(editor: TextEditor, raw: RawTable, changes: Changes, top: Span) -> None:
    if not changes.changes_otherwise:
        return
    if "otherwise" in raw.settings:
        editor.delete(top := editor.lines(raw.settings["otherwise"].position))
    if changes.new.otherwise:
        editor.insert_before(top, f"@otherwise {action_text(changes.new.otherwise)}")


def _drop_columns(editor: TextEditor, staircase: list[Span], changes: Changes) -> None:
    """The steps below a dropped one each lose a bar."""
    for column in changes.dropped:
        editor.delete(staircase[column])
    for bars, column in enumerate(changes.kept):
        if bars < column:
            text = re.sub(r"[|│]\s*", "", editor[staircase[column]], count=column - bars)
            editor.replace(staircase[column], text)

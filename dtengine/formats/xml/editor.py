"""Editing a table in our own XML."""

from xml.sax.saxutils import escape

from dtengine.formats.common import cell_text, write_cells
from dtengine.formats.common.changes import Changes, RowChange
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.common.xml_editor import XmlEditor, attributes_text
from dtengine.model import Section
from dtengine.position import Span


def edit(document: XmlDocument, changes: Changes) -> bytes:
    editor, table = XmlEditor(document), [*document.root.iter("table")][changes.number]
    columns = table.findall("conditions/*") or table.findall("inputs/*")
    for column in changes.dropped:
        editor.delete(editor.span(columns[column]))
    for element in table.iter("input"):
        if domain := changes.domains.get(element.get("name", "")):  # it lacks only null
            editor.set_text(element, f"{domain}, null")
    rules = [editor.span(element) for element in table.iter("rule")]
    for rule in changes.removed:
        editor.delete(rules[rule.number - 1])
    added = [_edit_section(editor, table, changes, section, rules) for section in Section]
    if changes.changes_otherwise:
        old, new = table.find("otherwise"), changes.new.otherwise
        if old is not None and new:
            editor.set_text(old, new.text)
        elif old is not None:
            editor.delete(editor.span(old))
        elif new:
            added.append(f"<otherwise>{escape(new.text)}</otherwise>")
    for markup in filter(None, added):
        editor.append(table, markup)
    return editor.content()


def _edit_section(
    editor: XmlEditor, table: Element, changes: Changes, section: Section, rules: list[Span]
) -> str | None:
    """Gives the section's element, if that is new."""

    def text_of(row: RowChange) -> str | None:
        return None if row.is_same and not changes.dropped else _rule(row, changes)

    rows = editor.place_rows(changes, section, lambda rule: rules[rule.number - 1], text_of)
    element, step = table.find(section), editor.step(table)
    below = f"\n{editor.indent(editor.span(table))}{step}" if step else ""
    markup = "".join(below + step + row for row in rows) + below
    if element is None:
        return f"<{section}>{markup}</{section}>" if rows else None
    if rows:
        editor.set_content(element, editor[editor.document.span(element).content].rstrip() + markup)
    elif (
        len(element) and not changes.section(section) and "<!--" not in editor[editor.span(element)]
    ):
        editor.delete(editor.span(element))
    return None


def _rule(row: RowChange, changes: Changes) -> str:
    (when,) = write_cells(changes.old, [[cell_text(row.rule.cells[at]) for at in changes.kept]])
    return f"<rule{attributes_text(dict([('when', when), *row.then_and_note()]))}/>"

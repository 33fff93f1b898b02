"""Editing a decision table in a DMN file. Ids, annotations and all that we do not read stay."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from xml.sax.saxutils import escape

from dtengine.errors import TableError
from dtengine.formats.common.changes import Changes, RowChange
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.common.xml_editor import XmlEditor, attributes_text, tag_name
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.reader import logic_elements
from dtengine.formats.dmn.writer import cell_feel, outcome_feel
from dtengine.i18n import _
from dtengine.model import Action, Rule, Section
from dtengine.position import Span


def edit(document: XmlDocument, changes: Changes) -> bytes:
    logic = logic_elements(document, changes.files)[changes.number]
    if xml.tag(logic) != "decisionTable":
        raise TableError(_("this decision is an expression, so it has no rows to change"))
    editor = XmlEditor(document)
    _Editor(editor, logic, changes).edit()
    return editor.content()


class _Editor:
    def __init__(self, editor: XmlEditor, table: Element, changes: Changes) -> None:
        # DMN has no impossible rows, and those that were proved say nothing new.
        rows = [
            row for row in changes.rows if row.old or row.rule.section is not Section.IMPOSSIBLE
        ]
        self.editor, self.table, self.changes = editor, table, replace(changes, rows=tuple(rows))
        self.rules, self.step = xml.rules_of(table), editor.step(table)
        taken = {element.get("id") for element in editor.document.root.iter()}
        self.ids = (id for n in count(1) if (id := f"added_{n}") not in taken)

    def edit(self) -> None:
        editor, changes = self.editor, self.changes
        for column in changes.dropped:
            editor.delete(editor.span(xml.children(self.table, "input")[column]))
        for rule in changes.removed:
            editor.delete(self.span(rule))
        for section in Section:
            for text in editor.place_rows(changes, section, self.span, self.rule_text):
                editor.insert_after(editor.span(self.table[-1]), text)
        # A default is never removed: other tools also give it for values outside the input's type.
        if changes.changes_otherwise and changes.new.otherwise:
            self.set_defaults(changes.new.otherwise)

    def span(self, rule: Rule) -> Span:
        return self.editor.span(self.rules[rule.number - 1])

    def rule_text(self, row: RowChange) -> str | None:
        if not row.old:
            return self.new_rule(row.rule)
        return (
            None
            if row.is_same and not self.changes.dropped
            else self.changed_rule(row.rule, row.old)
        )

    def changed_rule(self, rule: Rule, old: Rule) -> str:
        element = self.rules[old.number - 1]
        part, entries = self.editor.part(self.span(old)), xml.children(element, "inputEntry")
        for column, entry in enumerate(entries):
            if column in self.changes.dropped:
                part.delete(part.span(entry))
            elif rule.cells[column] != old.cells[column]:
                self.set_feel(
                    part, entry, cell_feel(self.changes.old, column, rule.cells[column].test)
                )
        if rule.note != old.note:  # it has taken in the notes of other rules
            more, description = (
                rule.note.removeprefix(old.note).lstrip("; "),
                xml.child(element, "description"),
            )
            if description is None:
                part.insert_before(part.span(element[0]), self.tag("description", escape(more)))
            else:
                part.set_text(description, "; ".join(filter(None, (description.text, more))))
        text = part.result()
        return (
            re.sub(r"""\s[\w.-]+:section=(["'])\w+\1""", "", text, count=1)
            if rule.section is not old.section
            else text
        )

    def new_rule(self, rule: Rule) -> str:
        table, attributes = self.changes.old, {"id": next(self.ids)}
        if rule.section is Section.MISSING:
            attributes |= {"xmlns:dt": xml.OURS, "dt:section": rule.section}
        cells = (cell_feel(table, at, rule.cells[at].test) for at in self.changes.kept)
        outcomes = (
            outcome_feel(table, rule.action, name) if rule.action else "" for name in table.outputs
        )
        parts = [self.entry("inputEntry", text) for text in cells]
        parts += [self.entry("outputEntry", text) for text in outcomes]
        parts += [self.tag("annotationEntry", self.tag("text", ""))] * len(
            xml.children(self.table, "annotation")
        )
        below = (
            f"\n{self.editor.indent(self.editor.span(self.table))}{self.step}" if self.step else ""
        )
        return self.tag(
            "rule", "".join(below + self.step + part for part in parts) + below, attributes
        )

    def set_defaults(self, action: Action) -> None:
        outputs = zip(self.changes.old.outputs, xml.children(self.table, "output"), strict=True)
        for name, output in outputs:
            text = outcome_feel(self.changes.old, action, name)
            if (default := xml.child(output, "defaultOutputEntry")) is not None:
                self.set_feel(self.editor, default, text)
            else:
                self.editor.append(output, self.entry("defaultOutputEntry", text))

    def set_feel(self, editor: XmlEditor, entry: Element, text: str) -> None:
        if (element := xml.child(entry, "text")) is None:
            editor.append(entry, self.tag("text", escape(text)))
        else:
            editor.set_text(element, text)

    def entry(self, name: str, text: str) -> str:
        return self.tag(name, self.tag("text", escape(text)), {"id": next(self.ids)})

    def tag(self, name: str, markup: str, attributes: Mapping[str, str] | None = None) -> str:
        name = tag_name(self.table, name)
        return f"<{name}{attributes_text(attributes or {})}>{markup}</{name}>"

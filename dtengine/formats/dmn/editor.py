"""Editing a decision table in a DMN file. Ids, annotations and all that we do not read stay."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from xml.sax.saxutils import escape

from dtengine.errors import TableError
from dtengine.formats.common.changes import Changes, RowChange, Verbatim
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.common.xml_editor import XmlEditor, attributes_text, tag_name
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.reader import logic_elements
from dtengine.formats.dmn.writer import cell_feel, outcome_feel
from dtengine.i18n import _
from dtengine.model import Action, Cell, Rule, Section
from dtengine.position import Span

_SECTION = re.compile(rf"""( xmlns:dt="{re.escape(xml.OURS)}")?\s[\w.-]+:section=(["'])\w+\2""")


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
        # Only a person removes a default: other tools also give it for values outside a type.
        if changes.changes_otherwise and (changes.new.otherwise or changes.by_hand):
            self.set_defaults(changes.new.otherwise)

    def span(self, rule: Rule) -> Span:
        return self.editor.span(self.rules[rule.number - 1])

    def rule_text(self, row: RowChange) -> str | None:
        if not row.old:
            return self.new_rule(row.rule)
        return None if row.is_same and not self.changes.dropped else self.changed_rule(row, row.old)

    def changed_rule(self, row: RowChange, old: Rule) -> str:
        rule, element = row.rule, self.rules[old.number - 1]
        part, entries = self.editor.part(self.span(old)), xml.children(element, "inputEntry")
        for column, entry in enumerate(entries):
            if column in self.changes.dropped:
                part.delete(part.span(entry))
            elif rule.cells[column] != old.cells[column]:
                self.set_feel(part, entry, self.cell(column, rule.cells[column]))
        outcomes = xml.children(element, "outputEntry")
        for name, entry in zip(self.changes.old.outputs, outcomes, strict=False):
            if row.changes_outcome(name):
                self.set_feel(part, entry, self.outcome(rule.action, name))
        if rule.note != old.note:  # it has taken in the notes of other rules
            more = rule.note.removeprefix(old.note).lstrip("; ")
            description = xml.child(element, "description")
            if description is None:
                part.insert_before(part.span(element[0]), self.tag("description", escape(more)))
            else:
                part.set_text(description, "; ".join(filter(None, (description.text, more))))
        # To other tools, a missing row is a rule once it has an outcome.
        is_rule_now = rule.section is not old.section or (rule.action and not old.action)
        return _SECTION.sub("", part.result(), count=1) if is_rule_now else part.result()

    def new_rule(self, rule: Rule) -> str:
        table, attributes = self.changes.old, {"id": next(self.ids)}
        if rule.section is Section.MISSING:
            attributes |= {"xmlns:dt": xml.OURS, "dt:section": rule.section}
        cells = (self.cell(at, rule.cells[at]) for at in self.changes.kept)
        outcomes = (self.outcome(rule.action, name) for name in table.outputs)
        parts = [self.entry("inputEntry", text) for text in cells]
        parts += [self.entry("outputEntry", text) for text in outcomes]
        annotations = xml.children(self.table, "annotation")
        parts += [self.tag("annotationEntry", self.tag("text", ""))] * len(annotations)
        indent = self.editor.indent(self.editor.span(self.table))
        below = f"\n{indent}{self.step}" if self.step else ""
        markup = "".join(below + self.step + part for part in parts) + below
        return self.tag("rule", markup, attributes)

    def cell(self, column: int, cell: Cell) -> str:
        is_typed = isinstance(cell.test, Verbatim)
        return cell.text if is_typed else cell_feel(self.changes.old, column, cell.test)

    def outcome(self, action: Action | None, name: str) -> str:
        if not action or (self.changes.by_hand and name not in action.assignments):
            return ""
        if isinstance(expr := action.expr(name), Verbatim):
            return expr.text
        return outcome_feel(self.changes.old, action, name)

    def set_defaults(self, action: Action | None) -> None:
        old = self.changes.old
        for name, output in zip(old.outputs, xml.children(self.table, "output"), strict=True):
            text, default = self.outcome(action, name), xml.child(output, "defaultOutputEntry")
            if action and old.otherwise and action.expr(name) == old.otherwise.expr(name):
                continue
            if default is None and text:
                self.editor.append(output, self.entry("defaultOutputEntry", text))
            elif default is not None and text:
                self.set_feel(self.editor, default, text)
            elif default is not None:
                self.editor.delete(self.editor.span(default))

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

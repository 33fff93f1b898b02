"""Editing a table in YAML. New text follows the style of what stands beside it."""

import json
import re
import unicodedata
from itertools import chain
from typing import NamedTuple

import yaml

from dtengine.formats.common import Document, RawTable
from dtengine.formats.common.changes import Changes, RowChange
from dtengine.formats.common.row_editor import RowEditor
from dtengine.formats.common.text_editor import TextEditor
from dtengine.model import Rule, Section
from dtengine.position import Span

_COMMA = re.compile(r"\s*(,)[^\S\r\n]*")
_COMMENT = re.compile(r"#[^\r\n]*")


def edit(document: Document, changes: Changes) -> bytes:
    editor = TextEditor(document.data.decode(), _COMMENT.pattern)
    roots = [root for root in yaml.compose_all(editor.text, yaml.CBaseLoader) if root.value]
    _Editor(editor, roots[changes.number], document.tables[changes.number], changes).edit()
    return editor.result().encode()


class _Item(NamedTuple):
    """An item of a list, or an entry of a mapping."""

    name: str
    value: yaml.Node
    span: Span
    in_flow: bool  # it stands in brackets, between commas


class _Editor:
    def __init__(
        self, editor: TextEditor, root: yaml.Node, raw: RawTable, changes: Changes
    ) -> None:
        self.editor, self.changes, self.lines = editor, changes, RowEditor(editor, raw, changes)
        self.entries = {item.name.lower(): item for item in self.items(root)}
        self.deleted_commas: set[int] = set()  # where each one ends
        self.sections = [item for name, item in self.entries.items() if name in [*Section]]
        self.last = (self.sections or [*self.entries.values()])[-1]  # new entries follow this one

    def edit(self) -> None:
        changes, inputs = self.changes, self.entries.get("inputs")
        columns = self.entries.get("conditions") or inputs
        for column in changes.dropped if columns else ():
            assert columns
            self.delete(self.items(columns.value)[column])
        for item in self.items(inputs.value) if inputs else ():
            if item.name in changes.domains:  # only null can be left undeclared here
                text = f"{changes.domains[item.name]}, null"
                self.editor.replace(self.span(item.value), self.quoted(text))
        new_entries = [self.edit_section(section) for section in Section]
        if changes.changes_otherwise:
            old, new = self.entries.get("otherwise"), changes.new.otherwise
            if old and new:
                self.editor.replace(self.span(old.value), self.quoted(new.text))
            elif old:
                self.delete(old)
            elif new:
                new_entries.append(f"{self.quoted('otherwise')}: {self.quoted(new.text)}")
        for text in filter(None, new_entries):
            self.editor.insert_after(self.last.span, text, ", " * self.last.in_flow)

    def edit_section(self, section: Section) -> str | None:
        """Gives the section's entry, if that is new."""
        entry, rows = self.entries.get(section), self.changes.section(section)
        old = self.changes.old.section(section)
        if entry and old and getattr(entry.value, "style", "") == "|":
            self.lines.edit(section)
        elif entry and old and isinstance(entry.value, yaml.SequenceNode):
            numbers = (rule.number for rule in old)
            self.edit_list(section, dict(zip(numbers, self.items(entry.value), strict=True)))
        elif not entry:
            return self.new_section(section) if rows else None
        elif len(rows) != len(old) or self.changes.dropped or not all(row.is_same for row in rows):
            self.editor.replace(entry.span, self.new_section(section))
        has_comments = re.search(r"(?m)(^|\s)#|^\s*--\s", self.editor[entry.span])
        is_emptied = old and not rows and section is not Section.RULES
        if is_emptied and not has_comments and not entry.in_flow:
            self.delete(entry)
        return None

    def edit_list(self, section: Section, items: dict[int, _Item]) -> None:
        first = next(iter(items.values()))

        def text_of(row: RowChange) -> str | None:
            if row.is_same and not self.changes.dropped:
                return None
            own = items.get(row.old.number) if row.old else None
            if own and row.stays:
                self.keep_comments(own)
            return self.list_item(row, own or first)

        def span_of(rule: Rule) -> Span:
            return items[rule.number].span

        self.editor.place_rows(self.changes, section, span_of, text_of, ", " * first.in_flow)
        for rule in self.changes.removed:
            if rule.number in items:
                self.delete(items[rule.number])

    def new_section(self, section: Section) -> str:
        rows, indent = self.changes.section(section), "\n" + self.editor.indent(self.last.span)
        lists = (self.items(item.value) for item in self.sections)
        example = next((items[0] for items in lists if items), None)
        if self.last.in_flow or not rows:
            return f"{self.quoted(section)}: [{', '.join(map(self.mapping, rows))}]"
        if example and not example.in_flow:
            indent = "\n" + self.editor.indent(example.span)
            return f"{section}:" + "".join(indent + self.list_item(row, example) for row in rows)
        if self.lines.example:
            indent = "\n" + self.editor.indent(self.lines.span(self.lines.example))
        indent = max(indent, f"\n{self.editor.indent(self.last.span)}  ", key=len)
        return f"{section}: |" + "".join(indent + self.lines.line(row) for row in rows)

    def list_item(self, row: RowChange, like: _Item) -> str:
        if like.in_flow or getattr(like.value, "flow_style", False):
            return "- " * (not like.in_flow) + self.mapping(row)
        return "- " + f"\n{self.editor.indent(like.span)}  ".join(self.fields(row))

    def mapping(self, row: RowChange) -> str:
        return f"{{{', '.join(self.fields(row))}}}"

    def fields(self, row: RowChange) -> list[str]:
        rule = row.rule
        cells = ", ".join(self.quoted(rule.cells[at].text) for at in self.changes.kept)
        more = (f"{self.quoted(key)}: {self.quoted(text)}" for key, text in row.then_and_note())
        return [f"{self.quoted('when')}: [{cells}]", *more]

    def quoted(self, text: str) -> str:
        """A file that is JSON stays so."""
        if self.last.in_flow or not text.isprintable():
            return json.dumps(text, ensure_ascii=not text.isprintable())
        is_plain = re.fullmatch(r"\w(?:[\w .=+*/;-]*\w)?", text)
        return text if is_plain else "'{}'".format(text.replace("'", "''"))

    def delete(self, item: _Item) -> None:
        """With one of the commas beside it, so that JSON stays valid. Its comments stay."""
        text, (start, end) = self.editor.text, item.span
        self.keep_comments(item)
        if item.in_flow:
            before = text[:start].rstrip()
            if before.endswith(",") and len(before) not in self.deleted_commas:
                start = len(before) - 1
            elif comma := _COMMA.match(text, end):
                end = comma.end()
                self.deleted_commas.add(comma.end(1))
        self.editor.delete(Span(start, end))

    def keep_comments(self, item: _Item) -> None:
        """Puts those inside an item above it, before the item is deleted or written anew."""
        scalars = [self.span(node) for node in _scalars(item.value)]
        for comment in _COMMENT.finditer(self.editor.text, *item.span):
            if not item.in_flow and not any(s.start <= comment.start() < s.end for s in scalars):
                self.editor.insert_before(item.span, comment[0])

    def items(self, node: yaml.Node) -> list[_Item]:
        in_flow, found = bool(getattr(node, "flow_style", False)), []
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                span = Span(key.start_mark.index, self.span(value).end)
                found.append(_Item(unicodedata.normalize("NFC", key.value), value, span, in_flow))
        elif isinstance(node, yaml.SequenceNode):
            for value in node.value:
                start, end = self.span(value)
                span = Span(start if in_flow else self.editor.text.rindex("-", 0, start), end)
                found.append(_Item("", value, span, in_flow))
        return found

    def span(self, node: yaml.Node) -> Span:
        """Up to the node's last character. YAML's own end of a block is past any comments."""
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
            return Span(start, start + len(self.editor.text[start:end].rstrip()))
        last = node.value[-1]
        return Span(start, self.span(last[1] if isinstance(node, yaml.MappingNode) else last).end)


def _scalars(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        return [node]
    children = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
    return [scalar for child in children for scalar in _scalars(child)]

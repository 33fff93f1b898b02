"""Reading YAML by its nodes, so that `no` and `010` stay as written and each has its line."""

import re
from collections.abc import Collection

import yaml

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.feel import literal
from dtengine.files import as_utf8, decode
from dtengine.formats.common import (
    SETTINGS,
    Document,
    NoTableError,
    RawColumn,
    RawRow,
    RawState,
    RawTable,
    Text,
    check_version,
    read_column,
    read_row,
)
from dtengine.formats.yaml.detection import has_rules_key, looks_like_table
from dtengine.i18n import N_, _, in_our_language
from dtengine.model import Section
from dtengine.position import Position, Span
from dtengine.text import excerpt, with_suggestion

_KEYS = (*SETTINGS, "inputs", "outputs", "states", "conditions", *Section)
_SPELLINGS = {"neighborhood": "neighbourhood", "color": "colour"}
_CAUSES = {
    "expected ','|node content": N_("a bracket or a comma is missing or out of place"),
    "end of stream|document indicator": N_("a quote is never closed"),
    "escape|hexdecimal": N_("a backslash stands before the wrong character"),
    "tab character": N_("a tab is used for indenting"),
    "cannot start any token": N_("a value begins with a tab or a reserved character"),
    "expected ':'|mapping (values|keys)": N_("a colon is missing or out of place"),
    "expected key|'-' indicator|sequence entries": N_("a line is indented wrongly"),
}


def holds_tables(data: bytes, file: str) -> bool:
    return looks_like_table(decode(as_utf8(data), file), _KEYS)


def read(data: bytes, file: str) -> Document:
    text = decode(data, file)
    if not has_rules_key(text) and not looks_like_table(text, _KEYS):
        raise NoTableError(_("no table here: there is no key `rules`"), Position(file, 1))
    limits.LINES.enforce(text.count("\n"), Position(file))
    reader = _Reader(text, file)
    try:
        reader.refuse_aliases_and_tags()
        documents = list(yaml.compose_all(text, yaml.CBaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line, text.rstrip().count("\n")) + 1 if mark else None
        message = _(
            "this is not valid YAML ({cause}); quotes around a value often mend that",
            cause=in_our_language(error.problem or "", _CAUSES),
        )
        raise TableError(message, Position(file, line)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise TableError(_("YAML cannot hold a control character"), Position(file, line)) from None
    raw_tables = [reader.table(document) for document in documents if document.value]
    if not raw_tables:
        raise NoTableError(_("no table here: there is no key `rules`"), Position(file, 1))
    return Document(file, data, raw_tables)


class _Reader:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file, self.lines = text, file, text.split("\n")

    def at(self, node: yaml.Node | yaml.Event, below: int = 0) -> Position:
        """The whole line on which the node begins, or a line below that."""
        line = node.start_mark.line + below if node.start_mark else 0
        return Position(self.file, line + 1, text="".join(self.lines[line : line + 1]))

    def span(self, node: yaml.Node) -> Position:
        start, end = node.start_mark, node.end_mark
        text = "\n".join(self.lines[start.line : end.line + 1])
        span = Span(start.column, start.column + end.index - start.index)
        return Position(self.file, start.line + 1, text=text, span=span)

    def value(self, node: yaml.Node) -> Text:
        return Text(text := self.scalar(node), self.span(node).find(text))

    def refuse_aliases_and_tags(self) -> None:
        """Aliases can blow up, and a tag would swallow the `!=` of `!= 3`."""
        depth = 0
        for count, event in enumerate(yaml.parse(self.text, yaml.CBaseLoader)):
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                message = _("a value that begins with `*`, `&` or `!` needs quotes in YAML")
                raise TableError(message, self.at(event))
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.NESTING.most or count > limits.NODES.most:
                limits.NESTING.enforce(depth, self.at(event))
                limits.NODES.enforce(count, self.at(event))

    def scalar(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise TableError(_("one value is needed here; put it in quotes"), self.at(node))
        if node.style == ">" and not node.value.strip():
            raise TableError(_("a value that begins with `>` needs quotes in YAML"), self.at(node))
        return str(node.value).strip()

    def pairs(self, node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
        """A mapping's entries, or those of a list of mappings."""
        if isinstance(node, yaml.SequenceNode):
            return [pair for item in node.value for pair in self.pairs(item)]
        if not isinstance(node, yaml.MappingNode) and node.value:
            raise TableError(_("`name: value` is needed here"), self.at(node))
        return list(node.value)

    def fields(self, node: yaml.Node, known: Collection[str]) -> dict[str, yaml.Node]:
        found: dict[str, yaml.Node] = {}
        for key, value in self.pairs(node):
            name = self.scalar(key).lower()
            name = _SPELLINGS.get(name, name)
            if name not in known:
                message = _("there is no key `{name}` here", name=excerpt(name))
                raise TableError(with_suggestion(message, name, known), self.value(key).position)
            if name in found:
                message = _("`{name}` is declared twice", name=name)
                raise TableError(message, self.value(key).position)
            found[name] = value
        return found

    def table(self, node: yaml.Node) -> RawTable:
        for name, value in self.pairs(node):
            if self.scalar(name).lower() == "format":
                check_version(self.value(value))
        raw = RawTable(self.at(node))
        for key, value in self.fields(node, _KEYS).items():
            if key in SETTINGS:
                raw.settings[key] = self.value(value)
            elif key in ("inputs", "outputs"):
                declared = [(self.scalar(name), self.domain(d)) for name, d in self.pairs(value)]
                setattr(raw, key, declared)
            elif key == "states":
                raw.states = [self.state(*pair) for pair in self.pairs(value)]
            elif key == "conditions":
                raw.columns = self.columns(value)
            else:
                raw.rows += self.rows(value, Section(key))
        return raw

    def domain(self, node: yaml.Node) -> Text:
        if not isinstance(node, yaml.SequenceNode):
            return self.value(node)
        items = [
            literal(i.value) if getattr(i, "style", "") else self.scalar(i) for i in node.value
        ]
        return Text(f"[{', '.join(items)}]", self.span(node).trimmed())

    def state(self, name: yaml.Node, node: yaml.Node) -> RawState:
        looks = {"symbol": node}
        if isinstance(node, yaml.MappingNode):
            looks = self.fields(node, ("symbol", "colour"))
        symbol, colour = (self.scalar(looks[k]) if k in looks else "" for k in ("symbol", "colour"))
        if "colour" in looks and not colour:
            raise TableError(_("a colour that begins with `#` needs quotes in YAML"), self.at(node))
        return RawState(self.scalar(name), symbol, colour, self.at(name))

    def columns(self, node: yaml.Node) -> list[RawColumn]:
        if isinstance(node, yaml.SequenceNode):
            return [column for item in node.value for column in self.columns(item)]
        if isinstance(node, yaml.MappingNode):
            return [
                RawColumn(self.scalar(q), self.scalar(e), self.value(e if e.value else q).position)
                for q, e in node.value
            ]
        with located(self.at(node)):
            return [read_column(*self.value(node))]

    def rows(self, node: yaml.Node, section: Section) -> list[RawRow]:
        if isinstance(node, yaml.SequenceNode):
            return [self.row(item, section) for item in node.value]
        is_block = getattr(node, "style", "") == "|"
        if not is_block and (
            node.end_mark.line > node.start_mark.line or not isinstance(node.value, str)
        ):
            raise self.not_rows(node)
        limits.ROWS.enforce(node.value.count("\n"), self.at(node))
        rows = []
        for below, line in enumerate(node.value.split("\n")):
            if line.strip() and not re.match(r"\s*(#|--\s)", line):
                with located(position := self.at(node, below + 1 if is_block else 0)):
                    rows.append(read_row(line, section, position))
        return rows

    def row(self, node: yaml.Node, section: Section) -> RawRow:
        if not isinstance(node, yaml.MappingNode):
            raise self.not_rows(node)
        fields = self.fields(node, ("when", "then", "note"))
        if "when" not in fields:
            raise self.not_rows(node)
        when = fields.pop("when")
        is_list = isinstance(when, yaml.SequenceNode)
        cells = [*map(self.cell, when.value)] if is_list else self.scalar(when)
        spans = {"when": self.span(when)}
        row = RawRow(section, self.at(node), cells, locate_part=spans.__getitem__)
        row.note = self.scalar(fields["note"]) if "note" in fields else ""
        if "then" in fields:
            row.then, spans["then"] = self.scalar(fields["then"]), self.span(fields["then"])
        return row

    def cell(self, node: yaml.Node) -> str:
        """YAML takes `[2..5]` for a list, and a `-` on its own line for a list of nothing."""
        if not isinstance(node, yaml.SequenceNode):
            return self.scalar(node)
        items = [self.scalar(item) for item in node.value]
        return "-" if items == [""] else self.domain(node).text

    def not_rows(self, node: yaml.Node) -> TableError:
        message = _("write rows as a block, after `|`, or as a list of `when` and `then`")
        return TableError(message, self.at(node))

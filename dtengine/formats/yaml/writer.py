"""Writing YAML."""

import re
import sys
from collections.abc import Mapping, Sequence

import yaml

from dtengine.formats.common import write_rows, writing
from dtengine.model import Condition, State, Table

_TAG = "tag:yaml.org,2002:"


class _Dumper(yaml.BaseDumper):
    """Has no types but text, like our reader, so `1` and `no` need no quotes."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def write(tables: Sequence[Table]) -> str:
    nodes = [_table(table) for table in tables]
    return str(yaml.serialize_all(nodes, Dumper=_Dumper, allow_unicode=True, width=sys.maxsize))


def _table(table: Table) -> yaml.Node:
    settings = {key: _text(value) for key, value in writing.settings(table).items()}
    entries = {key: value for key, value in settings.items() if key != "otherwise"}
    if table.grid:
        entries["states"] = _mapping({state.name: _state(state) for state in table.grid.states})
    for part, domains in writing.declarations(table).items():
        entries[part] = _mapping({name: _domain(text) for name, text in domains.items()})
    if not writing.columns_are_inputs(table):
        entries["conditions"] = yaml.SequenceNode(
            _TAG + "seq", [*(_column(table, each) for each in table.conditions)]
        )
    for section in writing.sections(table):
        lines = write_rows(table, table.section(section))
        entries[section.value] = _text("".join(f"{line}\n" for line in lines), "|")
    if not table.rows:
        entries["rules"] = yaml.SequenceNode(_TAG + "seq", [])
    return _mapping(entries | settings)


def _text(text: str, style: str | None = None) -> yaml.Node:
    return yaml.ScalarNode(_TAG + "str", text, style=style)


def _mapping(entries: Mapping[str, yaml.Node], flow: bool = False) -> yaml.Node:
    pairs = [(_text(key), value) for key, value in entries.items()]
    return yaml.MappingNode(_TAG + "map", pairs, flow_style=flow)


def _state(state: State) -> yaml.Node:
    symbol = _text(state.symbol, '"')
    if not state.colour:
        return symbol
    return _mapping({"symbol": symbol, "colour": _text(state.colour)}, flow=True)


def _domain(text: str) -> yaml.Node:
    if not re.fullmatch(r"\[\w+(?:(?:,| |, )\w+)*\]", text):
        return _text(text)
    items = [_text(item.strip()) for item in text[1:-1].split(",")]
    return yaml.SequenceNode(_TAG + "seq", items, flow_style=True)


def _column(table: Table, condition: Condition) -> yaml.Node:
    expression = _text(writing.expression_text(table, condition))
    if not condition.question:
        return expression
    if condition.is_free and re.fullmatch(r"[¿\w][\w ]*\?", condition.question):
        return _text(condition.question)
    return _mapping({condition.question: expression})

"""The file formats, by name and by suffix. Each is imported only when a file needs it."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from dtengine.formats.common import RawTable, writing
from dtengine.model import Table


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    reader: str
    writer: str

    def read(self, data: bytes, file: str) -> list[RawTable]:
        return list(import_module(f"dtengine.formats.{self.reader}").read(data, file))

    def holds_tables(self, data: bytes, file: str) -> bool:
        """False for what looks like mere data, though it might be read as rules."""
        module = import_module(f"dtengine.formats.{self.reader}")
        return not hasattr(module, "holds_tables") or bool(module.holds_tables(data, file))

    def write(self, tables: Sequence[Table]) -> str | bytes:
        content: str | bytes = import_module(f"dtengine.formats.{self.writer}").write(tables)
        return content

    def losses(self, tables: Sequence[Table]) -> list[str]:
        """What of these tables the format cannot hold."""
        module = import_module(f"dtengine.formats.{self.writer}")
        own = list(module.losses(tables)) if hasattr(module, "losses") else []
        return own if self.name == "dmn" else [*writing.dmn_losses(tables), *own]


FORMATS = {
    format.name: format
    for format in (
        Format("dojo", (".dt", ".txt"), "dojo.reader", "dojo.writer"),
        Format("yaml", (".yaml", ".yml"), "yaml.reader", "yaml.writer"),
        Format("xml", (".xml",), "xml.reader", "xml.reader"),
        Format("dmn", (".dmn",), "dmn.reader", "dmn.writer"),
        Format(
            "markdown", (".md", ".markdown"), "sheets.markdown_format", "sheets.markdown_format"
        ),
        Format("csv", (".csv",), "sheets.csv_format", "sheets.csv_format"),
        Format("xlsx", (".xlsx",), "sheets.xlsx_reader", "sheets.xlsx_writer"),
    )
}

_DMN = re.compile(rb"<(\w+:)?[dD]efinitions\s[^>]*omg\.org/spec/DMN/")


def by_suffix(file: str) -> Format | None:
    suffix = PurePath(file).suffix.lower()
    return next((format for format in FORMATS.values() if suffix in format.suffixes), None)


def format_of(file: str, data: bytes) -> Format:
    """By the suffix; where there is none to go by, as on stdin, by how the text begins."""
    known = by_suffix(file)
    if known in (None, FORMATS["xml"]) and _DMN.search(data, 0, 10_000):  # as in `dish.dmn11.xml`
        return FORMATS["dmn"]
    if known:
        return known
    if data.startswith(b"PK\x03\x04"):
        return FORMATS["xlsx"]
    if re.match(rb"(\xef\xbb\xbf)?\s*<[?!a-zA-Z]", data):
        return FORMATS["xml"]
    return FORMATS["yaml" if re.search(rb"^(rules|conditions):", data, re.MULTILINE) else "dojo"]

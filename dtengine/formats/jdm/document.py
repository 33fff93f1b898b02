"""A JDM file as JSON, in which each text knows where it stands."""

import json
import re
from bisect import bisect
from dataclasses import dataclass
from typing import Any

from dtengine import limits
from dtengine.errors import TableError
from dtengine.files import as_utf8, decode
from dtengine.formats.common import Document, NoTableError, Text
from dtengine.i18n import _, in_our_language
from dtengine.position import Position, Span

_NODE = re.compile(rb'"type"\s*:\s*"(decisionTable|expression|switch|input|output)Node"')
_ONLY_JDM = re.compile(rb'"(?:sourceId|hitPolicy|decisionTableNode|application/vnd\.gorules)')
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?')


def holds_tables(data: bytes, file: str) -> bool:
    """Other graph editors also have an `inputNode`, so that alone is no sign."""
    data = as_utf8(data) if b"\0" in data[:4] else data
    return b'Node"' in data and bool(_NODE.search(data) and _ONLY_JDM.search(data))


@dataclass
class Part:
    """A JSON object. An entry that is absent or null is empty; one of another type is an error."""

    entries: dict[str, Any]
    position: Position

    def get(self, key: str, kind: type) -> Any:
        value = self.entries.get(key)
        if value is not None and type(value) is not kind:
            message = _("`{name}` has a type that JDM does not allow here", name=key)
            raise TableError(message, value.position if type(value) is Text else self.position)
        return value

    def text(self, key: str) -> Text:
        return self.get(key, Text) or Text("", self.position)

    def word(self, key: str) -> str:
        return self.text(key).text.strip()

    def choice(self, key: str, *choices: str) -> str:
        """The first is the default."""
        if self.word(key) not in ("", *choices):
            message = _("`{name}` must be one of: {choices}", name=key, choices=", ".join(choices))
            raise TableError(message, self.text(key).position)
        return self.word(key) or choices[0]

    def part(self, key: str) -> "Part":
        return self._inner(self.get(key, dict) or {})

    def parts(self, key: str) -> list["Part"]:
        """A list of objects, which must be there."""
        items = self.get(key, list)
        if items is None or any(type(item) is not dict for item in items):
            raise TableError(_("`{name}` must be a list of objects", name=key), self.position)
        return [*map(self._inner, items)]

    def _inner(self, entries: dict[str, Any]) -> "Part":
        texts = (x for x in (entries.get("name"), *entries.values()) if type(x) is Text)
        return Part(entries, next((text.position for text in texts), self.position))


def plain(value: Any, depth: int = 0) -> Any:
    """A part of the JSON without its positions, to be compared. `true` is not `1` in it."""
    limits.NESTING.enforce(depth)
    if type(value) is dict:
        return {key: plain(entry, depth + 1) for key, entry in value.items()}
    if type(value) is list:
        return [plain(item, depth + 1) for item in value]
    return repr(value.text if type(value) is Text else value)


@dataclass
class JdmDocument(Document):
    root: Any = None


def read(data: bytes, file: str) -> JdmDocument:
    text = decode(data, file)
    try:
        plain = json.loads(text)
        if type(plain) is not dict or "nodes" not in plain:
            raise NoTableError(_("this JSON is no GoRules model, as it has no `nodes` at the top"))
        return JdmDocument(file, data, root=Part(_located(text, file), Position(file)))
    except json.JSONDecodeError as error:
        line, at = text.split("\n")[error.lineno - 1], error.colno - 1
        where = Position(file, error.lineno, text=line, span=Span(at, at + 1))
        reason = in_our_language(error.msg, {})
        raise TableError(_("this is not valid JSON: {reason}", reason=reason), where) from None
    except RecursionError:
        raise TableError(limits.NESTING.message) from None
    except ValueError:
        raise TableError(limits.DIGITS.message) from None


def _located(text: str, file: str) -> Any:
    """The JSON reader gives no positions, so it is given each text as `{"": [text, span]}`."""
    limits.NODES.enforce(text.count('"') // 4)
    lines, starts = text.split("\n"), [0, *(end.end() for end in re.finditer("\n", text))]

    def marked(string: re.Match[str]) -> str:
        if string[2]:
            return string[0] if string[1] else '" ":'
        return f'{{"": [{string[0]}, {string.start(1)}, {string.end(1)}]}}'

    def unmarked(entries: dict[str, Any]) -> Any:
        if "" not in entries:
            return entries
        string, start, end = entries[""]
        line = bisect(starts, start)
        span = Span(start - starts[line - 1], end - starts[line - 1])
        string = string.encode(errors="replace").decode()  # JSON allows half of a surrogate pair
        return Text(string, Position(file, line, text=lines[line - 1], span=span))

    return json.loads(_STRING.sub(marked, text), object_hook=unmarked)

"""Reads `dojo.yaml` and `kata.yaml`. Every value is text, and knows its line."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import yaml

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import decode, read_bytes
from dtengine.formats.common import Text, check_version
from dtengine.i18n import _
from dtengine.position import NOWHERE, Position
from dtengine.text import excerpt, with_suggestion


class Node(NamedTuple):
    node: yaml.Node | None
    position: Position

    def error(self, message: str) -> DtengineError:
        return DtengineError(message, self.position)

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(_("write each setting on a line, as `name: value`"))
        return str(self.node.value)

    def choice(self, known: Collection[str]) -> str:
        return one_of(self.text(), known, self.position)

    def items(self) -> list["Node"]:
        """One item alone is a list too."""
        if isinstance(self.node, yaml.SequenceNode):
            return [self._inner(each, each) for each in self.node.value]
        return [self]

    def entries(self, known: Collection[str] | None = None) -> dict[str, "Node"]:
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(_("write each setting on a line, as `name: value`"))
        found: dict[str, Node] = {}
        for key, value in self.node.value:
            name, entry = self._inner(key, key).text(), self._inner(value, key)
            if name in found:
                raise entry.error(_("`{name}` is declared twice", name=name))
            if known is not None and name not in known:
                message = _("there is no setting `{name}`", name=excerpt(name))
                raise entry.error(with_suggestion(message, name, known))
            found[name] = entry
        return found

    def settings(self, known: Collection[str]) -> dict[str, "Node"]:
        """The entries of a whole file. A later format may have others, so it is checked first."""
        if version := self.entries().get("format"):
            check_version(Text(version.text(), version.position))
        return self.entries(("format", *known))

    def _inner(self, node: yaml.Node, start: yaml.Node) -> "Node":
        return Node(node, Position(self.position.file, start.start_mark.line + 1))


def one_of(text: str, known: Collection[str], where: Position = NOWHERE) -> str:
    if text not in known:
        message = _(
            "`{text}` is not one of {choices}", text=excerpt(text), choices=", ".join(known)
        )
        raise DtengineError(with_suggestion(message, text, known), where)
    return text


def read_yaml(file: Path) -> Node:
    data, where = read_bytes(file), Position(str(file))
    limits.SETTINGS_BYTES.enforce(len(data), where, DtengineError)
    try:
        return Node(yaml.compose(decode(data, where.file), yaml.BaseLoader), where)
    except RecursionError:
        raise DtengineError(limits.NESTING.message, where) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = _("write each setting on a line, as `name: value`")
        raise DtengineError(message, Position(where.file, mark and mark.line + 1)) from None

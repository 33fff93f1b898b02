"""Binding each native table after those that feed it, in its own file or in others."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from dtengine import limits
from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Scope
from dtengine.files import relative_path
from dtengine.formats import rulestring
from dtengine.formats.common import (
    DISK,
    NO_FILES,
    ActionReader,
    Files,
    RawTable,
    Text,
    bind_table,
    named_tables,
)
from dtengine.formats.common.feeders import sources
from dtengine.formats.registry import by_suffix, format_of, shipped_tables
from dtengine.i18n import _
from dtengine.model import Decision, Model, Table, circle_error, place_of
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion


@dataclass(eq=False)
class _Node:
    """A table, which has no `result` until it is bound."""

    name: str
    file: str
    raw: RawTable | None = None
    result: Table | DtengineError | None = None
    cause: DtengineError | None = None  # of its error, if that lies in a feeder
    feeders: dict[str, "_Node"] = field(default_factory=dict)  # by the input's name


class Linker:
    """Reads one model. Each file is read once, and each table is bound once."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._nodes: dict[str, list[_Node]] = {}  # by the file's real path
        self._services: dict[str, tuple[Decision, ...]] = {}
        self._other_files: list[Path] = []

    def model(self, data: bytes, file: str, otherwise: Text | None, choice: str = "") -> Model:
        """`otherwise` is for the chosen table, and not its feeders; with no choice, for each."""
        nodes = self._read(data, file)
        names = [node.name for node in nodes]
        if otherwise and nodes[0].raw:
            with located(Position(file)):
                for node in [nodes[place_of(choice, names)]] if choice else nodes:
                    assert node.raw
                    node.raw.settings["otherwise"] = otherwise
        decisions = tuple(Decision(node.name, self._bound(node)) for node in nodes)
        if otherwise and not nodes[0].raw:
            decisions = tuple(_with_otherwise(each, otherwise) for each in decisions)
        return Model(file, decisions, self._services.get(file, ()), tuple(self._other_files))

    def _read(self, data: bytes, file: str) -> list[_Node]:
        format = format_of(file, data)
        with located(Position(file)):
            document = format.read(data, file)
            if model := format.own_model(document, self._files):
                self._services[file] = model.services
                self._other_files += model.other_files
                nodes = [_Node(name, file, result=table) for name, table in model.decisions]
            else:
                nodes = [_Node(r.settings["name"].text, file, r) for r in named_tables(document)]
        self._nodes[_real(file)] = nodes
        return nodes

    def _bound(self, wanted: _Node) -> Table | DtengineError:
        """A loop in place of recursion, so that a long chain leaves the stack to the parser."""
        waiting = [wanted]
        while wanted.result is None:
            node = waiting[-1]
            try:
                feeder = None if node.result else next(self._unbound_feeders(node), None)
                if feeder in waiting:
                    _close_circle(waiting[waiting.index(feeder) :])
                elif feeder:
                    waiting.append(feeder)
                else:
                    node.result = node.result or _bind(node)
                    waiting.pop()
            except DtengineError as error:
                node.result = error
        return wanted.result

    def _unbound_feeders(self, node: _Node) -> Iterator[_Node]:
        assert node.raw
        for name, source in sources(node.raw):
            if name not in node.feeders:
                node.feeders[name] = self._find(source, node)
            if node.feeders[name].result is None:
                yield node.feeders[name]

    def _find(self, source: Text, consumer: _Node) -> _Node:
        """A table of the same file comes first, then a file, and then a shipped name."""
        text, position = source
        nodes, choice, key = self._nodes[_real(consumer.file)], text, normalize(text)
        namesakes = [node for node in nodes if normalize(node.name) == key]
        if len(namesakes) == 1:
            return namesakes[0]
        if not namesakes:
            try:
                nodes, choice = self._elsewhere(text, Path(consumer.file).parent) or ([], "")
            except DtengineError as error:
                consumer.cause = error
                raise _unreadable(text, error, position) from None
        if not nodes:
            raise self._not_found(source, consumer)
        if not choice and nodes[1:]:
            message = _(
                "this holds {count} tables ({names}); choose one, as in `{source}::1`",
                count=len(nodes),
                names=", ".join(node.name for node in nodes),
                source=text,
            )
            raise TableError(message, position)
        with located(position):
            return nodes[place_of(choice or "1", [node.name for node in nodes])]

    def _elsewhere(self, text: str, folder: Path) -> tuple[list[_Node], str] | None:
        """The tables of the file that the text names, and what it has after `::`."""
        name, _colons, choice = text.partition("::")
        files, path = self._files, _beside(folder, name)
        self._other_files.append(path)
        if not files.has(path):
            if not (shipped := shipped_tables().get(name.lower())):
                raw = rulestring.read(text)
                return ([_Node(text, text, result=bind_table(raw))], "") if raw else None
            files, path = DISK, shipped
        return self._nodes.get(_real(path)) or self._read(files.read(path), str(path)), choice

    def _not_found(self, source: Text, consumer: _Node) -> TableError:
        known = [node.name for node in self._nodes[_real(consumer.file)] if node is not consumer]
        if self._files is NO_FILES:
            message = _(
                "there is no table `{name}` in this text, and only a saved file can name another"
                " file",
                name=excerpt(source.text),
            )
        else:
            message = _("there is no table or file `{name}`", name=excerpt(source.text))
            folder = Path(consumer.file).parent
            paths = islice(self._files.below(folder), limits.IMPORT_SEARCH.most)
            others = (p for p in paths if by_suffix(p.name) and p != Path(consumer.file))
            known += [Path(relative_path(path, folder)).as_posix() for path in others]
        return TableError(with_suggestion(message, source.text, known), source.position)


def _bind(node: _Node) -> Table:
    assert node.raw
    feeders = {}
    for name, (text, position) in sources(node.raw):
        feeder = node.feeders[name]
        if isinstance(feeder.result, DtengineError):
            node.cause = feeder.cause or feeder.result
            raise _unreadable(text, node.cause, position)
        assert feeder.result
        feeders[name] = feeder.result
    return bind_table(node.raw, feeders)


def _with_otherwise(decision: Decision, otherwise: Text) -> Decision:
    """For a table that its format has already bound."""
    name, table = decision
    if isinstance(table, DtengineError):
        return decision
    scope = Scope({name: domain.kind for name, domain in table.inputs.items()})
    try:
        action = ActionReader(scope, table.outputs).read_otherwise(*otherwise)
    except TableError as error:
        return Decision(name, error)
    return Decision(name, replace(table, otherwise=action))


def _close_circle(circle: list[_Node]) -> None:
    """Each table gets the error, at its own `from`."""
    is_one_file = len({node.file for node in circle}) == 1
    names = [n.name if is_one_file else f"{Path(n.file).name}::{n.name}" for n in circle]
    for at, node in enumerate(circle):
        assert node.raw
        following = circle[(at + 1) % len(circle)]
        source = next(text for name, text in sources(node.raw) if node.feeders[name] is following)
        node.result = circle_error(names[at:] + names[:at], source.position)


def _unreadable(source: str, cause: DtengineError, position: Position) -> TableError:
    message = _("the feeder `{name}` cannot be read: {cause}", name=excerpt(source), cause=cause)
    return TableError(message, position)


def _beside(folder: Path, name: str) -> Path:
    """As short as it can be, for messages. Past a link, `..` cannot be left out."""
    path = folder / name.replace("\0", " ")
    short = os.path.normpath(path)
    return Path(short) if _real(short) == _real(path) else path


def _real(path: str | Path) -> str:
    return os.path.realpath(str(path).replace("\0", " "))

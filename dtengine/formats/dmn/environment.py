"""What the names in one decision stand for: inputs, and the values of other decisions."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from dtengine import limits
from dtengine.feel import Dialect, Kind, Name, Scope, names
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn.elements import text_position
from dtengine.formats.dmn.expressions import ExpressionReader
from dtengine.formats.dmn.item_types import Type, Types, domain_of
from dtengine.i18n import _
from dtengine.model import Guess, Requirement, Table
from dtengine.position import Position


@dataclass(frozen=True)
class Environment:
    document: XmlDocument
    types: Types
    outermost: Scope  # what the whole file shares: its dialect, functions and types
    declared: Mapping[str, Type] = field(default_factory=dict)  # by path, such as `Client.age`
    sources: Mapping[str, Requirement] = field(default_factory=dict)
    missing_imports: tuple[str, ...] = ()
    ids: Collection[str] = ()  # of the file's elements
    keys: Collection[str] = ()  # the names of all parts, entries and outputs in the file

    @property
    def dialect(self) -> Dialect:
        return self.outermost.dialect

    def position(self, element: Element) -> Position:
        return self.document.position(element)

    def locator(self, element: Element, parts: str = "text") -> Callable[..., Position]:
        """A function from a number to the position of the text in that part of the element."""
        return partial(text_position, self.document.source, self.document.address(element), parts)

    def with_name(self, name: str, type: Type, source: Requirement | None = None) -> "Environment":
        """With one more name, which hides any other that is spelled alike."""
        declared = {n: t for n, t in self.declared.items() if not n.startswith(f"{name}.")}
        sources = {n: s for n, s in self.sources.items() if n != name}
        sources |= {name: source} if source else {}
        return replace(self, declared=declared | type.flattened(name), sources=sources)

    def expression_reader(self, found: Mapping[str, Type]) -> ExpressionReader:
        kinds = {name: t.domain.kind for name, t in {**self.declared, **found}.items()}
        return ExpressionReader(replace(self.outermost, inputs=kinds))

    def with_inputs(self, table: Table, found: Mapping[str, Type]) -> Table:
        """A table's inputs are the names that it reads. `found` has what its columns declare."""
        known = {**self.declared, **found}
        read = [name for part in table.parts() for name in names(part)]
        types = {name: known.get(name, Type()) for name in read}
        requires = {name: source for name in types if (source := self._source(name))}
        assumed = [guess for type in types.values() for guess in type.guesses]
        assumed += (
            _("the import {namespace} is not in this folder or below it", namespace=namespace)
            for namespace in self.missing_imports
        )
        if untyped := [name for name, type in types.items() if type.domain.kind is Kind.ANY]:
            assumed.append(_("inputs with no declared type: {names}", names=", ".join(untyped)))
        undeclared = ", ".join(name for name in types if not self._has(name))
        if undeclared and self.outermost.all_declared:
            message = _("not declared in the file, and taken as inputs: {names}", names=undeclared)
            assumed.append(message)
        limits.NESTING.enforce(max((r.source.depth for r in requires.values()), default=0))
        columns = [c.expr.name for c in table.conditions if isinstance(c.expr, Name)]
        stated = [name for name in self.declared if not self._source(name)]
        guesses = [*table.guesses, *(Guess(message, table.position) for message in assumed)]
        return replace(
            table,
            input_order=tuple(n for n in (*stated, *columns, *sorted(types)) if n in types),
            inputs={name: domain_of(type) for name, type in types.items()},
            requires=requires,
            unread={n: domain_of(self.declared[n]) for n in stated if n not in types},
            guesses=tuple(dict.fromkeys(guesses)),
        )

    def _has(self, name: str) -> bool:
        """Whether it is declared, or is a path into a value whose parts are not."""
        whole, dot, _part = name.rpartition(".")
        is_open = whole not in self.declared or not self.declared[whole].parts
        return name in self.declared or (bool(dot) and is_open and self._has(whole))

    def _source(self, name: str) -> Requirement | None:
        """`Fine.amount` is the part `amount` of the decision `Fine`."""
        if name in self.sources:
            return self.sources[name]
        whole, dot, part = name.rpartition(".")
        source = self._source(whole) if dot else None
        return source and source._replace(path=(*source.path, part))

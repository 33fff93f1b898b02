"""The inputs of a <decisionTable>: what each column asks, and of what type its values are."""

from dataclasses import dataclass, replace
from functools import cached_property

from dtengine.feel import (
    CAMUNDA_8,
    SUBJECT,
    Expr,
    Kind,
    Name,
    Test,
    kinds_used,
    name_text,
    operands,
)
from dtengine.formats.common import with_text
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.camunda import input_variable
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.expressions import ExpressionReader
from dtengine.formats.dmn.item_types import Type
from dtengine.i18n import _
from dtengine.model import Condition, Domain

_NOT_ONE_VALUE = {Kind.ANY, Kind.NULL, Kind.LIST, Kind.RANGE}


@dataclass
class Column:
    element: Element
    number: int
    entries: list[Element]  # its cell in each rule

    @property
    def source(self) -> Element | None:
        return xml.child(self.element, "inputExpression")

    @property
    def label(self) -> str:
        return xml.attribute(self.element, "label")

    @property
    def subject(self) -> str:
        """The name that Camunda lets a cell use for `?`."""
        return input_variable(self.element) or "cellInput"

    @property
    def suggests_types(self) -> bool:
        return self.element.get(xml.EXACT) != "true"

    def expr(self, reader: ExpressionReader) -> Expr:
        if self.source is not None and xml.text_of(self.source):
            return reader.expression(self.source)
        name = input_variable(self.element) or self.label
        name = name.replace("`", "") or f"column {self.number}"
        return Name(name, reader.scope.inputs.get(name, Kind.ANY))

    def tests(self, reader: ExpressionReader, kind: Kind) -> list[Test]:
        subject = self.subject
        distinct = {cell: reader.test(*cell, kind, subject) for cell in dict.fromkeys(self.cells)}
        return [distinct[cell] for cell in self.cells]

    @cached_property
    def cells(self) -> list[tuple[str, str]]:
        """Each entry's text, and its language if that is not FEEL."""
        return [(xml.text_of(entry), xml.other_language(entry)) for entry in self.entries]


def declarations(columns: list[Column], env: Environment) -> dict[str, Type]:
    """The types that the columns give to names. Camunda's files have no other declarations."""
    found: dict[str, Type] = {}
    reader = env.expression_reader({})
    compared: dict[str, Type] = {}
    for column in columns:
        expr = column.expr(reader)
        known = {**env.declared, **found}.get(expr.name) if isinstance(expr, Name) else None
        type = _type(column, reader, env, known)
        if isinstance(expr, Name):
            found[expr.name] = type
        # What a column is compared with, as in `> limit`, is of the column's kind.
        for other in _operands(column, reader, only_ends=True) if column.suggests_types else ():
            if isinstance(other, Name) and other.kind is Kind.ANY and type.is_known:
                compared[other.name] = _inferred(other.name, type.domain.kind, Type())
    return compared | found


def condition(column: Column, reader: ExpressionReader, env: Environment) -> Condition:
    expr = column.expr(reader)
    written = xml.text_of(column.source)
    name = name_text(expr.name) if isinstance(expr, Name) else ""
    text = written.removeprefix("=").strip() or name
    where = env.locator(column.element)() if written else env.position(column.element)
    question = "" if column.label in (text, text.strip("`")) else column.label
    found = Condition(question, text, expr, expr.kind, where)
    if isinstance(expr, Name):
        return found
    declared = _type(column, reader, env, None).domain
    if declared.kind is Kind.ANY or expr.kind not in (declared.kind, Kind.ANY):
        return found
    return replace(found, kind=declared.kind, declared=with_text(declared))


def as_cells_show(type: Type, kinds: set[Kind], env: Environment) -> Type:
    """Camunda 7's `date` is a date and time. Camunda 8 never reads a column's type."""
    if type.domain.kind is Kind.DATE and kinds == {Kind.DATE_TIME}:
        return Type(Domain(Kind.DATE_TIME))
    if env.dialect == CAMUNDA_8 and type.is_known and kinds - {type.domain.kind, Kind.ANY}:
        guess = _(
            "the type {kind} was left out, as the cells are of another", kind=type.domain.kind
        )
        return Type(guesses=(guess,))
    return type


def _type(column: Column, reader: ExpressionReader, env: Environment, known: Type | None) -> Type:
    stated = env.types.of(column.source)
    narrows = known and known.domain == Domain(stated.domain.kind)
    type = known if known and not narrows and (known.is_known or not stated.is_known) else stated
    kinds = {other.kind for other in _operands(column, reader)} - _NOT_ONE_VALUE
    if env.dialect == CAMUNDA_8:
        used = kinds_used(column.tests(reader, Kind.ANY)).get(SUBJECT, [type.domain.kind])
        kinds |= set() if type.domain.kind in used else {used[0]}
    type = as_cells_show(type, kinds, env).within(xml.child(column.element, "inputValues"))
    if type.is_known or len(kinds) != 1 or not column.suggests_types:
        return type
    expr = column.expr(reader)
    return _inferred(expr.name if isinstance(expr, Name) else column.label, kinds.pop(), type)


def _inferred(name: str, kind: Kind, unknown: Type) -> Type:
    guess = _("`{name}` is taken to be of type {kind}, from the cells", name=name, kind=kind)
    return Type(Domain(kind), guesses=(*unknown.guesses, guess))


def _operands(column: Column, reader: ExpressionReader, only_ends: bool = False) -> list[Expr]:
    distinct = {id(test): test for test in column.tests(reader, Kind.ANY)}.values()
    return [operand for test in distinct for operand in operands(test, only_ends)]

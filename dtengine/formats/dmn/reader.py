"""Reading a DMN file: every decision and table in it, each knowing those that feed it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce

from dtengine import limits
from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Expr, Kind, Literal, Name, Scope, Unsupported, apply
from dtengine.formats.common import ActionReader, NoTableError, RawTable, Text, split_outside
from dtengine.formats.common.xml_document import Element, position
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.environment import Surroundings
from dtengine.formats.dmn.item_types import Type, Types, list_of, structure
from dtengine.formats.dmn.tables import decision_table, formula
from dtengine.i18n import _
from dtengine.model import Domain, Requirement, Table

_LOGIC = ["decisionTable", "literalExpression", "context", "invocation", "functionDefinition"]
_LOGIC += ["relation", "list", "conditional", "filter", "for", "some", "every"]
_CALL = re.compile(r"([^()]+)\((.*)\)", re.DOTALL)

Outcome = Table | DtengineError


def read(data: bytes, file: str) -> list[RawTable]:
    model = Model(xml.definitions(data, file), file)
    if not model.listed:
        raise NoTableError(_("this DMN file has no decision"), position(model.root, file))
    raw_tables = []
    for element in filter(model.listed.__contains__, model.root.iter()):  # in the file's order
        name, table = model.listed[element]
        where = position(element, file)
        raw_tables.append(
            RawTable(where, {"name": Text(name, where)}, builder=partial(_finished, table))
        )
    return raw_tables


def _finished(table: Outcome, raw: RawTable) -> Table:
    if isinstance(table, DtengineError):
        raise table
    if "otherwise" not in raw.settings:
        return table
    text, where = raw.settings["otherwise"]
    scope = Scope({name: domain.kind for name, domain in table.inputs.items()})
    with located(where):
        action = ActionReader(scope, dict(table.outputs), None, "").read_otherwise(text, where)
    return replace(table, otherwise=action)


class Model:
    """Decisions are read in dependency order. One that cannot be read spoils only itself."""

    def __init__(self, root: Element, file: str) -> None:
        self.root, self.file, self.types = root, file, Types(root)
        self.listed: dict[Element, tuple[str, Outcome]] = {}
        self.decisions: dict[Element, Table] = {}
        self._by_id = {xml.attribute(e, "id"): e for e in xml.children(root, "decision")}
        models = xml.children(root, "businessKnowledgeModel")
        self._functions = {xml.name_of(e): xml.child(e, "encapsulatedLogic") for e in models}
        self._under_way: list[Element] = []
        self._count = 0
        self._inputs = self._declared_inputs()
        for decision in xml.children(root, "decision"):
            self._decision(decision)
        for name, function in self._functions.items():
            self._function(function, name, self._inputs)

    def _declared_inputs(self) -> Surroundings:
        inputs = [e for e in xml.children(self.root, "inputData") if _variable(e) is not None]
        declared: dict[str, Type] = {}
        for element in inputs:
            declared |= self.types.of(_variable(element)).flattened(xml.name_of(element))
        is_whole = bool(inputs) and not xml.children(self.root, "import")
        return Surroundings(self.file, self.types, is_whole, declared)

    def _decision(self, decision: Element) -> Table:
        if decision not in self.decisions:
            name = xml.attribute(decision, "name") or xml.name_of(decision)
            with self._reading(decision):
                try:
                    around = reduce(self._fed_by, self._required(decision), self._inputs)
                    self.decisions[decision] = self._value(decision, name, around)
                except TableError as error:
                    self.decisions[decision] = self._unreadable(decision, name, error)
        return self.decisions[decision]

    def _required(self, decision: Element) -> list[Element]:
        """One that lies in another file is left out, and its name is then an input."""
        links = decision.iterfind("{*}informationRequirement/{*}requiredDecision")
        ids = (xml.attribute(link, "href").rpartition("#")[2] for link in links)
        return [self._by_id[id] for id in ids if id in self._by_id]

    @contextmanager
    def _reading(self, element: Element) -> Iterator[None]:
        where = position(element, self.file)
        if element in self._under_way:
            raise TableError(_("`{name}` depends on itself", name=xml.name_of(element)), where)
        limits.NESTING.enforce(len(self._under_way), where)
        self._under_way.append(element)
        try:
            yield
        finally:
            self._under_way.pop()

    def _unreadable(self, element: Element, name: str, error: TableError) -> Table:
        """The error is listed, and what this decision feeds gets a table that tells of it."""
        where = position(element, self.file)
        limits.DECISIONS.enforce(self._count, where)
        self._list(element, name, error)
        return formula(Unsupported(name, str(error)), name, Type(), self._inputs, where)

    def _fed_by(self, around: Surroundings, decision: Element) -> Surroundings:
        """The standard knows a decision by its name; Camunda, by its id or its outputs' names."""
        table = self._decision(decision)
        type = _type_of(table)
        aliases: dict[str, tuple[str, ...]] = {xml.attribute(decision, "id"): ()}
        aliases |= {name: (name,) * (len(table.outputs) > 1) for name in table.outputs}
        for name, path in aliases.items():
            if name not in around.declared:
                part = type.parts.get(name, Type()) if path else type
                around = around.knowing(name, part, Requirement(table, path))
        return around.knowing(
            xml.name_of(decision), self._stated(decision, type), Requirement(table)
        )

    def _stated(self, holder: Element, worked_out: Type) -> Type:
        stated = self.types.of(_variable(holder))
        return stated if stated.parts or not worked_out.is_known else worked_out

    def _value(
        self, holder: Element, name: str, around: Surroundings, gives: Type | None = None
    ) -> Table:
        """The table for the logic inside `holder`. If it cannot be read, one that says why."""
        logic = next((e for e in holder if xml.tag(e) in _LOGIC), holder)
        where, gives = position(logic, self.file), gives or self.types.of(_variable(holder))
        self._count += 1
        limits.DECISIONS.enforce(self._count, where)
        try:
            with located(where):
                table = self._table(logic, name, gives, around)
        except TableError as error:
            return self._unreadable(logic, name, error)
        if not _has_result(logic):  # which is listed in its place
            self._list(logic, name, table)
        return table

    def _list(self, logic: Element, name: str, outcome: Outcome) -> None:
        is_called = any(element in self._functions.values() for element in self._under_way)
        if not is_called:  # a function is listed once, apart from its calls
            self.listed[logic] = name, outcome

    def _table(self, logic: Element, name: str, gives: Type, around: Surroundings) -> Table:
        kind, where = xml.tag(logic), position(logic, self.file)
        if kind == "decisionTable":
            return decision_table(logic, name, gives, around)
        if kind == "context":
            return self._context(logic, name, gives, around)
        if call := self._call(logic, name, around):
            called, table = call
            around = around.knowing(called, _type_of(table), Requirement(table))
            expr: Expr = Name(called, _type_of(table).domain.kind)
        elif kind == "literalExpression":
            feel = around.feel({})
            expr = feel.expression(logic)
            feel.refuse_strangers(expr, xml.text_of(logic), around.all_declared)
        else:
            expr = self._unsupported(logic, name, around)
        return formula(expr, name, gives, around, where)

    def _context(self, context: Element, name: str, gives: Type, around: Surroundings) -> Table:
        """Each entry is a decision of its own, which feeds those after it."""
        pairs: list[Expr] = []
        for entry in xml.children(context, "contextEntry"):
            if _variable(entry) is None:
                return self._value(entry, name, around, gives)
            key = xml.name_of(entry)
            table = self._value(entry, f"{name}.{key}", around)
            type = self._stated(entry, _type_of(table))
            around = around.knowing(key, type, Requirement(table, hides=key in around.declared))
            pairs += [Literal(key), Name(key, type.domain.kind)]
        return formula(apply("{}", *pairs), name, gives, around, position(context, self.file))

    def _call(self, logic: Element, name: str, around: Surroundings) -> tuple[str, Table] | None:
        """A function's body, read with each parameter fed by its argument."""
        is_boxed = xml.tag(logic) == "invocation"
        written = None if is_boxed else _CALL.fullmatch(xml.text_of(logic))
        called = (
            written[1].strip() if written else xml.text_of(xml.child(logic, "literalExpression"))
        )
        function = self._functions.get(called) if is_boxed or written else None
        if function is None or function in self._under_way:
            return None
        parameters = {xml.name_of(p): p for p in xml.children(function, "formalParameter")}
        if written:
            texts = [text for text in split_outside(written[2], ",") if text]
            values = [around.feel({}).parsed(text) for text in texts]
            if len(values) != len(parameters) or any(isinstance(v, Unsupported) for v in values):
                return None
            where = position(logic, self.file)
            tables = (formula(value, name, Type(), around, where) for value in values)
            arguments = dict(zip(parameters, tables, strict=True))
        else:
            arguments = dict(self._bindings(logic, name, around))
        inside = self._inputs
        for key, parameter in parameters.items():
            source = Requirement(arguments[key], hides=True) if key in arguments else None
            inside = inside.knowing(key, self.types.of(parameter), source)
        with self._reading(function):
            return called, self._value(function, called, inside)

    def _bindings(
        self, invocation: Element, name: str, around: Surroundings
    ) -> Iterator[tuple[str, Table]]:
        for binding in xml.children(invocation, "binding"):
            key = xml.attribute(xml.child(binding, "parameter"), "name")
            yield key, self._value(binding, f"{name}.{key}", around)

    def _function(self, function: Element | None, name: str, around: Surroundings) -> None:
        """On its own, a function is a table whose inputs are its parameters."""
        for parameter in xml.children(function, "formalParameter"):
            around = around.knowing(xml.name_of(parameter), self.types.of(parameter))
        if function is not None:
            self._value(function, name, around)

    def _unsupported(self, logic: Element, name: str, around: Surroundings) -> Unsupported:
        """It cannot be run, but the tables inside it are still checked."""
        kind = xml.tag(logic)
        if kind not in _LOGIC:
            return Unsupported(name, _("it has no table and no expression"))
        inside = replace(around, all_declared=False)
        for number, table in enumerate(logic.iter("{*}decisionTable"), 1):
            own_name = f"{name}.{number}"
            try:
                self._list(table, own_name, decision_table(table, own_name, Type(), inside))
            except TableError as error:
                self._list(table, own_name, error)
        return Unsupported(f"<{kind}>", _("DMN's <{element}> is not supported", element=kind))


def _variable(holder: Element) -> Element | None:
    return xml.child(holder, "variable")


def _has_result(context: Element) -> bool:
    return any(_variable(entry) is None for entry in xml.children(context, "contextEntry"))


def _type_of(table: Table) -> Type:
    """The type of a table's whole value."""
    if table.hit.returns_many and not table.hit.returns_lists:
        (domain,) = table.outputs.values()
        ranks = table.hit.endswith(("min", "max"))
        return Type(replace(domain, nullable=False) if ranks else Domain(Kind.NUMBER))
    parts = {name: _output_type(table, name) for name in table.outputs}
    one = structure(parts) if len(parts) > 1 else parts.popitem()[1]
    return list_of(one) if table.hit.returns_lists else one


def _output_type(table: Table, name: str) -> Type:
    actions = [action for action in (*(r.action for r in table.rows), table.otherwise) if action]
    kinds = {action.expr(name).kind for action in actions}
    domain = table.outputs[name]
    if domain.kind is Kind.ANY and len(kinds - {Kind.NULL}) == 1:
        domain = Domain((kinds - {Kind.NULL}).pop())
    return Type(replace(domain, nullable=Kind.NULL in kinds or domain.kind is Kind.ANY))

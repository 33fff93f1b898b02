"""Reading a DMN file: every decision and table in it, each knowing those that feed it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from dtengine import limits
from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Expr, Kind, Literal, Name, Scope, Unsupported, apply
from dtengine.files import as_utf8
from dtengine.formats.common import ActionReader, NoTableError, Text, split_outside
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.item_types import Type, Types, list_of, structure
from dtengine.formats.dmn.tables import decision_table, formula
from dtengine.i18n import _
from dtengine.model import Decision, Domain, Model, Requirement, Table

_LOGIC = ["decisionTable", "literalExpression", "context", "invocation", "functionDefinition"]
_LOGIC += ["relation", "list", "conditional", "filter", "for", "some", "every"]
_DECIDES = re.compile(rb"(?i)<(?:\w+:)?(?:decision|businessKnowledgeModel|inputEntry|literalExpr)")


def holds_tables(data: bytes, file: str) -> bool:
    """A sound file that holds only types, for other files to import, is no fault."""
    if _DECIDES.search(as_utf8(data)):
        return True
    read(data, file)
    return False


def read(data: bytes, file: str) -> XmlDocument:
    return xml.definitions(data, file)


def bind(document: XmlDocument, otherwise: Text | None = None) -> Model:
    found = _Binder(document).decisions
    if not found:
        raise NoTableError(_("this DMN file has no decision"), document.position(document.root))
    return Model(document.file, tuple(_with_otherwise(each, otherwise) for each in found.values()))


def logic_elements(document: XmlDocument) -> list[Element]:
    """For each decision of the model, the element that holds its logic."""
    return [*_Binder(document).decisions]


def _with_otherwise(decision: Decision, otherwise: Text | None) -> Decision:
    name, table = decision
    if not otherwise or isinstance(table, DtengineError):
        return decision
    scope = Scope({name: domain.kind for name, domain in table.inputs.items()})
    try:
        with located(otherwise.position):
            action = ActionReader(scope, dict(table.outputs), None, "").read_otherwise(*otherwise)
    except TableError as error:
        return Decision(name, error)
    return Decision(name, replace(table, otherwise=action))


class _Binder:
    """Binds each decision after those that feed it. An error stays with its own decision."""

    def __init__(self, document: XmlDocument) -> None:
        self.document, self.root, self.types = document, document.root, Types(document.root)
        self.decisions: dict[
            Element, Decision
        ] = {}  # by the element of the logic, in the file's order
        self._tables: dict[Element, Table] = {}  # by <decision>
        self._by_id = {xml.attribute(e, "id"): e for e in xml.children(self.root, "decision")}
        models = xml.children(self.root, "businessKnowledgeModel")
        self._functions = {xml.name_of(e): xml.child(e, "encapsulatedLogic") for e in models}
        self._in_progress: list[Element] = []
        self._count = 0
        self._inputs = self._declared_inputs()
        for decision in xml.children(self.root, "decision"):
            self._decision(decision)
        for name, function in self._functions.items():
            self._function(function, name, self._inputs)
        self.decisions = {e: self.decisions[e] for e in self.root.iter() if e in self.decisions}

    def _declared_inputs(self) -> Environment:
        inputs = [e for e in xml.children(self.root, "inputData") if _variable(e) is not None]
        declared: dict[str, Type] = {}
        for element in inputs:
            declared |= self.types.of(_variable(element)).flattened(xml.name_of(element))
        is_whole = bool(inputs) and not xml.children(self.root, "import")
        return Environment(self.document, self.types, is_whole, declared)

    def _decision(self, decision: Element) -> Table:
        if decision not in self._tables:
            name = xml.attribute(decision, "name") or xml.name_of(decision)
            with self._reading(decision):
                try:
                    env = reduce(self._fed_by, self._required(decision), self._inputs)
                    self._tables[decision] = self._value(decision, name, env)
                except TableError as error:
                    self._tables[decision] = self._unreadable(decision, name, error)
        return self._tables[decision]

    def _required(self, decision: Element) -> list[Element]:
        """One that lies in another file is left out, and its name is then an input."""
        links = decision.iterfind("{*}informationRequirement/{*}requiredDecision")
        ids = (xml.attribute(link, "href").rpartition("#")[2] for link in links)
        return [self._by_id[id] for id in ids if id in self._by_id]

    @contextmanager
    def _reading(self, element: Element) -> Iterator[None]:
        where = self.document.position(element)
        if element in self._in_progress:
            raise TableError(_("`{name}` depends on itself", name=xml.name_of(element)), where)
        limits.NESTING.enforce(len(self._in_progress), where)
        self._in_progress.append(element)
        try:
            yield
        finally:
            self._in_progress.pop()

    def _unreadable(self, element: Element, name: str, error: TableError) -> Table:
        """Lists the error. The decisions that this one feeds get a table that cannot be run."""
        limits.DECISIONS.enforce(self._count, self.document.position(element))
        self._list(element, name, error)
        return formula(Unsupported(name, str(error)), name, Type(), self._inputs, element)

    def _fed_by(self, env: Environment, decision: Element) -> Environment:
        """The standard knows a decision by its name; Camunda, by its id or its outputs' names."""
        table = self._decision(decision)
        type = _type_of(table)
        aliases: dict[str, tuple[str, ...]] = {xml.attribute(decision, "id"): ()}
        aliases |= {name: (name,) * (len(table.outputs) > 1) for name in table.outputs}
        for name, path in aliases.items():
            if name not in env.declared:
                part = type.parts.get(name, Type()) if path else type
                env = env.with_name(name, part, Requirement(table, path))
        return env.with_name(
            xml.name_of(decision), self._stated(decision, type), Requirement(table)
        )

    def _stated(self, holder: Element, inferred: Type) -> Type:
        stated = self.types.of(_variable(holder))
        return stated if stated.parts or not inferred.is_known else inferred

    def _value(
        self, holder: Element, name: str, env: Environment, result_type: Type | None = None
    ) -> Table:
        """The table for the logic inside `holder`. If it cannot be read, one that says why."""
        logic = next((e for e in holder if xml.tag(e) in _LOGIC), holder)
        where, result_type = (
            self.document.position(logic),
            result_type or self.types.of(_variable(holder)),
        )
        self._count += 1
        limits.DECISIONS.enforce(self._count, where)
        try:
            with located(where):
                table = self._table(logic, name, result_type, env)
        except TableError as error:
            return self._unreadable(logic, name, error)
        if not _has_result(logic):  # a context's result is listed, and not the context
            self._list(logic, name, table)
        return table

    def _list(self, logic: Element, name: str, table: Table | DtengineError) -> None:
        is_called = any(element in self._functions.values() for element in self._in_progress)
        if not is_called:  # a function is listed once, apart from its calls
            self.decisions[logic] = Decision(name, table)

    def _table(self, logic: Element, name: str, result_type: Type, env: Environment) -> Table:
        kind = xml.tag(logic)
        if kind == "decisionTable":
            return decision_table(logic, name, result_type, env)
        if kind == "context":
            return self._context(logic, name, result_type, env)
        if call := self._call(logic, name, env):
            called, table = call
            env = env.with_name(called, _type_of(table), Requirement(table))
            expr: Expr = Name(called, _type_of(table).domain.kind)
        elif kind == "literalExpression":
            reader = env.expression_reader({})
            expr = reader.expression(logic)
            try:
                reader.refuse_undeclared(expr, xml.text_of(logic), env.all_declared)
            except TableError:
                with located(env.locator(logic)()):
                    raise
        else:
            expr = self._unsupported(logic, name, env)
        return formula(expr, name, result_type, env, logic)

    def _context(self, context: Element, name: str, result_type: Type, env: Environment) -> Table:
        """Each entry is a decision of its own, which feeds those after it."""
        pairs: list[Expr] = []
        for entry in xml.children(context, "contextEntry"):
            if _variable(entry) is None:
                return self._value(entry, name, env, result_type)
            key = xml.name_of(entry)
            table = self._value(entry, f"{name}.{key}", env)
            type = self._stated(entry, _type_of(table))
            env = env.with_name(key, type, Requirement(table, hides=key in env.declared))
            pairs += [Literal(key), Name(key, type.domain.kind)]
        return formula(apply("{}", *pairs), name, result_type, env, context)

    def _call(self, logic: Element, name: str, env: Environment) -> tuple[str, Table] | None:
        """A function's body, read with each parameter fed by its argument."""
        called, texts = _as_call(logic)
        function = self._functions.get(called) if called else None
        if function is None or function in self._in_progress:
            return None
        parameters = {xml.name_of(p): p for p in xml.children(function, "formalParameter")}
        arguments = {}
        for binding in xml.children(logic, "binding"):
            key = xml.attribute(xml.child(binding, "parameter"), "name")
            arguments[key] = self._value(binding, f"{name}.{key}", env)
        if texts is not None:
            values = [env.expression_reader({}).parsed(text) for text in texts]
            if len(values) != len(parameters) or any(isinstance(v, Unsupported) for v in values):
                return None
            tables = (formula(value, name, Type(), env, logic) for value in values)
            arguments = dict(zip(parameters, tables, strict=True))
        inside = self._inputs
        for key, parameter in parameters.items():
            source = Requirement(arguments[key], hides=True) if key in arguments else None
            inside = inside.with_name(key, self.types.of(parameter), source)
        with self._reading(function):
            return called, self._value(function, called, inside)

    def _function(self, function: Element | None, name: str, env: Environment) -> None:
        """On its own, a function is a table whose inputs are its parameters."""
        for parameter in xml.children(function, "formalParameter"):
            env = env.with_name(xml.name_of(parameter), self.types.of(parameter))
        if function is not None:
            self._value(function, name, env)

    def _unsupported(self, logic: Element, name: str, env: Environment) -> Unsupported:
        """It cannot be run, but the tables inside it are still checked."""
        kind = xml.tag(logic)
        if kind not in _LOGIC:
            return Unsupported(name, _("it has no table and no expression"))
        inside = replace(env, all_declared=False)
        for number, table in enumerate(logic.iter("{*}decisionTable"), 1):
            own_name = f"{name}.{number}"
            try:
                self._list(table, own_name, decision_table(table, own_name, Type(), inside))
            except TableError as error:
                self._list(table, own_name, error)
        return Unsupported(f"<{kind}>", _("DMN's <{element}> is not supported", element=kind))


def _as_call(logic: Element) -> tuple[str, list[str] | None]:
    """The name that it calls, if any; and unless it is a boxed invocation, its arguments."""
    if xml.tag(logic) == "invocation":
        return xml.text_of(xml.child(logic, "literalExpression")), None
    written = re.fullmatch(r"([^()]+)\((.*)\)", xml.text_of(logic), re.DOTALL)
    return (
        (written[1].strip(), [*filter(None, split_outside(written[2], ","))])
        if written
        else ("", None)
    )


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

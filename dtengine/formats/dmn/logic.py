"""From the logic of one decision to tables. Each entry of a context, and each argument of an
invocation, is a decision of its own, so that it is checked and can be decided alone."""

from dataclasses import replace

from dtengine import feel, limits
from dtengine.errors import DtengineError, TableError, located
from dtengine.feel import Expr, Kind, Name, Unsupported
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.boxes import Boxes, context_of, foreign_body
from dtengine.formats.dmn.doubts import misspelt_parts, structure_doubts
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.item_types import Type, type_of
from dtengine.formats.dmn.tables import decision_table, formula
from dtengine.i18n import _
from dtengine.model import Decision, Requirement, Table


class LogicReader:
    """An error stays with its own decision."""

    def __init__(self) -> None:
        self.decisions: dict[Element, Decision] = {}  # by the element of the logic

    def read(self, holder: Element, name: str, env: Environment, type: Type | None = None) -> Table:
        """The table for the logic inside `holder`. If it cannot be read, one that says why."""
        logic = xml.logic_of(holder)
        logic = holder if logic is None or foreign_body(holder) else logic
        limits.DECISIONS.enforce(len(self.decisions), env.position(logic))
        try:
            with located(env.position(logic)):
                table = self._table(logic, name, type or env.types.of(xml.variable_of(holder)), env)
        except TableError as error:
            return self.unreadable(logic, name, error, env)
        doubts = (*structure_doubts(holder, env), *misspelt_parts(table, env))
        table = replace(table, guesses=(*table.guesses, *doubts)) if doubts else table
        listed = _result_of(logic)
        if listed not in self.decisions or isinstance(self.decisions[listed].table, Table):
            self._list(listed, name, table)
        return table

    def unreadable(self, element: Element, name: str, error: TableError, env: Environment) -> Table:
        """Lists the error. The decisions that this one feeds get a table that cannot be run."""
        limits.DECISIONS.enforce(len(self.decisions), env.position(element))
        self._list(element, name, error)
        return formula(Unsupported(name, str(error)), name, Type(), env, element)

    def _list(self, logic: Element, name: str, table: Table | DtengineError) -> None:
        self.decisions[logic] = Decision(name, table)

    def _table(self, logic: Element, name: str, type: Type, env: Environment) -> Table:
        kind = xml.tag(logic)
        if kind == "decisionTable":
            return decision_table(logic, name, type, env)
        if kind == "context":
            return self._context(logic, name, type, env)
        if kind == "invocation":
            return self._invocation(logic, name, type, env)
        boxes, holder = Boxes.of(logic, name, env, self._list), logic.getparent()
        if kind not in xml.LOGIC:
            expr = foreign_body(logic) or Unsupported(name, _("it has no table and no expression"))
        elif holder is not None and xml.tag(holder) == "contextEntry":
            expr = boxes.entry(holder)
        else:
            expr = boxes.expression(logic)
        return _formula(expr, name, type, env, boxes)

    def _context(self, context: Element, name: str, type: Type, env: Environment) -> Table:
        entries: dict[str, Expr] = {}
        for entry in xml.children(context, "contextEntry"):
            if xml.variable_of(entry) is None:
                return self.read(entry, name, env, type if type.is_known else env.types.of(context))
            key = xml.name_of(entry)
            table = self.read(entry, f"{name}.{key}", env)
            own = stated_type(entry, table, env)
            env = env.with_name(key, own, Requirement(table, hides=key in env.declared))
            entries[key] = Name(key, own.domain.kind)
        boxes = Boxes.of(context, name, env, self._list)
        return _formula(
            boxes.typed(context_of(boxes.scope, entries), context), name, type, env, boxes
        )

    def _invocation(self, logic: Element, name: str, type: Type, env: Environment) -> Table:
        def argument(key: str, binding: Element) -> Expr:
            nonlocal env
            if xml.logic_of(binding) is None:
                return feel.NULL
            table = self.read(binding, f"{name}.{key}", outer)
            env = env.with_name(table.name, type_of(table), Requirement(table))
            return Name(table.name, type_of(table).domain.kind)

        outer, boxes = env, Boxes.of(logic, name, env, self._list)
        expr = boxes.typed(boxes.checked(logic, lambda: boxes.invocation(logic, argument)), logic)
        return _formula(expr, name, type, env, boxes)


def stated_type(holder: Element, table: Table, env: Environment) -> Type:
    """What the variable declares, where that says more than the table shows."""
    stated, inferred = env.types.of(xml.variable_of(holder)), type_of(table)
    if table.value_kind not in (Kind.ANY, Kind.LIST):
        return inferred
    return stated if stated.parts or not inferred.is_known else inferred


def _formula(expr: Expr, name: str, type: Type, env: Environment, boxes: Boxes) -> Table:
    """A value of another type becomes null. One outside the allowed values is an error."""
    type = Type() if expr.kind is Kind.FUNCTION else type
    expr = boxes.converted(expr, type.in_feel._replace(allows=None))
    return formula(expr, name, type, env, boxes.top)


def _result_of(logic: Element) -> Element:
    """A context's result is listed, and not the context."""
    for entry in xml.children(logic, "contextEntry"):
        if xml.variable_of(entry) is None:
            return entry if (inner := xml.logic_of(entry)) is None else _result_of(inner)
    return logic

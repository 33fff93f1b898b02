"""DMN's boxed expressions, as FEEL. A decision table inside one is a function that it calls."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from dtengine import feel, limits
from dtengine.errors import TableError, located
from dtengine.feel import DMN, NULL, Expr, Kind, Literal, Scope, Variable, apply, builder, tree
from dtengine.feel.functions import signatures
from dtengine.formats.common.xml_document import Element
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.expressions import ExpressionReader
from dtengine.formats.dmn.item_types import Type, type_of
from dtengine.formats.dmn.tables import decision_table
from dtengine.i18n import _
from dtengine.model import Domain, Table, as_function

OnTable = Callable[[Element, str, Table | TableError], None]


@dataclass(frozen=True)
class Boxes:
    """Reads the boxes in `top`. For an expression, a loop's variable is a variable of its scope.
    For a table it is an input, so that the table can be checked on its own."""

    top: Element
    name: str
    env: Environment
    scope: Scope
    on_table: OnTable

    @classmethod
    def of(cls, top: Element, name: str, env: Environment, on_table: OnTable) -> "Boxes":
        return cls(top, name, replace(env, sources={}), env.expression_reader({}).scope, on_table)

    def declare(self, name: str, type: Type, has_entries: bool = False) -> tuple[Variable, "Boxes"]:
        variable, scope = self.scope.declare(name, type.domain.kind, has_entries)
        env = self.env.with_name(name, type)
        if has_entries:
            env = replace(env, outermost=replace(env.outermost, all_declared=False))
        return variable, replace(self, env=env, scope=scope)

    def inside(self, holder: Element | None) -> Expr:
        logic = xml.logic_of(holder)
        return NULL if logic is None else self.typed(self.expression(logic), holder)

    def expression(self, logic: Element) -> Expr:
        limits.NESTING.enforce(len([*logic.iterancestors()]), self.env.position(logic))
        return self.typed(self.checked(logic, lambda: self._expression(logic)), logic)

    def typed(self, expr: Expr, declaration: Element | None) -> Expr:
        """A table converts its own outputs."""
        is_table = declaration is not None and xml.tag(declaration) == "decisionTable"
        return expr if is_table else self.converted(expr, self.env.types.of(declaration).in_feel)

    def converted(self, expr: Expr, type: feel.Type) -> Expr:
        """Camunda converts nothing: there, a value of another type is an error."""
        if self.env.dialect != DMN or isinstance(expr, feel.Unsupported):
            return expr
        if expr.kind is Kind.FUNCTION:  # tools give a function the type of its result
            return expr
        return self.checked(self.top, lambda: builder.as_type(expr, type))

    def checked(self, logic: Element, build: Callable[[], Expr]) -> Expr:
        try:
            return build()
        except TableError as error:
            return feel.as_mistake(error, self.env.dialect, f"<{xml.tag(logic)}>")

    def _expression(self, logic: Element) -> Expr:
        def part(tag: str, boxes: Boxes = self) -> Expr:
            if xml.logic_of(holder := xml.child(logic, tag)) is None:
                message = _("this <{element}> has no <{part}>", element=xml.tag(logic), part=tag)
                raise TableError(message, self.env.position(logic))
            return boxes.inside(holder)

        match kind := xml.tag(logic):
            case "literalExpression":
                return self._literal(logic)
            case "decisionTable":
                return self._table(logic)
            case "context":
                return self._context(logic)
            case "functionDefinition":
                return self.function(logic)
            case "invocation":
                return self.invocation(logic, lambda _key, binding: self.inside(binding))
            case "list":
                return apply("[]", *self._items(logic))
            case "relation":
                return apply("[]", *(self._row(logic, row) for row in xml.children(logic, "row")))
            case "conditional":
                condition, yes, no = part("if"), part("then"), part("else")
                return self._if_boolean(condition, lambda value: apply("if", value, yes, no))
            case "filter":
                item, inner = self.declare("item", Type(), has_entries=True)
                return builder.filtered(part("in"), item, part("match", inner), only_booleans=True)
        items = self.env.types.of(xml.child(logic, "in")).item
        variable, inner = self.declare(xml.attribute(logic, "iteratorVariable"), items or Type())
        if kind != "for":
            return builder.loop(
                kind, [(variable, part("in"))], None, part("satisfies", inner), only_booleans=True
            )
        partial, inner = inner.declare("partial", Type(Domain(Kind.LIST)))
        return builder.loop(kind, [(variable, part("in"))], partial, part("return", inner))

    def _literal(self, logic: Element) -> Expr:
        reader = ExpressionReader(self.scope)
        expr = reader.expression(logic)
        is_source = xml.tag(next(logic.iterancestors())) == "in"  # it may be `1..n`
        if is_source and isinstance(expr, feel.Unsupported) and not expr.language:
            steps = reader.from_feel(f"for i in {expr.text} return i")
            expr = expr if isinstance(steps, feel.Unsupported) else steps
        try:
            reader.refuse_undeclared(expr, xml.text_of(logic), is_cell=False)
        except TableError:
            with located(self.env.locator(logic)()):
                raise
        return expr

    def _table(self, logic: Element) -> Expr:
        name = self.name
        if logic.getparent() is not self.top:
            name += f".{[*self.top.iter('{*}decisionTable')].index(logic) + 1}"
        try:
            table = decision_table(logic, name, Type(), self.env)
        except TableError as error:
            self.on_table(logic, name, error)
            return feel.Unsupported(name, str(error))
        self.on_table(logic, name, table)
        arguments = [feel.resolve(each.split("."), self.scope) for each in table.inputs]
        return call_of(table, [*table.inputs], arguments)

    def _context(self, context: Element) -> Expr:
        """An entry with no name is the result, and those before it are only its helpers."""
        entries: list[tuple[Variable, Expr]] = []
        inner = self
        for entry in xml.children(context, "contextEntry"):
            declared = xml.variable_of(entry)
            if declared is None:
                (key, _inner), result = inner.declare("", Type()), inner.inside(entry)
                whole = builder.context([*entries, (key, result)])
                return tree.Apply(".", (whole, Literal(key.name)), result.kind)
            value = inner.typed(inner.entry(entry), declared)
            stated = self.env.types.of(declared)
            type = stated if stated.domain.kind is value.kind else Type(Domain(value.kind))
            variable, inner = inner.declare(xml.name_of(entry), type)
            entries.append((variable, value))
        return builder.context(entries)

    def entry(self, entry: Element) -> Expr:
        """A function can call itself by its entry's name."""
        itself, inner = self.declare(xml.name_of(entry), Type(Domain(Kind.FUNCTION)))
        if not _is_function(xml.logic_of(entry)):
            return self.inside(entry)
        value = inner.inside(entry)
        return replace(value, itself=itself) if isinstance(value, tree.Lambda) else value

    def function(self, logic: Element, result: Type | None = None) -> tree.Lambda:
        parameters, inner = [], self
        for parameter in xml.children(logic, "formalParameter"):
            type = self.env.types.of(parameter)
            variable, inner = inner.declare(xml.name_of(parameter), type)
            parameters.append((variable, type.in_feel))
        body = foreign_body(logic) or inner.converted(
            inner.inside(logic), (result or Type()).in_feel
        )
        return tree.Lambda(tuple(parameters), body)

    def invocation(self, logic: Element, argument: Callable[[str, Element], Expr]) -> Expr:
        bindings = {
            xml.attribute(xml.child(binding, "parameter"), "name"): binding
            for binding in xml.children(logic, "binding")
        }
        arguments = [argument(*pair) for pair in bindings.items()]
        callee = xml.logic_of(logic)
        name = xml.text_of(callee)
        if signatures(name) and not feel.is_defined([name], self.scope):
            ordered = feel.in_order(name, [*bindings], arguments)
            return apply(name, *ordered, in_dmn=self.env.dialect.dmn_arithmetic)
        if feel.is_bare(name) and not feel.is_defined(name.split("."), self.scope):
            reason = _("there is no function `{name}`", name=name)
            return feel.Unsupported(name, reason, is_undefined=True)
        return builder.invocation(self.inside(logic), arguments, [*bindings])

    def _items(self, holder: Element) -> list[Expr]:
        return [self.expression(e) for e in holder.iterchildren("{*}*") if xml.tag(e) in xml.LOGIC]

    def _row(self, relation: Element, row: Element) -> Expr:
        columns, cells = xml.children(relation, "column"), self._items(row)
        if len(cells) != len(columns):
            message = _(
                "this row has {n} cells, but there are {wanted} columns",
                n=len(cells),
                wanted=len(columns),
            )
            raise TableError(message, self.env.position(row))
        pairs = zip(columns, cells, strict=True)
        return context_of(self.scope, {xml.name_of(c): self.typed(cell, c) for c, cell in pairs})

    def _if_boolean(self, condition: Expr, build: Callable[[Expr], Expr]) -> Expr:
        """Unlike FEEL's `if`, the box gives null for a condition of another type."""
        if condition.kind in (Kind.BOOLEAN, Kind.NULL):
            return build(condition)
        variable, _inner = self.declare("condition", Type(Domain(Kind.BOOLEAN)))
        function = tree.Lambda(((variable, feel.Type(Kind.BOOLEAN)),), build(variable))
        return builder.invocation(function, [condition], [])


def context_of(scope: Scope, entries: dict[str, Expr]) -> Expr:
    """A context whose entries do not read each other."""
    depth = len(scope.variables)
    return builder.context(
        [(Variable(key, x.kind, depth + n), x) for n, (key, x) in enumerate(entries.items())]
    )


def call_of(table: Table, parameters: list[str], arguments: Iterable[Expr]) -> Expr:
    return tree.Invoke(
        as_function(table, parameters), tuple(arguments), (), type_of(table).domain.kind
    )


def foreign_body(function: Element) -> Expr | None:
    """For a function that is written in Java or PMML."""
    kinds = (value for name, value in function.items() if str(name).endswith("kind"))
    language = {"J": "Java", "P": "PMML"}.get(str(next(kinds, ""))[:1].upper())
    return feel.foreign(f"<{xml.tag(function)}>", language) if language else None


def _is_function(logic: Element | None) -> bool:
    is_box = logic is not None and xml.tag(logic) == "functionDefinition"
    return is_box or bool(re.match(r"function\s*\(", xml.text_of(logic)))

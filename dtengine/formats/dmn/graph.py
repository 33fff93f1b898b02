"""A DMN file's requirements graph: its inputs, decisions, functions, services and imports."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, TypeVar

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import CAMUNDA_7, Expr, Kind, Name, Scope, Unsupported, Variable, builder, tree
from dtengine.formats.common.xml_document import Element, XmlDocument
from dtengine.formats.dmn import elements as xml
from dtengine.formats.dmn.boxes import Boxes, call_of, context_of
from dtengine.formats.dmn.camunda import dialect_of
from dtengine.formats.dmn.environment import Environment
from dtengine.formats.dmn.imports import Folder
from dtengine.formats.dmn.item_types import Type, Types, type_of
from dtengine.formats.dmn.logic import LogicReader, stated_type
from dtengine.formats.dmn.tables import formula
from dtengine.i18n import _
from dtengine.model import Decision, Domain, Requirement, Table, circle_error

Read = TypeVar("Read", Table, Expr)
Node = tuple["Graph", Element, str]  # an element, the graph that has it, and its name here


class Functions(Mapping[str, Expr]):
    """Each is read when an expression first names it."""

    def __init__(self) -> None:
        self.readers: dict[str, Callable[[], Expr]] = {}

    def __getitem__(self, name: str) -> Expr:
        return self.readers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self.readers

    def __iter__(self) -> Iterator[str]:
        return iter(self.readers)

    def __len__(self) -> int:
        return len(self.readers)


@dataclass
class Reading:
    """What a model shares with those that it imports."""

    folder: Folder
    graphs: dict[str, "Graph"] = field(default_factory=dict)  # by namespace
    in_progress: list[Element] = field(default_factory=list)
    circles: dict[Element, list[str]] = field(default_factory=dict)  # from each decision in one


class Graph:
    """Reads each element after those that it requires."""

    def __init__(self, document: XmlDocument, reading: Reading) -> None:
        self.root, self.logic = document.root, LogicReader()
        self._by_id = {xml.attribute(e, "id"): e for e in self.root.iterchildren("{*}*")}
        self._read: dict[Element, Any] = {}  # a decision's table, or a function
        self._in_progress, self._circles = reading.in_progress, reading.circles
        self._imports = self._imported(reading)
        self.env = self._environment(document)

    def decisions(self) -> dict[Element, Decision]:
        """By the element of the logic, in the file's order."""
        for decision in xml.children(self.root, "decision"):
            self._decision(decision)
        for model in xml.children(self.root, "businessKnowledgeModel"):
            self._alone(model)
        found = self.logic.decisions
        return {element: found[element] for element in self.root.iter() if element in found}

    def services(self) -> tuple[Decision, ...]:
        """Each as a table whose inputs are its parameters."""

        def as_table(service: Element) -> Table:
            types = self._parameters(service)
            env = reduce(lambda env, pair: env.with_name(*pair), types.items(), self.env)
            arguments = tuple(Name(name, type.domain.kind) for name, type in types.items())
            call = tree.Invoke(self._function(service), arguments, (), Kind.ANY)
            return formula(call, xml.name_of(service), Type(), env, service)

        services = xml.children(self.root, "decisionService")
        return tuple(Decision(xml.name_of(service), as_table(service)) for service in services)

    def _imported(self, reading: Reading) -> dict[str, tuple[str, "Graph | None"]]:
        """By namespace: the name that it has here, and the model, if it was found."""
        known = reading.graphs
        known[xml.attribute(self.root, "namespace")] = self
        limits.NESTING.enforce(sum(not graph._is_ready for graph in known.values()))
        found = {}
        for link in xml.children(self.root, "import"):
            namespace = xml.attribute(link, "namespace")
            if namespace not in known and (document := reading.folder.find(link)):
                Graph(document, reading)
            found[namespace] = xml.attribute(link, "name"), known.get(namespace)
        return found

    @property
    def _is_ready(self) -> bool:
        """It is not while its imports are read, and one of those may import it in turn."""
        return hasattr(self, "env")

    def _environment(self, document: XmlDocument) -> Environment:
        graphs = {prefix: graph for prefix, graph in self._imports.values() if graph}
        types = Types(self.root, {name: g.env.types for name, g in graphs.items() if g._is_ready})
        functions = Functions()
        for prefix, graph in (*graphs.items(), ("", self)):
            for element in graph.root.iterchildren(
                "{*}businessKnowledgeModel", "{*}decisionService"
            ):
                functions.readers[_within(prefix, element)] = partial(graph._function, element)
        inputs = [e for e in xml.children(self.root, "inputData") if xml.variable_of(e) is not None]
        entries = self.root.iter("{*}contextEntry", "{*}column", "{*}output")
        keys = dict.fromkeys([*types.names(), *map(xml.name_of, entries)])
        missing = [ns for ns, (_prefix, graph) in self._imports.items() if not graph]
        scope = Scope(
            dialect=dialect_of(self.root),
            functions=functions,
            type_named=types.in_feel,
            other_names=tuple(key for key in keys if not feel.is_plain_words(key)),
            all_declared=bool(inputs) and not missing,
        )
        declared: dict[str, Type] = {}
        for element in inputs:
            declared |= types.of(xml.variable_of(element)).flattened(xml.name_of(element))
        has_structures = any(type.parts or type.item for type in declared.values())
        known_keys = keys if has_structures else ()  # or else any key may be right
        env = Environment(document, types, scope, declared, ids=self._by_id, keys=known_keys)
        return replace(env, missing_imports=tuple(missing))

    def _linked(self, element: Element, path: str) -> list[Node]:
        """One in a file that was not found is left out, and its name is then an input."""
        found = []
        for link in element.iterfind(path):
            namespace, _hash, id = xml.attribute(link, "href").rpartition("#")
            prefix, graph = self._imports.get(namespace, ("", self))
            if graph and id in graph._by_id:
                found.append((graph, graph._by_id[id], _within(prefix, graph._by_id[id])))
        return found

    def _once(
        self, element: Element, read: Callable[[], Read], failed: Callable[[TableError], Read]
    ) -> Read:
        """An error stays with its own element. That of a circle goes to each decision in it."""
        if element not in self._read:
            where = self.env.position(element)
            if element in self._in_progress:
                circle: list[Element] = self._in_progress[self._in_progress.index(element) :]
                names = [*map(xml.name_of, circle)]
                for at, each in enumerate(circle):
                    if xml.tag(each) == "decision":
                        self._circles[each] = names[at:] + names[:at]
                raise circle_error(names, where)
            limits.NESTING.enforce(len(self._in_progress), where)
            self._in_progress.append(element)
            try:
                # Read here, and not deep inside an expression, where little stack is left.
                for graph, function, _name in self._linked(element, "{*}knowledgeRequirement/*"):
                    if function not in self._in_progress:
                        graph._function(function)
                self._read[element] = read()
            except TableError as error:
                self._read[element] = failed(error)
            except RecursionError:
                self._read[element] = failed(TableError(limits.NESTING.message, where))
            finally:
                self._in_progress.pop()
        found: Read = self._read[element]
        return found

    def _decision(self, decision: Element) -> Table:
        name = xml.attribute(decision, "name") or xml.name_of(decision)

        def read() -> Table:
            env = reduce(self._fed_by, self._required(decision), self.env)
            if decision in self._circles:
                raise circle_error(self._circles[decision], self.env.position(decision))
            return self.logic.read(decision, name, env)

        return self._once(
            decision, read, lambda e: self.logic.unreadable(decision, name, e, self.env)
        )

    def _required(self, decision: Element) -> list[Node]:
        """In Camunda 7, a decision also sees the results that those before it saw."""
        found = self._linked(decision, "{*}informationRequirement/*")
        for _graph, each, _name in found if self.env.dialect == CAMUNDA_7 else ():
            found += [
                n for n in self._linked(each, "{*}informationRequirement/*") if n not in found
            ]
        return found

    def _fed_by(self, env: Environment, node: Node) -> Environment:
        """The standard knows a decision by its name; Camunda, by its id or its outputs' names."""
        graph, element, name = node
        own = xml.name_of(element)
        prefix = name.removesuffix(own).removesuffix(".")
        if xml.tag(element) != "decision":
            type = graph._declared(element)
            if not prefix:
                return env if graph is self else env.with_name(name, type)
            source = formula(Name(own, type.domain.kind), name, type, graph.env, element)
            return env.with_name(name, type, Requirement(source, prefix=prefix))
        table = graph._decision(element)
        type = type_of(table)
        aliases: dict[str, tuple[str, ...]] = {xml.attribute(element, "id"): ()}
        aliases |= {output: (output,) * (len(table.outputs) > 1) for output in table.outputs}
        for alias, path in aliases.items() if graph is self else ():
            if alias not in env.declared:
                part = type.parts.get(alias, Type()) if path else type
                env = env.with_name(alias, part, Requirement(table, path))
        type = stated_type(element, table, graph.env)
        return env.with_name(name, type, Requirement(table, prefix=prefix))

    def _declared(self, element: Element) -> Type:
        return self.env.types.of(xml.variable_of(element))

    def _function(self, element: Element) -> Expr:
        name, is_service = xml.name_of(element), xml.tag(element) == "decisionService"

        def failed(error: TableError) -> Expr:
            if is_service:  # a knowledge model's errors are listed where it is read alone
                self.logic.unreadable(element, name, error, self.env)
            return Unsupported(name, str(error))

        read = self._service if is_service else self._knowledge
        return self._once(element, lambda: builder.defined(name, read(element)), failed)

    def _knowledge(self, model: Element) -> tree.Lambda:
        logic, name = xml.child(model, "encapsulatedLogic"), xml.name_of(model)
        if logic is None or xml.logic_of(logic) is None:
            raise TableError(_("it has no table and no expression"), self.env.position(model))
        boxes = Boxes.of(logic, name, self.env, lambda *_listed: None)
        itself, boxes = boxes.declare(name, Type(Domain(Kind.FUNCTION)))
        return replace(boxes.function(logic, self._declared(model).result), itself=itself)

    def _alone(self, model: Element) -> None:
        """On its own, a knowledge model is a table whose inputs are its parameters."""
        logic, env = xml.child(model, "encapsulatedLogic"), self.env
        for parameter in xml.children(logic, "formalParameter"):
            env = env.with_name(xml.name_of(parameter), env.types.of(parameter))
        if logic is not None:
            self.logic.read(logic, xml.name_of(model), env)

    def _parameters(self, service: Element) -> dict[str, Type]:
        nodes = self._linked(service, "{*}inputData") + self._linked(service, "{*}inputDecision")
        return {xml.name_of(element): graph._declared(element) for graph, element, _name in nodes}

    def _service(self, service: Element) -> tree.Lambda:
        """Its arguments are given directly, so its input decisions are not worked out."""
        outputs = self._linked(service, "{*}outputDecision")
        links = xml.children(service, "outputDecision")
        if not links or [xml.tag(e) for _g, e, _n in outputs] != ["decision"] * len(links):
            message = _("each <outputDecision> of a service must name a decision")
            raise TableError(message, self.env.position(service))
        env = reduce(self._fed_by, outputs, self.env)
        values: dict[str, Expr] = {n: Name(n, env.declared[n].domain.kind) for _g, _e, n in outputs}
        boxes = Boxes.of(service, xml.name_of(service), env, lambda *_listed: None)
        value = next(iter(values.values())) if len(values) == 1 else context_of(boxes.scope, values)
        stated = self._declared(service)
        value = boxes.converted(value, (stated.result or Type()).in_feel)
        table = formula(value, xml.name_of(service), Type(), env, service)
        types = self._parameters(service)
        variables = [Variable(name, types[name].domain.kind, n) for n, name in enumerate(types)]
        parameters = tuple((each, types[each.name].in_feel) for each in variables)
        return tree.Lambda(parameters, call_of(table, [*types], variables))


def _within(prefix: str, element: Element) -> str:
    return f"{prefix}.{xml.name_of(element)}" if prefix else xml.name_of(element)

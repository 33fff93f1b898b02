"""A model's inputs: those of a table and of all that feeds it, but for the ones that are fed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from dtengine import feel
from dtengine.analysis import (
    BeyondAnalysis,
    inferred_domains,
    list_around,
    shared_domain,
    wholes_of,
)
from dtengine.feel import Expr, Kind, Name, Test, Unsupported, tree
from dtengine.model import Domain, Requirement, Table, asked_if_null, domain_for

Use = tuple[Table, Domain]  # a table that reads an input, and what it accepts


class ModelInputs:
    """Raises BeyondAnalysis if the tables do not agree on what an input is.

    A fed input is free, and so one of the model's inputs, if the caller gives it: because it is in
    `given`, or another input has its name. If `cuts`, it is also free if its feeder cannot be run.
    `given` may also name inputs of the file that no table here reads.
    """

    def __init__(self, table: Table, given: Collection[str] = (), cuts: bool = False) -> None:
        self.table, self._given, self._cuts = table, set(given), cuts
        self._unread = {name: domain for name, domain in table.unread.items() if name in given}
        self.structures: dict[str, list[str]] = {}  # those that are given by their parts
        self.lists: dict[str, str] = {}  # for `items.price`, the list `items`
        self._given |= self.uses(table).keys()
        uses = self.uses(table)
        self.inferred: dict[str, Domain] = {}  # the untyped ones, where their uses show a type
        self.domains = {name: self._domain(name, each) for name, each in uses.items()}
        self.free = [
            name
            for name, each in uses.items()
            if any(name in reader.requires for reader, _domain in each)
        ]

    def feeder(self, table: Table, name: str, prefix: str) -> Requirement | None:
        """`prefix` names the imports that lead to the table, as in `loans.`."""
        if not (required := table.requires.get(name)):
            return None
        is_cut = self._cuts and not can_feed(required.source)
        if required.hides and is_cut:
            raise BeyondAnalysis
        wholes = (whole for each in (name, prefix + name) for whole in wholes_of(each))
        is_given = not required.hides and not self._given.isdisjoint(wholes)
        return None if is_given or is_cut else required

    def uses(self, table: Table, prefix: str = "") -> dict[str, list[Use]]:
        """The inputs behind a table, each with all that read it."""
        found: dict[str, list[Use]] = {}
        seen: set[tuple[Table, str]] = set()

        def add(name: str, table: Table, domain: Domain) -> None:
            """A DMN structure is given by its parts, so that all who read a part see one value."""
            parts = domain.shape.parts if table.dialect.undeclared_inputs else ()
            if not parts or domain.nullable or name.removeprefix(prefix) in table.requires:
                found.setdefault(name, []).append((table, domain))
                return
            self.structures[name] = [key for key, _type in parts]
            for key, type in parts:
                add(f"{name}.{key}", table, domain_for(type))

        def visit(table: Table, prefix: str) -> None:
            seen.add((table, prefix))
            for name in table.declared_inputs:
                if not (required := self.feeder(table, name, prefix)):
                    whole = list_around(name, table) or name
                    self.lists |= {prefix + name: prefix + whole} if whole != name else {}
                    add(prefix + whole, table, {**table.unread, **table.inputs}[whole])
                elif (key := (required.source, inside(prefix, required))) not in seen:
                    visit(*key)

        visit(table, prefix)
        for name, domain in self._unread.items() if table is self.table else ():
            add(name, table, domain)
        return found

    def _domain(self, name: str, uses: list[Use]) -> Domain:
        typed = [domain for _table, domain in uses if domain.kind is not Kind.ANY]
        if not typed:
            kinds = {d.kind for table, _d in uses if (d := inferred_domains(table).get(name))}
            typed = [Domain(kinds.pop()) if len(kinds) == 1 else uses[0][1]]
            self.inferred |= {name: typed[0]} if typed[0].kind is not Kind.ANY else {}
        only_suggest = all(table.dialect.lists_only_suggest for table, _domain in uses)
        domain = reduce(_either if only_suggest else _both, dict.fromkeys(typed))
        # A DMN table takes any null, but null is checked only once some table asks about it.
        strict = [d.nullable for table, d in uses if not table.dialect.null_inputs]
        nullable = all(strict) if strict else any(_asks_null(name, uses))
        return replace(domain, nullable=nullable)


def inside(prefix: str, required: Requirement) -> str:
    """The prefix for the inputs of a feeder."""
    return f"{prefix}{required.prefix}." if required.prefix else prefix


def can_run(parts: Iterable[Expr | Test]) -> bool:
    """Whether they can be run on symbolic values. A function that reads an input itself cannot."""
    return not any(
        isinstance(node, Unsupported)
        or (isinstance(node, tree.Defined) and Name in map(type, node.depends_on))
        for part in parts
        for node in feel.walk(part)
    )


@lru_cache(maxsize=1_000)
def can_feed(table: Table) -> bool:
    return can_run(table.parts())


def _asks_null(name: str, uses: list[Use]) -> Iterator[bool]:
    for table, domain in uses:
        is_stated = domain.kind is not Kind.ANY
        yield domain.nullable if is_stated else name in asked_if_null(table.questions())


def _both(one: Domain, other: Domain) -> Domain:
    if both := shared_domain(one, other):
        return both
    raise BeyondAnalysis


def _either(one: Domain, other: Domain) -> Domain:
    """Camunda refuses no value for being unlisted, so each table's list is checked."""
    tests = [*dict.fromkeys((*feel.options(one.test), *feel.options(other.test)))]
    test = feel.ANYTHING if feel.ANYTHING in tests else feel.one_of(tests)
    return replace(_both(one.unlisted, other.unlisted), test=test)

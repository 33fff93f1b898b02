"""A decision table: conditions in columns, and rows that each have cells and an action.

Each part keeps its text, so that it can be written back as it was typed.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from dtengine import feel
from dtengine.feel import ANYTHING, NATIVE, NULL, Dialect, Expr, Kind, Name, Test
from dtengine.model.domain import Domain
from dtengine.model.grid import GridSpec
from dtengine.position import NOWHERE, Position
from dtengine.records import record


class HitPolicy(StrEnum):
    """What happens when several rules match."""

    ANY = "any"  # they must give the same outputs
    UNIQUE = "unique"  # that is an error
    FIRST = "first"  # the first one wins
    PRIORITY = "priority"  # the one wins whose output is declared first
    COLLECT = "collect"  # each output is a list, with an item for each rule
    SUM = "collect sum"
    MIN = "collect min"
    MAX = "collect max"
    COUNT = "collect count"
    RULE_ORDER = "rule order"  # as `collect`
    OUTPUT_ORDER = "output order"  # as `collect`, sorted as for `priority`

    @property
    def must_agree(self) -> bool:
        return self in (HitPolicy.ANY, HitPolicy.UNIQUE)

    @property
    def returns_many(self) -> bool:
        return self not in (HitPolicy.ANY, HitPolicy.UNIQUE, HitPolicy.FIRST, HitPolicy.PRIORITY)

    @property
    def returns_lists(self) -> bool:
        return self in (HitPolicy.COLLECT, HitPolicy.RULE_ORDER, HitPolicy.OUTPUT_ORDER)


class Section(StrEnum):
    RULES = "rules"
    IMPOSSIBLE = "impossible"  # cases that are said never to happen
    MISSING = "missing"  # cases that no rule covers


@record
class Condition:
    """A column. A question with no expression is *free*: it is a yes/no input of its own."""

    question: str
    text: str  # the expression as it was typed
    expr: Expr
    kind: Kind
    position: Position = field(default=NOWHERE, compare=False)
    declared: Domain | None = None  # what a DMN column says of its expression's values

    @property
    def heading(self) -> str:
        return self.question or self.text

    @property
    def is_free(self) -> bool:
        return not self.text

    @property
    def is_yes_no(self) -> bool:
        return self.kind is Kind.BOOLEAN


class Cell(NamedTuple):
    text: str
    test: Test


DASH = Cell("-", ANYTHING)


@record
class Action:
    """What a row does: an expression for each output that it sets."""

    text: str
    assignments: Mapping[str, Expr]
    position: Position = field(default=NOWHERE, compare=False)

    def __hash__(self) -> int:
        return hash(self.text)

    def expr(self, output: str) -> Expr:
        """An output that the action does not set is null."""
        return self.assignments.get(output, NULL)


def action_from(assignments: Mapping[str, Expr]) -> Action:
    """An action with these assignments, and text made from them."""
    parts = (f"{feel.name_text(name)} = {feel.unparse(expr)}" for name, expr in assignments.items())
    return Action("; ".join(parts), assignments)


@record
class Rule:
    """A row of any section. Impossible rows, and missing rows marked `?`, have no action."""

    number: int
    section: Section
    cells: tuple[Cell, ...]
    action: Action | None
    note: str = ""
    position: Position = field(default=NOWHERE, compare=False)
    # A function, since a large table has many cells, and few of their positions are ever needed.
    locate: Callable[[int], Position] | None = field(default=None, compare=False, repr=False)
    # From Drools: other rows repeat what it sets, so it is needed even where they cover it.
    is_repeated: bool = field(default=False, compare=False)
    # The outputs that it only repeats. A conflict over one is between the rows that set it.
    repeats: frozenset[str] = field(default=frozenset(), compare=False)

    def position_of(self, column: int) -> Position:
        """The position of a cell. Past the last condition, the numbers stand for the outputs."""
        return self.locate(column) if self.locate else self.position


class Guess(NamedTuple):
    """Something that the file does not say, and how it was read. The report lists each one."""

    message: str
    position: Position = NOWHERE
    warning: str = ""  # the code of a warning, if the author may well have meant something else
    advice: str = ""


class Requirement(NamedTuple):
    """An input that another decision gives: its whole value, or the part at `path`."""

    source: "Table"
    path: tuple[str, ...] = ()
    hides: bool = False  # it hides a caller's input of the same name, as a context's entry does
    prefix: str = ""  # of an import: its inputs may also be given as `prefix.name`


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A loaded table. Its `name` is public; the rest is for this package."""

    name: str
    inputs: Mapping[str, Domain]
    outputs: Mapping[str, Domain]
    conditions: tuple[Condition, ...]
    rows: tuple[Rule, ...]  # all three sections, in file order
    hit: HitPolicy = HitPolicy.ANY
    otherwise: Action | None = None  # for an input that no row matches
    grid: GridSpec | None = None  # for a grid table
    language: str = "en"
    position: Position = NOWHERE
    dialect: Dialect = NATIVE
    requires: Mapping[str, Requirement] = field(default_factory=dict)  # by the input's name
    sources: Mapping[str, str] = field(default_factory=dict)  # what each `from` says, likewise
    guesses: tuple[Guess, ...] = ()
    input_order: tuple[str, ...] = ()  # as the file declares them, if `inputs` has another order
    value_kind: Kind = Kind.ANY  # in DMN, the declared kind of all its outputs as one value
    unread: Mapping[str, Domain] = field(default_factory=dict)  # in DMN, the file's other inputs
    # From Drools and JDM: what the file says beyond the rows, by name. It can only be compared.
    left_out: Mapping[str, object] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self.conditions)} columns, {len(self.rows)} rows>"

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return self.section(Section.RULES)

    @cached_property
    def impossible(self) -> tuple[Rule, ...]:
        return self.section(Section.IMPOSSIBLE)

    @cached_property
    def missing(self) -> tuple[Rule, ...]:
        return self.section(Section.MISSING)

    def section(self, section: Section) -> tuple[Rule, ...]:
        return tuple(row for row in self.rows if row.section is section)

    @property
    def fails_on_unfilled(self) -> bool:
        """Whether a missing row marked `?` is an error. In DMN with no default, it is null."""
        return bool(self.otherwise) or not self.dialect.null_without_match

    @property
    def collects_without_match(self) -> bool:
        """Whether the hit policy applies even if no rule matches, and so gives `[]` or 0."""
        dialect = self.dialect
        return self.hit.returns_many and (dialect.collects_filled or not dialect.null_without_match)

    def enforced(self, domain: Domain) -> Domain:
        """The values that are accepted at run time. Camunda does not enforce a list of values."""
        return domain.unlisted if self.dialect.lists_only_suggest else domain

    def may_give_null(self, expr: Expr) -> bool:
        """Whether an action's expression may be null, whatever the output's domain is."""
        return self.dialect.null_outputs or (expr == NULL and not self.grid)

    def actions(self) -> list[Action]:
        """Those of the rows and `otherwise`, each once."""
        return [*dict.fromkeys(filter(None, (*(row.action for row in self.rows), self.otherwise)))]

    def action_exprs(self) -> list[Expr]:
        return [expr for action in self.actions() for expr in action.assignments.values()]

    def output_kind(self, name: str) -> Kind:
        """The declared kind of an outcome. If there is none, the kind that all actions give."""
        declared = self.outputs[name].kind
        given = (action.expr(name).kind for action in self.actions())
        return feel.common_kind(given) if declared is Kind.ANY else declared

    def parts(self) -> Iterator[Expr | Test]:
        """Every expression and test, in columns, cells and actions."""
        yield from (condition.expr for condition in self.conditions)
        yield from {id(cell): cell.test for row in self.rows for cell in row.cells}.values()
        yield from self.action_exprs()

    def questions(self) -> Iterator[feel.In]:
        """What its cells ask: each column's expression `in` each of the column's tests."""
        for condition, tests in zip(self.conditions, self.distinct_tests, strict=True):
            yield from (feel.In(condition.expr, test) for test in tests.values() or [ANYTHING])

    def nodes(self) -> list[Expr | Test]:
        """The parts, and all that is inside them."""
        return [node for part in self.parts() for node in feel.walk(part)]

    @property
    def declared_inputs(self) -> dict[str, Domain]:
        """The inputs, in an order that a change to the rows does not disturb."""
        names = dict.fromkeys([*self.input_order, *self.inputs])
        return {name: self.inputs[name] for name in names if name in self.inputs}

    @property
    def unknown_questions(self) -> list[str]:
        """The questions that were not recognised, in a table that has some of the Life kata's."""
        unknown = [guess.position for guess in self.guesses if guess.warning == "unknown-question"]
        return [each.question for each in self.conditions if each.position in unknown]

    @cached_property
    def by_column(self) -> list[tuple[Cell, ...]]:
        """For each column, its cell in each row."""
        return [*zip(*(row.cells for row in self.rows), strict=True)] or [()] * len(self.conditions)

    @cached_property
    def distinct_tests(self) -> list[dict[str, Test]]:
        """For each column, the test of each text that stands in it."""
        return [{cell.text: cell.test for cell in cells} for cells in self.by_column]

    @cached_property
    def depth(self) -> int:
        """The length of the longest chain of decisions that feed this one."""
        return max((required.source.depth + 1 for required in self.requires.values()), default=0)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """For each column, the name under which a caller can give its value."""
        headings = [condition.heading for condition in self.conditions]

        def name(condition: Condition) -> str:
            if isinstance(condition.expr, Name):
                return condition.expr.name
            taken = condition.heading in self.inputs or headings.count(condition.heading) > 1
            return condition.text if taken or self.dialect.takes_request else condition.heading

        return tuple(map(name, self.conditions))


def with_feeders(*tables: Table) -> list[Table]:
    """The tables, and then every decision that feeds them, nearest first."""
    found = list(tables)
    for table in found:
        found += {r.source: None for r in table.requires.values() if r.source not in found}
    return found

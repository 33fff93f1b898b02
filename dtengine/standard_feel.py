"""Rewriting our own forms of tests and expressions into standard FEEL with the same meaning.

In the standard, `not(...)` is a test only around a whole cell, a condition in a cell must use `?`,
and `null in (< 3)` is null. It has no `is defined`, no `is empty` and no `number` of one argument.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from dtengine import feel
from dtengine.feel import (
    ANYTHING,
    FALSE,
    NULL,
    SUBJECT,
    TRUE,
    Expr,
    Kind,
    Test,
    boolean,
    can_differ_in_dmn,
    in_34_digits,
    tree,
)
from dtengine.feel.functions import call
from dtengine.model import Action, Cell, Condition, Domain, Table, never_null

# For these, `=` is the test of a cell. It is not for times, which DMN takes to the millisecond.
_SIMPLE = {Kind.BOOLEAN, *feel.ORDERED} - {Kind.TIME, Kind.DATE_TIME}


class Standard:
    """The standard forms of one table's expressions, and of the cells in one of its columns."""

    def __init__(self, table: Table, column: Condition | None = None) -> None:
        self.table, self.column = table, column.expr if column else NULL
        self.subject = feel.Name(SUBJECT, column.kind if column else Kind.ANY)

    def expression(self, expr: Expr) -> Expr:
        match expr:
            case feel.In(subject, test):
                return (self._truth if expr.three_valued else self._condition)(subject, test)
            case tree.Entry(item, path, otherwise) if _is_ours_only(otherwise, path):
                entry = tree.Entry(item, path, NULL)
                choice = boolean("=", entry, NULL), self.expression(otherwise), entry
                return feel.Apply("if", choice, Kind.ANY)
            case feel.Apply("is defined", (feel.Name() as value,)) if not self._may_be_null(value):
                return boolean("=", value, value)  # to name null would make the input nullable
            case feel.Apply("is defined", (value,)):
                return boolean("!=", self.expression(value), NULL)
            case feel.Apply("is empty", (items,)):
                count = feel.Apply("count", (items,), Kind.NUMBER)
                return boolean("<", self.expression(count), feel.Literal(1))
            case feel.Apply("number", (text,)):
                return self.expression(replace(expr, arguments=(text, NULL, NULL)))
            case feel.Apply() if can_differ_in_dmn(expr):
                # An exact `x / 3` stays exact, or `diff` would take it for one that rounds.
                expr = replace(expr, in_dmn=expr.in_dmn or not is_rounded(expr))
            case feel.Mistake(feel.Apply(kind=Kind.ANY) as inner):  # which is never rounded
                return replace(expr, expr=tree.mapped(inner, self.expression))
        return tree.mapped(expr, self.expression)

    def cell(self, test: Test) -> Test:
        subject = self.subject
        if test is ANYTHING or isinstance(test, feel.Unsupported):
            return test
        if _is_positive(test):
            return self._positive(test, subject)
        if isinstance(test, feel.Not) and self._can_stay(test):
            negated = self._positive(test.test, subject)
            if self._must_refuse_null(test):
                negated = feel.OneOf((*feel.options(negated), feel.Equals(NULL)))
            return feel.Not(negated, three_valued=True)
        flat = _flattened(test, subject.kind, self._may_be_null(subject))
        return flat or self._positive(test, subject)

    def _can_stay(self, test: feel.Not) -> bool:
        """With a null end, `not(< m)` would be null in the standard, and for us it holds."""
        if not _is_positive(test.test):
            return False
        if self.table.dialect.three_valued_tests:  # it is as its author wrote it
            return True
        has_predicate = any(isinstance(o, feel.Predicate) for o in feel.options(test.test))
        ends = feel.operands(test.test, only_ends=True)
        if ends and self.subject.kind is Kind.ANY:
            return False
        return not has_predicate and not any(map(self._may_be_unordered, ends))

    def _must_refuse_null(self, test: feel.Not) -> bool:
        """In FEEL null passes `not(3)`, and tools differ on `not(< 3)`. So we add `, null`."""
        if test.three_valued or feel.names_null(test):
            return False
        if not self.table.dialect.three_valued_tests:
            return self._may_be_null(self.column)
        # To name null would make an input nullable, and its author did not.
        column = self.column
        may_be_null = not isinstance(column, feel.Name) or self.table.inputs[column.name].nullable
        return may_be_null and replace(test, three_valued=True).takes_null

    def _positive(self, test: Test, subject: Expr) -> Test:
        """A list of tests, none of which is a negation."""
        found: list[Test] = []
        for option in _options(test, subject.kind):
            match option:
                case feel.Equals(feel.Apply("not") as value):  # it would be read as a negation
                    found.append(feel.Predicate(_same(subject, self.expression(value))))
                case feel.Equals() | feel.Interval():
                    found.append(tree.mapped(option, self.expression))
                case feel.Predicate(predicate):
                    found.append(_predicate(self.expression(predicate), subject))
                case _:
                    found.append(_predicate(self._condition(subject, option), subject))
        return feel.one_of(found)

    def _truth(self, subject: Expr, test: Test) -> Expr:
        """For a test of DMN's: an expression that is also null where the test is."""
        match test:
            case feel.Not(negated):
                return boolean("not", self._truth(subject, negated))
            case feel.OneOf(options) if not _is_plain(test):
                return boolean("or", *(self._truth(subject, option) for option in options))
            case feel.Predicate(predicate) if subject == self.subject:
                return self.expression(predicate)
            case feel.Equals(wanted) if _is_negation(wanted):
                return _same(self.expression(subject), self.expression(wanted))
        standard = self._positive(test, feel.Name(SUBJECT, subject.kind))
        return feel.In(self.expression(subject), standard, three_valued=True)

    def _condition(self, subject: Expr, test: Test) -> Expr:
        """An expression that is true where the subject passes the test, and else false."""
        value = self.expression(subject)
        match test:
            case feel.Not(three_valued=True) | feel.Predicate():
                return boolean("=", self._truth(subject, test), TRUE)
            case feel.Not(negated):
                fails = _opposite(self._condition(subject, negated))
                if not self._may_be_null(subject):
                    return fails
                return boolean("and", boolean("!=", value, NULL), fails)
            case feel.Equals(wanted) if _can_use_equals(subject, wanted):
                return boolean("=", value, self.expression(wanted))
            case feel.OneOf(options) if not _is_plain(test):
                return boolean("or", *(self._condition(subject, option) for option in options))
        if _is_plain(test):
            holds: Expr = self._truth(subject, test)
        else:
            holds = self._spelled_out(value, test)
        ends = feel.operands(test, only_ends=True)
        is_unsure = ends and any(map(self._may_be_unordered, [subject, *ends]))
        return holds if _is_plain(test) and not is_unsure else boolean("=", holds, TRUE)

    def _spelled_out(self, value: Expr, test: Test) -> Expr:
        """Comparisons, for a test that cannot stand after `in`."""
        if isinstance(test, feel.Interval):
            parts = [boolean(sign, value, self.expression(end)) for sign, end in test.comparisons()]
            return boolean("and", *parts) if parts[1:] else parts[0]
        assert isinstance(test, feel.Equals)
        wanted = self.expression(test.value)
        equal, listed = _same(value, wanted), boolean("list contains", wanted, value)
        if wanted.kind is Kind.LIST and value.kind not in (Kind.LIST, Kind.ANY):
            return listed
        return boolean("or", equal, listed) if wanted.kind in (Kind.LIST, Kind.ANY) else equal

    def _may_be_unordered(self, expr: Expr) -> bool:
        return expr.kind is Kind.ANY or self._may_be_null(expr)

    def _may_be_null(self, expr: Expr) -> bool:
        if expr == self.subject:
            return self._may_be_null(self.column)
        if self.table.dialect.null_inputs or any(map(_can_leave_calendar, feel.walk(expr))):
            return not isinstance(expr, feel.Literal) or expr == NULL
        subject = Domain(
            self.subject.kind, nullable=_uses_subject(expr) and self._may_be_null(self.column)
        )
        return not never_null(expr, {**self.table.inputs, SUBJECT: subject})


def in_standard_feel(table: Table) -> Table:
    """The table with the expressions and tests that it would have in DMN. Its text stays."""
    expression = Standard(table).expression
    columns = [Standard(table, condition) for condition in table.conditions]

    def action(old: Action | None) -> Action | None:
        return old and replace(
            old, assignments={n: expression(e) for n, e in old.assignments.items()}
        )

    def cells(old: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(
            Cell(text, column.cell(test)) for column, (text, test) in zip(columns, old, strict=True)
        )

    return replace(
        table,
        conditions=tuple(replace(c, expr=expression(c.expr)) for c in table.conditions),
        rows=tuple(replace(r, cells=cells(r.cells), action=action(r.action)) for r in table.rows),
        otherwise=action(table.otherwise),
    )


def allowed_values(domain: Domain) -> Test:
    """A domain's test. Whether null is allowed is said elsewhere."""
    test = domain.test
    if _is_positive(test) or (isinstance(test, feel.Not) and _is_positive(test.test)):
        return test
    return _flattened(test, domain.kind, nullable=False) or test


def is_rounded(part: Expr | Test) -> bool:
    """Whether it can have more than 34 digits, even for everyday numbers."""
    match part:
        case feel.Literal():
            values = feel.constants(feel.Equals(part))
            return any(feel.kind_of(x) is Kind.NUMBER and in_34_digits(x) != x for x in values)
        case feel.Apply("/", (_, feel.Literal(divisor) as by), Kind.NUMBER) if by.kind is part.kind:
            return is_rounded(feel.Literal(call("/", [1, divisor])))
        case feel.Apply("**", (_, feel.Literal(int(exponent)))):
            return exponent < 0
        case feel.Apply("/" | "**" | "mean", _, Kind.NUMBER | Kind.ANY):
            return True
    return False


def _can_use_equals(value: Expr, wanted: Expr) -> bool:
    return value.kind in _SIMPLE and wanted.kind in (value.kind, Kind.NULL)


def _same(value: Expr, wanted: Expr) -> Expr:
    """Equal as in a cell: exactly, and never null."""
    if _can_use_equals(value, wanted):
        return boolean("=", value, wanted)
    return boolean("list contains", feel.apply("[]", wanted), value)


def _is_ours_only(meaning: Expr, path: Sequence[str]) -> bool:
    """Whether a name in a filter is a declared value, or is an input spelled in another case."""
    if isinstance(meaning, tree.Entry):
        return _is_ours_only(meaning.otherwise, path)
    return meaning != NULL and feel.unparse(meaning).replace("`", "") != ".".join(path)


def _opposite(predicate: Expr) -> Expr:
    """True where the predicate is false. It has no `not(`, which a cell would read as a test."""
    if isinstance(predicate, feel.Apply) and predicate.function == "=":
        return replace(predicate, function="!=")
    return boolean("=", predicate, FALSE)


def _can_leave_calendar(part: Expr | Test) -> bool:
    """A date after the last year is null."""
    return isinstance(part, feel.Apply) and part.kind in (Kind.DATE, Kind.DATE_TIME)


def _is_positive(test: Test) -> bool:
    return not any(isinstance(option, feel.Not) for option in _options(test, Kind.ANY))


def _is_plain(test: Test) -> bool:
    """Whether the test can stand after `in`, where `?` would mean the left side."""
    return not _uses_subject(test) and all(
        isinstance(option, feel.Interval)
        or (isinstance(option, feel.Equals) and not _is_negation(option.value))
        for option in feel.options(test)
    )


def _is_negation(expr: Expr) -> bool:
    return isinstance(expr, feel.Apply) and expr.function == "not"


def _uses_subject(node: Expr | Test) -> bool:
    return any(isinstance(part, feel.Name) and part.name == SUBJECT for part in feel.walk(node))


def _options(test: Test, kind: Kind) -> list[Test]:
    """A test's options. A list of constants becomes its items, which more tools can read."""
    match test:
        case feel.OneOf(options):
            return [each for option in options for each in _options(option, kind)]
        case feel.Equals(feel.Literal([_, *_] as items)) if kind not in (Kind.LIST, Kind.ANY):
            return [feel.Equals(feel.Literal(item)) for item in items]
    return [test]


def _predicate(predicate: Expr, subject: Expr) -> Test:
    """Without `?`, the predicate would be a value to compare with. `? = ?` holds even for null."""
    match predicate:
        case feel.Apply("not", (feel.Apply("=") as equal,)):
            predicate = _opposite(equal)
    if _is_negation(predicate) or not _uses_subject(predicate):
        predicate = boolean("and", boolean("=", subject, subject), predicate)
    return feel.Predicate(predicate)


def _flattened(test: Test, kind: Kind, nullable: bool) -> Test | None:
    """A test of constants, with no `not` inside it: `!= 3, 7` is `not(3)`.

    The constants cut all values into pieces: gap, constant, gap, and so on. The test cannot tell
    two values in one piece apart, so we number the pieces and try it on their numbers.
    """
    has_order = kind in feel.ORDERED
    if not feel.is_constant(test) or (
        kind in (Kind.ANY, Kind.LIST) and _has_more_than_values(test)
    ):
        return None
    points = [*dict.fromkeys(feel.Literal(v) for v in feel.constants(test) if v is not None)]
    if has_order:
        points.sort(key=lambda point: feel.sort_key(point.value))
    numbered = _numbered(test, {point: 2 * at + 1 for at, point in enumerate(points)})
    passing = [feel.passes(piece, numbered, {}) for piece in range(2 * len(points) + 1)]
    takes_null = feel.passes(None, test, {})
    if all(passing[::2]):
        left_out = [
            point for point, passes in zip(points, passing[1::2], strict=True) if not passes
        ]
        left_out += [NULL] * (nullable and not takes_null)
        negated = feel.one_of([*map(feel.Equals, left_out)])
        return feel.Not(negated, three_valued=True) if left_out else ANYTHING
    options = [*_runs(points, passing), *[feel.Equals(NULL)] * (nullable and takes_null)]
    subject = feel.Name(SUBJECT, kind)
    return feel.one_of(options) if options else feel.Predicate(boolean("!=", subject, subject))


def _has_more_than_values(test: Test) -> bool:
    """Intervals and lists, whose meaning depends on the kind of the subject."""
    return any(
        isinstance(part, feel.Interval)
        or (isinstance(part, feel.Literal) and part.kind is Kind.LIST)
        for part in feel.walk(test)
    )


def _numbered(node: Expr | Test, numbers: dict[feel.Literal, int]) -> Any:
    if not isinstance(node, feel.Literal):
        return tree.mapped(node, lambda part: _numbered(part, numbers))
    if node.kind is Kind.LIST:
        return feel.Literal([numbers.get(feel.Literal(item)) for item in node.value])
    return feel.Literal(numbers.get(node))


def _runs(points: Sequence[feel.Literal], passing: Sequence[bool]) -> list[Test]:
    """Each run of pieces that pass, as one test. The odd pieces are the constants."""
    found: list[Test] = []
    for passes, run in groupby(range(len(passing)), passing.__getitem__):
        pieces = list(run)
        first, last = pieces[0], pieces[-1]
        low = points[(first - 1) // 2] if first else None
        high = points[last // 2] if last < len(passing) - 1 else None
        if passes and low and low == high:
            found.append(feel.Equals(low))
        elif passes:
            found.append(feel.Interval(low, high, first % 2 == 1, last % 2 == 1))
    return found

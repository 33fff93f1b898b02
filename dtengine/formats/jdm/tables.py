"""From the texts of any node to a table: a decision table, a switch or an expression."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import getitem
from typing import Any, NamedTuple, TypeVar

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import FALSE, NULL, TRUE, Equals, Expr, Kind, Literal, Name, Test, Unsupported
from dtengine.formats.common import Text, doubt
from dtengine.formats.jdm.cells import cell_term, constant_test
from dtengine.formats.jdm.document import Part
from dtengine.formats.jdm.expressions import Translator
from dtengine.formats.jdm.fields import Names
from dtengine.formats.jdm.parser import parse
from dtengine.formats.jdm.terms import FAILS, Path, Term, choice, joined, passes
from dtengine.i18n import _
from dtengine.model import (
    DASH,
    UNDECLARED,
    Cell,
    Condition,
    Guess,
    HitPolicy,
    Requirement,
    Rule,
    Section,
    Table,
    action_from,
)
from dtengine.position import Position
from dtengine.text import excerpt

Read = TypeVar("Read")

_YES, _NO = Cell("true", Equals(TRUE)), Cell("false", Equals(FALSE))
_MOST_SPREAD = 40
_SUBJECT = Name(feel.SUBJECT, Kind.ANY)
_ALWAYS, _NEVER = (feel.boolean(sign, _SUBJECT, _SUBJECT) for sign in ("=", "!="))


class Row(NamedTuple):
    cells: Sequence[Cell]
    outputs: Mapping[str, Term]  # those that it sets
    positions: Sequence[Position]  # of the row, of its cells, and then of its outputs
    note: str = ""


class _Column(NamedTuple):
    condition: Condition
    cells: Sequence[Cell]
    place: int  # in a row's `positions`

    def spread(self) -> list["_Column"]:
        """Whole conditions are easier to read as yes/no columns, one for each, if they are few."""
        if self.condition.expr != TRUE:
            return [self]
        found, (own, cells, place) = [], self
        questions = {cell: cell.test.value for cell in cells if isinstance(cell.test, Equals)}
        for cell, expr in questions.items() if len(questions) <= _MOST_SPREAD else ():
            heading = f"{own.question}: {cell.text}"
            heading = heading if own.question and heading == excerpt(heading) else cell.text
            column = condition(excerpt(heading, 200), passes(expr, _YES.test), own.position)
            found.append(_Column(column, [_YES if c == cell else DASH for c in cells], place))
        rest = [_cell(c.test) if not (found and c in questions) else DASH for c in cells]
        return [*found, *[_Column(own, rest, place)] * bool(set(rest) - {DASH})]


class TableReader:
    """Makes one table, whose inputs have the names by which its node knows them."""

    def __init__(
        self, names: Names, read: Callable[[Path], tuple[str, Expr]], reached: Expr
    ) -> None:
        """`read` gives a field's name and value. `reached` is true where the node is run."""
        self.names, self._read = names, read
        self.sources: dict[str, Requirement] = {}
        self.guesses: list[Guess] = []
        self.translator = Translator(self._field, self._is_given)
        self._where = Position()  # of the text that is being read
        self._texts: dict[Expr, str] = {}  # as they were written
        self.reached = self._local("node reached", reached)

    def expression(self, text: Text) -> Term:
        term = self._understood(text, lambda: self.translator.term(parse(text.text)))
        if isinstance(term, Unsupported):
            return Term(term)
        term = term._replace(value=_mistake(NULL, text)) if term == FAILS else term
        self._texts[term.value] = " ".join(text.text.split())
        return term

    def question(self, text: Text) -> Cell:
        """A cell that is a whole condition. Its column is `true`."""
        term = self.expression(text)
        if isinstance(term.value, Unsupported):
            with suppress(TableError, RecursionError):
                parse(text.text)
                return _cell(term.value)
            if isinstance(self._understood(text, lambda: parse(text.text, True)), Unsupported):
                return _cell(term.value)
            term = FAILS  # such as `> 5`, which needs a column that has a field
        if FALSE in term.needs:
            return _cell(feel.Predicate(_mistake(_NEVER, text)))
        return Cell(" ".join(text.text.split()), Equals(term.holds))

    def column(self, column: Part) -> tuple[Condition, Callable[[Text], Cell]]:
        """The column, and how to read a cell that is not empty."""
        field, heading = column.text("field"), column.word("name") or column.word("field")
        if column.word("field") in ("", "$"):  # a `$` here is what an earlier column left
            read = partial(self._test, None) if column.word("field") else self.question
            return condition(heading, TRUE, column.position), read
        term = self.expression(field)
        value = choice(joined("and", term.unless_null), term.value, NULL)
        value = term.value if FALSE in term.needs else value
        subject = Term(Name(feel.SUBJECT, value.kind), term.needs)
        return condition(heading, value, field.position), partial(self._test, subject)

    def _test(self, subject: Term | None, text: Text) -> Cell:
        def read() -> Test:
            if text.text.strip() == "-":  # which other tools write for "any value"
                return feel.Predicate(_mistake(_NEVER, text))
            syntax = parse(text.text, is_cell=True)
            bound = {"$": Term(subject.value)} if subject else {}
            translator = replace(self.translator, bound=bound)
            needs = subject.needs if subject else ()
            test = constant_test(syntax, translator) if subject else None
            if test and not (needs and feel.passes(None, test, {})):
                return test
            if (term := cell_term(syntax, translator)) == FAILS:
                return feel.Predicate(_mistake(_NEVER, text))
            holds = joined("and", [*needs, term.holds])
            # Without a `?`, FEEL would compare the column with it.
            has_mark = subject and subject.value in feel.walk(holds)
            return feel.Predicate(holds if has_mark else feel.boolean("and", _ALWAYS, holds))

        return _cell(self._understood(text, read))

    def table(
        self,
        name: str,
        where: Position,
        columns: Sequence[Condition],
        outputs: Sequence[str],
        rows: Sequence[Row],
        hit: HitPolicy | None = None,
    ) -> Table:
        """With no hit policy it is an expression, and to fail is an error.

        Columns may be added. A row whose outputs fail is no match, and a node behind a switch
        has nothing to decide where it is not reached.
        """
        asked = [
            _Column(column, [row.cells[n] for row in rows], n + 1)
            for n, column in enumerate(columns)
        ]
        asked.append(_Column(condition("", TRUE, where), [*map(self._outputs_work, rows)], 0))
        asked = [part for column in asked for part in column.spread()]
        if self.reached != TRUE:
            reached = condition("node reached", self.reached, where)
            asked.append(_Column(reached, [_YES] * len(rows), 0))
        conditions, nothing, rules = tuple(c.condition for c in asked), {outputs[0]: NULL}, []
        for at, (_cells, terms, places, note) in enumerate(rows):
            action = action_from({name: term.value for name, term in terms.items()} or nothing)
            action, cells = replace(action, position=places[0]), tuple(c.cells[at] for c in asked)
            locate: Callable[..., Any] = partial(
                getitem, [*(places[c.place] for c in asked), *places[len(columns) + 1 :]]
            )
            rules.append(Rule(at + 1, Section.RULES, cells, action, note, places[0], locate))
        if self.reached != TRUE and hit is not HitPolicy.COLLECT:
            cells = (*[DASH] * (len(asked) - 1), _NO)
            rules.append(
                Rule(len(rows) + 1, Section.MISSING, cells, action_from(nothing), "", where)
            )
        table = Table(
            name,
            {},
            dict.fromkeys(outputs, UNDECLARED),
            conditions,
            tuple(rules),
            hit or HitPolicy.FIRST,
            position=where,
            dialect=feel.ZEN_FIRST if hit is HitPolicy.FIRST else feel.ZEN,
            guesses=tuple(dict.fromkeys(self.guesses)),
        )
        return self.names.with_inputs(table, self.sources)

    def _outputs_work(self, row: Row) -> Cell:
        if not (terms := [term for term in row.outputs.values() if term.needs]):
            return DASH
        texts = ", ".join(self._texts.get(term.value, "") for term in terms)
        works = joined("and", (term.works for term in terms))
        return Cell(_("no error in {texts}", texts=texts), Equals(works))

    def formula(self, name: str, output: str, term: Term, where: Position) -> Table:
        return self.table(name, where, [], [output], [Row([], {output: term}, [where, where])])

    def _understood(self, text: Text, read: Callable[[], Read]) -> Read | Unsupported:
        self._where = text.position
        try:
            return read()
        except (TableError, RecursionError) as error:
            reason = error.message if isinstance(error, TableError) else limits.NESTING.message
            return Unsupported(" ".join(text.text.split()), reason, "zen")

    def _field(self, path: Path) -> Expr:
        name, value = self._read(path)
        if value == NULL:
            message = _("nothing gives `{name}` to this node, so it is null", name=excerpt(name))
            advice = _("mend its name, or turn on `passThrough` in the nodes before this one")
            self.guesses.append(doubt(message, self._where.find(".".join(path)), advice))
        return self._local(name, value)

    def _local(self, name: str, value: Expr) -> Expr:
        if self.names.is_given(value) or isinstance(value, Literal):
            return value
        if name not in self.sources:
            fed = self.names.named(name, value, self._where)
            assert isinstance(fed, Name)
            self.sources[name] = self.names.sources[fed.name]._replace(hides=False)
        return Name(name, value.kind)

    def _is_given(self, value: Expr) -> bool:
        return isinstance(value, Name) and value.name not in (*self.sources, feel.SUBJECT)


def field_path(field: str) -> Path:
    return tuple(field.split("."))


def may_be_object(value: Expr) -> bool:
    is_sum = isinstance(value, feel.Apply) and value.function == "+"
    return value.kind in (Kind.ANY, Kind.CONTEXT) and not is_sum


def condition(heading: str, expr: Expr, where: Position) -> Condition:
    return Condition(" ".join(heading.split()), feel.unparse(expr), expr, expr.kind, where)


def _cell(test: Test) -> Cell:
    return Cell(feel.unparse_test(test), test)


def _mistake(instead: Expr, text: Text) -> Expr:
    reason = _("`{text}` is an error in ZEN, whatever the input", text=excerpt(text.text.strip()))
    return feel.Mistake(instead, instead.kind, reason, text.text.strip(), None)

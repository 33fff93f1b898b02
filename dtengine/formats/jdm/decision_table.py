"""A node that is a decision table: its rules, and the fields that it gives to the graph."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from dtengine import feel, limits
from dtengine.feel import NULL, TRUE, Equals, Expr, Literal, Unsupported
from dtengine.formats.common import Text
from dtengine.formats.jdm.document import Part
from dtengine.formats.jdm.expressions import not_translated
from dtengine.formats.jdm.fields import Field, Result
from dtengine.formats.jdm.tables import Row, TableReader, field_path, may_be_object
from dtengine.formats.jdm.terms import Term, is_defined, member, passes, with_fields
from dtengine.model import DASH, UNDECLARED, Cell, HitPolicy, Table, action_from


def decision_table(reader: TableReader, name: str, node: Part) -> tuple[Table, Result]:
    content, where = node.part("content"), node.position
    inputs, rules = content.parts("inputs"), content.parts("rules")
    outputs = [column for column in content.parts("outputs") if column.word("field")]
    limits.ROWS.enforce(len(rules), where)
    limits.COLUMNS.enforce(max(len(inputs), len(outputs)), where)
    hit = HitPolicy(content.choice("hitPolicy", "first", "collect"))
    columns, known = [*map(reader.column, inputs)], dict[tuple[int, str], Cell]()
    fields = [column.word("field").removesuffix("[]") for column in outputs]
    marked = [f for f, c in zip(fields, outputs, strict=True) if f != c.word("field")]
    gathered = marked if hit is HitPolicy.FIRST else []

    def cell(number: int, text: Text) -> Cell:
        if (key := (number, text.text.strip())) not in known:
            known[key] = columns[number][1](text) if key[1] else DASH
        return known[key]

    def row(rule: Part) -> Row:
        asked = [rule.text(column.text("id").text) for column in inputs]
        given = [(f, rule.text(c.text("id").text)) for f, c in zip(fields, outputs, strict=True)]
        terms: dict[str, Term] = {}
        for field, text in (pair for pair in given if pair[1].text.strip()):
            term, earlier = reader.expression(text), terms.get(field, Term(NULL))
            may_fail = term.needs and field not in gathered
            if gathered and (may_fail or fields.count(field) > 1):
                term = Term(Unsupported(text.text, not_translated("[]").message, "zen"))
            terms[field] = Term(term.value, (*earlier.needs, *term.needs))
        places = [text.position for text in (*asked, *dict(given).values())]
        places = [replace(rule.position, span=None), *places, where]
        note = " ".join(rule.word("_description").split())
        return Row([*map(cell, range(len(asked)), asked)], terms, places, note)

    rows, names = [*map(row, rules)], [*dict.fromkeys(fields)]
    hit, conditions = HitPolicy.COLLECT if gathered else hit, [c for c, _read in columns]
    table = reader.table(name, where, conditions, names or [name], rows, hit)
    outcome = _Outcome(reader, table, rows)
    return table, outcome.gathering(names, gathered) if gathered else outcome.result(names)


class _Outcome(NamedTuple):
    """What a decision table gives to the graph."""

    reader: TableReader
    table: Table
    rows: Sequence[Row]

    def result(self, names: Sequence[str]) -> Result:
        fields = [(field_path(name), cache(partial(self._field, name))) for name in names]
        return Result(fields, cache(partial(self._with_output, "result", _as_object)))

    def gathering(self, names: Sequence[str], gathered: Sequence[str]) -> Result:
        """A column `name[]` has the values of all rules that match. The others have the first's."""

        def own(name: str, row: Row) -> Expr:
            return feel.apply("[]", *[t.value for key, t in row.outputs.items() if key == name])

        hits = self._with_output("result", _as_object)
        whole, is_hit = member(hits, [0]), feel.apply(">", feel.apply("count", hits), Literal(0))
        fields = {}
        for name in names:
            lists = self._with_output(name, partial(own, name))
            first = member(lists, [0])
            if name in gathered:
                fields[name] = Field(feel.apply("zen flatten", lists), is_hit, False)
                whole = feel.apply("zen put", whole, Literal(name), fields[name].value)
            else:
                count = feel.apply("zen len", first)
                fields[name] = Field(member(first, [0]), passes(count, Equals(Literal(1))))
        parts = {n: f._replace(value=f.or_else(NULL)) for n, f in fields.items()}
        return Result(
            [(field_path(n), partial(Field, *f)) for n, f in parts.items()], lambda: whole
        )

    def _field(self, name: str) -> Field:
        value = self.reader.names.fed(self.table, name)
        terms = [row.outputs.get(name) for row in self.rows]
        is_gated = self.reader.reached != TRUE
        asked = (rule.cells[: len(rule.cells) - is_gated] for rule in self.table.rules)
        if all(terms) and any(set(cells) <= {DASH} for cells in asked):
            is_set: Expr = TRUE
        elif all(is_defined(term.value) in (TRUE, *term.needs) for term in terms if term):
            is_set = is_defined(value)
        else:
            flag = self._with_output(f"{name} is set", lambda row: Literal(name in row.outputs))
            is_set = passes(flag, Equals(TRUE))
        return Field(value, is_set, any(may_be_object(term.value) for term in terms if term))

    def _with_output(self, name: str, of_row: Callable[[Row], Expr]) -> Expr:
        """What the same rules give with another output."""
        actions = (action_from({name: x}) for x in (*map(of_row, self.rows), NULL))
        rules = tuple(replace(r, action=a) for r, a in zip(self.table.rows, actions, strict=False))
        other = replace(self.table, outputs={name: UNDECLARED}, rows=rules, guesses=())
        names = self.reader.names
        return names.fed(names.with_inputs(other, self.reader.sources), name)


def _as_object(row: Row) -> Expr:
    return with_fields((field_path(name), term.value) for name, term in row.outputs.items())

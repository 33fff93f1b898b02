"""One change that a person makes to a drawn table.

What they type goes into the file as it is, so it means what it would mean if they had typed it
there. The file is then read back, and every other cell must be as it was.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from dtengine import feel
from dtengine.editing.whole_table import Edited, read_back
from dtengine.errors import TableError
from dtengine.feel import NATIVE, Equals, Expr, Kind, Literal, Scope
from dtengine.formats import format_of, read_model
from dtengine.formats.common import DASHES, DISK, Files, listed_words
from dtengine.formats.common.actions import OUTCOME, assignments
from dtengine.formats.common.changes import Changes, RowChange, Verbatim
from dtengine.formats.common.rules import CellReader
from dtengine.i18n import _
from dtengine.model import DASH, Action, Cell, Model, Rule, Section, Table

OTHERWISE = 0  # its row number; the other rows count from 1

Part = tuple[str, object]  # a cell or an outcome: its text, and its meaning


def outcome_texts(action: Action | None) -> dict[str, str]:
    """What the action gives each output, as it was written."""
    if not action:
        return {}
    with suppress(TableError, ValueError):  # another tool's names may not fit our own syntax
        texts = [text for _name, text in assignments(action.text)] or [action.text]
        return dict(zip(action.assignments, texts, strict=True))
    return {name: feel.unparse(expr) for name, expr in action.assignments.items()}


class HandEditor:
    """For the model's decision of that number, from 0. What is not safe raises TableError."""

    def __init__(self, content: bytes, model: Model, number: int, files: Files = DISK) -> None:
        self.content, self.model, self.number, self.files = content, model, number, files
        self.table = model.decisions[number].require_table()
        self.outputs = [*self.table.outputs] or [OUTCOME]
        self.rows = [RowChange(rule, rule, stays=True) for rule in self.table.rows]

    def require_editable(self) -> None:
        """An editor that cannot change this table refuses even to change nothing."""
        self._edited(self.rows, self.table.otherwise)

    def set_cell(self, row: int, column: int, text: str) -> Edited:
        """Past the last condition, the columns are the outputs."""
        table, text, width = self.table, text.strip(), len(self.table.conditions)
        if not (0 if row != OTHERWISE else width) <= column < width + len(self.outputs):
            raise TableError(_("the table has no such cell"))
        if row == OTHERWISE:
            action = self._action(table.otherwise, self.outputs[column - width], text)
            typed = row, self._changeable(table.otherwise, column)
            return self._written(self.rows, action, typed)
        old = self._row(row)
        if column < width:
            cell = self._cell(column, text)
            new = replace(old, cells=(*old.cells[:column], cell, *old.cells[column + 1 :]))
        elif old.section is Section.IMPOSSIBLE:
            raise TableError(_("an impossible row takes no action, only `?` or `?!`"))
        else:
            new = replace(old, action=self._action(old.action, self.outputs[column - width], text))
        if not new.action and (old.action or old.section is Section.RULES):
            raise TableError(_("a rule needs an outcome; to be rid of it, delete the row"))
        rows = [*self.rows[: row - 1], RowChange(new, old, stays=True), *self.rows[row:]]
        return self._written(rows, table.otherwise, (row, self._changeable(old.action, column)))

    def add_gap(self, texts: Sequence[str]) -> Edited:
        """Adds a missing row with these cells, which are those of a `gap` finding."""
        table = self.table
        if len(texts) != len(table.conditions):
            raise TableError(_("the table has no such cell"))
        words = listed_words(table.inputs.values())
        kinds = {name: domain.kind for name, domain in table.inputs.items()}
        scope = Scope(kinds, table.grid.numbers if table.grid else words, table.dialect)
        readers = (CellReader(condition, table.inputs, scope) for condition in table.conditions)
        cells = tuple(reader[text] for reader, text in zip(readers, texts, strict=True))
        row = RowChange(Rule(0, Section.MISSING, cells, None), None)
        return self._written([*self.rows, row], table.otherwise)

    def copy_row(self, row: int) -> Edited:
        copy = RowChange(replace(self._row(row), note=""), None)
        return self._written([*self.rows[:row], copy, *self.rows[row:]], self.table.otherwise)

    def delete_row(self, row: int) -> Edited:
        gone = self._row(row)
        return self._written([r for r in self.rows if r.old is not gone], self.table.otherwise)

    def _row(self, number: int) -> Rule:
        if not 1 <= number <= len(self.table.rows):
            raise TableError(_("the table has no such cell"))
        return self.table.rows[number - 1]

    def _changeable(self, old: Action | None, column: int) -> Collection[int]:
        """The columns that may change. A first outcome gives the other outputs theirs too."""
        width = len(self.table.conditions)
        return [column] if old or column < width else range(width, width + len(self.outputs))

    def _cell(self, column: int, text: str) -> Cell:
        """A meaning that we know can be spelled as the file spells it, such as `Y` for yes."""
        if text in ("", *DASHES):
            return DASH
        if self.table.conditions[column].is_yes_no and feel.yes_or_no(text) is not None:
            return Cell(text, Equals(Literal(feel.yes_or_no(text))))
        return Cell(text, Verbatim(text, ""))

    def _action(self, old: Action | None, output: str, text: str) -> Action | None:
        texts = {name: t for name, t in (outcome_texts(old) | {output: text}).items() if t}
        if text == "?" or not texts:
            return None
        exprs = {**(old.assignments if old else {}), output: self._outcome(output, text)}
        like = old or next(iter(self.table.actions()), None)
        is_bare = self.table.dialect == NATIVE and not (like and assignments(like.text))
        whole = "; ".join(f"{feel.name_text(name)} = {each}" for name, each in texts.items())
        return Action(
            text if is_bare and len(self.outputs) == 1 else whole, {n: exprs[n] for n in texts}
        )

    def _outcome(self, output: str, text: str) -> Expr:
        kinds = {action.expr(output).kind for action in self.table.actions()}
        is_yes_no = Kind.BOOLEAN in kinds and feel.yes_or_no(text) is not None
        return Literal(feel.yes_or_no(text)) if is_yes_no else Verbatim(text, "")

    def _written(
        self,
        rows: list[RowChange],
        otherwise: Action | None,
        typed: tuple[int, Collection[int]] = (OTHERWISE, ()),
    ) -> Edited:
        """`typed` has the number of the row that was typed in, and its columns that may change."""
        content = self._edited(rows, otherwise)
        model = read_model(content, self.model.file, files=self.files)
        table = read_back(model, self.model, self.number)
        rules = [row.rule for row in rows]
        if rules and not rules[-1].number and table.missing:  # a gap goes where its section is
            rules.insert(table.missing[-1].number - 1, rules.pop())
        if not self._is_as_intended(table, rules, otherwise, typed):
            raise TableError(_("that would change other cells too, so the file is unchanged"))
        remarks = [
            _("`{name}` was read as a new input; if it is a text, put it in quotes", name=name)
            for name in table.inputs
            if name not in self.table.inputs
        ]
        return Edited(content, table, remarks)

    def _edited(self, rows: list[RowChange], otherwise: Action | None) -> bytes:
        format = format_of(self.model.file, self.content)
        new = replace(self.table, otherwise=otherwise)
        changes = Changes(self.number, self.table, new, tuple(rows), files=self.files, by_hand=True)
        return format.edit(format.read(self.content, self.model.file), changes)

    def _is_as_intended(
        self,
        table: Table,
        rules: list[Rule],
        otherwise: Action | None,
        typed: tuple[int, Collection[int]],
    ) -> bool:
        """Whether the table that was read back has these rows, and nothing else has changed."""

        def shape(table: Table, rules: Sequence[Rule]) -> object:
            headings = [condition.heading for condition in table.conditions]
            return table.hit, headings, [rule.section is Section.IMPOSSIBLE for rule in rules]

        has_new_outputs = self.table.outputs and table.outputs.keys() - self.outputs
        if has_new_outputs or shape(table, table.rows) != shape(self.table, rules):
            return False
        pairs = zip(
            self._parts(rules, otherwise), self._parts(table.rows, table.otherwise), strict=True
        )
        return all(
            (row == typed[0] and column in typed[1]) or wanted[0] == got[0] or wanted[1] == got[1]
            for row, (wanted_row, got_row) in enumerate(pairs)
            for column, (wanted, got) in enumerate(zip(wanted_row, got_row, strict=True))
        )

    def _parts(self, rules: Sequence[Rule], otherwise: Action | None) -> list[list[Part]]:
        """By row number."""

        def row(cells: Sequence[Cell], action: Action | None) -> list[Part]:
            texts = outcome_texts(action)
            outcomes = [(texts.get(n, ""), action and action.expr(n)) for n in self.outputs]
            return [*cells, *outcomes]

        last = row([DASH] * len(self.table.conditions), otherwise)
        return [last, *(row(rule.cells, rule.action) for rule in rules)]

"""Editing rows that are lines, as in dojo text and in a YAML block."""

from itertools import pairwise

from dtengine.formats.common.changes import Changes, RowChange
from dtengine.formats.common.document import RawRow, RawTable
from dtengine.formats.common.rows import action_text, cell_text, masked
from dtengine.formats.common.text_editor import TextEditor
from dtengine.model import Rule, Section
from dtengine.position import Span


class RowEditor:
    def __init__(self, editor: TextEditor, raw: RawTable, changes: Changes) -> None:
        self.editor, self.raw, self.changes = editor, raw, changes
        lines = [rule for rule in changes.old.rows if self._raw(rule).in_block]
        # New rows are laid out like this one.
        self.example = next((rule for rule in reversed(lines) if rule.action), None)

    def span(self, rule: Rule) -> Span:
        return self.editor.lines(self._raw(rule).position, self._raw(rule).action_line)

    def edit(self, section: Section) -> list[str]:
        """Gives the new lines, if the section has no old row to put them beside."""
        for rule in self.changes.removed:
            if rule.section is section:
                self.editor.delete(self.span(rule))
        intact = self._intact(self.changes.section(section))
        return self.editor.place_rows(
            self.changes,
            section,
            self.span,
            lambda row: None if row.old and row.old.number in intact else self.line(row),
        )

    def line(self, row: RowChange) -> str:
        rule, kept = row.rule, self.changes.kept
        cells = [cell_text(rule.cells[at]) for at in kept]
        example = row.old if row.old and self._raw(row.old).in_block else self.example
        when = str(self._raw(example).when) if example else ""
        is_yes_no = all(self.changes.old.conditions[at].is_yes_no for at in kept)
        has_bars = "|" in masked(when) if example else not is_yes_no
        separator = " | " if has_bars or any(" " in cell for cell in cells) else " "
        widths = self._widths(example, separator)
        text = separator.join(cell.ljust(widths[at]) for at, cell in zip(kept, cells, strict=True))
        if when.startswith("|"):
            text = f"| {text}"
        if when.endswith("|") and "|" in separator:
            text += " |"
        if rule.action:
            text += f" * {action_text(rule.action)}"
        elif rule.section is Section.MISSING:
            text += " * ?"
        elif len(cells) < 2 or not (is_yes_no or has_bars):  # else it could look like prose
            text += " * ?!"
        if rule.note and example and not self.changes.dropped:  # under the example's note
            text = text.ljust(masked(example.position.text.lstrip()).find(" -- "))
        return f"{text} -- {rule.note}".strip() if rule.note else text.strip()

    def _widths(self, example: Rule | None, separator: str) -> list[int]:
        """How much room each of the example's cells has."""
        columns = range(len(self.changes.old.conditions))
        if not example or not columns:
            return [0 for _column in columns]
        line, starts, at = example.position.text, [], 0
        for cell in example.cells:
            starts.append(at := max(line.find(cell.text, at), at))
            at += len(cell.text)
        last = line[starts[-1] :]
        star = masked(last).find(" * ")
        room = len(last[: max(star, 0)].removesuffix(" |"))
        return [*(end - start - len(separator) for start, end in pairwise(starts)), room]

    def _intact(self, rows: list[RowChange]) -> set[int]:
        """The old rows whose lines can stay. One with no action takes that of the next line."""
        found, next_action = set(), None
        for row in reversed(rows):
            if (old := row.old) and row.is_same and not self.changes.dropped:
                shares = self._raw(old).then is None and not self._ends_in_action(old)
                if not shares or next_action is row.rule.action:
                    found.add(old.number)
            next_action = row.rule.action
        return found

    def _ends_in_action(self, rule: Rule) -> bool:
        """In a table of yes and no, the `*` may be left out."""
        return rule.position_of(len(rule.cells)).span is not None

    def _raw(self, rule: Rule) -> RawRow:
        return self.raw.rows[rule.number - 1]

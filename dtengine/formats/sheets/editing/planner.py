"""Working out the plan for a table's changes, whether its rules are rows or columns."""

from dataclasses import replace

from dtengine.errors import TableError
from dtengine.formats.common import Document, action_text, with_null
from dtengine.formats.common.changes import Changes, RowChange
from dtengine.formats.common.csv_dialect import with_decimal_commas
from dtengine.formats.dojo import HEADINGS
from dtengine.formats.sheets.declarations import output_name
from dtengine.formats.sheets.editing.plan import Line, Plan
from dtengine.formats.sheets.editing.spelling import Spelling, next_labels
from dtengine.formats.sheets.empty_cells import blank_of, fill_conditions
from dtengine.formats.sheets.headings import read_heading, without_backticks
from dtengine.formats.sheets.layout import OTHERWISE, Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block, cut_at_colon
from dtengine.formats.sheets.sheet import Row
from dtengine.formats.sheets.tables import OPEN_MARKS, SheetTable
from dtengine.formats.sheets.writer import domain_text
from dtengine.i18n import _
from dtengine.model import Action, Rule, Section
from dtengine.text import normalize


def make_plan(document: Document, changes: Changes) -> Plan:
    raw = document.tables[changes.number]
    assert isinstance(raw, SheetTable)
    if raw.layout.kind != "plain" and not raw.layout.places:
        raise TableError(_("a table in this layout can be read, but not edited"))
    if raw.layout.kind != "plain" and changes.dropped:
        changes = replace(changes, dropped=())  # a column may have a part in several headings
    return _Planner(raw.block, raw.layout.copy(), changes).finish()


class _Planner:
    def __init__(self, block: Block, layout: Layout, changes: Changes) -> None:
        self.block, self.changes, self.layout = block, changes, layout
        inside = [*filter(None, [block.band]), *block.rows]
        outside = [*block.titles, *(row for _key, _value, row in block.settings)]
        rows = {row.number: row for row in inside + outside}
        self.plan = Plan(block, rows, _columns(*inside))
        self.plan.outside = {row.number: _columns(row) for row in outside}
        self.rows = {number: Line(number, number) for number in sorted(rows)}
        # Rules lie in the first of these, and conditions and outputs in the second.
        self.rule_lines, self.field_lines = self.rows, dict(enumerate(self.plan.old_columns))
        self.end = block.rows[-1].number
        if self.layout.by_columns:
            self.rule_lines, self.field_lines = self.field_lines, self.rule_lines
            self.end = max(self.rule_lines)
        self.added: list[Line] = []
        self.section_lines: list[Line] = []  # those of the added ones that hold no rule
        self.removed: set[Line] = set()
        self.conditions, self.outputs = self.layout.having("input"), self.layout.having("output")
        self.notes = self.layout.having("note")
        fallbacks = self.layout.fallbacks()
        self.typed = [[*field.cells] for field in self.conditions]
        fill_conditions(block, self.layout)
        self.fallback = min(fallbacks, default=None)
        # For each of the table's rows, its index in the layout, which counts `otherwise` too.
        self.indexes = [at for at in range(len(self.layout.places)) if at not in fallbacks]
        self.spellings = {f.position: self._spelling(f) for f in self.conditions + self.outputs}

    def finish(self) -> Plan:
        self.removed |= {self.rule_lines[self._place(rule)] for rule in self.changes.removed}
        self.removed |= {self._field_line(self.conditions[at]) for at in self.changes.dropped}
        for section in Section:
            self._edit_section(section)
        if self.changes.changes_otherwise:
            self._edit_otherwise(self.changes.new.otherwise)
        self._declare_domains()
        self._keep_words_of_dropped_columns()
        rules = sorted([*self.rule_lines.values(), *self.added], key=lambda line: line.place)
        rules = [line for line in rules if line not in self.removed]
        fields = [line for line in self.field_lines.values() if line not in self.removed]
        self._label(rules)
        if any("" in cells for cells in self.typed) and blank_of(self.block) == "above":
            self._keep_repeated_cells(rules)
        plan = self.plan
        plan.rows, plan.columns = (fields, rules) if self.layout.by_columns else (rules, fields)
        return plan

    def _edit_section(self, section: Section) -> None:
        rows, old = self.changes.section(section), self.changes.old.section(section)
        headings = [n for n, opened in self.layout.section_rows.items() if opened is section]
        if old and not rows:
            self.removed |= {self.rows[number] for number in headings}
        place: float = self.end + 1
        is_headed = bool(headings)
        if old:
            place, is_headed = self._place(old[0]) - 0.5, self._is_headed(old[0])
        elif headings or (section is Section.RULES and not self.layout.by_columns):
            place = (headings or [self.block.rows[0].number])[0] + 0.5
        elif rows and self._has_sections and not any(map(self._looks_open, rows)):
            text = HEADINGS[self.changes.old.language][section][0]
            header = self.block.rows[0]
            left = [c for c in self.plan.old_columns if header.at(c.old) and c not in self.removed]
            self.section_lines.append(line := self._add(place))
            self._set(line, left[0], text)
            is_headed = True
        for row in rows:
            if row.old and row.stays:
                line = self.rule_lines[self._place(row.old)]
                place, is_headed = line.old + 0.25, self._is_headed(row.old)
            else:
                line = self._add(place, row.old)
            self._fill(line, row, is_headed)

    @property
    def _has_sections(self) -> bool:
        return self.layout.kind == "plain" and not self.layout.by_columns

    def _looks_open(self, row: RowChange) -> bool:
        """Under `missing rules`, an action with no X mark would be read as no action."""
        action = row.rule.action
        return action is not None and not set(self._outcomes(action)) - {"", "-"}

    def _fill(self, line: Line, row: RowChange, is_headed: bool) -> None:
        rule, old = row.rule, row.old
        for at, field in enumerate(self.conditions):
            if not old or rule.cells[at].test != old.cells[at].test:
                text = self.spellings[field.position].cell(rule.cells[at])
                self._set(line, self._field_line(field), text)
        if rule.action:
            for field in self.outputs:
                if row.changes_outcome(name := self._output(field)):
                    text = self.spellings[field.position].outcome(name, rule.action)
                    self._set(line, self._field_line(field), text)
        elif not old and (rule.section is Section.MISSING or not is_headed):
            self._set_outputs(line, [OPEN_MARKS[rule.section]] * len(self.outputs))
        for field, more in zip(self.notes, self._added_notes(row), strict=False):
            typed = ""
            if old:
                typed = field.cells[self.indexes[old.number - 1]]
            elif rule.action and self.fallback is not None and not self.changes.new.otherwise:
                more = field.cells[self.fallback] or more  # this row takes the place of that one
            if more:
                self._set(line, self._field_line(field), f"{typed}; {more}" if typed else more)

    def _added_notes(self, row: RowChange) -> list[str]:
        """For each column of notes, what the rule takes over from that column of other rules."""
        added = row.rule.note.removeprefix(row.old.note if row.old else "").removeprefix("; ")
        if not added or len(self.notes) < 2:
            return [added, *[""] * len(self.notes)]
        parts = set(row.rule.note.split("; "))
        sources = [
            [field.cells[self.indexes[rule.number - 1]].split("; ") for field in self.notes]
            for rule in (*self.changes.removed, *self.changes.old.rows)
            if parts.issuperset(rule.note.split("; "))
        ]
        columns: list[list[str]] = [[] for _field in self.notes]
        for part in dict.fromkeys(added.split("; ")):
            homes = ([at for at, cell in enumerate(cells) if part in cell] for cells in sources)
            for at in next(filter(None, homes), [0]):
                columns[at].append(part)
        return ["; ".join(column) for column in columns]

    def _edit_otherwise(self, action: Action | None) -> None:
        settings = [row for key, _value, row in self.block.settings if key == "otherwise"]
        if settings and action:
            self._set_setting(settings[0], self._with_commas(action_text(action)))
        elif settings:
            self.removed.add(self.rows[settings[0].number])
        elif self.fallback is not None and not action:
            self.removed.add(self.rule_lines[self.layout.places[self.fallback]])
        elif self.fallback is not None and action:
            line = self.rule_lines[self.layout.places[self.fallback]]
            self._set_outputs(line, self._outcomes(action))
        elif action:
            line = self._add(self.end + 1)
            for order, at in enumerate(self.changes.kept):
                text = "-" if order else OTHERWISE[0]
                self._set(line, self._field_line(self.conditions[at]), text)
            self._set_outputs(line, self._outcomes(action))

    def _declare_domains(self) -> None:
        # A cell that is gone may have been all that made an input nullable.
        domains = {n: with_null(domain_text(d), d) for n, d in self.changes.domains.items()}
        for key, _value, row in self.block.settings:
            word, _space, name = key.partition(" ")
            if word == "input" and without_backticks(name) in domains:
                self._set_setting(row, domains.pop(without_backticks(name)))
        names = [*(read_heading(f).name for f in self.conditions), *map(output_name, self.outputs)]
        for name, field in zip(names, self.conditions + self.outputs, strict=True):
            if name in domains:
                row, at = field.heading_cell
                heading = f"{cut_at_colon(row.at(at))[0]}: {self._with_commas(domains[name])}"
                for same in self._repeats(row):
                    self.plan.texts[same, self.plan.old_columns[at]] = heading

    def _keep_words_of_dropped_columns(self) -> None:
        """The word of a band or a section moves on to the next column."""
        bands = [self.block.band.number] if self.block.band else []
        for number in [] if self.layout.by_columns else [*bands, *self.layout.section_rows]:
            row, word = self.plan.old_rows[number], ""
            for column in self.plan.old_columns:
                if word and not row.at(column.old):
                    self.plan.texts[self.rows[number], column] = word
                word = (row.at(column.old) or word) if column in self.removed else ""

    def _keep_repeated_cells(self, lines: list[Line]) -> None:
        """An empty cell is written out once the rule before it says something else."""
        rules = {self.layout.places[at]: at for at in self.indexes}
        lines = [line for line in lines if line.old in rules and line not in self.section_lines]
        for field, typed in zip(self.conditions, self.typed, strict=True):
            before, column = None, self._field_line(field)
            for line in lines:
                given, at = self.plan.texts.get(self._key(line, column)), rules[line.old]
                text = given or field.cells[at]
                if not given and not typed[at] and text != before:
                    self._set(line, column, text)
                before = text

    def _label(self, lines: list[Line]) -> None:
        """A new rule gets the next label. Old ones keep theirs, unless labels must be 1, 2, 3."""
        layout, header = self.layout, self.block.rows[0]
        if layout.by_columns:
            old, holders = {at: header.at(at) for at in layout.places}, self._repeats(header)
        elif (at := layout.label_column) is not None:
            old = {number: self.plan.old_rows[number].at(at) for number in layout.places}
            holders = [self.field_lines[at]]
        else:
            return
        old = {at: text for at, text in old.items() if text and normalize(text) not in OTHERWISE}
        labels = next_labels(["0"] if layout.must_count else [*old.values()])
        for line in lines:
            is_due = line.is_new or (layout.must_count and line.old in old)
            if is_due and line not in self.section_lines:
                label = next(labels)
                for holder in holders if line.is_new or label != old[line.old] else ():
                    self._set(line, holder, label)

    def _repeats(self, row: Row) -> list[Line]:
        """The row, and those that say it again: a repeated header, or `Actions` and the labels."""
        skipped = self.layout.fields[0].heading_cell[1] + 1 if self.layout.by_columns else 0
        if row is not self.block.rows[0]:
            return [self.rows[row.number]]
        rows = (other for other in self.block.rows if other.cells[skipped:] == row.cells[skipped:])
        own = {field.heading_cell[0].number for field in self.layout.fields} - {row.number}
        return [self.rows[other.number] for other in rows if other.number not in own]

    def _spelling(self, field: SheetColumn) -> Spelling:
        old = self.changes.old
        texts = [field.cells[at] for at in self.indexes]
        if field.role == "input":
            at = [other is field for other in self.conditions].index(True)
            tests = [rule.cells[at].test for rule in old.rows]
            return Spelling(
                old, field, zip(tests, texts, strict=True), old.conditions[at].is_yes_no
            )
        actions = [*zip((rule.action for rule in old.rows), texts, strict=True)]
        actions += [] if self.fallback is None else [(old.otherwise, field.cells[self.fallback])]
        name = self._output(field)
        return Spelling(old, field, [(a.expr(name), text) for a, text in actions if a])

    def _output(self, field: SheetColumn) -> str:
        old = self.changes.old
        return next(iter(old.outputs)) if old.grid else output_name(field)

    def _outcomes(self, action: Action) -> list[str]:
        return [self.spellings[f.position].outcome(self._output(f), action) for f in self.outputs]

    def _place(self, rule: Rule) -> int:
        return self.layout.places[self.indexes[rule.number - 1]]

    def _is_headed(self, rule: Rule) -> bool:
        return self.layout.sections[self.indexes[rule.number - 1]] is not Section.RULES

    def _field_line(self, field: SheetColumn) -> Line:
        row, column = field.heading_cell
        return self.field_lines[row.number if self.layout.by_columns else column]

    def _add(self, place: float, moved: Rule | None = None) -> Line:
        """A new line looks like the last rule."""
        places = [self.layout.places[at] for at in self.indexes[-1:]] or [self.end]
        old = self._place(moved) if moved else places[0]
        self.added.append(Line(old, place, stays=False, is_new=not moved))
        return self.added[-1]

    def _set(self, rule: Line, field: Line, text: str) -> None:
        self.plan.texts[self._key(rule, field)] = text

    def _key(self, rule: Line, field: Line) -> tuple[Line, Line]:
        return (field, rule) if self.layout.by_columns else (rule, field)

    def _set_outputs(self, line: Line, texts: list[str]) -> None:
        for field, text in zip(self.outputs, texts, strict=True):
            self._set(line, self._field_line(field), text)

    def _set_setting(self, row: Row, value: str) -> None:
        key = "" if row.texts[1:] else f"{cut_at_colon(row.texts[0])[0]}: "
        column = self.plan.outside[row.number][row.cells.index(row.texts[-1])]
        self.plan.texts[self.rows[row.number], column] = key + value

    def _with_commas(self, text: str) -> str:
        return with_decimal_commas(text) if self.block.sheet.decimal_commas else text


def _columns(*rows: Row) -> list[Line]:
    return [Line(at, at) for at in range(max(len(row.cells) for row in rows))]

"""Reading dojo text: staircases of questions and their rows, with prose around them."""

import re
from contextlib import suppress

from dtengine.errors import TableError, located
from dtengine.feel import unquote
from dtengine.files import as_utf8, decode
from dtengine.formats.common import (
    DASHES,
    SETTINGS,
    Document,
    NoTableError,
    RawColumn,
    RawState,
    RawTable,
    Text,
    bind_table,
    check_version,
    input_name,
    masked,
    read_column,
    read_row,
    source_in,
    split_outside,
)
from dtengine.formats.dojo.detection import looks_like_table
from dtengine.formats.dojo.doubts import row_doubt, setting_doubt
from dtengine.formats.dojo.lines import RULED, SECTIONS, Line, is_cell, is_row, lines
from dtengine.i18n import _
from dtengine.model import Section
from dtengine.position import NOWHERE, Position
from dtengine.text import excerpt, normalize, with_suggestion

_DIRECTIVES = (*SETTINGS, "input", "output", "states", "rules")
_SHORT = 20_000  # bytes; long prose is slow to read

Declarations = list[tuple[str, Text]]


def read(data: bytes, file: str) -> Document:
    page = list(lines(decode(data, file), file))
    reader = _Reader()
    for line, following in zip(page, [*page[1:], None], strict=False):
        with located(line.position):
            reader.take(line, following)
    return Document(file, data, reader.finish(file))


def holds_tables(data: bytes, file: str) -> bool:
    """Whether it looks like a table, or is short and can be read as one."""
    if file.lower().endswith(".dt") or looks_like_table(decode(data := as_utf8(data), file)):
        return True
    with suppress(TableError):
        tables = read(data, file).tables if len(data) < _SHORT else []
        return any(_is_fed(raw) or bind_table(raw) for raw in tables)
    return False


def _is_fed(raw: RawTable) -> bool:
    return bool(raw.rows) and any(source_in(domain.text) for _name, domain in raw.inputs)


class _Reader:
    def __init__(self) -> None:
        self.tables: list[tuple[RawTable, Declarations]] = []
        self.open: RawTable | None = None  # the table that rows now belong to
        self.section = Section.RULES
        # What stands above the next staircase. A `name: domain` line may yet turn out to be prose.
        self.next = RawTable(NOWHERE)
        self.candidates: Declarations = []
        self.values: set[str] = set()  # declared ones, which can begin a row
        # Each line of prose, with how many tables stand above it, and whether it touches the last.
        self.prose_lines: list[tuple[Line, int, bool]] = []
        self.orphan: Line | None = None  # the first row that belongs to no table

    def take(self, line: Line, following: Line | None) -> None:
        table = self.open
        if line.text.startswith("@"):
            self.directive(line)
        elif table and (heading := line.heading):
            self.open_section(table, line, *heading)
        elif table and table.columns and not table.rows and (step := line.step):
            if step[0] != len(table.columns):
                raise TableError(
                    _("this step of the staircase needs {n} `|` before it", n=len(table.columns))
                )
            table.columns.append(read_column(step[1], line.position))
        elif following and self.tops_staircase(line, following):
            self.open_table([read_column(line.text, line.position)], line)
        elif table and (action := self.bulleted_action(table, line)):
            above = table.rows[-1]
            row = read_row(f"* {action}", self.section, line.position)
            above.then, above.note = row.then, row.note or above.note
            above.action_line = line.position
        elif not self.is_row(line):
            self.prose(line)
        elif table:
            table.rows.append(read_row(line.text, self.section, line.position))
        else:
            self.orphan = self.orphan or line

    def is_row(self, line: Line) -> bool:
        width = len(self.tables[-1][0].columns or ()) if self.tables else None
        return is_row(line, width, bool(self.open) and line.touches, self.values)

    def tops_staircase(self, line: Line, following: Line) -> bool:
        if "|" in line.mask or (self.open and line.touches and line.has_action):
            return False
        if step := following.step:
            return step[0] == 1 or "?" in line.mask
        # A table of one column has no second step to show that it is a table.
        declared = (name for name, _domain in self.candidates + self.next.inputs)
        computes = not line.declaration and (
            self.next.states or any(_mentions(normalize(line.text), name) for name in declared)
        )
        if not (computes or "?" in line.mask) or (self.open and self.is_row(line)):
            return False
        return bool(following.heading) or is_row(following, 1, False, self.values)

    def bulleted_action(self, table: RawTable, line: Line) -> str | None:
        """An action on the line after its cells, as a web page lays it out."""
        if not table.columns or not table.rows or table.rows[-1].then is not None:
            return None
        bullet = re.fullmatch(r"([*•◦·‣▪–-])\s+(.+)", line.text)
        if bullet and bullet[1] in DASHES:  # which may well be the next row's first cell
            could_be_row = len(table.columns) < 2 or "|" in line.mask or line.has_action
            return None if could_be_row or is_cell(bullet[2].split()[0], self.values) else bullet[2]
        return bullet[2] if bullet else None

    def prose(self, line: Line) -> None:
        if self.open and line.text.startswith(tuple(dash * 2 for dash in DASHES)):
            heading = line.text.strip(RULED + " ")
            message = _("there is no section `{name}`", name=excerpt(heading))
            raise TableError(with_suggestion(message, heading, SECTIONS))
        self.prose_lines.append((line, len(self.tables), bool(self.open) and line.touches))
        self.open = None
        if declaration := line.declaration:
            self.candidates.append(declaration)
            self.add_values(declaration[1].text.partition("[")[2])

    def add_values(self, listed: str) -> None:
        self.values.update(re.findall(r"(?:^|,)\s*([^\W\d]\w*)", normalize(listed)))

    def directive(self, line: Line) -> None:
        word, value = re.findall(r"@(\w*)\s*:?\s*(.*)", line.text)[0]
        word, position = word.lower().replace("neighborhood", "neighbourhood"), line.position
        if word not in _DIRECTIVES:
            message = _("there is no directive `@{name}`", name=excerpt(word))
            raise TableError(with_suggestion(message, word, _DIRECTIVES))
        if self.open and line.touches:
            raise _misplaced(position)
        self.open, self.next.position = None, position
        if word == "rules":  # stands in for the staircase of a table with no columns
            self.open_table([], line)
        elif word == "states":
            self.add_values(value)
            self.next.states += [
                _state(part, position) for part in split_outside(value.strip("{}"), ",")
            ]
        elif word in ("input", "output"):
            self.add_values(value.partition("[")[2])
            declaration = line._replace(text=value, mask=masked(value)).declaration
            declarations = self.next.inputs if word == "input" else self.next.outputs
            declarations.append(declaration or (value, Text("any", position)))
        elif word in self.next.settings:
            raise TableError(_("`{name}` is declared twice", name=f"@{word}"))
        else:
            self.next.settings[word] = Text(value, position.after(word).find(value))
            check_version(self.next.settings.get("format"))

    def open_table(self, columns: list[RawColumn], line: Line) -> None:
        self.open, self.next = self.next, RawTable(NOWHERE)
        self.open.position, self.open.columns = line.position, columns
        self.tables.append((self.open, self.candidates))
        self.candidates, self.section = [], Section.RULES

    def open_section(self, table: RawTable, line: Line, section: Section, language: str) -> None:
        if any(row.section is section for row in table.rows):
            raise TableError(_("this section was opened before; keep its rows together"))
        self.section, table.headings[section] = section, line.position
        table.settings.setdefault("language", Text(language, line.position))

    def finish(self, file: str) -> list[RawTable]:
        if not self.tables and self.next.position == NOWHERE:
            where = self.orphan.position if self.orphan else Position(file, 1)
            raise NoTableError(_("no table here: a staircase of questions, then its rows"), where)
        if self.orphan:
            message = _("this looks like a row, but no staircase or row stands right above it")
            raise TableError(message, self.orphan.position)
        if self.next.position != NOWHERE:
            raise _misplaced(self.next.position)
        for raw, candidates in self.tables:
            used = _expressions(raw) if candidates else ""
            raw.inputs += [(name, domain) for name, domain in candidates if _mentions(used, name)]
            raw.unused = [name for name, _domain in candidates if not _mentions(used, name)]
            raw.inputs.sort(key=lambda declaration: declaration[1].position.line or 0)
        tables = [raw for raw, _candidates in self.tables]
        self.record_doubts(tables)
        return tables

    def record_doubts(self, tables: list[RawTable]) -> None:
        declarations = {text.position.line for raw in tables for _name, text in raw.inputs}
        for line, above, touches in self.prose_lines:
            if line.position.line in declarations:
                continue
            table = tables[above - 1 if touches or above == len(tables) else above]
            guess = setting_doubt(line, table)
            if above and not guess:
                guess = row_doubt(line, table := tables[above - 1], self.values, touches)
            table.guesses += [guess] if guess else []


def _misplaced(position: Position) -> TableError:
    return TableError(_("lines that begin with `@` belong above their table's staircase"), position)


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?<!\w\.){re.escape(normalize(name))}(?!\w)", text))


def _expressions(raw: RawTable) -> str:
    """All the text in which a table can use an input's name."""
    texts = [column.expression or input_name(column.question) for column in raw.columns or ()]
    texts += [str(row.when) for row in raw.rows if re.search(r"[^\W\d]", str(row.when))]
    actions = [row.then or "" for row in raw.rows] + [raw.settings.get("otherwise", ("",))[0]]
    texts += [part.partition("=")[2] for action in actions for part in action.split(";")]
    return normalize(re.sub(r'"[^"\n]*"', "", "\n".join(dict.fromkeys(texts))))


def _state(text: str, position: Position) -> RawState:
    """`alive *`, or with a colour, `red R #d33`. A symbol such as `,` goes in quotes."""
    found = re.fullmatch(r'(.{1,100}?)[\s:=]+("\\?."|\S)(?:\s+(\S{2,}))?', text)
    if not found:
        raise TableError(_("write each state as a name and a symbol: `@states dead ., alive *`"))
    symbol = found[2] if len(found[2]) == 1 else unquote(found[2])
    return RawState(found[1], symbol, found[3] or "", position)

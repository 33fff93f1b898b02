"""Reading dojo text: staircases of questions and their rows, with prose around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import Position, TableError, located
from dtengine.expr.tokens import unquote
from dtengine.files import decode
from dtengine.formats import questions
from dtengine.formats.draft import SETTINGS, ColumnText, Draft, NoTableError, StateText, Text
from dtengine.formats.questions import read_column
from dtengine.formats.rows import DASHES, is_yes_no_cell, masked, read_row, split_outside, words
from dtengine.formats.settings import check_version
from dtengine.i18n import _
from dtengine.model.table import Section
from dtengine.text import excerpt, fold, suggesting

# The first spelling is the one that we write.
HEADINGS = {
    "en": {
        Section.RULES: ("rules",),
        Section.IMPOSSIBLE: ("impossible rules", "impossible rows", "impossible"),
        Section.MISSING: ("missing rules", "missing rows", "missing"),
    },
    "pt": {
        Section.RULES: ("regras",),
        Section.IMPOSSIBLE: ("regras impossíveis", "impossíveis"),
        Section.MISSING: ("regras que faltam", "regras faltantes", "regras em falta"),
    },
    "es": {
        Section.RULES: ("reglas",),
        Section.IMPOSSIBLE: ("reglas imposibles", "imposibles"),
        Section.MISSING: ("reglas que faltan", "reglas faltantes"),
    },
}
_SECTIONS = {
    fold(spelling): (section, language)
    for language, sections in HEADINGS.items()
    for section, spellings in sections.items()
    for spelling in spellings
}
_DIRECTIVES = (*SETTINGS, "input", "output", "states", "rules")
_DASHES = "".join(DASHES)
_STAIR = re.compile(r"((?:\|\s*)+)(.*)")
_STARTS_TEST = re.compile(
    r'-?\d+(\.\d+)?,?$|[<>≤≥"]|[=!]=?|[\[(\]]\s*[-\d]|null,?$|[a-z]+\(|\d+\.\.'
)


class Line(NamedTuple):
    text: str
    position: Position
    touches: bool  # no empty line parts it from the one above


def read(data: bytes, file: str) -> list[Draft]:
    lines = list(_lines(decode(data, file), file))
    reader = _Reader()
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        with located(line.position):
            reader.take(line, following)
    return reader.finish(file)


def _lines(text: str, file: str) -> Iterator[Line]:
    limits.LINES.enforce(text.count("\n"), Position(file))
    touches = False
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.replace("\u200b", "").replace("│", "|").strip()
        is_remark = re.match(r"#|//|--\s", line) and not _heading(line)
        if line.strip(_DASHES + "=_") or line in DASHES:  # not empty, and not a ruled line
            if not is_remark:
                yield Line(line, Position(file, number), touches)
                touches = True
        else:
            touches = False


def _heading(text: str) -> tuple[Section, str] | None:
    return _SECTIONS.get(fold(text.strip(_DASHES + ":#= \t\xa0"))) if len(text) < 200 else None


def _stair(line: Line | None) -> tuple[int, str] | None:
    """A step of the staircase: its number of bars, and its text."""
    found = _STAIR.fullmatch(line.text) if line else None
    return (found[1].count("|"), found[2]) if found and "|" not in masked(found[2]) else None


def _declaration(text: str, position: Position) -> tuple[str, Text] | None:
    colon = masked(text).find(":")
    name, domain = text[:colon].strip().strip("`"), text[colon + 1 :].strip()
    return (name, Text(domain, position)) if colon > 0 and domain else None


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(fold(name))}(?!\w)", text))


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.offers: list[list[tuple[str, Text]]] = []  # each table's `name: domain` lines
        self.next = Draft(Position())  # gathers what stands above the next staircase
        self.offered: list[tuple[str, Text]] = []
        self.table: Draft | None = None  # the table that rows now belong to
        self.section = Section.RULES
        self.known_words: set[str] = set()  # declared values, which may begin a row
        self.stray: Line | None = None

    def take(self, line: Line, following: Line | None) -> None:
        stair, below = _stair(line), _stair(following)
        table = self.table
        if line.text.startswith("@"):
            self.directive(line)
        elif table and (heading := _heading(line.text)):
            self.open_section(table, line, *heading)
        elif table and table.columns and stair and not table.rows and self.is_step(table, *stair):
            table.columns.append(read_column(stair[1], line.position))
        elif below and below[0] == 1 and "|" not in masked(line.text) and not self.has_star(line):
            self.open_table([read_column(line.text, line.position)], line)
        elif table and (action := self.bulleted_action(table, line)):
            above = table.rows[-1]
            row = read_row(f"{above.when} * {action}", self.section, above.position)
            above.then, above.note = row.then, row.note or above.note
        elif self.is_row(line):
            if table:
                table.rows.append(read_row(line.text, self.section, line.position))
            else:
                self.stray = self.stray or line
        elif self.is_lone_column(line, following):
            self.open_table([read_column(line.text, line.position)], line)
        else:
            self.prose(line)

    def is_step(self, table: Draft, bars: int, text: str) -> bool:
        wanted = len(table.columns or ())
        if bars != wanted and (wanted > 1 or bars > 1):
            raise TableError(_("this step of the staircase needs {n} bars before it", n=wanted))
        return (bars == wanted and not _STARTS_TEST.match(text.split(" ")[0])) or "?" in masked(
            text
        )

    def has_star(self, line: Line) -> bool:
        """Whether this is a row with an action, though it stands above a line with a bar."""
        row = read_row(line.text, self.section, line.position)
        return bool(self.table and row.then is not None and line.touches)

    def is_cell(self, word: str) -> bool:
        known = fold(word.rstrip(",")) in self.known_words
        return known or is_yes_no_cell(word) or bool(_STARTS_TEST.match(word))

    def is_row(self, line: Line, width: int | None = None) -> bool:
        """Errs towards yes: prose taken for a row is an error, but the reverse loses a rule."""
        if width is None and self.drafts:
            width = len(self.drafts[-1].columns or ())
        row = read_row(line.text, self.section, line.position)
        assert isinstance(row.when, str)
        starred, inside = row.then is not None, bool(self.table and line.touches)
        barred = split_outside(row.when, "|")
        if len(barred) > 1:
            return (
                starred
                or inside
                or not barred[0]
                or len(barred) == width
                or self.is_cell(barred[0])
            )
        if starred and (inside or (width in (1, len(words(row.when))) and row.when)):
            return True
        cells = [self.is_cell(word) for word in words(row.when)]
        if not cells:
            return starred and (width == 0 or "=" in line.text)
        if not starred and (row.when.endswith("?") or _declaration(row.when, line.position)):
            return all(cells[:2]) and len(cells) > 1
        return (cells[0] and (starred or inside or all(cells[:2]))) or sum(cells) * 2 > len(cells)

    def is_lone_column(self, line: Line, following: Line | None) -> bool:
        asks = "?" in masked(line.text)
        declared = [name for name, _domain in self.offered + self.next.inputs]
        uses = self.next.states or any(_mentions(fold(line.text), name) for name in declared)
        if not following or not (asks or (uses and not _declaration(line.text, line.position))):
            return False
        return bool(_heading(following.text)) or self.is_row(following, 1)

    def bulleted_action(self, table: Draft, line: Line) -> str | None:
        """An action on the line after its cells, as a web page lays it out."""
        bullet = re.fullmatch(r"([*•◦·‣▪–-])\s+(.+)", line.text)
        if not bullet or not table.columns or not table.rows or table.rows[-1].then is not None:
            return None
        could_be_cells = len(table.columns) < 2 or "|" in line.text or self.has_star(line)
        if bullet[1] in DASHES and (could_be_cells or self.is_cell(bullet[2].split()[0])):
            return None
        return bullet[2]

    def prose(self, line: Line) -> None:
        if self.table and re.match(rf"[{_DASHES}]{{2}}", line.text):
            heading = line.text.strip(_DASHES + " ")
            message = _("there is no section `{name}`", name=excerpt(heading))
            known = [s[0] for sections in HEADINGS.values() for s in sections.values()]
            raise TableError(suggesting(message, heading, known))
        self.table = None
        if declaration := _declaration(line.text, line.position):
            self.offered.append(declaration)
            self.learn(line.text)

    def learn(self, declaration: str) -> None:
        listed = re.search(r"\[(.*)", fold(declaration))
        self.known_words.update(re.findall(r"(?:^|,)\s*([^\W\d]\w*)", listed[1]) if listed else ())

    def directive(self, line: Line) -> None:
        word, value = re.findall(r"@(\w*)\s*:?\s*(.*)", line.text)[0]
        word, position = word.lower().replace("neighborhood", "neighbourhood"), line.position
        if word not in _DIRECTIVES:
            message = _("there is no directive `@{name}`", name=excerpt(word))
            raise TableError(suggesting(message, word, _DIRECTIVES))
        if self.table and line.touches:
            raise _misplaced(position)
        self.table = None
        self.next.position = position
        if word == "rules":
            self.open_table([], line)
        elif word == "states":
            self.learn(f"[{value}")
            self.next.states += [
                _state(part, position) for part in split_outside(value.strip("{}"), ",")
            ]
        elif word in ("input", "output"):
            self.learn(value)
            declaration = _declaration(value, position) or (value, Text("any", position))
            (self.next.inputs if word == "input" else self.next.outputs).append(declaration)
        elif word in self.next.settings:
            raise TableError(_("`{name}` is declared twice", name=f"@{word}"))
        else:
            self.next.settings[word] = Text(value, position)
            check_version(self.next.settings.get("format"))

    def open_table(self, columns: list[ColumnText], line: Line) -> None:
        self.table, self.next = self.next, Draft(Position())
        self.table.position, self.table.columns = line.position, columns
        self.drafts.append(self.table)
        self.offers.append(self.offered)
        self.offered, self.section = [], Section.RULES

    def open_section(self, table: Draft, line: Line, section: Section, language: str) -> None:
        if any(row.section is section for row in table.rows):
            raise TableError(_("this section was opened before; keep its rows together"))
        self.section = section
        table.settings.setdefault("language", Text(language, line.position))

    def finish(self, file: str) -> list[Draft]:
        if not self.drafts and not self.next.position.line:
            where = self.stray.position if self.stray else Position(file, 1)
            raise NoTableError(_("no table here: a staircase of questions, then its rows"), where)
        if self.stray:
            message = _("this looks like a row, but no staircase or row stands right above it")
            raise TableError(message, self.stray.position)
        if self.next.position.line:
            raise _misplaced(self.next.position)
        for draft, offered in zip(self.drafts, self.offers, strict=True):
            used = _expressions(draft) if offered else ""
            draft.inputs += [(name, domain) for name, domain in offered if _mentions(used, name)]
            draft.inputs.sort(key=lambda declaration: declaration[1].position.line or 0)
        return self.drafts


def _misplaced(position: Position) -> TableError:
    return TableError(_("lines that begin with `@` belong above their table's staircase"), position)


def _expressions(draft: Draft) -> str:
    """All the text in which a table can use an input's name."""
    texts = [c.expression or questions.input_name(c.question) for c in draft.columns or ()]
    texts += [str(row.when) for row in draft.rows]
    actions = [row.then or "" for row in draft.rows] + [draft.settings.get("otherwise", ("",))[0]]
    texts += [part.partition("=")[2] for action in actions for part in action.split(";")]
    return fold(re.sub(r'"[^"\n]*"', "", "\n".join(dict.fromkeys(texts))))


def _state(text: str, position: Position) -> StateText:
    """`alive *`, or with a colour, `red R #d33`. A symbol such as `,` goes in quotes."""
    found = re.fullmatch(r'(.+?)\s*[\s:=]\s*("\\?."|\S)(?:\s+(\S{2,}))?', text)
    if not found:
        raise TableError(_("write each state as a name and a symbol: `@states dead ., alive *`"))
    symbol = found[2] if len(found[2]) == 1 else unquote(found[2])
    return StateText(found[1], symbol, found[3] or "", position)

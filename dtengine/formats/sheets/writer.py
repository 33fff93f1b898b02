"""A table as rows of text, for CSV, xlsx and Markdown alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from dtengine import feel
from dtengine.errors import DtengineError
from dtengine.feel import NATIVE, Expr, Kind, Literal, Name
from dtengine.formats.common import QUOTED, Document, bind_table, with_text, writing
from dtengine.formats.dojo import HEADINGS, SECTIONS
from dtengine.formats.sheets.inference import MARKS, misreading
from dtengine.formats.sheets.layout import OTHERWISE
from dtengine.i18n import N_, _
from dtengine.model import Cell, Condition, Domain, Rule, Section, Table
from dtengine.text import normalize, printable

RESERVED = {*OTHERWISE, *SECTIONS, *MARKS}
_CHAIN = re.compile(r"(?!\d{4}-\d\d-\d\d$)\d+( ?[-–/] ?\d+){2,}")  # like a telephone number


def preamble(table: Table) -> list[str]:
    """The lines above the header: settings, states, and inputs that head no column."""
    lines = [f"{key}: {value}" for key, value in writing.settings(table).items()]
    if table.grid:
        lines += [f"state {s.name}: {s.symbol} {s.colour}" for s in table.grid.states]
    else:
        headed = _headed(table)
        above = {name: domain for name, domain in table.inputs.items() if name not in headed}
        lines += [
            f"input {feel.name_text(n)}: {domain_text(domain)}" for n, domain in above.items()
        ]
    return [_one_line(line) for line in lines]


def rows(table: Table) -> list[list[str]]:
    """The header, and the rules under it."""
    headed = _headed(table)
    headings = [_heading(table, condition, headed) for condition in table.conditions]
    for name, domain in table.outputs.items():
        declaration = "" if table.grid else f": {domain_text(domain)}"
        headings.append(f"* {feel.name_text(name)}{declaration}")
    found = [[*headings, "note"], *_body(table)]
    width = len(headings) + (any(row.note for row in table.rows) or len(headings) < 2)
    return [[_one_line(text) for text in [*row, *[""] * width][:width]] for row in found]


def losses(tables: Sequence[Table], reread: Callable[[Table], Document]) -> list[str]:
    """What a sheet cannot hold. Each table is read back, so that every loss is found."""
    found: list[str] = []
    for table in tables:
        try:
            for raw in reread(table).tables:
                back = bind_table(raw, {name: r.source for name, r in table.requires.items()})
                message = N_("`{table}` will read back with a guess: {guess}")
                guesses = (guess.message for guess in back.guesses if not guess.warning)
                found += (_(message, table=table.name, guess=guess) for guess in guesses)
        except DtengineError as error:
            message = _(
                "`{table}` will not read back: {cause}", table=table.name, cause=error.message
            )
            found.append(message)
    return found


def _headed(table: Table) -> set[str]:
    """The inputs that are declared in a heading: those that are, as they stand, just one column."""
    plain = [c.expr.name for c in table.conditions if isinstance(c.expr, Name)]
    asked = {c.expr.name for c in table.conditions if isinstance(c.expr, Name) and _is_named(c)}
    return {name for name, count in Counter(plain).items() if count == 1 and name in asked}


def _is_named(condition: Condition) -> bool:
    return not condition.question or (condition.is_free and condition.is_yes_no)


def _heading(table: Table, condition: Condition, headed: set[str]) -> str:
    question, expr = condition.question, condition.expr
    if not question and isinstance(expr, Name) and expr.name in headed and not table.grid:
        return f"{feel.name_text(expr.name)}: {domain_text(table.inputs[expr.name])}"
    if question and not re.fullmatch(r"[¿\w][^:*\"`“()\[\]{}]*\?", question):
        question = f"{feel.literal(question)}?"
    expression = writing.expression_text(table, condition)
    if not question and not isinstance(expr, Name) and feel.is_bare(expression):
        return f"({expression})"  # `d.month` alone would be read as the name of an input
    return f"{question} {expression}".strip()


def domain_text(domain: Domain) -> str:
    return domain.text or with_text(domain).text


def _body(table: Table) -> Iterator[list[str]]:
    section = Section.RULES
    for row in table.rows:
        if row.section is not section:
            section = row.section
            yield [HEADINGS[table.language][section][0]]
        yield [*(cell_text(table, cell) for cell in row.cells), *_outcomes(table, row), row.note]


def cell_text(table: Table, cell: Cell) -> str:
    """As it was typed, unless a sheet would read that in another way."""
    text = cell.text
    if _is_misread(text):
        return _bracketed(text)
    is_safe = table.dialect == NATIVE and normalize(text) not in RESERVED and text.isprintable()
    return text if is_safe else feel.unparse_test(cell.test)


def _is_misread(text: str) -> bool:
    return any(misreading(part) or _CHAIN.fullmatch(part.strip()) for part in text.split(","))


def _bracketed(text: str) -> str:
    def calculation(found: re.Match[str]) -> str:
        return f"({found[1]})" if found[1] and _is_misread(found[1]) else found[0]

    return re.sub(QUOTED + r"|(\d[\d.]*(?: ?[-–/] ?\d[\d.]*)+)", calculation, text)


def _outcomes(table: Table, row: Rule) -> list[str]:
    if not row.action:
        return ["?" if row.section is Section.MISSING else "" for _name in table.outputs]
    given = row.action.assignments
    return [
        outcome_text(table, name, given[name]) if name in given else "" for name in table.outputs
    ]


def outcome_text(table: Table, name: str, expr: Expr) -> str:
    value = expr.value if isinstance(expr, Literal) else None
    if table.grid and type(value) is int and 0 <= value < len(table.grid.states):
        return table.grid.states[value].name
    is_listed = expr.kind is Kind.TEXT and value in table.outputs[name].listed
    if is_listed and feel.is_bare(str(value)) and normalize(str(value)) not in RESERVED:
        return str(value)
    return _bracketed(feel.unparse(expr))


def _one_line(text: str) -> str:
    """XML cannot hold control characters, and in quoted text they are escaped by now."""
    return printable(" ".join(text.splitlines())).strip()

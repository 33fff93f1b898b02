"""Writing dojo text."""

import re
from collections.abc import Iterator, Sequence

from dtengine.feel import literal, name_text, names
from dtengine.formats.common import write_rows, writing
from dtengine.formats.dojo.lines import HEADINGS, is_cell
from dtengine.model import Condition, Section, State, Table


def write(tables: Sequence[Table]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(table)) for table in tables)


def _lines(table: Table) -> Iterator[str]:
    yield from (f"@{setting} {value}" for setting, value in writing.settings(table).items())
    if table.grid:
        yield f"@states {', '.join(map(_state, table.grid.states))}"
    declared = writing.declarations(table)
    used = {name for c in table.conditions if c.text for name in names(c.expr)}
    for name, domain in declared.get("inputs", {}).items():
        # A bare declaration counts only if an expression uses it.
        bare = name in used and name.isidentifier() and not re.search(r"[|*?]", domain)
        yield f"{'' if bare else '@input '}{name_text(name)}: {domain}"
    for name, domain in declared.get("outputs", {}).items():
        yield f"@output {name_text(name)}: {domain}"
    yield from staircase(table)
    if not table.conditions:
        yield "@rules"
    headings = HEADINGS[table.language]
    for place, section in enumerate(writing.sections(table) or [Section.RULES]):
        # One question with no row below it would be prose.
        if place or section is not Section.RULES or not table.rows:
            yield f"---- {headings[section][0]}"
        yield from write_rows(table, table.section(section))


def staircase(table: Table) -> Iterator[str]:
    return ("| " * step + _column(table, each) for step, each in enumerate(table.conditions))


def _column(table: Table, condition: Condition) -> str:
    question, expression = condition.question, writing.expression_text(table, condition)
    if question and not re.fullmatch(r"[¿\w][^|*\"`“()\[\]{}]*\?", question):
        question = f"{literal(question)}?"
    if not question and is_cell(expression, ()):  # else the step would be read as a row
        expression = f"({expression})"
    return f"{question}  {expression}".strip()


def _state(state: State) -> str:
    symbol = literal(state.symbol) if state.symbol in ',"`“\\()[]{}:=' else state.symbol
    return f"{state.name} {symbol} {state.colour}".rstrip()

"""A kata's reference: any clean table, as one that a group can write in dojo text."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from dtengine.analysis import inferred_domains
from dtengine.feel import NATIVE, Kind, Name, names
from dtengine.files import read_bytes
from dtengine.formats import load, loads
from dtengine.formats.common import write_rows
from dtengine.formats.dojo import writer
from dtengine.formats.dojo.lines import HEADINGS
from dtengine.judge.answers import output_kinds
from dtengine.model import Domain, Section, Table

_IMPLIED = ("@format ", "@name ", "@language ")


def load_reference(path: Path) -> Table:
    return _reference(path, read_bytes(path))


@lru_cache(maxsize=64)
def _reference(path: Path, _content: bytes) -> Table:
    return as_reference(load(path))


def as_reference(table: Table) -> Table:
    """With every input and output declared, and with no feeder: the group is given those values."""
    free = {name for c in table.conditions if c.is_free for name in names(c.expr)}
    declared = (*(d for n, d in table.inputs.items() if n not in free), *table.outputs.values())
    is_ready = table.grid or all(domain.text for domain in declared)
    if is_ready and table.dialect == NATIVE and not table.requires:
        return table
    inferred = inferred_domains(table)
    inputs = {
        name: domain if name in free else _declared(_given(table, name, inferred.get(name, domain)))
        for name, domain in table.inputs.items()
    }
    kinds = zip(table.outputs.items(), output_kinds(table), strict=True)
    outputs = {n: _declared(d if d.kind is kind else Domain(kind)) for (n, d), kind in kinds}
    text = writer.write([replace(table, inputs=inputs, outputs=outputs, requires={})])
    (read,) = loads(text, "reference.dt")
    return replace(read, position=table.position)


def _given(table: Table, name: str, domain: Domain) -> Domain:
    if required := table.requires.get(name):
        outputs = required.source.outputs
        own = outputs.get(required.path[0]) if required.path else next(iter(outputs.values()))
        return own if own and own.kind is domain.kind else Domain(domain.kind)
    return domain


def _declared(domain: Domain) -> Domain:
    return replace(domain, text=str(domain))


def has_free_questions(table: Table) -> bool:
    """They have no expression, so the group cannot find them, or what they rule out."""
    return any(column.is_free for column in table.conditions)


def given_columns(table: Table) -> int:
    """How many of its columns the starter has. The group finds only yes/no questions."""
    columns = enumerate(table.conditions, 1)
    given = [n for n, c in columns if c.kind is not Kind.BOOLEAN or isinstance(c.expr, Name)]
    return len(table.conditions) if table.hit.returns_many else max(given, default=1)


def table_text(table: Table, language: str, sections: Iterable[Section] = ()) -> str:
    """Dojo text, with a heading for the rules and for each of these sections."""
    headings = {s: f"---- {HEADINGS[language][s][0]}" for s in Section}
    top = writer.write([replace(table, rows=(), language=language)]).splitlines()[:-1]
    lines = [line for line in top if not line.startswith(_IMPLIED)]
    for section in Section:
        if section in (Section.RULES, *sections) or table.section(section):
            lines += [headings[section], *write_rows(table, table.section(section)), ""]
    return "\n".join(lines)

"""Giving a sheet's fields their types: as declared, or else as their cells show."""

from collections.abc import Container

from dtengine.errors import TableError, located
from dtengine.feel import KEYWORDS, Kind, Scope, is_bare, yes_or_no
from dtengine.formats.common import (
    DASHES,
    RawTable,
    Text,
    declared,
    listed_words,
    questions,
    read_domain,
    source_in,
)
from dtengine.formats.common.feeders import sources
from dtengine.formats.sheets import inference
from dtengine.formats.sheets.doubts import input_doubts, output_doubts, recapitalised
from dtengine.formats.sheets.headings import Heading, as_expression, read_heading, without_backticks
from dtengine.formats.sheets.layout import SheetColumn
from dtengine.formats.sheets.preamble import cut_at_colon
from dtengine.i18n import _
from dtengine.model import UNDECLARED, Guess
from dtengine.text import excerpt, normalize


def declare(raw: RawTable, conditions: list[SheetColumn], outputs: list[SheetColumn]) -> None:
    """Fills in the raw table's columns, inputs and outputs, and respells cells to suit."""
    if raw.states or _is_kata(raw, conditions):
        raw.columns = [questions.read_column(f.heading, f.position) for f in conditions]
        return
    headings = [read_heading(field) for field in conditions]
    known = [name for name, _domain in raw.inputs]
    known += [h.name for h in headings if h.domain or h.column.question or _is_plain(h.name)]
    scope = Scope(dict.fromkeys(known, Kind.ANY))
    headings = [as_expression(h, f, scope) for h, f in zip(headings, conditions, strict=True)]
    _require_distinct(headings, dict(raw.inputs))
    raw.columns = [heading.column for heading in headings]
    scope = Scope(dict.fromkeys([*known, *(h.name for h in headings if h.name)], Kind.ANY))
    for heading, field in zip(headings, conditions, strict=True):
        if heading.name:
            _input(raw, heading, field, scope, recapitalised(field, conditions))
    scope = _scope(raw, outputs)
    has_marks = any(field.is_marked and any(field.cells) for field in outputs)
    for field in outputs:
        _output(raw, field, scope, has_marks)


def output_name(field: SheetColumn) -> str:
    return without_backticks(field.name)


def _is_plain(name: str) -> bool:
    """Surely a name, unlike `a and b`."""
    return is_bare(name) and KEYWORDS.isdisjoint(name.lower().split())


def _is_kata(raw: RawTable, conditions: list[SheetColumn]) -> bool:
    asked = [questions.expression_for(field.heading) for field in conditions]
    return bool(asked) and all(asked) and not raw.inputs


def _require_distinct(headings: list[Heading], declared_above: Container[str]) -> None:
    """Two columns of one name are most often a mistake; an `input` row says that they are meant."""
    seen = set()
    for heading in (heading for heading in headings if heading.name):
        if heading.name in seen and heading.name not in declared_above:
            message = _("two columns are headed `{name}`", name=excerpt(heading.name))
            raise TableError(message, heading.column.position)
        seen.add(heading.name)


def _input(
    raw: RawTable, heading: Heading, field: SheetColumn, scope: Scope, harmless: set[str]
) -> None:
    cells = field.distinct()
    above = dict(raw.inputs).get(heading.name)
    if stated := (Text(heading.domain, field.domain_position) if heading.domain else above):
        text, position = stated
        with located(position):
            domain = UNDECLARED if source_in(text) else read_domain(text)
        spellings = inference.declared_input(heading.name, cells, domain, scope)
    elif heading.column.question and all(t in DASHES or yes_or_no(t) is not None for t in cells):
        return  # a free question, which needs no declaration
    else:
        text, spellings = inference.infer_input(cells, scope)
        raw.guesses.append(_inferred(heading.name, text, field))
    raw.guesses += input_doubts(heading.name, {c: cells[c] for c in spellings if c not in harmless})
    if heading.domain or not above:
        raw.inputs.append((heading.name, Text(text, field.position)))
    field.cells = [spellings.get(cell, cell) for cell in field.cells]


def _scope(raw: RawTable, outputs: list[SheetColumn]) -> Scope:
    """What outcomes may name: the inputs, and the values that the sheet itself declares."""
    fed = {name: UNDECLARED for name, _source in sources(raw)}  # their feeders are not read yet
    inputs = declared(raw.inputs, fed)
    stated = [
        (output_name(f), Text(cut_at_colon(f.heading)[1], f.domain_position)) for f in outputs
    ]
    domains = declared([(name, domain) for name, domain in stated if domain.text])
    values = listed_words([*inputs.values(), *domains.values()])
    return Scope({name: domain.kind for name, domain in inputs.items()}, values)


def _output(raw: RawTable, field: SheetColumn, scope: Scope, has_marks: bool) -> None:
    text = cut_at_colon(field.heading)[1]
    cells = {c: at for c, at in field.distinct().items() if c not in (*DASHES, "?", "?!")}
    may_be_boolean = normalize(text) in ("", "boolean")
    if field.is_marked and may_be_boolean and (cells or (has_marks and not text)):
        spellings = dict.fromkeys(("", *DASHES), "false") | dict.fromkeys(cells, "true")
        text = Kind.BOOLEAN
    elif text:
        spellings = inference.declared_output(output_name(field), cells, read_domain(text), scope)
    else:
        text, spellings = inference.infer_output(cells, scope)
        raw.guesses.append(_inferred(output_name(field), text, field))
        raw.guesses += output_doubts({c: cells[c] for c in spellings}, scope)
    raw.outputs.append((output_name(field), Text(text, field.position)))
    field.cells = [spellings.get(cell, cell) for cell in field.cells]


def _inferred(name: str, domain: str, field: SheetColumn) -> Guess:
    message = _(
        "`{name}: {domain}` was inferred from its cells", name=name, domain=excerpt(domain, 200)
    )
    return Guess(message, field.position)

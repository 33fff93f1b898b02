"""From one table of a sheet to a raw table."""

from dataclasses import dataclass
from functools import partial

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.feel import name_text
from dtengine.formats.common import DASHES, RawRow, RawState, RawTable, Text, check_version
from dtengine.formats.common.csv_dialect import with_decimal_points
from dtengine.formats.sheets.declarations import declare, output_name
from dtengine.formats.sheets.doubts import look_doubts
from dtengine.formats.sheets.empty_cells import fill_conditions
from dtengine.formats.sheets.headings import without_backticks
from dtengine.formats.sheets.layout import Layout, SheetColumn, require_headings
from dtengine.formats.sheets.preamble import Block, role
from dtengine.i18n import _
from dtengine.model import Guess, Section
from dtengine.position import Position
from dtengine.text import excerpt

# A rule with one of these in every output belongs to that section, wherever it stands.
OPEN_MARKS = {Section.MISSING: "?", Section.IMPOSSIBLE: "?!"}


@dataclass(kw_only=True)
class SheetTable(RawTable):
    block: Block  # these two are kept for editing
    layout: Layout


def raw_table(block: Block, layout: Layout) -> RawTable:
    if layout.error:
        raise layout.error
    raw = SheetTable(block.sheet.position(block.rows[0]), block=block, layout=layout.copy())
    _settings(raw, block, layout)
    conditions, outputs = layout.having("input"), layout.having("output")
    limits.COLUMNS.enforce(max(len(conditions), len(outputs)), raw.position)
    limits.ROWS.enforce(len(layout.sections), raw.position)
    require_headings(layout)
    if not outputs:
        raise TableError(_("this table has no output; head one `* name`"), raw.position)
    _record_guesses(raw, block, layout)
    if block.sheet.decimal_commas:
        _use_decimal_points(raw, [*conditions, *outputs])
    fallbacks = layout.fallbacks()
    raw.guesses += fill_conditions(block, layout)
    for field in conditions:
        field.cells = ["-" if rule in fallbacks else t for rule, t in enumerate(field.cells)]
    without_outputs = {rule for rule in range(len(layout.sections)) if _says_nothing(outputs, rule)}
    declare(raw, conditions, outputs)
    names = [name_text(output_name(field)) for field in outputs]
    located_columns = [*conditions, *outputs]
    notes = layout.having("note")
    for rule, section in enumerate(layout.sections):
        if section is Section.RULES:
            section = _marked_section(outputs, rule)
        place = partial(_place, located_columns, rule)
        position = layout.labels[rule] if layout.labels else place(0)
        is_open = rule in without_outputs and section is not Section.RULES
        then = "?" if is_open else _action(names, outputs, rule)
        if rule in fallbacks:
            _set(raw, "otherwise", Text(then or "?", place(len(conditions))))
            continue
        note = "; ".join(field.cells[rule] for field in notes if field.cells[rule])
        when = [field.cells[rule] for field in conditions]
        raw.rows.append(RawRow(section, position, when, then, note, locate=place))
    return raw


def _place(fields: list[SheetColumn], rule: int, column: int) -> Position:
    return fields[column].place(rule)


def _settings(raw: RawTable, block: Block, layout: Layout) -> None:
    for key, value, row in block.settings:
        position = block.sheet.position(row)
        word, _space, name = key.partition(" ")
        if word == "input":
            raw.inputs.append((without_backticks(name), Text(value, position)))
        elif word == "state":
            raw.states.append(RawState(name, value[0], value[1:], position))
        else:
            _set(raw, key, Text(value, position))
    raw.settings.pop("blank", None)  # it is about the sheet, and not the table
    check_version(raw.settings.get("format"))
    if layout.name:
        raw.settings.setdefault("name", Text(layout.name, raw.position))
    if layout.hit:
        _set(raw, "hit", Text(layout.hit, raw.position))


def _set(raw: RawTable, key: str, value: Text) -> None:
    if key in raw.settings:
        raise TableError(_("`{name}` is declared twice", name=key), value.position)
    raw.settings[key] = value


def _record_guesses(raw: RawTable, block: Block, layout: Layout) -> None:
    """Says what was left unread, and what was guessed from the order of the columns."""
    raw.guesses += [*layout.guesses, *look_doubts(block, layout)]
    for row in [*block.titles, *block.footer][:10]:
        title = excerpt(", ".join(row.texts))
        message = _("`{text}` was read as a title", text=title)
        raw.guesses.append(Guess(message, block.sheet.position(row)))
    for field in layout.having("note"):
        if role(field.heading) != "note":
            message = _("`{name}` was read as a note", name=field.name)
            raw.guesses.append(Guess(message, field.position))
    for field in () if layout.is_explicit else layout.having("output"):
        message = _("`{name}` was taken as an output", name=field.name)
        raw.guesses.append(Guess(message, field.position))


def _use_decimal_points(raw: RawTable, fields: list[SheetColumn]) -> None:
    changed = False
    for field in fields:
        spellings = {}
        for text, position in {field.heading: field.position, **field.distinct()}.items():
            with located(position):
                spellings[text] = with_decimal_points(text)
        changed |= any(text != spelling for text, spelling in spellings.items())
        field.heading = spellings[field.heading]
        field.cells = [spellings.get(text, text) for text in field.cells]
    if "otherwise" in raw.settings:
        text, position = raw.settings["otherwise"]
        with located(position):
            raw.settings["otherwise"] = Text(with_decimal_points(text), position)
    if changed:
        raw.guesses.append(Guess(_("a comma between digits was read as a decimal mark")))


def _marked_section(outputs: list[SheetColumn], rule: int) -> Section:
    said = {field.cells[rule] for field in outputs}
    return next((section for section, mark in OPEN_MARKS.items() if said == {mark}), Section.RULES)


def _says_nothing(outputs: list[SheetColumn], rule: int) -> bool:
    return all(field.cells[rule] in ("", "?", "?!", *DASHES) for field in outputs)


def _action(names: list[str], outputs: list[SheetColumn], rule: int) -> str:
    """An output with an empty cell or `-` is left out, and so is null."""
    given = [
        (n, f.cells[rule])
        for n, f in zip(names, outputs, strict=True)
        if f.cells[rule] not in DASHES
    ]
    if any(text in ("?", "?!") for _name, text in given):
        return "?"
    return "; ".join(f"{name} = {text}" for name, text in given if text)

"""Filling in a sheet's empty conditions, as the sheet or its user says."""

from collections.abc import Iterator

from dtengine.errors import TableError
from dtengine.formats.common import doubt
from dtengine.formats.common.blanks import blank_in
from dtengine.formats.sheets.layout import Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block
from dtengine.i18n import _
from dtengine.model import Guess, Section
from dtengine.text import excerpt, normalize


def blank_of(block: Block) -> str:
    """The sheet's own setting comes first: one flag may cover many files."""
    said = [normalize(value) for key, value, _row in block.settings if key == "blank"]
    return said[0] if said else blank_in(block.sheet.file)


def fill_conditions(block: Block, layout: Layout) -> list[Guess]:
    """The rule that says `otherwise` is left as it is. Returns what was assumed."""
    conditions, fallbacks = layout.having("input"), layout.fallbacks()
    rules = [rule for rule in range(len(layout.sections)) if rule not in fallbacks]
    empty = next(((f, rule) for f in conditions for rule in rules if not f.cells[rule]), None)
    if not empty:
        return []
    field, rule = empty
    match layout.blank or blank_of(block):
        case "any":
            for each in conditions:
                each.cells = [text or "-" for text in each.cells]
            return [Guess(_("an empty condition was read as any value"), field.place(rule))]
        case "above":
            for fallback in fallbacks - layout.headed_else:
                if not conditions[0].cells[fallback]:
                    message = _("`otherwise` is for the whole table, so it must begin its rule")
                    raise TableError(message, conditions[0].place(fallback))
            for each in conditions:
                _repeat(each, rules)
            message = _("an empty condition was read as the same as in the rule before")
            return [Guess(message, field.place(rule)), *_empty_outputs(layout)]
    message = _(
        "the cell under `{column}` is empty, which could mean any value, no, or the same as"
        " before; write `-` for any value, or read all such cells with `--blank any` (or the"
        " setting `blank: any`) or `--blank above`",
        column=excerpt(field.heading),
    )
    raise TableError(message, field.place(rule))


def _repeat(field: SheetColumn, rules: list[int]) -> None:
    text = ""
    for rule in rules:
        field.cells[rule] = text = field.cells[rule] or text
        if not text:
            message = _("this cell is empty, and no rule comes before it; write `-` for any value")
            raise TableError(message, field.place(rule))


def _empty_outputs(layout: Layout) -> Iterator[Guess]:
    for field in layout.having("output"):
        cells = [*zip(field.cells, layout.sections, strict=True)]
        if ("", Section.RULES) in cells and not field.is_marked:
            message = _(
                "this empty cell under `{column}` was read as null, and not as the one before it",
                column=excerpt(field.name),
            )
            place = field.place(cells.index(("", Section.RULES)))
            yield doubt(message, place, _("write its value, or `-` for null"))

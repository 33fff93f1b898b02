"""Telling a decision table from the other tables that a repository holds.

A sheet that looks like a decision table is always checked. If it cannot be read, that is an error.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from dtengine.errors import TableError
from dtengine.feel import yes_or_no
from dtengine.formats.common import DASHES, read_domain, source_in
from dtengine.formats.sheets.doubts import worded_bound
from dtengine.formats.sheets.layout import Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block, cut_at_colon
from dtengine.formats.sheets.sheet import Sheet
from dtengine.model import Section

_BOUND = re.compile(r"([<>≤≥])=?\s*-?[\d.,-]+$|[\[(\]]?\s*-?[\d.,-]+?\s*\.\.\s*-?\d|not\s*\(")
_LOOSE_BOUND = re.compile(r"\d{1,3} ?[-–] ?\d+|\d+ ?\+|(?:[<>]=*|=[<>]|[≤≥]) ?[\d.,]+ ?[^\W\d]*")
_ANY = ("*", "any", "qualquer", "cualquiera")
_FEW_VALUES = 12


def is_drools(sheet: Sheet) -> bool:
    """It has a `RuleTable`, and also a `RuleSet` or Drools' headings."""
    has_set = False
    for row, below in pairwise(sheet.rows):
        starts = [text[:9].lower() for text in row.cells if text[:1] in "rR"]
        has_set |= "ruleset" in starts
        if "ruletable" in starts and (has_set or {"CONDITION", "ACTION"} & {*below.cells}):
            return True
    return False


def looks_like_rules(block: Block, layout: Layout) -> bool:
    conditions = layout.having("input")
    return (
        layout.is_explicit
        or (bool(layout.hit) and layout.kind != "crosstab")  # data is often laid out as one
        or has_table_settings(block)
        or any(section is not Section.RULES for section in layout.sections)
        or any(_declares(field.heading) or field.is_cut_short for field in layout.fields)
        or any(_names_feeder(cut_at_colon(field.heading)[1]) for field in conditions)
        or any(_names_feeder(text) for key, text, _row in block.settings if key.startswith("input"))
        or any(_bounds(field) >= {"<", ">"} for field in conditions)
        or (bool(conditions) and _begins_like_rules(conditions, bool(layout.labels)))
    )


def looks_like_miswritten_rules(layout: Layout) -> bool:
    """Whether it would look like rules if it had `< 18` for `under 18`, and so on."""
    conditions = layout.having("input")
    cells = conditions[0].cells if conditions else []
    tests = [text for text in cells if _LOOSE_BOUND.fullmatch(text) or worded_bound(text)]
    has_open_end = not all(re.fullmatch(r"[\d –-]+", text) for text in tests)  # unlike `2019-20`
    if 2 * len(tests) > len(cells) > 1 and len(set(tests)) == len(tests) and has_open_end:
        return True
    dashed = [
        replace(f, cells=["-" if t.lower() in _ANY else t for t in f.cells]) for f in conditions
    ]
    return len(conditions) > 1 and _begins_like_rules(dashed, bool(layout.labels))


def has_table_settings(block: Block) -> bool:
    said = [(key, value) for key, value, _row in block.settings]
    return any(
        k in ("hit", "otherwise", "blank") or (k == "format" and v.isdigit()) for k, v in said
    )


def _declares(heading: str) -> bool:
    text = cut_at_colon(heading)[1]
    with suppress(TableError):
        return bool(text) and (not read_domain(text).listed or text.startswith("["))
    return False


def _names_feeder(text: str) -> bool:
    """One name or a path, unlike the headings `Price: from 2020` and `Source: from our survey`."""
    return bool(re.fullmatch(r"[^\W\d][\w-]*|.*\.[a-z]{2,8}(::.+)?", source_in(text)))


def _bounds(field: SheetColumn) -> set[str]:
    """From which sides its cells bound a value, if half or more are bounds, dashes or numbers."""
    tests = [found for text in field.cells if (found := _BOUND.match(text[:100]))]
    plain = sum(text in DASHES or text.isdigit() for text in field.cells)
    if 2 * (len(tests) + plain) < len(field.cells):
        return set()
    sides = {"<": "<", "≤": "<", ">": ">", "≥": ">"}
    return {side for found in tests for side in sides.get(found[1], "<>")}


def _begins_like_rules(conditions: list[SheetColumn], has_rule_labels: bool) -> bool:
    """Other tables begin with a column of names, each one different; rules do not."""
    first = conditions[0]
    if _bounds(first) or (_answers(first) and (has_rule_labels or all(map(_answers, conditions)))):
        return True
    repeats = len(set(first.cells)) < len(first.cells) or any(t in DASHES for t in first.cells)
    has_dash = any(text in DASHES for field in conditions for text in field.cells)
    are_values = all(_holds_few_values(field) for field in conditions)
    return repeats and has_dash and are_values


def _answers(field: SheetColumn) -> bool:
    """Whether most cells say yes, no or `-`. Data is full of 1 and 0, so those need a question."""
    asks = field.heading.endswith("?")
    cells = [text for text in field.cells if text and text not in DASHES]
    said = sum(yes_or_no(text) is not None and (asks or not text.isdigit()) for text in cells)
    return 2 * said > len(cells)


def _holds_few_values(field: SheetColumn) -> bool:
    values = set(field.cells)
    return len(values) <= _FEW_VALUES and all(len(text.split()) <= 4 for text in values)

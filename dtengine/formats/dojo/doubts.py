"""Lines of prose that could well be meant as settings, declarations or rows."""

import re
from collections.abc import Collection
from contextlib import suppress

from dtengine.errors import TableError
from dtengine.formats.common import WILDCARDS, RawTable, doubt, read_domain, stray_setting, words
from dtengine.formats.dojo.lines import Line, is_cell
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.text import excerpt, nearest

_NOT_A_STAR = re.compile(r"\s*(?:[-=]+>|[:→⇒*]|(?<![<>!])=|\s(?:then|então|entonces)\s)\s*")
_ASSIGNMENT = re.compile(r"[^\W\d]\w*\s*=\s*\S.*")


def setting_doubt(line: Line, table: RawTable) -> Guess | None:
    """`table` is the one that it would be a setting of."""
    key, value = stray_setting(line.text)
    if not key and (declaration := line.declaration):
        name, (domain, _position) = declaration
        word, _space, rest = name.partition(" ")
        with suppress(TableError):
            if word.lower() in ("input", "output") and rest and read_domain(domain):
                key, value = word.lower(), f"{rest}: {domain}"
            elif name in _assigned(table) and not table.outputs and read_domain(domain):
                key, value = "output", line.text
    if not key:
        return None
    advice = _(
        "for a setting, write `{setting}` above the staircase; for a comment, begin it with `#`",
        setting=f"@{key} {value}",
    )
    return _as_prose(line, advice)


def row_doubt(line: Line, table: RawTable, values: Collection[str], touches: bool) -> Guess | None:
    """`table` is the one above it, and `touches` says that its last line is right above."""
    mark = _NOT_A_STAR.search(line.mask)
    if mark:
        when, then = line.text[: mark.start()], line.text[mark.end() :]
    else:
        when, _space, then = line.text.rpartition(" ")
    cells = words(when.replace("|", " ").strip("~"))
    known = [word.lower() in WILDCARDS or is_cell(word, values) for word in cells]
    is_sentence = line.text.endswith((".", "!", "?", ":")) and len(then.split()) != 1
    if is_sentence or not then or not cells:
        return None
    has_action = bool(re.fullmatch(r"-?[\d.]+", then) or _ASSIGNMENT.fullmatch(then))
    fits = len(cells) == len(table.columns or ())
    if touches and _ASSIGNMENT.fullmatch(line.text) and not known[0]:
        advice = _("join it to the row above with `;`; for a comment, begin it with `#`")
        return _as_prose(line, advice)
    if (mark and all(known) and fits) or (
        touches
        and (all(known) or (mark and (known[0] or has_action or nearest(when, values, 0.8))))
    ):
        advice = _(
            "for a rule, write `{row}` among the rows; for a comment, begin it with `#`",
            row=f"{when} * {then}" if fits else _("cells * action"),
        )
        return _as_prose(line, advice)
    return None


def _assigned(table: RawTable) -> set[str]:
    actions = {row.then or "" for row in table.rows}
    return {part.partition("=")[0].strip() for a in actions for part in a.split(";") if "=" in part}


def _as_prose(line: Line, advice: str) -> Guess:
    message = _("`{text}` was read as prose", text=excerpt(line.text))
    return doubt(message, line.position.trimmed(), advice)

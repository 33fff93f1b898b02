"""Applying a plan to a file of text, in which each row is a piece with its own line end."""

import re
from collections.abc import Callable

from dtengine.formats.sheets.editing.plan import Line, Plan

_LINE_END = r"\r\n|\r|\n"


class TextRows:
    def __init__(self, data: bytes, row_pattern: str, first: int = 1) -> None:
        """The first piece has the number `first`."""
        text = data.decode()
        self.mark = "\ufeff" * text.startswith("\ufeff")
        pieces = re.findall(
            f"(?!\\Z)({row_pattern})({_LINE_END}|\\Z)", text.removeprefix(self.mark)
        )
        self.texts = dict(enumerate((text for text, _end in pieces), first))
        self.ends = dict(enumerate((end for _text, end in pieces), first))
        self.line_end, self.last_end = pieces[0][1] or "\n", pieces[-1][1]

    def edited(self, plan: Plan, write: Callable[[Line], str], header_end: int = 0) -> bytes:
        """No row is put above the number `header_end`."""
        texts = {n: [] if n in plan.old_rows else [text] for n, text in self.texts.items()}
        last = plan.block.rows[-1].number
        for row in plan.rows:
            text = self.texts[row.old] if plan.is_same(row) else write(row)
            texts[row.old if row.stays else max(min(int(row.place), last), header_end)].append(text)
        lines = [(t, self.ends[n]) for n, written in texts.items() for t in written]
        ended = (text + (end or self.line_end) for text, end in lines[:-1])
        return "".join([self.mark, *ended, lines[-1][0], self.last_end]).encode()

"""What `complete` and `simplify` did, in words."""

import re
from collections.abc import Callable
from difflib import unified_diff
from typing import NamedTuple

from dtengine.analysis import Progress
from dtengine.analysis.rewrite import complete, simplify
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.text import warning_text


class Rewritten(NamedTuple):
    table: Table
    # Warnings, and then a summary, for the table as it is written. A file may not hold every row.
    describe: Callable[[Table], list[str]]


def completed(old: Table, progress: Progress) -> Rewritten:
    table, refuted = complete(old, progress)

    def describe(new: Table) -> list[str]:
        lines = []
        for row in refuted:
            cause = _(
                "row {n} was called impossible, but it can happen, so it is gone", n=row.number
            )
            lines.append(warning_text(cause, row.position))
        if old.hit.returns_many:
            lines.append(
                _("under `{hit}`, every input has an answer, so no row is missing", hit=old.hit)
            )
        impossible = len(new.impossible) - len(old.impossible) + len(refuted)
        missing = len(new.rows) - len(old.rows) + len(refuted) - impossible
        summary = _(
            "rows added: {impossible} impossible, {missing} missing",
            impossible=impossible,
            missing=missing,
        )
        return [*lines, summary]

    return Rewritten(table, describe)


def simplified(old: Table, progress: Progress) -> Rewritten:
    table, is_minimum = simplify(old, progress)

    def describe(new: Table) -> list[str]:
        sizes = _(
            "rows: {rows} -> {new_rows}; columns: {columns} -> {new_columns}",
            rows=len(old.rows),
            new_rows=len(new.rows),
            columns=len(old.conditions),
            new_columns=len(new.conditions),
        )
        if is_minimum:
            return [_("{sizes}; proved equal, and the minimum", sizes=sizes)]
        return [_("{sizes}; proved equal, though a smaller one may exist", sizes=sizes)]

    return Rewritten(table, describe)


def diff_text(file: str, old: str, new: str) -> str:
    """A unified diff, which `patch` can apply."""
    before, after = (re.findall(r".*\n|.+", text) for text in (old, new))
    lines = unified_diff(before, after, file, file)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )

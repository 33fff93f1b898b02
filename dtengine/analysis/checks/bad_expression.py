"""`bad-expression`: a part that can never work, such as `1 / 0`, or in DMN `"a" + 1`."""

from collections.abc import Iterator
from dataclasses import replace

from dtengine.analysis import Finding
from dtengine.analysis.checks.common import finding, parts_of
from dtengine.analysis.space import Regions
from dtengine.feel import Mistake
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    def report(part: Mistake, rows: list[int], column: int | None = None) -> Finding:
        advice = _("mend it; as it stands, it gives null or matches nothing")
        code = "bad-expression"
        return finding(regions, code, "error", part.reason, advice, rows, column=column, part=part)

    table = regions.table
    for number, condition in enumerate(table.conditions):
        for part in parts_of(condition.expr, Mistake)[:1]:
            yield replace(report(part, []), position=condition.position.find(part.text, part.span))
        column = regions.space.columns[table][number]
        fixed = set(column.fixed)
        for text in (text for text in column.tests if text not in fixed):
            for part in parts_of(column.tests[text], Mistake)[:1]:
                at = next(n for n, row in enumerate(table.rows) if row.cells[number].text == text)
                yield report(part, [at], number)
    for at, outcome in enumerate(regions.outcomes):
        for number, expr in enumerate(outcome, len(table.conditions)):
            yield from (report(part, [at], number) for part in parts_of(expr, Mistake)[:1])

"""From a column's value to the rows that it lets through, by one bisection or one look-up."""

from bisect import bisect_left
from collections.abc import Sequence

from dtengine.analysis import SCALARS, Segments, rows_by_segment, set_of
from dtengine.analysis.space import is_mask
from dtengine.feel import ANYTHING, Test, Value, hash_key, passes, sort_key
from dtengine.model import Domain, Table


class ColumnIndex:
    """Built from each row's test, which must be constant. Values must be in the domain."""

    def __init__(self, domain: Domain, tests: Sequence[Test]) -> None:
        distinct = {id(test): test for test in tests}
        segments = Segments(domain, distinct.values())
        masks = {key: segments.mask(test) for key, test in distinct.items()}
        sets = rows_by_segment([masks[id(test)] for test in tests], len(segments.items))
        pairs = list(zip(segments.items, sets, strict=True))
        self.at_point = {hash_key(each.sample): rows for each, rows in pairs if each.is_point}
        # The rows for the interval before each cut, and after the last. Unordered values have one.
        self.cuts = [sort_key(cut) for cut in segments.cuts]
        self.between: list[int | None] = [None] * (len(self.cuts) + 1)
        self._tests = tests
        for segment, rows in pairs:
            if not segment.is_point:
                self.between[bisect_left(self.cuts, sort_key(segment.sample))] = rows

    def rows(self, value: Value) -> int:
        found = self.at_point.get(hash_key(value))
        if found is None:
            found = self.between[bisect_left(self.cuts, sort_key(value))]
        if found is None:  # a value that proofs leave out, such as a date before the year 1
            found = set_of(at for at, test in enumerate(self._tests) if passes(value, test, {}))
        return found


def fixed_tests(table: Table, column: int) -> list[Test]:
    """Each row's test. One that is no mask, such as `> limit`, is `-` here and is tried later."""
    kind, tests = table.conditions[column].expr.kind, [row.cells[column].test for row in table.rows]
    distinct = {id(test): test for test in tests}
    fixed = {key for key, test in distinct.items() if kind in SCALARS and is_mask(test, kind)}
    return [test if id(test) in fixed else ANYTHING for test in tests]

"""One step that both validates a caller's value and finds the rows that it lets through."""

import math
import sys
from bisect import bisect_right
from collections.abc import Sequence

from dtengine.errors import DecisionError
from dtengine.feel import ANYTHING, Test, Value, constants, kind_of
from dtengine.model import Domain, validate_value
from dtengine.runtime.column_index import ColumnIndex

Steps = tuple[list[Value], list[int]]  # `sets[bisect_right(starts, value)]` is the value's set

_MOST_TABULATED = 4096
_LARGEST = sys.float_info.max


class InputIndex:
    """Every valid value's set has the bit `valid`, which is above those of the rows.

    So ANDing the sets of all the inputs gives 0 exactly when one of them is to be refused.
    """

    def __init__(self, name: str, domain: Domain, columns: Sequence[list[Test]], rows: int) -> None:
        self.name, self.domain, self.valid = name, domain, 1 << rows
        wide = Domain(domain.kind, nullable=True)
        self._lookups = [ColumnIndex(wide, tests) for tests in columns]
        tests = {id(test): test for tests in ([domain.test], *columns) for test in tests}
        mentioned = (v for test in tests.values() if test is not ANYTHING for v in constants(test))
        self._cuts = {value for value in mentioned if kind_of(value) is domain.kind}
        self.names_its_values = not any(lookup.cuts for lookup in self._lookups) and (
            domain.test is ANYTHING or bool(domain.listed)
        )

    def __call__(self, given: object) -> int:
        """The general way, for a value of any type."""
        try:
            value = validate_value(self.name, given, self.domain)
        except DecisionError:
            return 0
        rows = self.valid - 1
        for lookup in self._lookups:
            rows &= lookup.rows(value)
        return rows | self.valid

    def for_integers(self) -> Steps:
        """A set can change only at a cut, or at the first integer after one."""
        starts = sorted({math.floor(cut) + step for cut in self._cuts for step in (0, 1)})
        return _merged(starts, [self(n) for n in [starts[0] - 1 if starts else 0, *starts]])

    def for_floats(self) -> Steps:
        """A float means its shortest decimal, and those are in the order of the floats.

        So a set can change only at the float nearest to a cut, or at the next one up. Infinities
        and NaN fall outside the first and last starts, where the sets are empty.
        """
        if self.domain.whole:
            return [], [0]
        nearest = [float(cut) for cut in self._cuts if abs(cut) < _LARGEST]
        starts = sorted({-_LARGEST, *nearest, *(math.nextafter(f, math.inf) for f in nearest)})
        return _merged([*starts, math.inf], [0, *map(self, starts), 0])

    def for_texts(self) -> tuple[dict[str, int], int]:
        """The set for each text that is named, and for any other."""
        unnamed = "?" * (max(map(len, self._cuts), default=0) + 1)
        return {text: self(text) for text in self._cuts}, self(unnamed)


def tabulated(steps: Steps) -> dict[int, int]:
    """Where the cuts lie close together, the integers among them need no bisection."""
    starts, sets = steps
    is_narrow = starts and starts[-1] - starts[0] < _MOST_TABULATED
    near = range(starts[0], starts[-1]) if is_narrow else ()
    return {n: sets[bisect_right(starts, n)] for n in near}


def _merged(starts: list[Value], sets: list[int]) -> Steps:
    """Without the starts at which nothing changes."""
    changes = [at for at in range(len(starts)) if sets[at] != sets[at + 1]]
    return [starts[at] for at in changes], [sets[0], *(sets[at + 1] for at in changes)]

"""An index from boxes to rows. A row *touches* a box if they share an input."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from operator import or_, xor

from dtengine.analysis.boxes import Box, below, runs

_BLOCK = 8
_MOST_REMEMBERED_BYTES = 4 * 2**20


class Unions(dict[int, int]):
    """A cache from a mask to the union of the sets of rows of its segments."""

    def __init__(self, sets: list[int]) -> None:
        self.sets = sets
        self._room = _MOST_REMEMBERED_BYTES // (100 + max(sets, default=0).bit_length() // 8)
        # Each level holds the unions of blocks of the level below, so a long run takes few ORs.
        self._levels = [sets]
        while len(sets) >= _BLOCK:
            sets = [reduce(or_, sets[at : at + _BLOCK]) for at in range(0, len(sets), _BLOCK)]
            self._levels.append(sets)

    def __missing__(self, mask: int) -> int:
        parts: list[int] = []
        for start, stop in runs(mask):
            for sets in self._levels:
                first, last = -(-start // _BLOCK), stop // _BLOCK  # the whole blocks within
                if first >= last:
                    parts += sets[start:stop]
                    break
                parts += sets[start : first * _BLOCK] + sets[last * _BLOCK : stop]
                start, stop = first, last
        if len(self) > self._room:
            self.clear()
        self[mask] = union = reduce(or_, parts, 0)
        return union


def rows_by_segment(masks: Sequence[int], segments: int) -> list[int]:
    """For each segment, the rows whose mask has it.

    A row's bit is flipped where a run of its mask starts, and again where the run stops. So a
    running XOR has that bit exactly inside the runs.
    """
    by_mask: dict[int, int] = {}
    for row, mask in enumerate(masks):
        by_mask[mask] = by_mask.get(mask, 0) | 1 << row
    changes = [0] * (segments + 1)
    for mask, rows in by_mask.items():
        for start, stop in runs(mask):
            changes[start] ^= rows
            changes[stop] ^= rows
    return list(accumulate(changes[:-1], xor))


class Index:
    def __init__(self, boxes: Sequence[Box], full: Box) -> None:
        self.boxes, self.everything = boxes, below(len(boxes))
        self.touch: list[Unions] = []  # by axis and mask, the rows that have some of the mask
        self.miss: list[Unions] = []  # and the rows that lack some of it
        for axis, mask in enumerate(full):
            sets = rows_by_segment([box[axis] for box in boxes], mask.bit_length())
            self.touch.append(Unions(sets))
            self.miss.append(Unions([self.everything ^ rows for rows in sets]))

    def touching(self, box: Box, rows: int) -> int:
        for touch, mask in zip(self.touch, box, strict=True):
            if not rows:
                break
            rows &= touch[mask]
        return rows

    def clear_of(self, rows: int, axis: int, mask: int) -> int:
        """The segments of a mask that none of the rows touches."""
        while rows and mask:
            for _row in range(min(rows.bit_count(), _BLOCK)):
                row = rows.bit_length() - 1
                mask &= ~self.boxes[row][axis]
                rows ^= 1 << row
            if rows:  # skip the rows that no longer touch the smaller mask
                rows &= self.touch[axis][mask]
        return mask

    def containing(self, box: Box, rows: int) -> int:
        for miss, mask in zip(self.miss, box, strict=True):
            rows &= ~miss[mask]
        return rows

    def near(self, box: Box, rows: int) -> int:
        """The rows that touch the box on every axis but at most one."""
        touching = rows
        for touch, mask in zip(self.touch, box, strict=True):
            rows, touching = touching | (rows & touch[mask]), touching & touch[mask]
        return rows

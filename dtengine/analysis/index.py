"""An index from boxes to rows. A row *touches* a box if they share an input."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, compress, repeat
from operator import ne, or_, xor

from dtengine.analysis.boxes import Box, below, runs, set_of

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
    by_mask: dict[int, list[int]] = defaultdict(list)
    for row, mask in enumerate(masks):
        by_mask[mask].append(row)
    changes = [0] * (segments + 1)
    for mask, rows in zip(by_mask, map(set_of, by_mask.values()), strict=True):
        for start, stop in runs(mask):
            changes[start] ^= rows
            changes[stop] ^= rows
    return list(accumulate(changes[:-1], xor))


class Index:
    def __init__(self, boxes: Sequence[Box], full: Box) -> None:
        self.boxes, self.everything = boxes, below(len(boxes))
        self.touch: list[Unions] = []  # by axis and mask, the rows that have some of the mask
        self.miss: list[Unions] = []  # and the rows that lack some of it
        self._full, self._not_empty = full, self.everything
        for masks, mask in zip(
            zip(*boxes, strict=True) if boxes else repeat(()), full, strict=False
        ):
            sets = rows_by_segment(masks, mask.bit_length())
            self._not_empty &= reduce(or_, sets, 0)
            self.touch.append(Unions(sets))
            self.miss.append(Unions([self.everything ^ rows for rows in sets]))

    def touching(self, box: Box, rows: int) -> int:
        """Every row touches a box on an axis that the box leaves open, so those are passed over."""
        rows &= self._not_empty
        for touch, mask in compress(zip(self.touch, box, strict=True), map(ne, box, self._full)):
            if not (rows := rows & touch[mask]):
                break
        return rows

    def clear_of(self, rows: int, axis: int, mask: int) -> int:
        """The segments of a mask that none of the rows touches."""
        batch = _BLOCK
        while rows and mask:
            for _row in range(min(rows.bit_count(), batch)):
                row = rows.bit_length() - 1
                mask &= ~self.boxes[row][axis]
                rows ^= 1 << row
            if rows:  # skip the rows that no longer touch the smaller mask
                left = rows & self.touch[axis][mask]
                batch = batch * 2 if left == rows else _BLOCK  # a mask with many holes is slow
                rows = left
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

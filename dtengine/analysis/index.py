"""For each axis and mask, the rows that touch it, and the rows that do not contain it."""

from collections.abc import Sequence
from itertools import accumulate
from operator import xor

from dtengine.analysis.boxes import Box, below, runs

_MOST_REMEMBERED_BYTES = 4 * 2**20


class Unions(dict[int, int]):
    """From a mask to the union of its segments' sets of rows. A run costs a logarithm of ORs."""

    def __init__(self, sets: list[int]) -> None:
        self.sets = sets
        self._room = _MOST_REMEMBERED_BYTES // (100 + max(sets, default=0).bit_length() // 8)
        # A binary tree in a list: the leaves are the second half, and node n joins 2n and 2n + 1.
        self._tree = [0] * len(sets) + sets
        for node in reversed(range(1, len(sets))):
            self._tree[node] = self._tree[2 * node] | self._tree[2 * node + 1]

    def __missing__(self, mask: int) -> int:
        union, tree, leaves = 0, self._tree, len(self.sets)
        for start, stop in runs(mask):
            left, right = start + leaves, stop + leaves
            while left < right:
                if left & 1:
                    union |= tree[left]
                if right & 1:
                    union |= tree[right - 1]
                left, right = (left + 1) // 2, right // 2
        if len(self) > self._room:
            self.clear()
        self[mask] = union
        return union


def rows_by_segment(masks: Sequence[int], segments: int) -> list[int]:
    """A row joins the set where a run of its mask starts, and leaves where the run stops."""
    alike: dict[int, int] = {}
    for row, mask in enumerate(masks):
        alike[mask] = alike.get(mask, 0) | 1 << row
    changes = [0] * (segments + 1)
    for mask, rows in alike.items():
        for start, stop in runs(mask):
            changes[start] ^= rows
            changes[stop] ^= rows
    return list(accumulate(changes[:-1], xor))


class Index:
    def __init__(self, boxes: Sequence[Box], full: Box) -> None:
        self.boxes, self.everything = boxes, below(len(boxes))
        self.touch: list[Unions] = []
        self.miss: list[Unions] = []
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

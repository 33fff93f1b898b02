"""The search behind every proof. A *hole* is a part of a box that some rows leave uncovered."""

from collections.abc import Callable, Iterator, Sequence

from dtengine.analysis import Box, Index, lowest, once_and_twice, with_mask
from dtengine.analysis.space.space import Space

Node = tuple[Box, int, Sequence[int]]  # a box, the rows that touch it, and the axes left to cut
Misses = dict[int, int]  # by axis, the rows that do not contain the box on it

_STEPS_PER_NODE = 12


class Search:
    def __init__(self, space: Space, boxes: Sequence[Box]) -> None:
        self.space, self.boxes = space, boxes
        self.index = Index(boxes, space.full)
        self._steps_per_axis = 1 + len(boxes) // 4_000

    def holes(self, box: Box, rows: int) -> Iterator[Box]:
        """Disjoint boxes that together hold all inputs in the box that no row matches."""
        if not all(box):
            return
        stack: list[Node] = [(box, self.index.touching(box, rows), range(len(box)))]
        while stack:
            box, rows, axes = stack.pop()
            if self.space.is_linked and not self.space.possible(box, quickly=bool(rows)):
                continue
            misses = self._misses(box, rows, axes)
            once, twice = once_and_twice(misses.values())
            if not rows:
                yield box
            elif rows != once:
                pass  # some row misses on no axis, so it covers the box
            elif once != twice:
                stack += self._subtract(box, rows, misses, once ^ twice)
            else:
                stack += self._split(box, rows, misses)

    def has_hole(self, box: Box, rows: int) -> bool:
        return next(self.holes(box, rows), None) is not None

    def guess_hole(self, box: Box, rows: int) -> Box | None:
        """Tries one corner, which saves most searches: on each axis, the end with fewer rows."""
        self.space.budget.spend(2 * len(box))
        ends, rows = list(box), self.index.touching(box, rows)
        for axis, mask in enumerate(box):
            if not rows:
                break
            sets, first, last = self.index.touch[axis].sets, lowest(mask), mask.bit_length() - 1
            low, high = rows & sets[first], rows & sets[last]
            rows, end = (low, first) if low.bit_count() <= high.bit_count() else (high, last)
            ends[axis] = 1 << end
        return None if rows or not self.space.possible(tuple(ends)) else tuple(ends)

    def cases(
        self, box: Box, rows: int, relevant: Callable[[int, int], int]
    ) -> Iterator[tuple[Box, int]]:
        """Cuts the box until each relevant row contains a part or does not touch it.

        `relevant(rows, containing)` picks those that can decide. Yields each part with its rows.
        """
        stack: list[Node] = [(box, self.index.touching(box, rows), range(len(box)))]
        while stack:
            box, rows, axes = stack.pop()
            if not self.space.possible(box):
                continue
            misses, containing = self._misses(box, rows, axes), rows
            for missing in misses.values():
                containing &= ~missing
            rows = relevant(rows, containing)
            if rows & ~containing:
                stack += self._split(
                    box, rows, {a: m & rows for a, m in misses.items() if m & rows}
                )
            else:
                yield box, rows

    def _misses(self, box: Box, rows: int, axes: Sequence[int]) -> Misses:
        """Boxes only shrink, so an axis on which no row misses never needs another look."""
        self.space.budget.spend(_STEPS_PER_NODE + self._steps_per_axis * len(axes))
        miss = self.index.miss
        return {a: m for a in axes if (m := miss[a][box[a]] & rows)} if rows else {}

    def _subtract(self, box: Box, rows: int, misses: Misses, slices: int) -> list[Node]:
        """A row that misses on only one axis covers a slice of the box, so the rest is one box."""
        masks = list(box)
        for axis, missing in misses.items():
            if missing & slices & rows:
                masks[axis] = self.index.clear_of(missing & slices & rows, axis, masks[axis])
                if not masks[axis]:
                    return []
                rows &= self.index.touch[axis][masks[axis]]
        return [(tuple(masks), rows, list(misses))]

    def _split(self, box: Box, rows: int, misses: Misses) -> list[Node]:
        """Cuts the most constrained axis at a middle row. The half outside it is tried first."""
        axis = max(misses, key=lambda axis: misses[axis].bit_count())
        missing = misses[axis]
        middle = (lowest(missing) + missing.bit_length() - 1) // 2
        mask = self.boxes[middle + lowest(missing >> middle)][axis]
        halves, axes = (box[axis] & mask, box[axis] & ~mask), list(misses)
        return [(with_mask(box, axis, h), rows & self.index.touch[axis][h], axes) for h in halves]

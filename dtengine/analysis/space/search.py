"""The primitive behind every proof: the holes that some rows leave in a box."""

from collections.abc import Callable, Iterator, Sequence

from dtengine.analysis import Box, Index, lowest, with_mask
from dtengine.analysis.space.space import Space

Node = tuple[Box, int, Sequence[int]]  # a box, the rows that touch it, and the axes still in play
Misses = dict[int, int]  # by axis, the rows that do not contain the box on it

_STEPS_A_NODE = 12


class Search:
    def __init__(self, space: Space, boxes: Sequence[Box]) -> None:
        self.space, self.boxes = space, boxes
        self.index = Index(boxes, space.full)
        self._steps_an_axis = 1 + len(boxes) // 4_000

    def holes(self, box: Box, rows: int) -> Iterator[Box]:
        """Possible boxes that none of the rows touches, and that together hold all such inputs."""
        stack: list[Node] = (
            [(box, self.index.touching(box, rows), range(len(box)))] if all(box) else []
        )
        while stack:
            box, rows, axes = stack.pop()
            if self.space.linked and not self.space.possible(box):
                continue
            misses = self._misses(box, rows, axes)
            once = twice = 0
            for missing in misses.values():
                twice |= once & missing
                once |= missing
            if not rows:
                yield box
            elif rows != once:
                pass  # some row misses on no axis, so it covers the box
            elif once != twice:
                stack += self._subtract(box, rows, misses, once ^ twice)
            else:
                stack += self._split(box, rows, misses)

    def lucky_hole(self, box: Box, rows: int) -> Box | None:
        """A guess that spares most searches: on each axis, the end that fewer of the rows touch."""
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
        self, box: Box, rows: int, matter: Callable[[int, int], int]
    ) -> Iterator[tuple[Box, int]]:
        """Cuts the box until each row that matters contains a part or misses it altogether.

        `matter(rows, containing)` says which still do. Yields each part, with its rows.
        """
        stack: list[Node] = [(box, self.index.touching(box, rows), range(len(box)))]
        while stack:
            box, rows, axes = stack.pop()
            if not self.space.possible(box):
                continue
            misses, containing = self._misses(box, rows, axes), rows
            for missing in misses.values():
                containing &= ~missing
            rows = matter(rows, containing)
            if rows & ~containing:
                stack += self._split(
                    box, rows, {a: m & rows for a, m in misses.items() if m & rows}
                )
            else:
                yield box, rows

    def _misses(self, box: Box, rows: int, axes: Sequence[int]) -> Misses:
        """Boxes only shrink, so an axis on which no row misses is out of play for good."""
        self.space.budget.spend(_STEPS_A_NODE + self._steps_an_axis * len(axes))
        miss = self.index.miss
        return {a: m for a in axes if (m := miss[a][box[a]] & rows)} if rows else {}

    def _subtract(self, box: Box, rows: int, misses: Misses, slices: int) -> list[Node]:
        """A row that misses on one axis alone is a slice of the box, and what is left is a box."""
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

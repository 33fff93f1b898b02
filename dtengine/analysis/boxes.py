"""Boxes and sets, both kept as bits.

A box has one mask for each axis, with a bit for each of that axis's segments. A set of rows is
one big integer, with a bit for each row.
"""

import re
from collections.abc import Iterable, Iterator
from operator import and_

Box = tuple[int, ...]

_FEW, _ONE = 200, ord("1")


def lowest(bits: int) -> int:
    """The smallest member. `-bits` flips all above the lowest 1, so the AND keeps only that 1."""
    return (bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    if bits.bit_count() >= _FEW:  # each step below would copy the whole integer
        yield from (found.start() for found in re.finditer("1", f"{bits:b}"[::-1]))
        return
    while bits:
        bit = bits & -bits
        yield bit.bit_length() - 1
        bits ^= bit


def set_of(numbers: Iterable[int]) -> int:
    """Adding bits one by one would copy the growing integer each time, so many go through bytes."""
    distinct = set(numbers)
    if len(distinct) < _FEW:
        return sum(1 << number for number in distinct)
    digits = bytearray(b"0" * (max(distinct) + 1))
    for number in distinct:
        digits[number] = _ONE
    return int(digits[::-1], 2)


def below(n: int) -> int:
    """The set of 0 to n - 1."""
    return (1 << n) - 1


def once_and_twice(sets: Iterable[int]) -> tuple[int, int]:
    """The members of at least one of the sets, and the members of at least two."""
    once = twice = 0
    for bits in sets:
        twice |= once & bits
        once |= bits
    return once, twice


def runs(bits: int) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of 1s. XOR with a shift keeps a 1 where neighbours differ."""
    edges = members(bits ^ (bits << 1))
    return zip(edges, edges)  # noqa: B905


def intersection(one: Box, other: Box) -> Box:
    return tuple(map(and_, one, other))


def overlap(one: Box, other: Box) -> bool:
    return all(map(and_, one, other))


def contains(outer: Box, inner: Box) -> bool:
    return intersection(outer, inner) == inner


def corner(box: Box) -> Box:
    """The lowest segment on each axis."""
    return tuple(mask & -mask for mask in box)


def with_mask(box: Box, axis: int, mask: int) -> Box:
    return (*box[:axis], mask, *box[axis + 1 :])


def minus(box: Box, hole: Box) -> Iterator[Box]:
    """The box without the hole, as disjoint boxes."""
    for axis, mask in enumerate(hole):
        if box[axis] & ~mask:
            yield with_mask(box, axis, box[axis] & ~mask)
            box = with_mask(box, axis, box[axis] & mask)


def merged(boxes: Iterable[Box]) -> list[Box]:
    """The same inputs in fewer boxes: two boxes that differ on only one axis become one."""
    found, before = list(boxes), 0
    while found and len(found) != before:
        before = len(found)
        for axis in reversed(range(len(found[0]))):
            unions: dict[Box, int] = {}
            for box in found:
                rest = with_mask(box, axis, 0)
                unions[rest] = unions.get(rest, 0) | box[axis]
            found = [with_mask(rest, axis, mask) for rest, mask in unions.items()]
    return found

"""The smallest table, by fewest rows and then fewest cells, found by trying them all.

The inputs fall into *atoms*, which no row splits, so any row is a set of atoms. The search
adds one row at a time, and remembers only the cheapest way to each set of atoms still undecided.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from dtengine.analysis import Box, Outcome, OverBudget, below, disagree, lowest, members, set_of
from dtengine.analysis.rewrite.rows import new_row, with_rows
from dtengine.analysis.space import Axis, Regions
from dtengine.feel import walk
from dtengine.model import HitPolicy, Section, Table

MOST_ATOMS = 4_096
MOST_KINDS = 10  # of segment on one axis, since a cell may be any set of them
_CELL_COST = 1_000_000  # it outweighs the length of any cell


class Move(NamedTuple):
    """A row that the search may add."""

    atoms: int
    cells: int  # their cost
    box: Box
    outcome: Outcome = ()


def minimum(regions: Regions) -> Table:
    """Raises Undecided if the search is too large, or does not support the table."""
    table, hit = regions.table, regions.table.hit
    has_cell_axes = any(column.own_axes for column in regions.space.columns[table])
    if hit not in (HitPolicy.ANY, HitPolicy.UNIQUE, HitPolicy.FIRST) or has_cell_axes:
        raise OverBudget
    kinds = _kinds_of_segment(regions)
    atoms = [atom for atom in product(*kinds) if regions.search.has_hole(atom, regions.assumed)]
    right, needed = _goals(regions, atoms)
    moves = _search(regions, _boxes(regions, kinds, atoms), right, needed, below(len(atoms)))
    if hit is not HitPolicy.FIRST:
        moves.sort(key=lambda move: (regions.outcomes.index(move.outcome), move.cells))
    actions = (regions.rows[regions.outcomes.index(move.outcome)].action for move in moves)
    rules = [new_row(regions, Section.RULES, m.box, a) for m, a in zip(moves, actions, strict=True)]
    return with_rows(table, rules + [row for row in table.rows if not row.action])


def _kinds_of_segment(regions: Regions) -> list[list[int]]:
    """For each axis, its segments grouped by the rows that touch them."""
    found = []
    for touch in regions.search.index.touch:
        masks: dict[int, int] = {}
        for segment, rows in enumerate(touch.sets):
            masks[rows] = masks.get(rows, 0) | 1 << segment
        found.append([*masks.values()])
    if math.prod(map(len, found)) > MOST_ATOMS or any(len(kinds) > MOST_KINDS for kinds in found):
        raise OverBudget
    return found


def _goals(regions: Regions, atoms: list[Box]) -> tuple[dict[Outcome, int], int]:
    """The atoms on which each outcome is right, and those that some rule has to decide."""
    right = dict.fromkeys(
        (o for row, o in zip(regions.rows, regions.outcomes, strict=True) if row.action), 0
    )
    needed, index = 0, regions.search.index
    for number, atom in enumerate(atoms):
        rows = index.touching(atom, index.everything & ~regions.impossible)
        if not (deciding := regions.deciding(rows, rows) & ~regions.unfilled):
            continue
        for outcome in right:
            regions.budget.spend(20)
            constraint = disagree(outcome, regions.outcomes[lowest(deciding)])
            right[outcome] |= (regions.space.example(atom, constraint) is None) << number
        falls_back = regions.otherwise and not rows & regions.unfilled
        is_left = falls_back and right[regions.outcomes[-1]] >> number & 1
        needed |= (not is_left) << number
    return right, needed


def _boxes(regions: Regions, kinds: list[list[int]], atoms: list[Box]) -> list[Move]:
    """Every set of atoms that one row can hold, each by its row of fewest cells."""
    found = {below(len(atoms)): Move(below(len(atoms)), 0, ())}
    for axis, masks in enumerate(kinds):
        holding = [
            set_of(n for n, atom in enumerate(atoms) if atom[axis] == mask) for mask in masks
        ]
        choices = [[*members(chosen)] for chosen in range(below(len(masks)), 0, -1)]
        cells = [(sum(masks[k] for k in c), sum(holding[k] for k in c)) for c in choices]
        costs = {mask: _cost(regions.space.axes[axis], mask) for mask, _held in cells}
        before, found = found, {}
        regions.budget.spend(3 * len(before) * len(cells))
        for start, (mask, held) in product(before.values(), cells):
            inside, cost = start.atoms & held, start.cells + costs[mask]
            if inside and (inside not in found or cost < found[inside].cells):
                found[inside] = Move(inside, cost, (*start.box, mask))
    return [*found.values()]


def _cost(axis: Axis, mask: int) -> int:
    """A wider range is no longer to write. A wider list of prefixes is, so length breaks ties."""
    if mask == axis.segments.full:
        return 0
    return _CELL_COST + (len(walk(axis.segments.test(mask))) if axis.affix else 0)


def _search(
    regions: Regions, boxes: list[Move], right: dict[Outcome, int], needed: int, atoms: int
) -> list[Move]:
    hit, budget = regions.table.hit, regions.budget
    budget.spend(len(boxes) * len(right))
    # Under `first`, a row may be wrong wherever an earlier one has decided.
    moves = [
        b._replace(outcome=o)
        for o, good in right.items()
        for b in boxes
        if (b.atoms & good if hit is HitPolicy.FIRST else not b.atoms & ~good)
    ]
    if hit is HitPolicy.ANY:
        moves, atoms = _undominated(regions, moves, needed), needed
    budget.spend(len(moves) * needed.bit_count() // 4)
    covering = {atom: [m for m in moves if m.atoms >> atom & 1] for atom in members(needed)}
    hardest_first = sorted(covering, key=lambda atom: len(covering[atom]))

    def next_moves(left: int) -> Iterator[Move]:
        if hit is HitPolicy.FIRST:
            budget.spend(len(moves))
            return (m for m in moves if m.atoms & left and not m.atoms & left & ~right[m.outcome])
        # Order does not matter, so only rows that decide the hardest atom are tried next.
        options = covering[next(atom for atom in hardest_first if left >> atom & 1)]
        budget.spend(10 + len(options))
        return (m for m in options if hit is HitPolicy.ANY or not m.atoms & ~left)

    layer: dict[int, tuple[int, tuple[Move, ...]]] = {atoms: (0, ())}
    seen: set[int] = set()
    while not (done := [way for left, way in layer.items() if not left & needed]):
        seen.update(layer)
        before, layer = layer, {}
        for left, (cells, path) in before.items():
            for move in next_moves(left):
                budget.spend(3)
                rest, cost = left & ~move.atoms, cells + move.cells
                if rest not in seen and (rest not in layer or cost < layer[rest][0]):
                    layer[rest] = cost, (*path, move)
        if not layer:
            raise OverBudget
    return list(min(done, key=lambda way: way[0])[1])


def _undominated(regions: Regions, moves: list[Move], needed: int) -> list[Move]:
    kept: list[Move] = []
    for move in sorted(moves, key=lambda m: (-(m.atoms & needed).bit_count(), m.cells)):
        regions.budget.spend(1 + len(kept))
        if not any(k.cells <= move.cells and not move.atoms & needed & ~k.atoms for k in kept):
            kept.append(move)
    return kept

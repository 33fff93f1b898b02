"""Large tables, as YAML, for the checker to work on."""

import random
from itertools import combinations

COLOURS = ["red", "green", "blue", "black", "white", "grey"]
# domain, and how many places it has
KINDS = [
    ("0..999", 1000),
    ("number [0..100)", 1000),
    (f"[{', '.join(COLOURS)}]", 6),
    ("boolean", 2),
]


def cell(kind, start, stop):
    domain, size = kind
    if (start, stop) == (0, size):
        return "-"
    if domain == "boolean":
        return str(start)
    if size == len(COLOURS):
        return ", ".join(COLOURS[start:stop])
    low, high = (start, stop) if domain == "0..999" else (start / 10, stop / 10)
    return f"< {high}" if not start else f">= {low}" if stop == size else f"[{low}..{high})"


def text(hit, domains, rows):
    inputs = "".join(f"  c{n}: {domain}\n" for n, domain in enumerate(domains))
    body = "".join(f"  {' | '.join(cells)} * y = {outcome}\n" for cells, outcome in rows)
    return f"hit: {hit}\ninputs:\n{inputs}rules: |\n{body}"


def tree(rules, columns, seed=0):
    """The leaves of a random decision tree: 1% deleted, 1% widened, rows and columns shuffled."""
    pick = random.Random(seed)
    kinds = [KINDS[n % len(KINDS)] for n in range(columns)]
    pick.shuffle(kinds)
    leaves = [[(0, size) for _domain, size in kinds]]
    for leaf in leaves:  # breadth first; a leaf that is split is emptied
        if len(leaves) >= 2 * rules - 1:
            break
        column = pick.choice([c for c, (start, stop) in enumerate(leaf) if stop - start > 1])
        start, stop = leaf[column]
        cut = pick.randrange(start + 1, stop)
        leaves += [
            [*leaf[:column], half, *leaf[column + 1 :]] for half in ((start, cut), (cut, stop))
        ]
        leaf.clear()
    leaves = [leaf for leaf in leaves if leaf]
    pick.shuffle(leaves)
    del leaves[: rules // 100]
    for leaf in pick.sample(leaves, rules // 100):
        column = pick.choice([c for c, span in enumerate(leaf) if span != (0, kinds[c][1])])
        start, stop = leaf[column]
        leaf[column] = (start - 1, stop) if start else (start, stop + 1)
    rows = [
        ([cell(k, *span) for k, span in zip(kinds, leaf, strict=True)], pick.randrange(10))
        for leaf in leaves
    ]
    return text("unique", [domain for domain, _size in kinds], rows)


def overlapping(rules, columns, asked=0.5, seed=0):
    """Independent random rules under `first`, each asking about that share of the columns."""
    pick = random.Random(seed)
    kinds = [KINDS[n % len(KINDS)] for n in range(columns)]

    def random_cell(kind):
        return (
            cell(kind, *sorted(pick.sample(range(kind[1] + 1), 2)))
            if pick.random() < asked
            else "-"
        )

    rows = [([*map(random_cell, kinds)], pick.randrange(10)) for _rule in range(rules)]
    return text("first", [domain for domain, _size in kinds], rows)


def pigeonhole(holes):
    """Complete, since some pigeon has no hole or two share one; but hard to prove."""
    pigeons = range(holes + 1)
    places = [(pigeon, hole) for pigeon in pigeons for hole in range(holes)]
    homeless = [{(pigeon, hole): "0" for hole in range(holes)} for pigeon in pigeons]
    sharing = [
        {(a, hole): "1", (b, hole): "1"}
        for a, b in combinations(pigeons, 2)
        for hole in range(holes)
    ]
    rows = [([row.get(place, "-") for place in places], 1) for row in homeless + sharing]
    return text("any", ["boolean"] * len(places), rows)

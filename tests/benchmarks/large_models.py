"""Models of 20 tables of 200 rules, in four layers of five, as YAML or DMN."""

import random
from itertools import product

from tests.formats.dmn import models as dmn

LAYERS, WIDTH, RULES = 4, 5, 200
INPUTS = [f"x{number}" for number in range(8)]
WORDS = [f"v{number}" for number in range(10)]


def layers(seed=0, hit="unique", sparse=False, computed=False):
    """Each table reads two inputs, and two tables of the layer before; in the first, four inputs.

    Its rules are the leaves of a random decision tree. If `sparse`, the second layer and those
    after it also lack some rules, for cases that only the whole model shows to be impossible.
    If `computed`, some outcomes of the last layer are arithmetic.
    """
    pick, tables = random.Random(seed), []
    for layer, number in product(range(LAYERS), range(WIDTH)):
        fed = [f"t{layer - 1}_{n % WIDTH}" for n in (number, number + 1)] if layer else []
        reads = [*fed, *pick.sample(INPUTS, 4 - len(fed))]
        rows = []
        for leaf in _leaves(pick, [len(WORDS) if name in fed else 1000 for name in reads]):
            cells = [_cell(name in fed, *span) for name, span in zip(reads, leaf, strict=True)]
            outcome = f'"{pick.choice(WORDS)}"'
            if computed and layer == LAYERS - 1:
                outcome = f"{reads[-1]} * {pick.randrange(1, 9)} + {pick.randrange(50)}"
            rows.append([*cells, outcome])
        if hit == "first":
            rows[-1][:-1] = ["-"] * len(reads)
        tables.append([f"t{layer}_{number}", reads, rows])
    if sparse:
        _tie(tables)
    return hit, tables


def _tie(tables):
    """A table gives "v0" only while its last input is low, and its readers rely on that."""
    low = {}
    for table in tables:
        name, reads, rows = table
        for row in rows:
            if row[-1] == '"v0"' and not row[-2].startswith("< "):
                row[-1] = '"v1"'
        ends = [int(row[-2][2:]) for row in rows if row[-1] == '"v0"']
        low[name] = reads[-1], max(ends, default=0)
        if reads[0] in low and low[reads[0]][0] not in reads:
            tied, end = low[reads[0]]
            table[1] = [reads[0], tied, *reads[1:]]
            for row in rows:
                row.insert(1, f"< {end}" if row[0] == '"v0"' else "-")


def _leaves(pick, sizes):
    leaves = [[(0, size) for size in sizes]]
    while len(leaves) < RULES:
        leaf = leaves.pop(0)
        column = pick.choice([c for c, (start, stop) in enumerate(leaf) if stop - start > 1])
        start, stop = leaf[column]
        cut = pick.randrange(start + 1, stop)
        leaves += [[*leaf[:column], x, *leaf[column + 1 :]] for x in ((start, cut), (cut, stop))]
    pick.shuffle(leaves)
    return leaves


def _cell(is_fed, start, stop):
    if is_fed:
        return ", ".join(f'"{word}"' for word in WORDS[start:stop])
    if (start, stop) == (0, 1000):
        return "-"
    return f"< {stop}" if not start else f">= {start}" if stop == 1000 else f"[{start}..{stop})"


def as_yaml(hit, tables):
    documents = []
    for name, reads, rows in tables:
        inputs = "".join(f"  {x}: {'number' if x in INPUTS else f'from {x}'}\n" for x in reads)
        body = "".join(f"  {' | '.join(row[:-1])} * {name} = {row[-1]}\n" for row in rows)
        columns = f"conditions: [{', '.join(reads)}]"
        documents.append(f"name: {name}\nhit: {hit}\ninputs:\n{inputs}{columns}\nrules: |\n{body}")
    return "---\n".join(documents)


def as_dmn(hit, tables):
    parts = [dmn.input_data(name, "number") for name in INPUTS]
    for name, reads, rows in tables:
        logic = dmn.table(
            [*map(dmn.column, reads)], *rows, hit=hit.upper(), outputs=f'<output name="{name}"/>'
        )
        parts.append(dmn.decision(name, logic, *(x for x in reads if x.startswith("t"))))
    return dmn.model(*parts)

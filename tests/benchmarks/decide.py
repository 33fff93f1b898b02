"""Decisions a second: `dtengine.compile` beside zen-engine, with every answer checked.

    python -m tests.benchmarks.decide

Both get the same rules and the same dictionaries. dtengine also validates each input, and under
`unique` makes sure that no second rule matches; zen-engine stops at its first match.
"""

import json
import math
import random
import sys
import time
from itertools import pairwise
from typing import NamedTuple

import zen

import dtengine
from tests.benchmarks.large_tables import COLOURS, KINDS, cell, text

CASES = 20_000
ROUNDS = 5


class Job(NamedTuple):
    label: str
    ours: str  # YAML, whose last table gives `y`
    theirs: list  # for each table: its columns, its output, and rows of cells with an outcome last
    cases: list
    target: int
    first_target: int = 0


def partition(rules, kinds, pick):
    """The leaves of a random decision tree, so that exactly one rule matches any input."""
    leaves = [[(0, size) for _domain, size in kinds]]
    while len(leaves) < rules:
        leaf = leaves.pop(0)
        wide = [column for column, (start, stop) in enumerate(leaf) if stop - start > 1]
        if not wide:
            leaves.append(leaf)
            continue
        column = pick.choice(wide)
        start, stop = leaf[column]
        cut = pick.randrange(start + 1, stop)
        leaves += [[*leaf[:column], h, *leaf[column + 1 :]] for h in ((start, cut), (cut, stop))]
    pick.shuffle(leaves)
    return leaves


def value(kind, place):
    """An integer, a float, a word or a boolean."""
    return [place, place / 10, COLOURS[place % 6], bool(place)][KINDS.index(kind)]


def zen_cell(kind, span):
    ours = cell(kind, *span)
    if ours == "-":
        return ""
    return (
        ours if kind in KINDS[:2] else ", ".join(json.dumps(value(kind, n)) for n in range(*span))
    )


def zen_rows(kinds, leaves):
    return [[*map(zen_cell, kinds, leaf), str(n)] for n, leaf in enumerate(leaves)]


def our_rows(kinds, leaves):
    return [
        ([cell(kind, *span) for kind, span in zip(kinds, leaf, strict=True)], n)
        for n, leaf in enumerate(leaves)
    ]


def constants(label, kinds, leaves, hit, pick, *targets):
    names = [sys.intern(f"c{c}") for c in range(len(kinds))]  # as the literals in a program are
    cases = [
        {names[c]: value(kind, pick.randrange(*leaf[c])) for c, kind in enumerate(kinds)}
        for leaf in pick.choices(leaves, k=CASES)
    ]
    ours = text(hit, [domain for domain, _size in kinds], our_rows(kinds, leaves))
    return Job(label, ours, [(names, "y", zen_rows(kinds, leaves))], cases, *targets)


def tree(rules, columns, *targets):
    pick, kinds = random.Random(rules), (KINDS * columns)[:columns]
    leaves = partition(rules, kinds, pick)
    return constants(f"{rules:,} rules x {columns}", kinds, leaves, "unique", pick, *targets)


def overlapping():
    """No tree: independent rules under `first`."""
    pick, kinds = random.Random(0), KINDS * 2
    leaves = [[sorted(pick.sample(range(n + 1), 2)) for _d, n in kinds] for _rule in range(1_000)]
    return constants("1,000 overlapping x 8", kinds, leaves, "first", pick, 0)


def leap():
    rows = ["0 - - * y = false", "1 0 - * y = true", "- 1 0 * y = false", "- - 1 * y = true"]
    ours = "inputs: {year: integer}\nconditions: [year % 4 = 0, year % 100 = 0, year % 400 = 0]\n"
    ours += "rules: |\n" + "".join(f"  {row}\n" for row in rows)
    words = {"0": "false", "1": "true", "-": ""}
    theirs = [[*map(words.get, row.split()[:3]), row.split()[-1]] for row in rows]
    columns, pick = [f"year % {n} == 0" for n in (4, 100, 400)], random.Random(0)
    cases = [{"year": pick.randrange(1, 4000)} for _case in range(CASES)]
    return Job("leap", ours, [(columns, "y", theirs)], cases, 10)


def tariff():
    rows = [
        ['"home"', "<= 2", "4"],
        ['"home"', "> 2", "weight * 2.5"],
        ['"abroad"', "<= 10", "9.9 + weight * 1.25"],
        ['"abroad"', "> 10", "weight * 2.5"],
    ]
    ours = "inputs: {zone: [home, abroad], weight: number > 0}\noutputs: {y: number}\nrules: |\n"
    ours += "".join(f"  {zone} | {weight} * y = {price}\n" for zone, weight, price in rows)
    pick = random.Random(0)
    cases = [
        {"zone": pick.choice(["home", "abroad"]), "weight": pick.randrange(1, 3000) / 100}
        for _case in range(CASES)
    ]
    return Job("a tariff with formulas", ours, [(["zone", "weight"], "y", rows)], cases, 10)


def chain():
    """Each table has ten rules, over two inputs of its own and the outcome of the one before."""
    pick, ours, theirs, inputs = random.Random(5), [], [], {}
    for n, output in enumerate(["y0", "y1", "y2", "y3", "y"]):
        kinds = {sys.intern(f"c{n}{c}"): KINDS[(n + c) % 4] for c in range(2)}
        inputs |= kinds
        declared = {name: domain for name, (domain, _size) in kinds.items()}
        if n:
            kinds[f"y{n - 1}"], declared[f"y{n - 1}"] = KINDS[0], f"from t{n - 1}"
        leaves = partition(10, [*kinds.values()], pick)
        rules = "".join(
            f"  {' | '.join(cells)} * {output} = {100 * at}\n"
            for cells, at in our_rows(kinds.values(), leaves)
        )
        head = f"name: t{n}\ninputs: {json.dumps(declared)}\noutputs: {{{output}: 0..999}}\n"
        ours.append(f"{head}rules: |\n{rules}")
        rows = [[*row[:-1], f"{100 * int(row[-1])}"] for row in zen_rows(kinds.values(), leaves)]
        theirs.append(([*kinds], output, rows))
    cases = [
        {name: value(kind, pick.randrange(kind[1])) for name, kind in inputs.items()}
        for _case in range(CASES)
    ]
    return Job("five chained tables", "---\n".join(ours), theirs, cases, 10)


def zen_function(tables):
    nodes = [{"id": "in", "name": "in", "type": "inputNode"}]
    for columns, output, rows in tables:
        ids = [f"c{c}" for c in range(len(columns))] + ["out"]
        content = {
            "hitPolicy": "first",
            "passThrough": output != "y",  # the next table reads the request too
            "inputs": [{"id": f"c{c}", "name": x, "field": x} for c, x in enumerate(columns)],
            "outputs": [{"id": "out", "name": output, "field": output}],
            "rules": [
                {"_id": f"r{n}", **dict(zip(ids, row, strict=True))} for n, row in enumerate(rows)
            ],
        }
        nodes.append(
            {"id": output, "name": output, "type": "decisionTableNode", "content": content}
        )
    nodes.append({"id": "out", "name": "out", "type": "outputNode"})
    edges = [
        {"id": a["id"] + b["id"], "sourceId": a["id"], "targetId": b["id"]}
        for a, b in pairwise(nodes)
    ]
    loader = {"type": "static", "content": {"t": {"nodes": nodes, "edges": edges}}}
    evaluate = zen.ZenEngine({"loader": loader}).evaluate
    return lambda cases: [evaluate("t", case)["result"]["y"] for case in cases]


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def compare(job):
    decide, compiling = timed(dtengine.compile, dtengine.loads(job.ours, "yaml"))
    functions = (lambda cases: [decide(case)["y"] for case in cases]), zen_function(job.theirs)
    rounds = []
    for _round in range(ROUNDS):
        (a, ours), (b, theirs) = (timed(function, job.cases) for function in functions)
        if not all(map(math.isclose, a, b)):
            sys.exit(f"{job.label}: the answers differ")
        rounds.append((CASES / ours, CASES / theirs))
    ours, theirs = map(max, zip(*rounds, strict=True))
    print(
        f"{job.label:24} dtengine {ours:>9,.0f}/s, zen-engine {theirs:>7,.0f}/s:"
        f" {ours / theirs:4.1f} times; the first round {rounds[0][0] / theirs:4.1f} times;"
        f" compiled in {compiling:.3f} s"
    )
    return ours >= job.target * theirs and rounds[0][0] >= job.first_target * theirs


if __name__ == "__main__":
    jobs = tree(10, 4, 20), tree(1_000, 8, 20, 15), overlapping(), leap(), tariff(), chain()
    sys.exit(not all([*map(compare, jobs)]))

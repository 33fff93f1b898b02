"""Decisions a second: `dtengine.compile` beside zen-engine, with every answer checked.

    python -m tests.benchmarks.decide

Both get the same rules and the same dictionaries. dtengine also validates each input, and under
`unique` makes sure that no second rule matches; zen-engine stops at its first match.
"""

import json
import random
import sys
import time

import zen

import dtengine
from dtengine.formats import loads
from tests.benchmarks.large_tables import COLOURS, KINDS, cell, text

CASES = 20_000
ROUNDS = 5
TARGET = 10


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


def zen_function(kinds, leaves):
    rules = [
        {"_id": f"r{n}", "y": str(n)}
        | {f"c{c}": zen_cell(kind, leaf[c]) for c, kind in enumerate(kinds)}
        for n, leaf in enumerate(leaves)
    ]
    content = {
        "hitPolicy": "first",
        "inputs": [{"id": f"c{c}", "name": f"c{c}", "field": f"c{c}"} for c in range(len(kinds))],
        "outputs": [{"id": "y", "name": "y", "field": "y"}],
        "rules": rules,
    }
    nodes = {"in": "inputNode", "table": "decisionTableNode", "out": "outputNode"}
    graph = {
        "nodes": [
            {"id": id, "name": id, "type": type} | ({"content": content} if id == "table" else {})
            for id, type in nodes.items()
        ],
        "edges": [
            {"id": a + b, "sourceId": a, "targetId": b}
            for a, b in (("in", "table"), ("table", "out"))
        ],
    }
    evaluate = zen.ZenEngine({"loader": {"type": "static", "content": {"t": graph}}}).evaluate
    return lambda cases: [evaluate("t", case)["result"]["y"] for case in cases]


def our_function(kinds, leaves):
    rows = [
        ([cell(k, *s) for k, s in zip(kinds, leaf, strict=True)], n)
        for n, leaf in enumerate(leaves)
    ]
    (table,) = loads(text("unique", [domain for domain, _size in kinds], rows), "t.yaml")
    decide = dtengine.compile(table)
    return lambda cases: [decide(case)["y"] for case in cases]


def rate(function, cases, expected):
    start = time.process_time()
    answers = function(cases)
    seconds = time.process_time() - start
    if answers != expected:
        sys.exit("a wrong answer")
    return len(cases) / seconds


def compare(rules, columns):
    pick = random.Random(rules)
    kinds = [KINDS[n % len(KINDS)] for n in range(columns)]
    leaves = partition(rules, kinds, pick)
    expected = [pick.randrange(rules) for _case in range(CASES)]
    names = [sys.intern(f"c{c}") for c in range(columns)]  # as the literals in a program are
    cases = [
        {names[c]: value(kind, pick.randrange(*leaves[n][c])) for c, kind in enumerate(kinds)}
        for n in expected
    ]
    functions = our_function(kinds, leaves), zen_function(kinds, leaves)
    rounds = [[rate(f, cases, expected) for f in functions] for _round in range(ROUNDS)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    print(
        f"{rules:>5} rules x {columns}: dtengine {ours:>9,.0f}/s (first round {rounds[0][0]:,.0f}),"
        f" zen-engine {theirs:>7,.0f}/s, {ours / theirs:.1f} times"
    )
    return ours / theirs


if __name__ == "__main__":
    sys.exit(min(compare(10, 4), compare(1000, 8)) < TARGET)

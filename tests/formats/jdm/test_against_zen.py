"""Random cells, expressions and graphs give zen-engine's answers."""

import random
from collections import Counter

import pytest

from dtengine.errors import TableError
from dtengine.formats import FORMATS, loads
from tests.formats.jdm.graphs import (
    ERROR,
    UNDECIDED,
    Oracle,
    expressions,
    graph,
    is_response,
    ours,
    read,
    switch,
    table,
)
from tests.seeds import seeds

SEEDS = seeds(1)
VALUES = {
    "number": [0, 1, 2, -1, 2.5, -7, 10],
    "text": ["", "a", "ab", "é", "2", "2024-02-29", "22:30"],
    "boolean": [True, False],
    "list": [[], [1, 2], [2, None], ["a", 1], [[1], 2], [1], [True]],
    "object": [{}, {"k": 1}, {"k": "a", "a": 2}],
}
FIELDS = {"n": "number", "m": "number", "s": "text", "b": "boolean", "l": "list", "o": "object"}
# N, T, B, L and X stand for a number, a text, a boolean, a list and any of these.
FORMS = {
    "N": "n; m; 0; 1; 2.5; 1_0; o.k | N + N; N - N; N * N; N / 4; N / 0; N % N; -N; (N); N ^ 2;"
    " abs(N); floor(N); ceil(N); round(N); round(N, 1); trunc(N); len(T); len(L); min(L); max(L);"
    " sum(L); max([N, N]); time(T); median(L); number(X); date(T); (B ? N : N); (X ?? N); l[0];"
    " l[N]; count(L, C); o[T]; len(values(X))",
    "T": "s; 'a'; \"ab\"; ''; 'a\\n' | T + T; upper(T); lower(T); trim(T); type(X); string(X);"
    " `<${s}${n}>`; (B ? T : X)",
    "B": "b; true; false | N < N; N >= N; X == X; X != X; X == null; B and B; B or B; (B or B); !B;"
    " not B; N in [1..2]; N in (N..N]; N not in [0..2); X in L; X not in L; T in o; contains(X, X);"
    " startsWith(T, T); endsWith(T, T); some(L, C); all(L, C); none(L, C); one(L, C); (B ? B : B);"
    " matches(T, '^a.?$')",
    "L": "l; []; [1, 2]; ['a', null] | [X, X]; filter(L, C); map(L, # + N); map(L as y, y == X);"
    " flatten(L); keys(l); flatMap(L, [#, N])",
    "X": "null; o; N; T; B; L | N; T; B; L; {k: X}",
    "C": "# > 1; # == 2; # | # > N; # != null and # < N; B; # in L; # in [1, 2]",
    "U": "1; 'a'; null; true; > 1; <= 2; != 1; != 'a'; [0..2]; (1..10); [1, 'a']; not in [1, 2]; m"
    " | X; > N; == X; != X; in L; [N..N]; not in [N..N]; $ < N; len($) > 1; contains($, X); $ % 2",
    "V": "U; U, U; U and U | U; U, U; U and U; U or U, U; U and U, U; U, U and U",
}


def text_of(kind, rng, depth):
    """One part in ten is of any type, so that errors and nulls come up everywhere."""
    kind = "X" if kind in "NTBL" and rng.random() < 0.1 else kind
    simple, nested = FORMS[kind].split(" | ")
    form = rng.choice((nested if depth > 0 and rng.random() < 0.75 else simple).split("; "))
    return "".join(text_of(c, rng, depth - 1) if c in FORMS else c for c in form)


def request_of(rng):
    def value(kind):
        return rng.choice(VALUES[rng.choice([*VALUES]) if rng.random() < 0.15 else kind])

    values = {name: value(kind) if rng.random() < 0.9 else None for name, kind in FIELDS.items()}
    return {name: x for name, x in values.items() if x is not None or rng.random() < 0.5}


def compare(texts, rng, request_of=request_of, requests=8, folder=None):
    """Returns the share of answers that were undecided, which is never a wrong answer."""
    kinds = Counter()
    for text in texts:
        response, oracle = read(text, folder).find("response").require_table(), Oracle(text, folder)
        for request in (request_of(rng) for _each in range(requests)):
            answer, expected = ours(response, request), oracle(request)
            kinds[answer if answer in (ERROR, UNDECIDED) else "answer"] += 1
            assert answer == UNDECIDED or is_response(answer, expected, request), (
                " ".join(text.split()),
                request,
                answer,
                expected,
            )
    assert kinds["answer"] > kinds.total() / 5
    return kinds[UNDECIDED] / kinds.total()


@pytest.mark.parametrize("seed", SEEDS)
def test_expressions(seed):
    rng = random.Random(seed)
    texts = (text_of(rng.choice("NTBBL"), rng, rng.randint(1, 3)) for _each in range(150))
    assert compare((graph(e=expressions({"x": text})) for text in texts), rng) < 0.1


def table_of(rng):
    field = rng.choice(["n", "n", "s", "b", "l", "", "", text_of("N", rng, 1)])
    cell = text_of("V" if field else "B", rng, rng.randint(0, 3))
    output = rng.choice(["1", "1", text_of("N", rng, 1)])
    return graph(t=table([field], ["x"], [cell, output], ["", "'other'"]))


@pytest.mark.parametrize("seed", SEEDS)
def test_cells(seed):
    rng = random.Random(seed)
    assert compare((table_of(rng) for _each in range(150)), rng) < 0.15


@pytest.mark.parametrize("suffix", ["dmn", "yaml"])
def test_a_converted_table_gives_the_same_answers(suffix):
    rng, format, compared = random.Random(0), FORMATS[suffix], 0
    for _each in range(60):
        old = read(table_of(rng)).find("t").require_table()
        losses = format.losses([old])
        if not any("not understood" in loss or "passes `not" in loss for loss in losses):
            try:
                (new,) = loads(format.write([old]), f"t.{suffix}")
            except TableError as error:  # our own formats refuse a cell of the wrong type
                assert suffix != "dmn" and "is needed here" in error.message
                continue
            for request in (request_of(rng) for _each in range(8)):
                request["o"] = rng.choice(VALUES["object"])  # the manual says why it is no list
                assert ours(new, request) == ours(old, request), (format.write([old]), request)
                compared += 1
    assert compared > 300


PATHS = ["a", "b", "c", "p.a", "p.b", "q.r.a"]


def node_of(rng, earlier):
    def value(output):
        path = rng.choice(PATHS)
        others = [f"{path} + 1", f"{path} ?? 5", f"$nodes.{earlier}.{path}", "p == null"]
        if output == "p":  # one that is copied whole can come to hold itself, and crash the oracle
            return rng.choice(["{a: 7}", f"{{b: {path}}}", "null", "1"])
        return rng.choice(["1", "2", "3", "null", path, path, rng.choice(others)])

    def cell():
        return rng.choice(["", "", "1", "> 1", "null", "!= 2"])

    settings = {"passThrough": rng.random() < 0.7}
    settings |= rng.choice(
        [{}] * 6
        + [{"outputPath": rng.choice(["p", "q.r", "z"])}, {"inputField": "p"}]
        + [{"inputField": "l", "executionMode": "loop", "outputPath": rng.choice(["l", "z"])}]
    )
    outputs = rng.sample([*PATHS, *PATHS[:3], "p"], 2)
    if (kind := rng.random()) < 0.25:
        values = [value(outputs[0]), rng.choice([value(outputs[1]), f"$.{outputs[0]} == 1"])]
        return expressions(dict(zip(outputs, values, strict=True)), **settings)
    if kind < 0.45:
        conditions = [f"{rng.choice(PATHS)} > 1", rng.choice(["", f"{rng.choice(PATHS)} == 1"])]
        return switch(*conditions, hitPolicy=rng.choice(["first", "collect"]))
    if kind > 0.85:
        settings = {"outputPath": "z"} | settings | {"hitPolicy": "collect"}
    rows = [
        [cell(), value(outputs[0]), rng.choice(["", value(outputs[1])])]
        for _row in range(rng.randint(0, 3))
    ]
    outputs = [f"{name}[]" if name != "p" and rng.random() < 0.1 else name for name in outputs]
    return table([rng.choice(PATHS)], outputs, *rows, **settings)


def graph_of(rng):
    nodes, edges = {}, []
    for number in range(rng.randint(1, 5)):
        earlier = ["in", *nodes]
        sources = rng.sample(earlier[-3:], min(len(earlier), rng.choice([1, 1, 2])))
        nodes[f"n{number}"] = node_of(rng, sources[0])
        edges += [f"{source}>n{number}>{rng.randint(1, 2)}" for source in sources]
    if rng.random() < 0.3:
        edges += [f"{source}>out>1" for source in [*nodes][-2:]]
        nodes["out"] = "outputNode", {}
    return graph(" ".join(edges), **nodes)


def nested_request(rng):
    def some(*keys):
        return {key: rng.randint(1, 3) for key in keys if rng.random() < 0.6}

    parts = {"p": some("a", "b"), "q": {"r": some("a")}, "l": [some("a", "b"), some("a", "c")]}
    return some("a", "b", "c") | {key: x for key, x in parts.items() if rng.random() < 0.8}


@pytest.mark.parametrize("seed", SEEDS)
def test_graphs(seed):
    rng = random.Random(seed)
    assert compare((graph_of(rng) for _each in range(80)), rng, nested_request, 8) < 0.3


@pytest.mark.parametrize("seed", SEEDS)
def test_sub_decisions(seed, tmp_path):
    rng = random.Random(seed)

    def model():
        (tmp_path / "inner.json").write_text(graph_of(rng))
        settings = rng.choice([{}, {}, {"outputPath": "z"}, {"inputField": "p"}])
        call = "decisionNode", {"key": "inner.json", "passThrough": rng.random() < 0.5, **settings}
        nodes = {"a": node_of(rng, "in"), "b": call, "c": node_of(rng, "in")}
        return graph("in>a a>b>1 b>c", **nodes)

    assert compare((model() for _each in range(30)), rng, nested_request, 8, tmp_path) < 0.6

"""GoRules' own example files: they give zen-engine's answers."""

import copy
import json
import random
import re
from collections import Counter

import pytest

import dtengine
from dtengine.feel import as_json
from tests.formats.jdm.graphs import (
    ERROR,
    UNDECIDED,
    Oracle,
    at,
    graph,
    is_response,
    leaves,
    ours,
    read,
)
from tests.seeds import scaled


@pytest.fixture(scope="module")
def files(shared):
    paths = sorted((shared / "corpus/jdm").glob("*.json"))
    assert len(paths) >= 40
    return {path.name: path.read_text("utf-8") for path in paths}


def mentioned(text):
    """The values in some ZEN text, and the numbers on both sides of each."""
    numbers = [float(x.replace("_", "")) for x in re.findall(r"-?\d[\d_]*(?:\.\d+)?", text)]
    near = [round(x + step, 6) for x in numbers for step in (0, 0, -1, 1, -0.001, 0.001)]
    texts = [found[1] for found in re.findall(r"""(['"])(.*?)\1""", text)]
    return [*near, *texts, *[word == "true" for word in re.findall(r"\b(?:true|false)\b", text)]]


def put(request, path, value):
    *above, key = path.split(".")
    for each in above:
        request = request.setdefault(each, {}) if isinstance(request, dict) else None
    if isinstance(request, dict):
        request[key] = value


def aimed_at(rule, columns, names, rng):
    """A request that is near one rule, so that rules with many cells are met too."""
    request, everything = {}, mentioned(" ".join(rule.values()))
    for name in names:
        cells = (
            rule.get(c["id"], "")
            for c in columns
            if name in f"{c.get('field')} {rule.get(c['id'])}"
        )
        values = mentioned(" ".join(cells)) if rng.random() < 0.9 else []
        others = [None, True, False, 0, 7.5, "other", "2023-06-01", everything[:3], *everything[:6]]
        put(request, name, rng.choice(values or others))
    return request


def test_each_table_alone_gives_zens_answers(files):
    rng, tables, answers, met = random.Random(1), 0, Counter(), set()
    for name, text in files.items():
        for node in (n for n in json.loads(text)["nodes"] if n["type"] == "decisionTableNode"):
            content = {k: node["content"][k] for k in ("hitPolicy", "inputs", "outputs", "rules")}
            alone = graph(t=(node["type"], content))
            model, oracle, tables = read(alone), Oracle(alone), tables + 1
            table, response = (model.find(each).require_table() for each in ("t", "response"))
            for rule in content["rules"] * scaled(3):
                request = aimed_at(rule, content["inputs"], table.inputs, rng)
                answer = ours(response, request)
                answers[answer == UNDECIDED] += 1
                if answer != UNDECIDED:
                    expected = oracle(request)
                    assert is_response(answer, expected, {}), (
                        name,
                        node["name"],
                        request,
                        expected,
                    )
                    met |= {(tables, row) for row in dtengine.model.decide(table, request).rules}
    assert tables >= 110
    assert len(met) >= 500
    assert answers[True] < answers.total() / 100


def test_whole_models_give_the_outputs_of_their_tests(files):
    undecided = set()
    for name, text in files.items():
        response = read(text).find("response").require_table()
        for case in json.loads(text)["tests"]:
            answer = ours(response, case["input"])
            if answer == UNDECIDED:
                undecided.add(name)
            elif "'now'" not in text:  # the others are compared below
                assert is_response(answer, case["output"], case["input"]), name
    # Two have a function node, and one writes a computed number into a text.
    assert undecided == {"aml.json", "company-analysis.json", "dynamic-tarrif-engine.json"}


def test_whole_models_give_zens_answers_near_their_tests(files):
    rng, answers = random.Random(2), Counter()
    for name, text in files.items():
        response, oracle = read(text).find("response").require_table(), Oracle(text)
        nodes = json.loads(text)["nodes"]
        values = mentioned(" ".join(str(at(n, "content.rules")) for n in nodes).replace("'", '"'))
        for case in json.loads(text)["tests"] * scaled(6):
            request = copy.deepcopy(case["input"])
            for path in rng.sample(leaves(request), min(len(leaves(request)), rng.randint(0, 3))):
                old = at(request, path)
                same_type = [x for x in values if isinstance(x, str) == isinstance(old, str)]
                new = not old if type(old) is bool else rng.choice(same_type or [old])
                put(request, path, None if rng.random() < 0.15 else new)
            answer = ours(response, request)
            expected = UNDECIDED if answer == UNDECIDED else oracle(request)
            is_refused = expected == ERROR and "schema" in text and answer != ERROR
            is_late = "'now'" in text and ours(response, request) != answer  # the clock ticked
            if answer != UNDECIDED and not (is_refused or is_late):
                assert is_response(answer, expected, request), (name, request, answer, expected)
                answers[answer == ERROR] += 1
    assert answers[False] > 200
    assert answers[True] > 4


def test_a_gap_is_also_one_for_zen(files):
    """No rule matches its example there, or it fails. TEST_DEPTH adds the larger files."""
    confirmed = 0
    for name, text in sorted(files.items(), key=lambda file: len(file[1]))[: scaled(15)]:
        tables, oracle = [each.require_table() for each in read(text).decisions], Oracle(text)
        for table in tables:
            findings = dtengine.check(table, checked=tables).findings
            for gap in (f for f in findings if f.code == "gap" and not f.perhaps_unreachable):
                request = {}
                for path, value in json.loads(as_json(gap.example)).items():
                    put(request, path, value)
                if oracle(request) != ERROR:
                    steps = oracle.decision.evaluate(request, {"trace": True})["trace"].values()
                    (step,) = (step for step in steps if step["name"] == table.name)
                    assert not step["traceData"], (name, table.name, request)
                    confirmed += 1
    assert confirmed >= 3

"""`diff` calls two JDM files equal only if ZEN answers the same."""

import json

import pytest

from tests.formats.jdm.graphs import Oracle, expressions, graph, table

ROWS = ["< 5", "1"], [">= 5", "2"]
END = "outputNode", {}


@pytest.fixture
def diff(cli, tmp_path):
    def diff(a, b, *options, choice=""):
        paths = tmp_path / "a.json", tmp_path / "b.json"
        for path, text in zip(paths, (a, b), strict=True):
            path.write_text(text)
        return cli("diff", *(f"{path}{choice}" for path in paths), *options)

    return diff


def sizes(**settings):
    return table(["x"], ["y"], *ROWS, **settings)


def function(result):
    return "functionNode", {"source": f"export const handler = async (input) => ({result});"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (function("{x: 1}"), function("{x: 7}")),
        (("functionNode", "const handler = () => 1"), ("functionNode", "const handler = () => 2")),
        (("customNode", {"config": {"a": 1}}), ("customNode", {"config": {"a": True}})),
    ],
)
@pytest.mark.parametrize("choice", ["", "::f", "::t", "::response"])
def test_a_node_that_is_not_run_is_equal_only_to_itself(diff, old, new, choice):
    a, b = graph(f=old, t=sizes()), graph(f=new, t=sizes())
    assert diff(a, b, choice=choice).exit_code == 3
    assert diff(a, json.dumps(json.loads(a)), choice=choice).exit_code == 0


@pytest.mark.parametrize("reader", [function("{z: input.a}"), expressions({"z": "a.y[0:1]"})])
def test_what_is_not_understood_changes_with_what_comes_to_it(diff, reader):
    a, b = (graph(t=sizes(outputPath=path), f=reader) for path in "ab")
    assert diff(a, b, choice="::2").exit_code == 3


def test_a_sub_decision_that_is_not_followed_is_compared_too(cli, tmp_path):
    each = "decisionNode", {"key": "sub", "executionMode": "loop", "inputField": "items"}
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        (folder / "main.json").write_text(graph(each=each))
        (folder / "sub.json").write_text(graph(e=expressions({"y": f"'{folder.name}'"})))
    assert cli("diff", tmp_path / "a/main.json", tmp_path / "b/main.json").exit_code == 3


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (graph(t=sizes(outputPath="a")), graph(t=sizes(outputPath="b"))),
        tuple(graph(e=expressions({"y": "x"}, outputPath=path)) for path in "ab"),
        (graph(t=sizes(), out=END), graph("t>out", t=sizes(), out=END)),
        (graph(t=sizes(hitPolicy="collect")), graph(t=table(["x"], ["y[]"], *ROWS))),
        tuple(graph(t=table(["x"], ["x"], ["", x], passThrough=True)) for x in ("null", "")),
    ],
)
def test_the_response_of_one_decision_is_compared(diff, a, b):
    assert Oracle(a)({"x": 1}) != Oracle(b)({"x": 1})
    assert diff(a, b).exit_code == 1
    assert diff(a, a).exit_code == 0


def test_it_matters_whether_the_request_passes_through(diff):
    a, b = graph(t=sizes()), graph(t=sizes(passThrough=True))
    assert Oracle(a)({"x": 1}) != Oracle(b)({"x": 1})
    assert diff(a, b).exit_code == 3


@pytest.mark.parametrize("choice", ["::e.z", "::response"])
def test_equal_says_what_it_takes_the_request_not_to_hold(diff, choice):
    a, b = (
        graph(
            t=table(["x"], ["y"], ["< 5", small], ["", "2"], passThrough=True),
            e=expressions({"z": "y"}),
        )
        for small in ("null", "")
    )
    assert Oracle(a)({"x": 1, "y": 9}) != Oracle(b)({"x": 1, "y": 9})
    assert "taken not to hold what the nodes set: `y`" in diff(a, b, choice=choice).stdout

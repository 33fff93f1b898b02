"""JDM files, through the commands."""

import json
import pickle

import pytest

import dtengine
from dtengine.game import JsonObject
from dtengine.web import open_source
from dtengine.web.app import HANDLERS
from tests.formats.jdm.graphs import UNDECIDED, expressions, graph, ours, read, switch, table

BANDS = table(["age"], ["band"], ["< 18", "'child'"], [">= 18", "'adult'"], passThrough=True)
FARES = table(["band"], ["fare.amount"], ["'child'", "5"], ["'adult'", "9"])


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs a command on a file `model.json` with this text."""
    monkeypatch.chdir(tmp_path)

    def run(text, command, *arguments, choice=""):
        (tmp_path / "model.json").write_text(text)
        return cli(command, f"model.json{choice}", *arguments)

    return run


def findings(text, name):
    report = dtengine.check(read(text).find(name).require_table())
    return [(finding.code, finding.example) for finding in report.findings]


def test_a_fed_field_has_only_the_values_that_its_node_gives(run):
    result = run(graph(bands=BANDS, fares=FARES), "check")
    assert result.exit_code == 0
    assert "fares: clean (complete, consistent)" in result.stdout


def test_a_gap_is_shown_in_the_requests_fields():
    fares = table(["band"], ["fare"], ["'adult'", "9"])
    [(code, example)] = findings(graph(bands=BANDS, fares=fares), "fares")
    assert (code, [*example]) == ("gap", ["age"])
    assert example["age"] < 18


def test_a_file_decides_as_a_whole_and_a_table_takes_its_own_inputs(run):
    text = graph(bands=BANDS, fares=FARES)
    assert run(text, "decide", "age=3").stdout == "fare.amount = 5\n"
    assert run(text, "decide", "age=3", "band=adult").stdout == "fare.amount = 5\n"
    assert run(text, "decide", "band=adult", choice="::fares").stdout == "fare.amount = 9\n"


def test_the_requests_own_field_shows_where_no_rule_sets_it(run):
    text = graph(bands=BANDS, fares=FARES)
    assert run(text, "decide", "band=adult").stdout == "fare.amount = 9\n"
    assert (
        "the request is taken not to hold what the nodes set: `band`" in run(text, "check").stdout
    )


def test_a_heading_is_no_input():
    kind, content = table(["a + b"], ["x"], ["> 5", "'big'"], ["", "'small'"])
    content["inputs"][0]["name"] = "total"
    decision = read(graph(t=(kind, content))).find("t").require_table()
    assert ours(decision, {"a": 1, "b": 1, "total": 9}) == {"x": "small"}


def test_a_table_behind_a_switch_is_checked_where_it_is_reached():
    def model(cell):
        adults = table(["age"], ["x"], [cell, "1"])
        return graph("in>s s>t>1", s=switch("age >= 18", ""), t=adults)

    assert findings(model(">= 18"), "t") == []
    assert findings(model("> 18"), "t") == [("gap", {"age": 18})]


def test_branches_that_meet_again_give_no_finding():
    nodes = {"s": switch("age > 1", ""), "a": expressions({"x": "1"}), "b": expressions({"x": "2"})}
    last = table(["x"], ["y"], ["1", "true"], ["2", "false"])
    assert findings(graph("in>s s>a>1 s>b>2 a>t b>t", **nodes, t=last), "t") == []


def test_an_expression_that_can_fail_is_a_gap(run):
    text = graph(e=expressions({"rate": "a / b * 100"}))
    [(code, example)] = findings(text, "e.rate")
    assert (code, example["b"]) == ("gap", 0)
    assert "error[gap]: ZEN stops with an error" in run(text, "check").stdout
    result = run(text, "decide", "a=1", "b=0")
    assert result.exit_code == 1
    assert "ZEN stops with an error" in result.stderr


def test_a_row_whose_output_fails_is_no_match():
    text = graph(t=table(["a"], ["x"], ["", "10 / a + 1"]))
    assert findings(text, "t") == [("gap", {"a": 0})]


@pytest.mark.parametrize(
    ("field", "cell"), [("a", "-"), ("a", "> 'b'"), ("a", "not('x')"), ("", "> 5"), ("", "1, 2")]
)
def test_a_cell_that_always_fails_is_named_at_its_place(run, field, cell):
    text = graph(t=table([field], ["x"], [cell, "1"], ["", "2"]))
    line, row = next((n, x) for n, x in enumerate(text.split("\n"), 1) if f'"c0": "{cell}"' in x)
    place = f"model.json:{line}:{row.index(cell) + 1}"
    assert f"{place}: error[bad-expression]: `{cell}`" in run(text, "check").stdout
    assert run(text, "decide").stdout == "x = 2\n"


@pytest.mark.parametrize(
    ("node", "named"),
    [
        (table(["a"], ["x"], ["d($).year() > 2000", "1"]), ".year()"),
        (table([], ["x"], ["fuzzyMatch('a', 'b')"]), "fuzzyMatch()"),
        (table([], ["l[]", "x"], ["1", "a + 1"]), "[]"),
        (expressions({"x": "1 +"}), "ends too soon"),
        (expressions({"x": "(" * 2000 + "1" + ")" * 2000}), "nesting"),
        (expressions({"x": "(" * 40 + "a" + " % b)" * 40}), "too large"),
        (("functionNode", {"source": "export const handler = () => ({x: 1})"}), "functionNode"),
        (("customNode", {"kind": "mail"}), "customNode"),
        (("decisionNode", {"key": "lost.json"}), "lost.json"),
        (("decisionNode", {"key": "model.json"}), "calls itself"),
    ],
)
def test_what_cannot_be_run_is_undecided_by_name(run, node, named):
    text = graph(n=node, after=table(["x"], ["y"], ["1", "1"], ["", "2"]))
    report = run(text, "check").stdout
    assert "error[undecided]" in report
    assert named in report
    assert ours(dtengine.load("model.json"), {"a": 1}) == UNDECIDED


def test_a_sub_decision_is_checked_in_its_caller(run, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/fares.json").write_text(graph(fares=FARES))
    text = graph(bands=BANDS, call=("decisionNode", {"key": "parts/fares"}))
    assert run(text, "decide", "age=30").stdout == "fare.amount = 9\n"
    assert "call/fares: clean" in run(text, "check").stdout
    assert run(text, "check", "--write-baseline", "known.json").exit_code == 0


def test_a_sub_decision_outside_the_folder_is_not_read(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "fares.json").write_text(graph(fares=FARES))
    model = read(graph(call=("decisionNode", {"key": "../fares.json"})), tmp_path / "own")
    assert ours(model.find("response").require_table(), {"band": "adult"}) == UNDECIDED


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (graph(e=expressions({"b": "1"}), t=BANDS), "nothing gives `age` to this node"),
        (graph("in>e", e=expressions({"b": "1"}), t=BANDS), "no edge leads here"),
    ],
)
def test_a_node_that_does_not_get_its_field_has_a_warning(run, text, warning):
    assert f"warning[doubtful]: {warning}" in run(text, "check").stdout


def test_the_schema_gives_domains(run):
    age = {"type": "integer", "minimum": 0, "exclusiveMaximum": 120}
    person = {"properties": {"age": age, "tier": {"type": "string", "enum": ["a", "b"]}}}
    rules = ["[0..17]", "'a', 'b'", "1"], ["[18..119]", "'a'", "2"]
    decision = table(["p.age", "p.tier"], ["x"], *rules)
    text = graph(schema={"properties": {"p": person}}, t=decision)
    assert findings(text, "t") == [("gap", {"p.age": 18, "p.tier": "b"})]
    assert run(text, "convert", "-o", "t.yaml").exit_code == 0
    assert dtengine.check(dtengine.load("t.yaml")).findings[0].example["p.tier"] == "b"


SOUND = graph(t=BANDS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SOUND[:-30], "not valid JSON"),
        (SOUND.replace('"targetId": "t"', '"targetId": "u"'), "no node has the id `u`"),
        (SOUND.replace('"first"', '"unique"'), "must be one of: first, collect"),
        (SOUND.replace('"< 18"', "18"), "`c0` has a type"),
        (SOUND.replace('"rules"', '"rule"'), "`rules` must be a list"),
        (SOUND.replace("inputNode", "outputNode"), "exactly one input node"),
        (graph("in>t t>u u>t", t=BANDS, u=BANDS), "depends on itself"),
        (graph(schema={"a": 1}, t=BANDS).replace("1}", "1"), "not valid JSON"),
        (f'{{"content": {SOUND}}}', "no `nodes` at the top"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_an_error_even_in_a_folder(cli, tmp_path, text, cause):
    (tmp_path / "model.json").write_text(text)
    result = cli("check", tmp_path)
    assert result.exit_code == 2
    assert "model.json" in result.stderr
    assert cause in result.stderr


def test_other_json_in_a_folder_is_passed_over_in_silence(cli, tmp_path):
    flow = {"nodes": [{"id": "1", "type": "inputNode"}], "edges": [{"source": "1", "target": "1"}]}
    others = {"package": '{"name": "x"}', "broken": "{", "flow": json.dumps(flow), "empty": ""}
    for name, text in {**others, "model": SOUND}.items():
        (tmp_path / f"{name}.json").write_text(text)
    result = cli("check", tmp_path)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "saved",
    [lambda x: "\ufeff" + x.replace("\n", "\r\n"), lambda x: json.dumps(json.loads(x))],
)
def test_a_file_may_be_saved_in_any_way_or_piped(cli, saved):
    result = cli("decide", "-", "age=3", input=saved(SOUND).encode())
    assert result.stdout == 'band = "child"\n'


def test_diff_sees_a_change_in_the_graph_alone(run, tmp_path):
    def model(edges):
        return graph(
            edges, a=expressions({"x": "1"}), b=expressions({"x": "2"}), o=("outputNode", {})
        )

    (tmp_path / "other.json").write_text(model("in>a in>b a>o b>o"))
    assert run(model("in>b in>a a>o b>o"), "diff", "other.json").exit_code == 0
    result = run(model("in>a in>b b>o a>o"), "diff", "other.json")
    assert result.exit_code == 1
    assert "response: changed" in result.stdout


def test_editing_is_refused_and_the_file_stays(run, tmp_path):
    text = graph(t=table(["a"], ["x"], ["> 1", "1"]))
    result = run(text, "complete", "--write")
    assert result.exit_code == 2
    assert "can be read, but not written" in result.stderr
    assert (tmp_path / "model.json").read_text() == text


def test_scenarios_pin_a_table(run, cli):
    text = graph(bands=BANDS, fares=FARES)
    assert "choose a table" in run(text, "scenarios").stderr
    assert run(text, "scenarios", "-o", "bands.feature", choice="::bands").exit_code == 0
    assert cli("test", "bands.feature").exit_code == 0
    run(text.replace("< 18", "< 17"), "check")
    assert cli("test", "bands.feature").exit_code == 1


def test_a_graph_can_be_pickled():
    each = expressions({"b": "a * 2"}, inputField="l", executionMode="loop", outputPath="r")
    response = read(graph(bands=BANDS, e=each)).find("response").require_table()
    assert ours(pickle.loads(pickle.dumps(response)), {"l": [{"a": 2}]}) == {"r": [{"b": 4}]}


def test_the_workbench_opens_and_checks_a_graph(tmp_path):
    fares = table(["band"], ["fare"], ["'adult'", "9"])
    (path := tmp_path / "model.json").write_text(text := graph(bands=BANDS, fares=fares))
    source = open_source(f"{path}::fares")
    assert (source.text, source.table.name) == (text, "fares")
    answer = HANDLERS["check"](JsonObject.parse(json.dumps(source._asdict()).encode()))
    assert "no rule decides this case" in json.dumps(answer)


def test_a_default_shows_the_type_of_its_field():
    assert findings(graph(e=expressions({"x": "(count ?? 1) * 2"})), "e.x") == []


def test_one_decision_answers_as_the_graph_does(run):
    cap = table(["price"], ["price"], ["> 100", "100"], ["", ""], passThrough=True)
    assert run(graph(cap=cap), "decide", "price=7").stdout == "price = 7\n"
    cap = table(["x"], ["price"], ["> 100", "100"], passThrough=True)
    result = run(graph(cap=cap), "decide", "x=1", "price=7")
    assert (result.stdout, result.stderr) == ("price = 7\n", "")
    plain = table(["x"], ["y"], ["< 5", "1"], ["", "2"])
    result = run(graph(t=plain), "decide", "x=7", "--format", "json")
    assert json.loads(result.stdout) == {"outputs": {"y": 2}, "rules": [2]}


@pytest.mark.parametrize(
    ("field", "schema", "is_followed"),
    [
        ("x", {"properties": {"x": {"enum": [1, 7, "n/a"]}}}, False),
        ("x", {"properties": {"x": {"type": ["number", "string"]}}}, False),
        ("x", {"properties": {"x": {"anyOf": [{"type": "number"}, {"type": "string"}]}}}, False),
        ("a.x", {"properties": {"a": {"$ref": "#/$defs/a"}}}, False),
        ("x", {"allOf": [{"properties": {"x": {"type": "string"}}}]}, False),
        ("x", {"properties": {"x": {"type": "number"}, "other": {"enum": [1, "a"]}}}, True),
    ],
)
def test_a_type_that_is_not_followed_is_named(run, field, schema, is_followed):
    text = graph(schema=schema, t=table([field], ["y"], ["< 5", "1"], [">= 5", "2"]))
    is_named = f"the schema's type was not followed for `{field}`" in run(text, "check").stdout
    assert is_named is not is_followed


ZIPS = table(
    ["zip", "c.age"], ["y"], ["'12345'", "", "'zip'"], ["", "< 18", "'kid'"], ["", "", "0"]
)


@pytest.mark.parametrize("settings", [{}, {"passThrough": True}])
def test_typed_text_has_the_type_that_check_infers(run, settings):
    text = graph(t=(ZIPS[0], ZIPS[1] | settings))
    assert run(text, "decide", "zip=12345").stdout == 'y = "zip"\n'
    assert run(text, "decide", "zip=9", "c.age=03").stdout == 'y = "kid"\n'
    assert run(text, "decide", "zip=9", 'c.age="3"').stdout == "y = 0\n"


@pytest.mark.parametrize("times", [1, 300])
def test_a_batchs_cells_have_the_type_that_check_infers(run, tmp_path, times):
    rows = "12345;30\n9;03\n9;+3\n9;1,5\n9;many\n"
    (tmp_path / "rows.csv").write_text("zip;c.age\n" + rows * times)
    lines = run(graph(t=ZIPS), "decide", "--batch", "rows.csv").stdout.splitlines()
    assert [line.split(" = ")[1] for line in lines] == ['"zip"', *['"kid"'] * 3, "0"] * times


def test_a_function_node_may_read_any_field(run, tmp_path):
    text = graph(bands=BANDS, f=("functionNode", {"source": ""}))
    (tmp_path / "rows.csv").write_text("age\n3\n")
    for arguments in (["--batch", "rows.csv"], ["age=3"]):
        result = run(text, "decide", *arguments)
        assert result.exit_code == 3
        assert "not an input" not in result.stderr


def test_loads_gives_a_graphs_response():
    response = dtengine.loads(graph(bands=BANDS, fares=FARES), "jdm")
    assert response.name == "response"
    assert dtengine.compile(response)({"age": 3}) == {"fare.amount": 5}
    with pytest.warns(dtengine.LossWarning):
        assert dtengine.loads(dtengine.dumps(response)).name == "response"


def test_renaming_a_node_that_is_not_run_hides_no_change_before_it(tmp_path):
    def version(name, factor):
        later = table(["x"], ["y"], ["", "fuzzyMatch('a', string(hidden))"])
        return graph(first=expressions({"hidden": f"x * {factor}"}), **{name: later})

    (old := tmp_path / "old.json").write_text(version("late", 1))
    (new := tmp_path / "new.json").write_text(version("later", 2))
    assert (
        dtengine.diff(dtengine.load(f"{old}::late"), dtengine.load(f"{new}::later")).equal
        is not True
    )

"""Native tables that are chained with `from`."""

import json
import random
from itertools import product
from pathlib import Path

import pytest

import dtengine
from dtengine import DecisionError, TableError
from dtengine.formats import FORMATS, loads
from dtengine.model import HitPolicy, with_feeders
from dtengine.web.sources import open_source
from tests.seeds import seeds

RATING = "name: rating\ninputs:\n  age: 0..120\nrules: |\n  < 25 * high\n  >= 25 * low\n"
SUFFIXES = [format.suffixes[0] for format in FORMATS.values()]


def price(source="rating", name="price", input="risk"):
    rules = "  low  | - * 10\n  high | 1 * 20\n  high | 0 * 30\n"
    return f"name: {name}\ninputs:\n  {input}: from {source}\n  member: boolean\nrules: |\n{rules}"


def passing(name, **inputs):
    """A table that gives its first input."""
    declared = "".join(f"  {input}: {domain}\n" for input, domain in inputs.items())
    row = " | ".join("-" * len(inputs))
    return f"name: {name}\ninputs:\n{declared}rules: |\n  {row} * out = {next(iter(inputs))}\n"


def write(name, *tables):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("---\n".join(tables), encoding="utf-8")


def prices(source):
    decide = dtengine.compile(dtengine.load(source))
    cases = product((24, 25), (True, False))
    return [next(iter(decide({"age": age, "member": member}).values())) for age, member in cases]


def error_of(source):
    with pytest.raises(TableError) as caught:
        dtengine.load(source)
    return str(caught.value)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.yaml", price("../rates/r.yaml")),
        ("p.yaml", price("../rates/r.yaml::Rating")),
        ("p.yaml", price("../rates/r.yaml::1")),
        (
            "p.dt",
            "risk: from ../rates/r.yaml\nmember: boolean\nrisk\n| member\n"
            "low - * 10\nhigh 1 * 20\nhigh 0 * 30\n",
        ),
        (
            "p.xml",
            '<table><inputs><input name="risk">from ../rates/r.yaml</input>'
            '<input name="member">boolean</input></inputs><rules><rule when="low -" then="10"/>'
            '<rule when="high 1" then="20"/><rule when="high 0" then="30"/></rules></table>',
        ),
        ("p.csv", "risk: from ../rates/r.yaml,member,price\nlow,-,10\nhigh,yes,20\nhigh,no,30\n"),
        (
            "p.csv",
            "input risk: from ../rates/r.yaml\nrisk,member,price\n"
            "Low,-,10\nhigh,yes,20\nhigh,no,30\n",
        ),
        (
            "p.md",
            "| risk: from ../rates/r.yaml | member | price |\n|-|-|-|\n"
            "| low | - | 10 |\n| high | yes | 20 |\n| high | no | 30 |\n",
        ),
    ],
)
def test_a_path_starts_at_the_file_that_names_it(name, text, cli):
    write("rates/r.yaml", RATING)
    write(f"shop/{name}", text)
    assert prices(f"shop/{name}") == [20, 30, 10, 10]
    result = cli("check", "shop")
    assert (result.exit_code, "complete" in result.stdout) == (0, True)


def test_a_from_shows_that_a_sheet_holds_rules(cli):
    write("r.yaml", RATING)
    write("p.csv", "risk: from r.yaml,price\nlow,10\n")
    write("data.csv", "price: from 2020,town\nlow,Lima\n")
    result = cli("check", ".")
    assert (result.exit_code, "p.csv:1" in result.stdout) == (1, True)
    assert "does not look like a decision table: data.csv" in result.stderr


def test_a_feeder_may_come_before_or_after():
    write("a.yaml", RATING, price())
    write("b.yaml", price(), RATING)
    assert prices("a.yaml::price") == prices("b.yaml::price") == [20, 30, 10, 10]


def test_a_shipped_table_feeds_too():
    (table,) = loads(passing("next", alive="from life"), "a.yaml")
    assert dtengine.compile(table)({"cell": 0, "neighbours": 3}) == {"out": 1}


def test_what_was_prose_or_a_list_stays_so():
    (table,) = loads("Source: from the handbook\nplace: from home, abroad\nplace\n- * 1\n", "a.dt")
    assert not table.requires
    assert [*table.inputs] == ["place"]
    assert table.inputs["place"].listed == ("from home", "abroad")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ratng", "did you mean `rating`?"),
        ("limits", "did you mean `limits.yaml`?"),
        ("two.yaml", "choose one, as in `two.yaml::1`"),
        ("two.yaml::c", "there are 1 (a), 2 (b)"),
        ("limits.yaml", "the feeder `limits.yaml` cannot be read: limits.yaml:5:"),
        ("pair.yaml", "has no output `risk`; did you mean `risks`?"),
    ],
)
def test_a_bad_source_is_an_error_at_its_declaration(source, expected):
    write("m.yaml", price(source), RATING)
    write("limits.yaml", RATING.replace("< 25", "< oops"))
    write("two.yaml", passing("a", n="number"), passing("b", n="number"))
    write("pair.yaml", "inputs: {n: number}\nrules: |\n  - * risks = 1; cost = 2\n")
    assert error_of("m.yaml::price").startswith("m.yaml:3: ")
    assert expected in error_of("m.yaml::price")


def test_a_circle_is_named():
    write("m.yaml", passing("a", x="from b"), passing("b", y="from a"), passing("c", z="from b"))
    assert error_of("m.yaml::a").endswith("a -> b -> a")
    assert error_of("m.yaml::b").endswith("b -> a -> b")
    assert error_of("m.yaml::c").endswith("b -> a -> b")
    write("one.yaml", passing("a", x="from sub/two.yaml"))
    write("sub/two.yaml", passing("b", y="from ../one.yaml"))
    assert error_of("one.yaml").endswith("one.yaml::a -> two.yaml::b -> one.yaml::a")


def test_a_circle_is_named_in_dmn_too():
    def model(name, *needs):
        start = 'definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"'
        body = "".join(f'<import namespace="{n}" name="{n}"/>' for n in "xy" if n != name)
        for decision, href in needs:
            link = f'<requiredDecision href="{href}"/>'
            link = f"<informationRequirement>{link}</informationRequirement>"
            logic = "<literalExpression><text>1</text></literalExpression>"
            body += f'<decision id="{decision}" name="{decision}">{link}{logic}</decision>'
        write(f"{name}.dmn", f'<{start} namespace="{name}" name="m">{body}</definitions>')

    model("x", ("a", "#b"), ("b", "#a"), ("c", "y#d"))
    model("y", ("d", "x#c"))
    assert error_of("x.dmn::a").endswith("a -> b -> a")
    assert error_of("x.dmn::b").endswith("a -> b -> a")
    assert error_of("x.dmn::c").endswith("c -> d -> c")


def test_two_files_may_feed_each_other_with_no_circle():
    write("one.yaml", passing("a", x="from two.yaml"), passing("c", n="number"))
    write("two.yaml", passing("b", y="from one.yaml::c"))
    a, c = dtengine.load_all("one.yaml")
    assert with_feeders(a)[-1] is c
    assert dtengine.compile(a)({"n": 3}) == {"out": 3}


def test_one_name_means_one_thing_in_a_model():
    write("a.yaml", passing("top", x="from rating", age="text"), RATING)
    assert "`age` is of type text in `top`, but of type number in `rating`" in error_of("a.yaml::1")
    write("b.yaml", passing("top", x="from price", risk="text"), price(), RATING)
    assert "`risk` is an input of `top`, but `price` takes it from" in error_of("b.yaml::1")


def test_a_feeder_may_have_an_input_of_the_name_that_it_feeds(cli):
    double = "name: double\ninputs: {n: number}\nrules: |\n  - * n = n * 2\n"
    write("m.yaml", passing("top", n="from double"), double)
    assert dtengine.compile(dtengine.load("m.yaml::top"))({"n": 3}) == {"out": 6}
    for suffix in SUFFIXES:
        cli("convert", "m.yaml", "-o", f"new{suffix}")
        assert cli("decide", f"new{suffix}::top", "n=3").stdout == "out = 6\n"


def test_diamonds_are_bound_and_decided_once_and_depth_has_its_limit():
    tables = [passing(f"{side}0", n="number") for side in "ab"]
    for level, side in product(range(1, 121), "ab"):
        tables.append(passing(f"{side}{level}", x=f"from a{level - 1}", y=f"from b{level - 1}"))
    write("m.yaml", *reversed(tables))
    assert dtengine.compile(dtengine.load("m.yaml::a100"))({"n": 7}) == {"out": 7}
    assert "past the limit of 100 levels" in error_of("m.yaml::a120")


def test_text_reaches_no_file(cli):
    write("r.yaml", RATING)
    write("p.yaml", text := price(Path("r.yaml").resolve()))
    with pytest.raises(TableError, match="only a saved file can name another"):
        loads(text, "p.yaml")
    assert "only a saved file" in cli("check", "-", input=text).stderr
    source = open_source("p.yaml")
    Path("r.yaml").unlink()  # the workbench has taken a copy
    assert [table.name for table in with_feeders(source.table)] == ["price", "rating"]


def test_otherwise_is_for_the_chosen_table_alone(cli):
    rating = RATING.replace("rules:", "outputs: {level: [high, low]}\nrules:")
    write("m.yaml", price().replace("  low  | - * 10\n", ""), rating)
    result = cli("decide", "m.yaml::price", "age=30", "member=no", "--otherwise", "5")
    assert result.stdout == "outcome = 5\n"


def random_feeder(rng):
    hit = rng.choice([*HitPolicy])
    ranks = hit in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER)
    outcomes = ["1", "2", "null", "n", "n / 2", "6 / n"]
    declared = rng.choice(["1, 2, 3"] if ranks else ["", "", "0..6", "number, null", "any"])
    if hit is not HitPolicy.SUM and not declared:
        outcomes = rng.choice([outcomes, ['"a"', '"b"', "null"], ['"a"', "true", "1", "n > 1"]])
    outcomes = [each for each in outcomes if each != "null" or hit is not HitPolicy.SUM]
    is_pair = not declared and (hit.returns_lists or not hit.returns_many) and rng.random() < 0.4

    def action():
        parts = [f"{name} = {rng.choice(outcomes)}" for name in ("x", "y")[: 1 + is_pair]]
        return "; ".join(parts[is_pair and rng.random() < 0.2 :])

    cells = [rng.choice(["-", "< 2", "1", "> 2", "0, 3"]) for _ in range(rng.randint(1, 3))]
    text = f"name: feeder\nhit: {hit}\ninputs: {{n: 0..3}}\n"
    text += f"outputs: {{x: '{declared}'}}\n" if declared else ""
    text += f"otherwise: {action()}\n" if rng.random() < 0.3 else ""
    first = action() if not is_pair else "x = null; y = 1"
    return (
        text
        + "rules: |\n"
        + "".join(f"  {c} * {first if not at else action()}\n" for at, c in enumerate(cells))
    )


def answers(decide, inputs):
    def answer(given):
        try:
            return decide(given)
        except DecisionError as error:
            return error.kind

    return [*map(answer, inputs)]


@pytest.mark.parametrize("seed", seeds(2))
def test_a_fed_input_takes_whatever_its_feeder_gives(seed):
    rng, inputs = random.Random(seed), [{"n": n} for n in range(4)]
    for _ in range(60):
        text = random_feeder(rng) + "---\n" + passing("top", x="from feeder")
        feeder, top = loads(text, "m.yaml")
        given = answers(dtengine.compile(feeder), inputs)
        expected = [{"out": each["x"]} if isinstance(each, dict) else each for each in given]
        assert answers(dtengine.compile(top), inputs) == expected, text
        assert answers(dtengine.compile(loads(FORMATS["dojo"].write([top]))[0]), inputs) == expected


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", ["risk", "age", "price", "Rating (2024), v1.2", "1"])
def test_convert_keeps_the_chain(suffix, name, cli):
    write("rates/r.yaml", RATING.replace("rating", name))
    write("p.yaml", price("rates/r.yaml"))
    Path("out").mkdir()
    assert cli("convert", "p.yaml", "-o", f"out/p{suffix}").exit_code == 0
    assert prices(f"out/p{suffix}::1") == [20, 30, 10, 10]
    assert len(dtengine.load_all(f"out/p{suffix}")) == (2 if suffix == ".dmn" else 1)
    format = next(format for format in FORMATS.values() if suffix in format.suffixes)
    printed = cli("convert", "p.yaml", "--to", format.name)
    Path(f"out/all{suffix}").write_bytes(printed.stdout_bytes)
    Path("rates/r.yaml").unlink()
    assert prices(f"out/all{suffix}::1") == [20, 30, 10, 10]
    assert "is copied from" in printed.stderr
    assert "will not read back" not in printed.stderr


def test_a_chain_comes_back_from_dmn(cli):
    write(
        "m.yaml",
        price(input="level"),
        RATING.replace("* ", "* cost = 1; level = ")
        .replace("high", '"high"')
        .replace("low", '"low"'),
    )
    cli("convert", "m.yaml", "-o", "m.dmn")
    assert "<text>rating.level</text>" in Path("m.dmn").read_text()
    assert prices("m.dmn::price") == [20, 30, 10, 10]
    write("one.yaml", price(), RATING)
    cli("convert", "one.yaml", "-o", "one.dmn")
    assert "becomes an input" not in cli("convert", "one.dmn", "-o", "back.dt").stderr
    assert prices("back.dt::price") == [20, 30, 10, 10]
    write("top.yaml", passing("top", cost="from m.dmn::price"))
    assert prices("top.yaml") == [20, 30, 10, 10]


def test_a_copied_feeder_is_no_added_decision(cli):
    write("rating.yaml", RATING)
    write("p.yaml", price("rating.yaml"))
    write("all.yaml", price(), RATING)
    assert cli("diff", "p.yaml", "all.yaml").stdout == "2 decisions (equal: 2)\n"


def test_python_takes_the_models_inputs(cli):
    write("r.yaml", RATING)
    write("p.yaml", price("r.yaml"))
    exec(cli("convert", "p.yaml", "--to", "python").stdout, module := {})
    cases = product((24, 25), (True, False))
    assert [module["price"](age=age, member=member) for age, member in cases] == [20, 30, 10, 10]


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix != ".dmn"])
@pytest.mark.parametrize("command", ["complete", "simplify"])
def test_an_edit_keeps_the_from(suffix, command, cli):
    write("r.yaml", RATING)
    rules = "  low | 1 * 10\n  low | 0 * 10\n  high | 1 * 20\n  null | - * 5\n"
    write("old.yaml", price("r.yaml").partition("  low ")[0] + rules)
    cli("convert", "old.yaml", "-o", file := f"p{suffix}")
    before = Path(file).read_bytes()
    assert cli(command, file, "--write").exit_code == 0
    assert Path(file).read_bytes() != before
    assert cli("decide", file, "age=24", "member=yes").stdout == "outcome = 20\n"


@pytest.mark.parametrize("command", ["convert", "simplify", "scenarios"])
def test_no_output_replaces_a_feeder(command, cli):
    write("r.yaml", RATING)
    write("p.yaml", price("r.yaml"))
    assert "this would replace `r.yaml`" in cli(command, "p.yaml", "-o", "r.yaml").stderr
    assert Path("r.yaml").read_text() == RATING


def test_decide_explains_and_takes_a_batch(cli):
    write("m.yaml", price(), RATING)
    batch = "age,member\n20,yes\n40,no\n"
    result = cli(
        "decide", "m.yaml::price", "--batch", "-", "--explain", "--format=json", input=batch
    )
    lines = [*map(json.loads, result.stdout.splitlines())]
    assert [line["outputs"]["outcome"] for line in lines] == [20, 10]
    assert all(len(line["fed_by"]) == 1 for line in lines)

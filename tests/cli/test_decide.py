"""`decide --explain` and `decide --batch`."""

import io
import json
import random
import subprocess
import sys
from types import SimpleNamespace

import pytest

import dtengine
from dtengine.feel import as_json
from dtengine.formats.batch import CHUNK_BYTES, chunks
from dtengine.runtime import Decider
from tests.formats.dmn.models import decision, literal, model
from tests.random_tables import random_text

ANSWERS = [{"outputs": {"price": 4}, "rules": [1]}, {"outputs": {"price": 25}, "rules": [4]}]


@pytest.fixture
def decide(cli, root):
    return lambda *more, **options: cli("decide", root / "examples/shipping.yaml", *more, **options)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_explain_names_the_cell_that_stopped_each_rule(decide):
    assert decide("weight=1", "zone=abroad", "member=y", "--explain").stdout.splitlines() == [
        "row 1: stopped by `local, national`, since `zone` is abroad",
        "row 2: stopped by `>= 2`, since `weight` is 1",
        "row 3: matches, and decides: price = 15",
        "row 4: stopped by `> 2`, since `weight` is 1",
        "price = 15",
    ]


def test_explain_serves_on_a_fault_too(decide):
    result = decide("weight=3", "zone=abroad", "member=n", "--explain", "--format", "json")
    (answer,) = lines(result)
    assert (result.exit_code, answer["kind"]) == (1, "gap")
    last = {"rule": 4, "line": 15, "matches": False, "column": "member", "cell": "Y"}
    assert answer["explanation"][3] == last | {"value": False}


@pytest.mark.parametrize(
    "batch",
    [
        "weight,zone,member\n1.5,local,no\n3,abroad,yes\n",
        '\ufeffParcels;;\r\n\r\nWeight;ZONE;Member\r\n1,5;Local;N\r\n;;\r\n3;"abroad";S',
        "member\tweight\tzone\n0\t1.5\tlocal\n1\t3\tabroad\n",
        '{"weight": 1.5, "zone": "local", "member": false}\n\n'
        '{"weight": 3, "zone": "abroad", "member": true}',
    ],
)
def test_a_batch_as_people_save_it(decide, batch):
    result = decide("--batch", "-", "--format", "json", input=batch)
    assert (result.exit_code, lines(result), result.stderr) == (0, ANSWERS, "")


@pytest.mark.parametrize(
    ("row", "status", "cause"),
    [
        (b"2,local,no", 1, "match together"),
        (b"heavy,local,no", 2, "outside its domain"),
        (b",local,no", 2, "absent"),
        (b'1,"local,no', 2, "quote left open"),
        (b"1,local", 2, "header has 3"),
        (b"1,5,local,no", 2, "header has 3"),
        (b'"1"x,local,no', 2, "not CSV"),
        (b"1,loc\xe9l,no", 2, "UTF-8"),
        (b"1," + b"x" * 2**21, 2, "past the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_row_gets_its_own_error_and_the_rest_go_on(decide, row, status, cause):
    batch = b"weight,zone,member\n1,local,no\n" + row + b"\n3,abroad,yes\n"
    result = decide("--batch", "-", "--format", "json", input=batch)
    first, bad, last = lines(result)
    assert ([first, last], bad["line"], result.exit_code) == (ANSWERS, 3, status)
    assert result.stderr.startswith("<stdin>:3: error:")
    assert cause in bad["error"]


@pytest.mark.parametrize(
    "line", ["{", "[1]", "[" * 10**5, '{"weight": ' + "[" * 900 + "]" * 900 + "}"], ids=len
)
def test_a_bad_json_line(decide, line):
    result = decide(
        "zone=local", "member=no", "--batch", "-", input=f'{{}}\n{line}\n{{"weight": 1}}'
    )
    assert (result.stdout, result.exit_code) == ("3: price = 4\n", 2)
    assert "<stdin>:2: error" in result.stderr


def test_a_column_that_is_no_input_is_named_once(decide):
    result = decide("zone=local", "member=no", "--batch", "-", input="weight,membre\n1,y\n1,y\n")
    assert result.stderr.count("did you mean `member`") == 1


@pytest.mark.parametrize(("batch", "cause"), [("1,2\n", "header"), ("zone,Zone\n", "twice")])
def test_a_bad_header(decide, batch, cause):
    result = decide("--batch", "-", input=batch)
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.mark.parametrize("text", ["year\r1900\r2000\r", '{"year": 1900}\r{"year": 2000}'])
def test_a_batch_with_a_macs_line_ends(cli, root, text):
    result = cli("decide", root / "examples/leap.dt", "--batch", "-", input=text.encode())
    assert [line.split()[-1] for line in result.stdout.splitlines()] == ["false", "true"]


@pytest.mark.parametrize("again", ["year", "Year"])
def test_a_key_given_twice_is_not_guessed_at(cli, root, again):
    line = f'{{"year": 1900, "{again}": 2000}}'
    result = cli("decide", root / "examples/leap.dt", "--batch", "-", input=line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "`year` is given twice" in result.stderr


def test_a_batch_is_read_only_as_far_as_it_is_decided(root, monkeypatch):
    stream = io.BytesIO(b"year\n" + b"2000\n" * CHUNK_BYTES)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=stream))
    found = chunks("-", dtengine.load(root / "examples/leap.dt"), print, print, {})
    assert next(found).record(2).given == {"year": 2000}
    assert stream.tell() == CHUNK_BYTES


@pytest.mark.parametrize(
    "lines", [("year\n1900\n", "2000\n"), ('{"year": 1}\n\n', '{"year": 4}\n')]
)
def test_each_line_of_a_pipe_is_answered_before_the_next_comes(root, lines):
    command = [sys.executable, "-X", "importtime", "-m", "dtengine", "decide", "examples/leap.dt"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--batch", "-"], cwd=root, text=True, **pipes) as process:
        for line, answer in zip(lines, ("false", "true"), strict=True):
            print(line, end="", file=process.stdin, flush=True)
            assert process.stdout.readline().split()[-1] == answer
        assert "numpy" not in process.communicate()[1]


WEIGHTS = [
    "2",
    "1e1",
    "",
    " 3.50 ",
    "-0",
    "heavy",
    "null",
    "1.000",
    "0." + "3" * 40,
    '"4"',
    "1e9999",
]
ODD_ROWS = [
    "",
    ";;",
    "1;local",
    '1;"lo\ncal";no',
    '"1"x;local;no',
    "1;local;no;;",
    "1;loc\udce9l;no",
]
ODD_LINES = [
    "",
    "{}",
    "[1]",
    '{"Weight": 3, "zone": "local"}',
    '{"weight": 1, "Weight": 3}',
    "{} 1",
]
ODD_LINES += ['{"weight": NaN}', '{"weight": 1e9999, "zone": "local"}', '{"weight": true}']
ODD_LINES += ['{"weight": 1, "zone": ["local"], "id": 7}', '{"weight": 1, "zone": null, "a": 1}']


def long_batch(kind):
    pick = random.Random(kind)
    for _row in range(1_100):
        weight, zone = str(pick.randrange(1, 600) / 100), pick.choice(["local", "abroad"])
        if kind == "json":
            member = pick.choice(["", ', "member": false'])
            line = f'{{"weight": {weight}, "zone": "{zone}"{member}}}'
        else:
            weight = pick.choice([*WEIGHTS, *[weight.replace(".", ",")] * 50])
            line = f"{weight};{pick.choice([zone, zone.upper()])};{pick.choice(['', 'no', 'Y'])}"
        yield (
            pick.choice(ODD_LINES if kind == "json" else ODD_ROWS) if pick.random() < 0.1 else line
        )


@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize("kind", ["csv", "json"])
def test_a_long_batch_prints_what_short_ones_do(decide, kind, format):
    header, rows = "weight;zone;member\n" if kind == "csv" else "{}\n", [*long_batch(kind)]

    def run(start, stop):
        """The rows that are left out become empty lines, so that the others keep their numbers."""
        kept = (
            row if start <= at < stop else "\n" * row.count("\n") for at, row in enumerate(rows)
        )
        batch = (header + "\n".join(kept)).encode(errors="surrogateescape")
        return decide("member=yes", "--batch", "-", "--format", format, input=batch)

    whole, halves = run(0, len(rows)), (run(0, 550), run(550, len(rows)))
    assert whole.exit_code == 2
    for stream in ("stdout", "stderr"):
        printed = "".join(getattr(half, stream) for half in halves).splitlines()
        own = getattr(whole, stream).splitlines()
        assert [*dict.fromkeys(own)] == [*dict.fromkeys(printed)]
    assert len(whole.stdout.splitlines()) > 700


@pytest.mark.parametrize("seed", range(11))
def test_a_long_batch_gives_the_interpreters_answers(cli, tmp_path, seed):
    text, cases = random_text(seed)
    (file := tmp_path / "t.yaml").write_text(text)
    decider, cases = Decider(dtengine.load(file)), random.Random(seed).choices(cases, k=1_001)
    batch = "\n".join(map(as_json, cases))
    result = cli("decide", file, "--batch", "-", "--format", "json", input=batch)
    for case, line in zip(cases, result.stdout.splitlines(), strict=True):
        try:
            assert line == as_json(decider.decide(case)._asdict())
        except dtengine.DecisionError as error:
            assert json.loads(line)["error"] == error.message


def test_the_inputs_of_a_feeding_decision_may_be_typed(cli, tmp_path):
    parts = decision("a", literal("p.q + 1")), decision("b", literal("a * 2"), "a")
    (tmp_path / "t.dmn").write_text(model(*parts))
    for pair in ("p.q=2", 'p={"q": 2}', "a=3"):
        assert cli("decide", f"{tmp_path}/t.dmn::b", pair).stdout == "b = 6\n"

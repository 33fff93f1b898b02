"""Right code is called in the way that it is written; if it cannot be, that is not its fault."""

import os
import py_compile
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from dtengine import load
from dtengine.errors import DtengineError
from dtengine.judge import DEFAULT_BUDGET, Solution
from dtengine.judge.judge import Judge
from dtengine.judge.verdict_text import verdict_text
from dtengine.report import error_text

pytestmark = pytest.mark.sampled  # each case starts a process

LEAP = "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"
LEAP_C = "year % (year % 100 == 0 ? 400 : 4) == 0"  # for JavaScript and Ruby
LEAP_PHP = LEAP_C.replace("year", "$year")
PROGRAMS = {".js": "node", ".mjs": "node", ".cjs": "node", ".rb": "ruby", ".php": "php"}
TABLES = {
    "leap.dt": "year: 300..400\nBy 4?  year % 4 = 0\n| By 100?  year % 100 = 0\n"
    "| | By 400?  year % 400 = 0\n0 - - * leap = false\n1 0 - * leap = true\n"
    "1 1 0 * leap = false\n1 1 1 * leap = true\n",
    "rate.yaml": """
        inputs: {zone: [local, far away], Net weight: "number [0..30]"}
        outputs: {price: number, service: [standard, next day]}
        conditions: [zone, Net weight]
        rules: |
          local    | <= 2.5 | * price = 4; service = "next day"
          local    | > 2.5  | * price = Net weight * 1.1; service = "standard"
          far away | -      | * price = 20; service = "standard"
    """,
    "duel.dt": "a: 1..3\nb: 1..3\nMore?  a > b\n1 * wins = true\n0 * wins = false\n",
    "dice.dt": "".join(f"d{n}: 1..6\n" for n in range(1, 6))
    + "Alike?  d1 = d2 and d2 = d3 and d3 = d4 and d4 = d5\n1 * score = 50\n"
    "0 * score = d1 + d2 + d3 + d4 + d5\n",
}


class Judged(NamedTuple):
    word: str  # right, wrong or undecided; or refused, if there is no verdict
    text: str


@cache
def judge_of(table, _content):
    """Choosing the inputs takes longer than judging, so the tests share a judge for each table."""
    return Judge(load(table))


@pytest.fixture
def judged(tmp_path, monkeypatch, program):
    """Writes the source into the file that the solution names, and any other `files`."""
    monkeypatch.chdir(tmp_path)

    def run(table, name, source=None, files=(), budget=0):
        texts = TABLES | ({name.partition(":")[0]: source} if source else {}) | dict(files)
        for path, text in texts.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(textwrap.dedent(text))
            if Path(path).suffix in PROGRAMS:
                program(PROGRAMS[Path(path).suffix])
        judge = judge_of(table, texts.get(table))
        judge.trial.budget = budget
        try:
            verdict = judge.verdict(solution := Solution.parse([name], seconds=60))
        except DtengineError as error:
            return Judged("refused", error_text(error))
        word = "right" if verdict.passed else "wrong" if verdict.failure else "undecided"
        return Judged(word, verdict_text(judge.table, solution, verdict))

    return run


def assert_right_until_changed(judged, table, solution, source, old, new, files=()):
    """The search ends at the first fault, so only right code needs a small budget."""
    result = judged(table, solution, source, files)
    assert result.word == "right", result.text
    assert old in source
    result = judged(table, solution, source.replace(old, new), files, DEFAULT_BUDGET)
    assert result.word == "wrong", result.text
    return result.text


YEAR = f"""
class Year:
 def __init__(self, year): self.n = year
 def is_leap(self):
  year = self.n; return {LEAP}
"""


@pytest.mark.parametrize(
    ("solution", "source", "call"),
    [
        ("y.py:leap", f"async def leap(year): return {LEAP}", "leap(400)"),
        ("y.py:Year(year).is_leap()", YEAR, "Year(400).is_leap()"),
        ("y.py:Year", YEAR, "Year(400).is_leap()"),
        ("y.py", YEAR.replace(" def is", " @property\n def is"), "Year(400).is_leap"),
        ("y.py:Y.f", f"class Y:\n @classmethod\n def f(cls, year): return {LEAP}", "Y.f(400)"),
        ("y.py:f", f"from functools import cache\n@cache\ndef f(year): return {LEAP}", "f(400)"),
        ("calendar.py:f", f"import email.utils\ndef f(year): return {LEAP}", "f(400)"),
        ("queue.py:f", f"async def f(year): return {LEAP}", "f(400)"),
        ("types.py:f", f"import dataclasses\ndef f(year): return {LEAP}", "f(400)"),
        ("my code/leap-year.v2.py:f", f"def f(year): return {LEAP}", "f(400)"),
        ("y.js:leap", f"function leap(year) {{ return {LEAP_C} }}", "leap(400)"),
        ("y.js", f"module.exports = async year => {LEAP_C}", "default(400)"),
        ("y.js", f"export default function leap(year) {{ return {LEAP_C} }}", "leap(400)"),
        ("y.mjs:f", f"const f = ({{ year }}) => {LEAP_C}", "f({ year: 400 })"),
        (
            "y.js:Y.leap",
            f"class Y {{ constructor(y) {{ this.y = y }}\n"
            f"get leap() {{ const year = this.y; return {LEAP_C} }} }}",
            "new Y(400).leap",
        ),
        ("leap.rb:leap", f"def leap(year) = {LEAP_C}", "leap(400)"),
        ("leap.rb", f"def leap?(year:) = {LEAP_C}", "leap?(year: 400)"),
        (
            "y.rb:Y#leap?",
            f"Y = Struct.new(:year) do\ndef leap? = {LEAP_C}\nend",
            "Y.new(400).leap?",
        ),
        ("y.rb:A::B", f"module A\nmodule B\ndef self.f(year) = {LEAP_C}\nend\nend", "A::B.f(400)"),
        ("y.php", f"<?php function leap($year) {{ return {LEAP_PHP}; }}", "leap(400)"),
        (
            "y.php:Y::f",
            f"<?php namespace A; class Y {{ static function f($year) {{ return {LEAP_PHP}; }} }}",
            "A\\Y::f(400)",
        ),
    ],
)
def test_a_function_is_found_however_it_is_written(judged, solution, source, call):
    """The last year is the only one that it gets wrong."""
    text = judged("leap.dt", solution, source.replace("400", "800")).text
    assert "wrong: for year = 400 it gives leap = false" in text
    assert f"  to see it again: {call}" in text.split("\n")


@pytest.mark.parametrize("solution", ["cal/years.py:leap", "cal.years:leap"])
@pytest.mark.parametrize(("root", "has_init"), [("", False), ("src/", True), ("src/", False)])
def test_a_package_has_its_relative_imports(judged, solution, root, has_init):
    files = {
        f"{root}cal/years.py": "from .util import div\n"
        "def leap(year): return div(year, 400 if div(year, 100) else 4)",
        f"{root}cal/util.py": "def div(a, b): return a % b == 0",
        **({f"{root}cal/__init__.py": ""} if has_init else {}),
    }
    solution = root + solution if "/" in solution else solution
    assert judged("leap.dt", solution, files=files).word == "right"
    files[f"{root}cal/util.py"] = "def div(a, b):\n    return a % (b - 4) == 0"
    crash = judged("leap.dt", solution, files=files).text
    assert crash.startswith(f"{root}cal/util.py:2: wrong: raises ZeroDivisionError")


def test_an_edit_is_seen_although_the_bytecode_looks_fresh(judged):
    source = f"def f(year): return {LEAP}"
    assert judged("leap.dt", "mm:f", files={"mm.py": source}).word == "right"
    py_compile.compile("mm.py")
    before = Path("mm.py").stat()
    Path("mm.py").write_text(source.replace("400", "800"))
    os.utime("mm.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert judged("leap.dt", "mm:f").word == "wrong"


PYTHON_ENUMS = """
from __future__ import annotations
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple
Zone = Enum("Zone", "LOCAL FAR_AWAY")
Service = Enum("Service", "STANDARD NEXT_DAY")
@dataclass
class Parcel:
    zone: Zone
    net_weight: Decimal
class Quote(NamedTuple):
    service: Service
    price: Decimal
def quote(zone, weight):
    if zone is Zone.FAR_AWAY:
        return Quote(Service.STANDARD, 20)
    if weight <= 2.5:
        return Quote(Service.NEXT_DAY, 4)
    return Quote(Service.STANDARD, weight * Decimal("1.1"))
def typed(zone: Zone, net_weight: Decimal | None): return quote(zone, net_weight)
def whole(parcel: Parcel): return quote(parcel.zone, parcel.net_weight)
def untyped(parcel): return quote(parcel.zone, parcel["netWeight"])
def renamed(kg, region): return quote(region, kg)
def any_keywords(**given): return quote(given["zone"], given["Net weight"])
"""
JAVASCRIPT_ENUMS = """
const Zone = Object.freeze({ LOCAL: Symbol(), FAR_AWAY: Symbol() });
const Service = { STANDARD: Symbol(), NEXT_DAY: Symbol() };
const quote = (parcel /* (one), or none */) =>
  parcel.zone === Zone.FAR_AWAY ? { price: 20, service: Service.STANDARD }
  : parcel.netWeight <= 2.5 ? { price: 4, service: Service.NEXT_DAY }
  : { price: parcel.netWeight * 1.1, service: Service.STANDARD };
"""
RUBY_SYMBOLS = """
require "bigdecimal"
def quote(parcel)
  return [20, :standard] if parcel.fetch("zone") == :far_away
  parcel.net_weight <= 2.5 ? [4, :next_day] : [parcel[:net_weight] * BigDecimal("1.1"), :standard]
end
"""
PHP_ENUMS = """<?php
enum Zone { case Local; case FarAway; }
enum Service: string { case Slow = 'standard'; case Fast = 'next day'; }
class Parcel { function __construct(public Zone $zone, public float $netWeight) {} }
class Quote { function __construct(private float $price, private Service $service) {} }
function quote(Parcel $p) {
    if ($p->zone === Zone::FarAway) return new Quote(20, Service::Slow);
    return $p->netWeight <= 2.5 ? new Quote(4, Service::Fast)
        : new Quote($p->netWeight * 1.1, Service::Slow);
}
function from_array(array $p) { return quote(new Parcel(
    $p['zone'] === 'local' ? Zone::Local : Zone::FarAway, $p['net_weight'])); }
"""


@pytest.mark.parametrize(
    ("solution", "source"),
    [
        *[(f"r.py:{f}", PYTHON_ENUMS) for f in ("typed", "whole", "untyped", "renamed", "quote")],
        ("r.py:any_keywords", PYTHON_ENUMS),
        ("r.js:quote", JAVASCRIPT_ENUMS),
        ("r.rb:quote", RUBY_SYMBOLS),
        ("r.php:quote", PHP_ENUMS),
        ("r.php:from_array", PHP_ENUMS),
    ],
    ids=lambda each: each if len(each) < 30 else "",
)
def test_enums_records_and_decimals(judged, solution, source):
    text = assert_right_until_changed(judged, "rate.yaml", solution, source, "<= 2.5", "< 2.5")
    assert "for zone = local, Net weight = 2.5 it gives price = 2.75" in text


@pytest.mark.parametrize(
    ("table", "solution", "source", "said"),
    [
        ("leap.dt", "y.py:f", "import flask_that_is_absent", "needs something that is not here"),
        ("leap.dt", "y.py:f", "def f(year):\n import absent", "y.py:2: error: the file needs"),
        ("leap.dt", "y.py:f", "import os\nos.environ['DB_ABSENT']", "KeyError"),
        ("leap.dt", "y.js:f", "require('absent')", "Cannot find module"),
        ("leap.dt", "y.mjs:f", "import x from 'absent'", "Cannot find package"),
        ("leap.dt", "y.rb:f", "require 'absent'", "y.rb:1: error: the file needs"),
        ("leap.dt", "y.php:f", "<?php require 'absent.php';", "Failed opening required"),
        ("leap.dt", "absent.module:f", None, "No module named 'absent'"),
        ("leap.dt", "y.py:f", "import unittest\nunittest.main()", "y.py:2: error: the file exits"),
        ("leap.dt", "y.py:f", "input()", "reads input as it loads"),
        ("leap.dt", "y.py:f", "import sys\nsys.argv[1]", "reads input as it loads"),
        ("leap.dt", "y.js:f", "process.exit(0)", "y.js:1: error: the file exits"),
        ("leap.dt", "y.js:f", "JSON.parse(require('fs').readFileSync(0))", "reads input"),
        ("leap.dt", "y.rb:f", "gets.chomp", "reads input"),
        ("leap.dt", "y.php:f", "<?php exit;", "the file exits"),
        ("leap.dt", "y.php:f", "<?php fgets(STDIN);", "reads input"),
        ("leap.dt", "y.rb:lep", "def leap(year) = true", "did you mean `leap`?"),
        ("leap.dt", "y.js", "const a = () => 1, c = 1\nconst b = () => 2", "name the function"),
        ("leap.dt", "Y.java:leap", "class Y {}", "for others, give a command"),
        ("leap.dt", "y.py:f", "def f(year, calendar): return True", "has no input `calendar`"),
        ("leap.dt", "y.py:f", "def f(day): return day.isocalendar()", "cannot tell how to call"),
        ("leap.dt", "y.py:f", "def f(year): return {'a': 1, 'b': 2}", "not these outputs: leap"),
        ("rate.yaml", "r.py:f", "def f(p): return p.zone, p.mass", "has no input `mass`"),
        ("rate.yaml", "r.js:f", "const f = (p) => [p.mass * 2, '']", "has no input `mass`"),
        ("rate.yaml", "r.php:f", "<?php function f($p) { return [$p['mass'], '']; }", "`mass`"),
        ("rate.yaml", "r.py:f", PYTHON_ENUMS + "def f(zone: Service, net_weight): 0", "Service("),
        (
            "rate.yaml",
            "r.py:f",
            PYTHON_ENUMS + "def f(zone, net_weight): return tuple(quote(zone, net_weight))",
            "its outputs seem to be in another order",
        ),
        ("duel.dt", "d.py:f", "def f(x, y): return y > x", "which input is which"),
        ("life", "l.py:f", "def f(board): return board.next_generation()", "in every shape"),
        ("life", "l.py:f", "def f(grid, rule): return rule(grid)", "cannot tell how to call"),
    ],
    ids=lambda each: each if each and len(each) < 50 else "",
)
def test_what_cannot_be_called_is_not_called_wrong(judged, table, solution, source, said):
    result = judged(table, solution, source)
    assert said in result.text
    assert result.word == "refused"


@pytest.mark.parametrize(
    ("solution", "source", "said"),
    [
        ("y.js:f", "\nconst f = (year => {", "y.js:3: wrong: the file does not load: SyntaxError"),
        ("y.rb:f", "\ndef f(year) = )", "y.rb:2: wrong: the file does not load: SyntaxError"),
        ("y.php:f", "<?php\nfunction f( {", "y.php:2: wrong: the file does not load: ParseError"),
        ("y.mjs:f", "export const f = (year) => {\n throw Error('no') }", "y.mjs:2: wrong: raises"),
        ("y.js:f", "const f = (year) => process.exit(0)", "exits instead of returning"),
        ("y.php:f", "<?php function f($year) { exit; }", "exits instead of returning"),
        ("y.rb:f", "def f(year) = f(year)", "raises SystemStackError"),
    ],
)
def test_a_fault_of_the_code_is_wrong_in_any_language(judged, solution, source, said):
    result = judged("leap.dt", solution, source)
    assert said in result.text
    assert result.word == "wrong"


def test_names_decide_between_inputs_of_one_type(judged):
    assert judged("duel.dt", "d.py:f", "def f(b, a): return a > b").word == "right"
    assert judged("duel.dt", "d.py:f", "def f(b_die, a_die): return a_die > b_die").word == "right"
    assert judged("duel.dt", "d.py:f", "def f(a, b): return b > a").word == "wrong"
    assert judged("duel.dt", "d.py:f", "def f(x, y): return x >= y").word == "wrong"


@pytest.mark.parametrize(("suffix", "name"), [(".js", "node"), (".rb", "ruby"), (".php", "php")])
def test_a_missing_interpreter_is_named(cli, tmp_path, monkeypatch, suffix, name):
    (file := tmp_path / f"life{suffix}").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    result = cli("judge", "life", f"{file}:step")
    assert f"`{name}` is not installed" in result.stderr
    assert result.exit_code == 2


def test_one_process_serves_the_whole_run(judged):
    source = """
        require("fs").appendFileSync("starts", "x");
        const step = (rows) => rows.map((row, r) => [...row].map((cell, c) => {
          const block = [r - 1, r, r + 1].map((i) => rows[i]?.slice(Math.max(c - 1, 0), c + 2));
          const n = block.join("").split("@").length - 1;
          return n === 3 || (n === 4 && cell === "@") ? "@" : "_";
        }).join(""));
    """
    assert judged("life", "life.js:step", source).word == "right"
    assert Path("starts").read_text() == "x"


SET_LIFE = """
    def f(live):
        if not live:
            return set()
        rows, columns = zip(*live)
        def count(r, c):
            return sum((r + i, c + j) in live for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        return {
            (r, c)
            for r in range(min(rows) - 1, max(rows) + 2)
            for c in range(min(columns) - 1, max(columns) + 2)
            if count(r, c) == 3 or count(r, c) == 2 and (r, c) in live
        }
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("min(rows) - 1, max(rows) + 2", "min(rows), max(rows) + 1"),
        ("min(rows) - 1", "min(rows)"),
        ("max(rows) + 2", "max(rows) + 1"),
        ("min(columns) - 1", "min(columns)"),
        ("max(columns) + 2", "max(columns) + 1"),
    ],
)
def test_births_beyond_the_bounding_box_are_looked_for(judged, old, new):
    text = judged("life", "l.py:f", SET_LIFE.replace(old, new)).text
    assert "a dead cell with 3 neighbours should be alive next" in text


@pytest.mark.parametrize(
    "source",
    [
        "def f(living, alive): return living == 3 or alive and living == 2",
        "def f(a, b): return a == 3 or b and a == 2",
        "def f(cell, around): return sum(around) == 3 or cell and sum(around) == 2",
        "def f(state, n): return 'X' if n == 3 or state == 'X' and n == 2 else ' '",
        "def f(state, n): return 'alive' if n == 3 or state == 'alive' and n == 2 else 'dead'",
        "import enum\nC = enum.Enum('C', 'ALIVE DEAD')\n"
        "def f(cell: C, n): return C.ALIVE if n == 3 or cell is C.ALIVE and n == 2 else C.DEAD",
    ],
)
def test_a_cell_function_in_any_order_and_spelling(judged, source):
    text = judged("life", "l.py:f", source.replace("== 2", "in (2, 7)")).text
    assert "a live cell with 7 neighbours should be dead next" in text


def test_every_input_is_tried_and_the_verdict_says_if_that_is_a_proof(judged, cli):
    source = "def f(dice): return 50 if len(set(dice)) == 1 else sum(dice)"
    whole = judged("dice.dt", "d.py", source, budget=600).text
    assert "all 7776 possible inputs; that is a proof" in whole
    short = cli("judge", "dice.dt", "d.py", "--timeout", 60, "--budget", 0)
    assert "7776 inputs, which is all that --budget allows; that is a test, not" in short.output
    for roll in ([3, 5, 2, 6, 4], [6, 6, 5, 3, 4]):
        wrong = judged("dice.dt", "d.py", f"{source} + (dice == {roll})", budget=600)
        assert f"to see it again: f({roll})" in wrong.text
    assert "a test, not a proof" in judged("life", "l.py:f", SET_LIFE).text
    per_cell = judged("life", "l.py", "f = lambda a, n: n == 3 or a and n == 2")
    assert "that is a proof" in per_cell.text


def test_every_day_of_a_range_is_tried(judged):
    table = {
        "t.dt": "day: date [2023-01-01..2024-12-31]\nLate?  day.month > 6\n1 * x = 1\n0 * x = 0"
    }
    source = "def f(day): return int(day.month > 6)"
    assert "all 731 possible inputs" in judged("t.dt", "d.py", source, files=table).text


CHAIN = {
    "band.yaml": """
        inputs: {total: "number [0..1000]", member: boolean}
        outputs: {band: [low, high]}
        conditions: [total, member]
        rules: |
          < 70  | -  | * band = low
          >= 70 | 0  | * band = low
          >= 70 | 1  | * band = high
    """,
    "fee.yaml": """
        inputs: {band: from band.yaml, express: boolean}
        outputs: {fee: number}
        conditions: [band, express]
        rules: |
          high | - | * fee = 0
          low  | 1 | * fee = 9
          low  | 0 | * fee = 5
    """,
}


@pytest.mark.parametrize(
    ("head", "is_high", "mistake"),
    [
        ("band, express", "band == 'high'", "band == 'low'"),
        ("level, express", "level == 'high'", "False"),
        ("total, member, express", "member and total >= 70", "member and total > 70"),
    ],
)
def test_a_fed_table_takes_the_fed_value_or_the_inputs_of_its_model(judged, head, is_high, mistake):
    source = f"def f({head}): return 0 if {is_high} else 9 if express else 5"
    assert judged("fee.yaml", "f.py", source, files=CHAIN).word == "right"
    wrong = judged("fee.yaml", "f.py", source.replace(is_high, mistake), CHAIN)
    assert "it breaks this rule" in wrong.text
    assert wrong.word == "wrong"


MORE_TABLES = {
    "door.dt": "locked: boolean\nage: 0..20\nlocked\n| Adult?  age >= 18\n"
    "1 - * enters = false\n0 1 * enters = true\n0 0 * enters = false\n",
    "day.dt": "day: [weekday, weekend]\nday\nweekday * fare = 3\nweekend * fare = 2\n",
    "basket.dt": "prices: list\ncount(prices)\n0 * total = 0\n> 0 * total = sum(prices)\n",
    "open.dt": 'at: time\nLate?  at >= time("09:00:00")\n1 * open = true\n0 * open = false\n',
    "code.dt": 'code: text\ncode\n"SAVE10" * off = 10\nnot("SAVE10") * off = 0\n',
    "stock.dt": "days: 0..5\nworth: 0..5\nOld?  days = 0\n"
    "1 * days = 0; worth = 0\n0 * days = days - 1; worth = worth\n",
    "tags.dt": "@hit collect\nn: 1..4\nn\n> 1 * tag = 1; size = n\n> 2 * tag = 2; size = 0\n",
}
LIFE_CLASS = """
    class Game:
        def __init__(self, seed=None):
            self.seed, self.now = seed, seed
        def step(self):
            def block(r, c):
                return sum(sum(row[max(c - 1, 0) : c + 2]) for row in self.seed[max(r - 1, 0) : r + 2])
            self.now = [
                [int(block(r, c) == 3 or x and block(r, c) == 4) for c, x in enumerate(row)]
                for r, row in enumerate(self.seed)
            ]
            return self.now != self.seed
"""  # noqa: E501


@pytest.mark.parametrize(
    ("table", "solution", "source", "old", "new"),
    [
        ("basket.dt", "a.py", "def f(prices): return sum(prices)", "sum(prices)", "0"),
        ("open.dt", "a.py", "def f(at): return at.hour >= 9", ">= 9", "in range(9, 23)"),
        ("open.dt", "a.js", "const f = (at) => at.getHours() >= 9", ">= 9", "% 22 >= 9"),
        ("code.dt", "a.py", "def f(code): return 10 * (code == 'SAVE10')", "(code ", "(code[:6] "),
        ("code.dt", "a.js", "const r = /^SAVE10$/m, g = 1\nfunction f(code) { return 10 * r.test(code) }", "/m", "/g"),  # noqa: E501
        ("stock.dt", "a.py", "def f(item):\n item.worth *= item.days > 0\n item.days -= item.days > 0", "*=", "+="),  # noqa: E501
        ("stock.dt", "a.rb", "def f(i) = i.days == 0 ? i.worth = 0 : i.days -= 1", "-= 1", "-= 2"),
        ("tags.dt", "a.py", "f = lambda n: [dict(tag=1, size=n), dict(tag=2, size=0)][: n - 1]", "- 1", "- 2"),  # noqa: E501
        ("life", "a.py:Game.step", LIFE_CLASS, "== 4", ">= 4"),
        ("life", "a.py", "f = lambda cell, ns: sum(ns[0:]) == 3 or cell and sum(ns) == 2", "0:", "1:"),  # noqa: E501
        ("life", "a.py", "f = lambda c, n: 'viva' if n == 3 or (c, n) == ('viva', 2) else 'morta'", "2", "4"),  # noqa: E501
        ("life", "my code/a.py", "f = lambda alive, n: n == 3 or alive and n == 2", "2", "4"),
    ],
    ids=lambda each: each if len(each) < 20 else "",
)  # fmt: skip
def test_other_kinds_of_values_and_of_answers(judged, table, solution, source, old, new):
    assert_right_until_changed(judged, table, solution, source, old, new, MORE_TABLES)


@pytest.mark.parametrize(
    ("table", "solution", "source"),
    [
        ("door.dt", "a.py", "def f(unlocked, age): return unlocked and age >= 18"),
        ("door.dt", "a.py", "def f(unlocked, age): return not unlocked and age >= 18"),
        ("door.dt", "a.py", "def f(is_open, age): return is_open and age >= 18"),
        ("day.dt", "a.py", "def f(is_weekend): return 3 - bool(is_weekend)"),
        ("day.dt", "a.py", "def f(weekend: bool = False): return 3 - weekend"),
        ("day.dt", "a.rb:T#fare", "class T\nattr_accessor :day\ndef fare = day.size\nend"),
        ("day.dt", "a.js:f", "const f = () => (day) => 3"),
        ("day.dt", "a.js:f", "const f = (day) => 3\ndescribe('f', () => {})"),
        ("tags.dt", "a.py", "f = lambda n: [(1, n), (2, 0)][: n - 1]"),
    ],
)
def test_code_that_may_mean_something_else_gets_no_verdict(judged, table, solution, source):
    assert judged(table, solution, source, files=MORE_TABLES).word == "refused"


def test_a_bound_inside_a_cell_is_tried(judged):
    table = "a: integer\nb: integer\na\n? + ? > b + 900 * x = 1\n? + ? <= b + 900 * x = 0\n"
    source = "def f(a, b): return int(2 * a > b + 900)"
    assert_right_until_changed(judged, "t.dt", "a.py", source, ">", ">=", {"t.dt": table})

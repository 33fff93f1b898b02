"""`decide_frame` says what `compile` says, row by row."""

import math
import random
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import dtengine
from dtengine import DecisionError, decide_frame
from dtengine.feel import hash_key
from dtengine.model import HitPolicy
from tests.formats.dmn import models as dmn
from tests.random_models import random_model
from tests.random_tables import in_dmn, random_table
from tests.seeds import seeds
from tests.tables import one_column, yaml

LIBRARIES = pytest.mark.parametrize("library", [pd, pl], ids=lambda library: library.__name__)
# By the type of a column's values, the dtypes to try.
DTYPES = {
    pd: {
        bool: [None, "boolean", object, "category"],
        int: [None, "Int64", "float64", "int64[pyarrow]", "category", object],
        float: [None, "Float64", object],
        str: [None, "string[python]", "category", object],
        date: [None, "datetime64[ns]", "date32[pyarrow]", "category"],
    },
    pl: {int: [None, pl.Float64, pl.Int128], str: [None, pl.Categorical]},
}


def rows_of(frame):
    if isinstance(frame, pl.DataFrame):
        return frame.to_dicts()
    cells = frame.astype(object).where(frame.notna(), None)
    return cells.to_dict("records") if len(frame.columns) else [{}] * len(frame)


def like(value, model):
    """Where the frame has a float, the exact result is to be rounded to the nearest."""
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return [*map(like, value, model)]
    return float(value) if type(model) is float and value is not None else value


def key(value):
    if isinstance(value, list):
        return [*map(key, value)]
    value = value.to_pydatetime() if isinstance(value, pd.Timestamp) else value
    return value if isinstance(value, float) else hash_key(value)


def assert_agrees(table, cases, frame):
    decide, result = dtengine.compile(table), decide_frame(table, frame, errors="column")
    assert (type(result), [*result.columns]) == (type(frame), [*table.outputs, "error"])
    for case, row in zip(cases, rows_of(result), strict=True):
        try:
            expected = decide(case) | {"error": None}
        except DecisionError as error:
            expected = dict.fromkeys(table.outputs) | {"error": error.kind}
        for name, value in row.items():
            assert key(value) == key(like(expected[name], value)), (case, name, expected, row)
    empty = decide_frame(table, frame[:0], errors="column")
    assert (len(empty), [*empty.dtypes]) == (0, [*result.dtypes])


def frame_of(cases, library, pick=None):
    columns = {}
    for name in cases[0]:
        values = [case[name] for case in cases]
        kind = next((type(value) for value in values if value is not None), None)
        dtype = pick.choice(DTYPES[library].get(kind, [None])) if pick else None
        columns[name] = library.Series(values, dtype=dtype)
    return library.DataFrame(columns)


def spoiled(cases, library, pick):
    """Many rows, with nulls, values outside their domains, and floats on and beside the bounds."""
    as_floats = {name for name in cases[0] if pick.random() < 0.4}

    def spoil(name, value):
        if type(value) is Decimal or (type(value) is int and name in as_floats):
            beside = [math.nextafter(value, towards) for towards in (-9, 9)]
            odd = [
                None,
                math.inf,
                None if library is pd else math.nan,
                pick.uniform(-1, 4),
                *beside,
            ]
            return pick.choice([*odd, *[float(value)] * 30])
        others = {int: pick.randint(-99, 99), str: str(pick.random())}.get(type(value), value)
        return pick.choice([None, others, *[value] * 30])

    return [{n: spoil(n, v) for n, v in case.items()} for case in pick.choices(cases, k=120)]


def seeds_for(library, usual):
    """The libraries take turns."""
    return seeds(usual)[library is pl :: 2]


@LIBRARIES
def test_random_tables(library):
    for seed in seeds_for(library, 44):
        table, cases = random_table(seed)
        pick = random.Random(seed)
        cases = spoiled(cases, library, pick)
        table = in_dmn(table) if seed % 3 == 0 else table
        assert_agrees(table, cases, frame_of(cases, library, pick))


@LIBRARIES
def test_random_models(library):
    for seed in seeds_for(library, 20):
        model, pick = random_model(seed), random.Random(seed)
        cases = spoiled(model.cases(all_nulls=True), library, pick)
        assert_agrees(model.tables()[-1], cases, frame_of(cases, library, pick))


def random_formula(pick, depth):
    if not depth:
        return pick.choice(["x", "x", "n", "n", "0.1", "3", "-7", "2.50", "1000000007"])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "modulo({}, {})", "-({})"]
    forms += ["abs({})", "max({}, {})", "min({}, {})", "({}) ** 2", "floor({})", "ceiling({}, 1)"]
    forms += [f"{name}({{}}, {pick.randint(0, 2)})" for name in ROUNDINGS]
    forms += [f"(if {{}} {pick.choice(['<', '>=', '=', '!='])} {{}} then {{}} else {{}})"] * 3
    return pick.choice(forms).format(*(random_formula(pick, depth - 1) for _part in range(4)))


ROUNDINGS = ["decimal", "round up", "round down", "round half up", "round half down"]
INTEGERS = [lambda pick, n=n: pick.randint(-n, n) for n in (5, 2**31, 2**63 - 1)]
NUMBERS = [
    lambda pick: pick.randint(-400, 400) / 200,
    lambda pick: pick.uniform(-3, 3) * 10 ** pick.randint(-8, 18),
    lambda pick: math.ldexp(pick.choice([1, -1, 3, 5]), pick.randint(-30, 60)),
    lambda pick: pick.choice([0.1 + 0.2, 0.3, -0.0, 1e15, 1e22, 0.5, 2.5]),
]


@pytest.mark.parametrize("is_dmn", [False, True])
def test_arithmetic_is_exact(is_dmn):
    for seed in seeds(16):
        pick = random.Random(seed)
        table = yaml(f"""
            hit: first
            inputs: {{x: "number, null", n: "number, null"}}
            outputs: {{y: "number, null"}}
            conditions: ["x * n + {random_formula(pick, 1)}"]
            rules: |
              <= 0.3 | * y = x * 0 + {random_formula(pick, 2)}
              > n    | * y = n + {random_formula(pick, 2)}
              -      | * y = x * 3
        """)
        second = pick.choice([*NUMBERS, *INTEGERS * 2])
        cases = [{"x": NUMBERS[seed % 4](pick), "n": second(pick)} for _row in range(90)]
        cases += [{"x": None, "n": cases[0]["n"]}, {"x": 0.1, "n": None}]
        assert_agrees(in_dmn(table) if is_dmn else table, cases, frame_of(cases, pl))


@LIBRARIES
@pytest.mark.parametrize("column", ["x", "x * 1", "x / 3 * 3", "x * x / x"])
@pytest.mark.parametrize("cut", ["0.1", "0.1000000000000000001", "(1/3)", "9007199254740993"])
def test_floats_beside_a_bound(library, column, cut):
    rules = [{"when": [f"{sign} {cut}"], "then": word} for sign, word in ("<a", " b", ">c")]
    table = yaml(f"inputs: {{x: number}}\nconditions: [{column}]\nrules: {rules}")
    near = [math.nextafter(x, to) for x in (0.1, 1 / 3, 2.0**53) for to in (0, x, math.inf)]
    for values in (near, [2**53, 2**53 + 1, 2**53 + 2, -(2**63), 1]):
        cases = [{"x": x} for x in values]
        assert_agrees(table, cases, frame_of(cases, library))


@pytest.mark.parametrize("hit", HitPolicy)
@pytest.mark.parametrize("outcomes", ["123", "12x"])
def test_many_rules_under_each_policy(hit, outcomes):
    pick, starts = random.Random(hit), range(0, 140, 2)  # more rules than a word has bits
    rows = [f"[{n}..{n + pick.randint(0, 2)}] * y = {pick.choice(outcomes)}" for n in starts]
    pick.shuffle(rows)
    more = f"outputs: {{y: {[*range(40, 0, -1)]}}}\nimpossible: '7'\notherwise: y = {outcomes[-1]}"
    cases = [{"x": x} for x in range(-2, 145)]
    assert_agrees(one_column("integer", *rows, hit=hit, more=more), cases, frame_of(cases, pd))


@LIBRARIES
@pytest.mark.parametrize("zone", [None, ZoneInfo("Europe/Lisbon")])
def test_moments(library, zone):
    table = yaml("""
        hit: collect sum
        inputs: {t: "date and time, null", d: days and time duration}
        conditions: [t, t.hour, d]
        rules: |
          <= date and time("2024-07-01T10:00:00Z") | - | - | * y = 1
          - | 10 | - | * y = 2
          - | - | > duration("PT1H") | * y = 4
    """)
    steps = [timedelta(hours=n, microseconds=m) for n in range(3) for m in (-1, 0, 1)]
    cases = [{"t": datetime(2024, 7, 1, 10, tzinfo=zone) + d, "d": d} for d in steps]
    cases.append({"t": None, "d": timedelta()})
    assert_agrees(table, cases, frame_of(cases, library))


def test_a_branch_whose_rows_all_have_one_value():
    table = one_column("number", "0 * y = x + 1", "not(0) * y = x")
    cases = [{"x": x} for x in [0, 0, 0, 1.5, *range(1, 99)]]
    assert_agrees(table, cases, pd.DataFrame(cases).astype("category"))


def test_an_untyped_output_takes_its_dtype_from_its_feeder():
    logic = dmn.table([dmn.column("x")], ["1", "2"], ["2", "3"])
    parts = dmn.decision("a", logic), dmn.decision("b", dmn.literal("a * 2"), "a")
    table = dtengine.loads(dmn.model(*parts))
    assert decide_frame(table, pl.DataFrame({"x": [1, 2]}))["b"].dtype == pl.Int64
    assert decide_frame(table, pl.DataFrame({"a": [0.25]}))["b"].to_list() == [0.5]


def test_a_long_chain():
    step = "if d{0} > 0 then abs(d{0} * 1) + 1 else 0"
    links = (dmn.decision(f"d{n + 1}", dmn.literal(step.format(n)), f"d{n}") for n in range(99))
    start = dmn.input_data("x", "number"), dmn.decision("d0", dmn.literal("x"))
    table, cases = dtengine.loads(dmn.model(*start, *links)), [{"x": 0.0}, {"x": 0.1}]
    assert_agrees(table, cases, frame_of(cases, pl))


def test_a_nanosecond_counts_and_only_a_midnight_is_a_date():
    frame = pd.DataFrame({"x": pd.to_datetime([0, 1])})
    table = one_column(
        "date and time", '> date and time("1970-01-01T00:00:00") * a', "- * b", hit="first"
    )
    assert decide_frame(table, frame).iloc[:, 0].tolist() == ["b", "a"]
    days = decide_frame(one_column("date", "1970-01-01 * a"), frame, errors="column")
    assert days["error"].fillna("").tolist() == ["", "domain"]


def test_objects_of_any_type():
    odd = [None, True, 1, 1.0, "1", Decimal("1.0"), Decimal("1e999"), [1], {"a": 1}, object(), UTC]
    for domain in ("any", "integer", "boolean", "text"):
        cases = [{"x": x} for x in [*odd, np.int64(1), np.float32(0.1), 10**30]]
        assert_agrees(
            one_column(domain, "- * y = x = 1" if domain == "any" else "- * a"),
            cases,
            frame_of(cases, pd),
        )


@LIBRARIES
def test_structures_fed_values_grids_and_cells_that_cannot_be_run(library):
    parts = [
        dmn.decision("a", dmn.literal("p.q + 1")),
        dmn.decision("b", dmn.literal("a * 2"), "a"),
    ]
    fed = dtengine.loads(dmn.model(*parts))
    logic = dmn.table([dmn.column("x")], ["1", "1"], ["unknown(?)", "2"], hit="FIRST")
    for table, cases in [
        (fed, [{"p": {"q": 1}}, {"p": None}]),
        (fed, [{"p.q": 1.5}, {"p.q": None}]),
        (fed, [{"a": 7, "p.q": 1}]),
        (dtengine.load("life"), [{"cell": "alive", "neighbours": n} for n in range(10)]),
        (dtengine.loads(dmn.model(dmn.decision("d", logic))), [{"x": 1}, {"x": 2}]),
        (one_column("integer", "- * a"), [{"other": 1}]),
    ]:
        assert_agrees(table, cases, frame_of(cases, library))


def test_each_row_draws_its_own_random_number():
    table = one_column("integer", "- * y = x + random number()")
    assert decide_frame(table, pd.DataFrame({"x": [0] * 50}))["y"].nunique() == 50


def test_the_index_and_the_order_are_kept(root):
    frame = pd.DataFrame({"year": [2000, 1900, 2024]}, pd.Index(["b", "a", "b"], name="id"))
    result = decide_frame(dtengine.load(root / "examples/leap.dt"), frame)
    expected = pd.DataFrame({"leap": [True, False, True]}, frame.index, dtype="boolean")
    pd.testing.assert_frame_equal(result, expected)


@pytest.mark.parametrize(
    ("hit", "outcome", "in_pandas", "in_polars"),
    [
        ("any", "x * 2", "Int64", pl.Int64),
        ("any", "x / 1", "float64", pl.Float64),
        ("any", "if x > 5 then 0.5 else 1", "float64", pl.Float64),
        ("any", '"a"', "string", pl.String),
        ("any", 'date("2024-01-01")', "object", pl.Date),
        ("any", 'duration("P1D") * x', "timedelta64[us]", pl.Duration),
        ("any", 'date and time("2024-01-01T10:00:00")', "datetime64[us]", pl.Datetime),
        ("any", "{a: x}", "object", pl.Object),
        ("collect", "x", "object", pl.List(pl.Int64)),
        ("collect count", '"a"', "Int64", pl.Int64),
    ],
)
def test_dtypes(hit, outcome, in_pandas, in_polars):
    table = one_column("integer", f"> 0 * y = {outcome}", hit=hit)
    for x in ([1, 2], [None, None], [0, 1]):
        assert decide_frame(table, pd.DataFrame({"x": x}), "column")["y"].dtype == in_pandas
        assert decide_frame(table, pl.DataFrame({"x": x}), "column")["y"].dtype == in_polars


@LIBRARIES
def test_the_first_fault_is_raised_as_compile_raises_it(library, root):
    table = dtengine.load(root / "examples/shipping.yaml")
    frame = library.DataFrame({"weight": [1, 2, -1], "zone": ["local"] * 3, "member": [True] * 3})
    with pytest.raises(DecisionError, match=r"match together.*\nin row 1 of the frame") as caught:
        decide_frame(table, frame)
    assert (caught.value.kind, caught.value.rules) == ("conflict", (1, 2))


@LIBRARIES
def test_a_whole_number_is_never_wrapped_round(library):
    table, frame = one_column("integer", "- * y = x * x"), library.DataFrame({"x": [2**31, 2**32]})
    expected = [{"y": 2**62, "error": None}, {"y": None, "error": "domain"}]
    assert rows_of(decide_frame(table, frame, errors="column")) == expected
    with pytest.raises(DecisionError, match="does not fit"):
        decide_frame(table, frame)


def test_wrong_calls():
    table = one_column("integer", "- * error = 1")
    with pytest.raises(dtengine.DtengineError, match="has an output `error`"):
        decide_frame(table, pd.DataFrame({"x": [1]}), errors="column")
    with pytest.raises(ValueError, match="`raise` or `column`"):
        decide_frame(table, pd.DataFrame({"x": [1]}), errors="ignore")
    with pytest.raises(TypeError, match="not a LazyFrame"):
        decide_frame(table, pl.LazyFrame({"x": [1]}))


@LIBRARIES
def test_more_rows_take_no_more_python_calls(library):
    table = dtengine.loads("""
name: net
inputs: {x: number, year: integer, id: text}
conditions: [year % 4 = 0, id, x]
hit: first
rules: |
  1 | not("a") | > year / 100 | * net = decimal(x * 1.1, 2)
  - | -        | -            | * net = x + year
---
name: gross
inputs: {net: from net}
rules: |
  < 30  * gross = net * 1.23
  >= 30 * gross = 40
""")

    def calls(size):
        pick, made = np.random.default_rng(0), []
        columns = {"x": pick.uniform(0, 50, size), "year": pick.integers(1900, 2100, size)}
        frame = library.DataFrame(columns | {"id": [*map(str, range(size))]})
        sys.setprofile(lambda *event: made.append(1))
        try:
            decide_frame(table, frame)
        finally:
            sys.setprofile(None)
        return len(made)

    few = calls(1_000)
    assert calls(20_000) < few + 5_000


def test_under_dask(root):
    table = dtengine.load(root / "examples/shipping.yaml")
    columns = {"weight": np.arange(0, 6, 0.25), "zone": ["local", "abroad"] * 12, "member": False}
    frame = pd.DataFrame(columns)
    parts = dd.from_pandas(frame, npartitions=4).map_partitions(
        lambda part: decide_frame(table, part, errors="column")
    )
    computed = parts.compute(scheduler="processes", num_workers=1)
    pd.testing.assert_frame_equal(computed, decide_frame(table, frame, errors="column"))
    assert [*parts.dtypes] == [*computed.dtypes]


LETTERS = 'inputs: {x: string}\nrules: |\n  "a" * y = 1\n  not("a") * y = 2\n'


@pytest.mark.parametrize("type", [pa.string(), pa.large_string(), pa.string_view()], ids=str)
def test_a_null_in_arrows_texts_is_no_empty_text(type):
    values = ["a", None, ""]
    frame = pd.DataFrame({"x": pd.Series(values, dtype=pd.ArrowDtype(type))})
    assert_agrees(dtengine.loads(LETTERS), [{"x": x} for x in values], frame)


def test_two_columns_of_one_name_matter_only_for_an_input():
    table, rows = dtengine.loads(LETTERS), [["a", "b", "c"]]
    assert decide_frame(table, pd.DataFrame(rows, columns=[*"xzz"]))["y"].tolist() == [1]
    with pytest.raises(dtengine.DtengineError, match="`x` is given twice"):
        decide_frame(table, pd.DataFrame(rows, columns=[*"xxz"]))


def test_a_datetime_among_objects_is_no_date():
    values = [date(2024, 1, 1), datetime(2024, 1, 1), pd.Timestamp(2024, 1, 1)]
    table = dtengine.loads("inputs: {x: date}\nrules: |\n  - * y = 1\n")
    frame = pd.DataFrame({"x": pd.Series(values, dtype=object)})
    assert_agrees(table, [{"x": x} for x in values], frame)


@LIBRARIES
def test_an_input_with_no_column_gets_a_warning(library):
    table = dtengine.loads("inputs: {age: number or null}\nrules: |\n  - * y = 1\n")
    with pytest.warns(UserWarning, match="no column `age`.*`Age`"):
        decide_frame(table, library.DataFrame({"Age": [3]}))

"""Tables as text, rewriting and comparing them from Python, and pickling."""

import pickle
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

import dtengine
from dtengine import LossWarning, TableError, diff, dumps, loads
from dtengine.formats import FORMATS
from tests.formats.dmn import models as dmn
from tests.random_models import random_model
from tests.random_tables import verdict
from tests.tables import model

CHAIN = """\
name: rating
inputs: {age: integer}
rules: |
  < 25  * risk = "high"
  >= 25 * risk = "low"
---
name: price
inputs: {risk: from rating}
rules: |
  "high" * price = 90
  "low"  * price = 50
"""


def quietly(table, format):
    with warnings.catch_warnings(action="ignore", category=LossWarning):
        return dumps(table, format)


@pytest.mark.parametrize("format", FORMATS)
def test_a_table_and_its_feeder_come_back_from_text(format):
    table = loads(CHAIN)
    again = loads(quietly(table, format), format)
    assert (again.name, dtengine.compile(again)({"age": 20})) == ("price", {"price": 90})
    comparison = diff(table, again)
    assert comparison.equal
    assert any("null was left out" in each for each in comparison.assumptions) == (format == "dmn")


def test_a_feeder_in_another_file_is_written_too(tmp_path):
    rating, price = CHAIN.split("---\n")
    (tmp_path / "rating.yaml").write_text(rating)
    (tmp_path / "price.yaml").write_text(price.replace("from rating", "from rating.yaml"))
    assert diff(loads(dumps(dtengine.load(tmp_path / "price.yaml"))), loads(CHAIN)).equal
    with pytest.raises(TableError, match="only a saved file can name another"):
        loads((tmp_path / "price.yaml").read_text())


def test_choosing_a_table():
    assert loads(CHAIN, name="rating").name == loads(CHAIN, name="1").name == "rating"
    with pytest.raises(TableError, match="holds 2 tables"):
        loads(CHAIN.replace("from rating", "text"))
    gappy = loads(CHAIN.replace('"low"  * price = 50', ""), otherwise="price = 1")
    assert dtengine.compile(gappy)({"age": 30}) == {"price": 1}


def test_errors_name_their_cause():
    with pytest.raises(TableError, match="did you mean `yaml`"):
        loads(CHAIN, "yml")
    with pytest.raises(TableError) as caught:
        loads(CHAIN.replace("< 25 ", "< < 25"), "yaml")
    assert caught.value.line == 4


def test_what_a_format_cannot_hold_is_a_warning():
    life = dtengine.load("life")
    with pytest.warns(LossWarning) as caught:
        dumps(life, "dmn")
    assert "DMN has no grids" in str(caught[0].message)
    with warnings.catch_warnings(action="error"):
        assert diff(life, loads(dumps(life, "dojo"))).equal


def test_source_code():
    names = {}
    exec(dumps(loads(CHAIN, name="rating"), "python"), names)
    assert "high" in str(names["rating"](age=20))


def test_complete_says_which_row_it_drops():
    table = loads("inputs: {x: 0..2}\nrules: '0 * a'\nimpossible: '1'")
    with pytest.warns(LossWarning, match="row 2 was called impossible"):
        assert "missing" in dumps(dtengine.complete(table))


def test_a_difference_has_examples_that_run():
    old, new = loads(CHAIN), loads(CHAIN.replace("25", "26"))
    found = diff(old, new)
    assert (found.equal, found.examples) == (False, ({"age": 25},))
    with pytest.raises(TypeError, match="equal"):
        bool(found)


def test_importing_the_package_imports_nothing_more():
    code = "import sys, dtengine; print([m for m in sys.modules if m.startswith('dtengine.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_pickled_tables_and_functions_work_in_another_process():
    jobs = [(loads(quietly(loads(CHAIN), name), name), [{"age": 20}]) for name in FORMATS]
    jobs += [(each.tables()[-1], each.cases()[:9]) for each in map(random_model, range(25))]
    jobs += [(dtengine.load("life"), [{"cell": 1, "neighbours": 2}])]
    jobs = [
        (t, dtengine.compile(t), [c for c in cs if type(verdict(t, c)) is tuple]) for t, cs in jobs
    ]
    work = (
        "[([f(c) for c in cases], [x.message for x in dtengine.check(t).findings])"
        " for t, f, cases in jobs]"
    )
    expected = eval(work)  # first, so that what the tables cache is pickled too
    code = f"import sys, pickle, dtengine; jobs = pickle.load(sys.stdin.buffer); print({work})"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(jobs))
    assert printed.decode() == f"{expected}\n"


def test_a_long_chain_can_be_pickled():
    links = (dmn.decision(f"d{n + 1}", dmn.literal(f"d{n} + 1"), f"d{n}") for n in range(99))
    table = loads(
        dmn.model(dmn.input_data("x", "number"), dmn.decision("d0", dmn.literal("x")), *links)
    )
    assert pickle.loads(pickle.dumps(dtengine.compile(table)))({"x": 1}) == {"d99": 100}


def test_other_tools_tables_can_be_pickled(shared):
    tables = []
    for folder in ("sheets", "jdm", "dmn-in-the-wild"):
        for file in filter(Path.is_file, (shared / "corpus" / folder).rglob("*")):
            with suppress(TableError):
                tables += dtengine.load_all(file)
    assert len(tables) > 100
    assert [*map(model, pickle.loads(pickle.dumps(tables)))] == [*map(model, tables)]

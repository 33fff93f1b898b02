import shutil
from pathlib import Path

import numpy as np
import pytest

from dtengine import Automaton, TableError, load
from dtengine.export.golly import file_name, rule_string, write
from dtengine.grid.randomness import random_grid
from dtengine.runtime.transitions import transitions
from tests.grid import golly

GOLLYS_OWN = {
    "life": ("HashLife", "B3/S23"),
    "dojo28::3": ("HashLife", "B3/S23"),
    "highlife": ("HashLife", "B36/S23"),
    "seeds": ("HashLife", "B2/S"),
    "brians-brain": ("Generations", "/2/3"),
    "wireworld": ("RuleLoader", "WireWorld"),
    "345/2/6": ("Generations", "345/2/6"),
    "B13/S012V": ("HashLife", "B13/S012V"),
}


def agrees(bgolly, folder, table, algorithm, rule, edges):
    states = len(table.grid.states)
    for shape in [(31, 70), (66, 24)]:
        cells = random_grid(*shape, 0.5, states, seed=shape[0])
        ours = Automaton(table, edges).run(cells, 12)
        assert ours.any()
        theirs = golly.run(bgolly, folder, cells, states, algorithm, rule, edges, 12)
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("name", GOLLYS_OWN)
def test_tables_agree_with_gollys_own_rules(program, tmp_path, name, edges):
    bgolly = program("bgolly")
    if name == "wireworld":
        shutil.copy(
            Path(bgolly).parent.parent.resolve() / "share/golly/Rules/WireWorld.rule", tmp_path
        )
    agrees(bgolly, tmp_path, load(name), *GOLLYS_OWN[name], edges)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize("name", ["immigration", "wireworld", "highlife", "B13/S012/C4V"])
def test_golly_runs_the_rule_files_that_we_write(program, tmp_path, name, edges):
    table = load(name)
    (tmp_path / f"{file_name(table)}.rule").write_text(write([table]))
    agrees(program("bgolly"), tmp_path, table, "RuleLoader", file_name(table), edges)


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["two-strains"], "coin"), (["B0/S"], "no neighbours"), (["life", "seeds"], "one table")],
)
def test_what_golly_cannot_run_is_refused(names, cause):
    with pytest.raises(TableError, match=cause):
        write([load(name) for name in names])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("life", "B3/S23"),
        ("brians-brain", "/2/3"),
        ("2/1V", "B1/S2V"),
        ("wireworld", None),
        ("immigration", None),
    ],
)
def test_rule_strings_are_found_from_what_a_table_does(name, text):
    assert rule_string(transitions(load(name))) == text

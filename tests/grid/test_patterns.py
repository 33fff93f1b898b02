import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from dtengine import DtengineError, GridError, load
from dtengine.grid.patterns import Pattern, centred, grid_rows, load_pattern, write_pattern
from dtengine.grid.patterns.loading import read_pattern
from dtengine.grid.randomness import random_grid

LIFE = load("life").grid
MANY = load("/2/32").grid


def rows(text, file=""):
    return "/".join(grid_rows(read_pattern(text, LIFE, file).cells, LIFE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("o3$o!", "*/././*"),
        ("x=2,y=1,rule=b3/s23\n2o!", "**"),
        ("#N name\n#C x = 9, wow!\nx = 2, y = 1\n#C more\nbo! o$ text", ".*"),
        ("x = 12, y = 1\n1\n1bo!", "...........*"),
        ("x = 1, y = 1\n2o$.A", "**/.*"),
        ("x = 1, y = 1, rule = B3/S23:T3,2\no!", ".../.*."),
        ("!Name: x\n.O\n\n*\n", ".*/../*."),
        ("\n* . *\n. * .\n\n", "*.*/.*."),
        ("geracao 3\n1 2\n.*", ".*"),
        ("0 0", ""),
        ("2 2\n* *\n* *", "**/**"),
    ],
)
def test_patterns_as_people_write_them(text, expected):
    assert rows(text) == expected


def test_a_bom_and_crlf_change_nothing(tmp_path):
    (tmp_path / "a.rle").write_bytes(b"\xef\xbb\xbf#C hi\r\nx = 2, y = 2\r\no$\r\nbo!\r\n")
    assert load_pattern(tmp_path / "a.rle", LIFE).cells.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "text", ["x = 5, y = 5\n$bo!\n", "Generación 7:\n1 2\n.*\n", ".O\nOO\n", "x = 0, y = 0\n!\n"]
)
def test_a_pattern_is_written_as_it_was_read(text):
    assert write_pattern(read_pattern(text, LIFE), LIFE) == text


@pytest.mark.parametrize("spec", [LIFE, MANY])
@pytest.mark.parametrize(("form", "file"), [("rle", ""), ("cells", "a.cells"), ("text", "")])
def test_round_trips(spec, form, file):
    for shape, density in [((1, 1), 1), ((40, 300), 0.01), ((500, 400), 0.6)]:
        cells = random_grid(*shape, density, len(spec.states))
        text = write_pattern(Pattern(cells, form), spec)
        assert np.array_equal(read_pattern(text, spec, file).cells, cells)
        assert form != "rle" or max(map(len, text.splitlines())) <= 70


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("4 8\n........\n........\n........", "4 rows of 8 cells, but there are 3", 1),
        ("..\n.?", "`?` in column 2", 2),
        ("..\n...", "3 cells, but the first has 2", 2),
        ("x = 1, y = 1\no$\nz!", "`z`", 3),
        ("x = 1, y = 1\no3!", "`3`", 2),
        ("x = 1, y = 1, rule = Codd\npB!", "`Codd`, uses state 26", 2),
        ("x = 3, y = 3\nbo$2bo$", "cut short", 1),
        ("*  \n * \n  *", "write `.` for an empty cell", 2),
        ("!Name: glider\n O\n  O\nOOO", "write `.` for an empty cell", 2),
        ("*\t\t*\n\t*\t*", "write `.` for an empty cell", 1),
        ("x = one\no!", "begins with", 1),
        ("#Life 1.06\n0 0", "Life 1.06", None),
        ("#Life 1.05\n*", "Life 1.05", None),
        ("[M2] (golly)\n", "macrocell", None),
        ("x = 1, y = 1, rule = B2-a/S12\no!", "non-totalistic", 1),
        ("x = 1, y = 1, rule = B3/S23:K4*,4\no!", "topology", 1),
        ("x = 1, y = 1, rule = B3/S23:T0,4\no!", "topology", 1),
        ("x = 1, y = 1, rule = B3/S23:what\no!", "topology", 1),
        ("x = 3, y = 1, rule = B3/S23:P2,2\n3o!", "outside its bounds", 1),
    ],
)
def test_refusals_name_their_cause(text, cause, line):
    with pytest.raises(GridError) as caught:
        read_pattern(text, LIFE, "file")
    assert cause in caught.value.message
    assert (caught.value.file, caught.value.line) == ("file", line)


@pytest.mark.parametrize(
    "text",
    [
        "x = 99999, y = 99999\no!",
        "9" * 500 + "o!",
        "1000000o$" * 300 + "!",
        "x = 1, y = 1, rule = B3/S23:T99999\no!",
        "!\n" + "O\n" * 20_000 + "O" * 20_000,
    ],
    ids=range(5),
)
def test_a_huge_pattern_is_refused_before_it_is_made(text):
    tracemalloc.start()
    try:
        with pytest.raises(GridError, match="past the limit"):
            read_pattern(text, LIFE)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_every_rle_file_of_golly_loads_or_is_refused_by_name(program):
    folder = Path(program("bgolly")).parent.parent.resolve() / "share/golly/Patterns"
    loaded = 0
    for path in [*folder.rglob("*.rle"), *folder.rglob("*.rle.gz")]:
        try:
            loaded += load_pattern(path, MANY).cells.any()
        except DtengineError as error:
            assert any(s in error.message for s in ("not supported", "the limit", "uses state")), (
                path
            )
    assert loaded > 150


def test_centring():
    assert centred(np.ones((1, 2), np.uint8), 3, 4).tolist() == [[0] * 4, [0, 1, 1, 0], [0] * 4]
    assert centred(load_pattern("block", LIFE).cells, 2, 2).all()
    with pytest.raises(GridError, match="1x5, and does not fit in 4x4"):
        centred(np.ones((1, 5), np.uint8), 4, 4)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("B2-a/S12", "non-totalistic"),
        ("B2cek3i_S12cei", "non-totalistic"),
        ("MAP" + "A" * 86, "non-totalistic"),
        ("B2/S34H", "hexagonal"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B3/S23:T10,10", "topology"),
        ("W110", "one-dimensional"),
        ("mapping", "no such file"),
        ("tables/2a.yaml", "no such file"),
    ],
)
def test_other_families_of_rule_string_are_refused_by_name(rule, cause):
    with pytest.raises(DtengineError, match=cause):
        load(rule)

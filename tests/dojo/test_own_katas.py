"""A table that we do not ship, or a pack in any folder, makes a whole session."""

import re
import shutil
from pathlib import Path

import pytest

from dtengine.dojo.grade_text import answer_lines
from tests.dojo.group import grade_tables, type_questions, type_row

CINEMA = """\
age: 0..120
member: boolean
Is it a child?  age < 12
| Is it a senior?  age >= 65
| | Is it a member?  member = true
1 - - * price = 5
0 1 - * price = 6.5
0 0 - * price = if member then 8 else 10
---- impossible rules
1 1 -
"""
CODE = "def cinema(age, member): return 5 if age < 12 else 6.5 if age > 64 else 10 - 2 * member"
TABLES = {
    "free.dt": "Is wet?\n| Has rain?\n1 - * mop\n0 0 * rest\n---- impossible\n0 1\n",
    "first.yaml": "hit: first\ninputs: {n: integer}\nrules: |\n  > 9 * a\n  > 0 * b\n  - * c\n",
    "collect.dt": "@hit collect sum\nn: 1..9\nn\n> 2 * fee = 1\n> 5 * fee = 2\n",
    "dates.dt": "@otherwise 0\nd: date\nLate?  d.month > 10\n| Early?  d.day < 5\n1 0 * x = 1\n",
    "Order size.csv": "Order total,Discount\n< 100,0\n>= 100,5\n",
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cinema.dt").write_text(CINEMA)


def play_the_table(folder):
    """Types each answer that the dojo gives, up to the code. Returns the stages' titles."""
    (table,), titles = folder.glob("*.dt"), []
    for _save in range(20):
        grade = grade_tables(folder)
        if grade.is_green:
            return list(dict.fromkeys(titles))
        titles.append(grade.stage.text("title"))
        answer = [line[2:] for line in answer_lines(grade)[1:]]
        if titles[-1] == "Name the questions":
            type_questions(table, answer)
        else:
            type_row(table, answer[-1], int("impossible" in titles[-1]))
    raise AssertionError(grade.problem)


def test_a_ten_line_table_is_played_from_red_to_green(cli):
    assert len(CINEMA.splitlines()) == 10
    assert cli("new", "cinema.dt", "made").exit_code == 0
    Path("cinema.dt").unlink()
    folder = Path(shutil.move("made", "moved"))
    assert "6.5" not in (folder / "cinema.dt").read_text()
    assert "Given `age`, `member`, decide `price`." in (folder / "README.md").read_text()
    titles = play_the_table(folder)
    assert titles == ["Name the questions", "Write the rules", "Add the impossible rows"]
    (folder / "cinema.py").write_text(CODE.replace("64", "65"))
    hinted = cli("dojo", folder, "--once", "--hint")
    assert "✔ tests   ✘ code" in hinted.stdout
    assert "assert abs(cinema(65, True) - 6.5) < 1e-9" in hinted.stdout
    (folder / "cinema.py").write_text(CODE)
    assert cli("dojo", folder, "--once").stdout.startswith("GREEN  All 4 stages are done")


@pytest.mark.sampled
@pytest.mark.parametrize("name", [*TABLES, "highlife", "examples/shop/rules/discount.yaml"])
def test_other_kinds_of_table_are_played_up_to_the_code(cli, root, name):
    if name in TABLES:
        Path(name).write_text(TABLES[name])
    result = cli("new", root / name if "/" in name else name, "room")
    assert (result.exit_code, result.stderr) == (0, "")
    Path("room/dojo.yaml").write_text(re.sub("tests:.*", "", Path("room/dojo.yaml").read_text()))
    assert "Write the rules" in play_the_table(Path("room"))
    assert re.match(r"RED  Stage \d of \d: Code it", cli("dojo", "room", "--once").stdout)


def test_a_table_with_a_fault_is_no_kata(cli):
    Path("cinema.dt").write_text(CINEMA.replace("0 1 - * price = 6.5\n", ""))
    result = cli("new", "cinema.dt", "room")
    assert "cinema.dt:" in result.stderr
    assert "error[gap]" in result.stderr
    assert (result.exit_code, Path("room").exists()) == (1, False)


def test_a_table_that_reads_the_clock_is_no_kata(cli):
    Path("t.dt").write_text("n: 1..2\nn\n- * day = today()\n")
    assert "cannot use `today`" in cli("new", "t.dt", "room").stderr


@pytest.fixture
def pack():
    Path("pack").mkdir()
    shutil.move("cinema.dt", "pack")
    Path("pack/README.md").write_text("# A night out\n\nChildren pay 5.\n")
    Path("pack/notes.md").write_text("Bring tickets.")
    return Path("pack")


def test_a_pack_is_a_table_and_a_page(cli, pack):
    (pack / "kata.yaml").write_text("function: ticket\nhints: {code: Think of the children.}")
    assert cli("new", pack, "room", "--start", "code").exit_code == 0
    guide = cli("new", pack, "--guide").stdout
    assert guide.startswith("# Facilitator's guide: A night out")
    assert "0 1 - * price = 6.5" in guide
    shutil.rmtree(pack)
    assert Path("room/README.md").read_text().startswith("# A night out\n\nChildren pay 5.\n")
    assert "Hint: Think of the children." in cli("dojo", "room", "--once", "--hint").stdout
    Path("room/cinema.py").write_text(CODE.replace("def cinema", "def ticket"))
    assert cli("dojo", "room", "--once").exit_code == 0


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("title: x\ntitel: y", 2, "did you mean `title`?"),
        ("title:\n  en: x\n  fr: y", 3, "no setting `fr`"),
        ("format: 2", 1, "format 2"),
        ("title: [x", 1, "as `name: value`"),
        ("hints:\n  rule: x", 2, "did you mean `rules`?"),
        ("stages:\n- rules\n- cod", 3, "did you mean `code`?"),
        ("stages:\n- rules\n- rules\n- code", 3, "declared twice"),
        ("stages:\n- questions\n- code", 2, "give one the goal `equal`"),
        ("\nstages:\n- rules", 2, "the goal `code`"),
        ("stages:\n- name: rules\n  until: [equal,\n    smal]", 4, "did you mean `small`?"),
        ("stages:\n- name: rules\n  table: absent.dt", 3, "not one of cinema.dt"),
        ("stages:\n- name: rules\n  most_rows: 3", 3, "need each other"),
        (
            "stages:\n- code\n- name: rules\n  until: [equal, small]\n  most_rows: 2",
            3,
            "the reference itself does not pass",
        ),
    ],
)
def test_an_error_in_a_pack_is_at_its_line(cli, pack, text, line, said):
    (pack / "kata.yaml").write_text(text)
    result = cli("new", pack, "room")
    assert result.stderr.startswith(f"pack/kata.yaml:{line}: error")
    assert said in result.stderr
    assert (result.exit_code, Path("room").exists()) == (2, False)


def test_a_feature_that_contradicts_the_reference_is_refused(cli, pack):
    steps = "Given age is 3\nAnd member is true\nWhen the table decides\nThen price is 6"
    (pack / "own.feature").write_text(f"Feature: f\nScenario: s\n{steps}\n")
    assert cli("new", pack, "room").stderr.startswith("pack/own.feature:6: error")
    (pack / "own.feature").write_text(f"Feature: f\nScenario: s\n{steps[:-1]}5\n")
    assert "own.feature" in cli("new", pack, "room").stdout


def test_a_folder_with_no_table_is_no_pack(cli):
    Path("empty").mkdir()
    assert "a pack needs one table" in cli("new", "empty", "room").stderr

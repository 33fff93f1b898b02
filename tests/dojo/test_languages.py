"""A room codes in any of the languages: red tests, the judge's next test, and green."""

import re
import sys
from pathlib import Path
from threading import Event

import pytest

from dtengine.dojo.code import LANGUAGES, commands
from tests.dojo.group import Group

PROGRAMS = {"javascript": "node", "c": "cc", "java": "javac", "python": sys.executable}
SOURCES = {"python": "{}.py", "javascript": "{}.js", "ruby": "{}.rb", "php": "{}.php"}
SOURCES |= {"c": "{}.c", "go": "{}.go"}
STUB = r"(?m)^(\s+)(return .*|nil)$"

# Names and texts that would be code, if they were not escaped.
POST = r"""
@input `class`: ["it's $x #{a}", "é \"b\" \\"]
@input `Net weight`: 0..9
express: boolean
`class`
| Heavy?  `Net weight` > 2
| | Fast?  express
"it's $x #{a}" | - | - * price = 0.5; label = `class`; late = false
"é \"b\" \\"   | 0 | - * price = 2; label = `class`; late = true
"é \"b\" \\"   | 1 | - * price = `Net weight` / 2; label = `class`; late = true
"""
POST_CODE = {
    "python": "return [0.5, class_, False] if class_[0] == 'i' else "
    "[net_weight / 2 if net_weight > 2 else 2, class_, True]",
    "javascript": "return class_[0] == 'i' ? [0.5, class_, false] : "
    "[net_weight > 2 ? net_weight / 2 : 2, class_, true];",
    "ruby": "class_[0] == 'i' ? [0.5, class_, false] : "
    "[net_weight > 2 ? net_weight / 2.0 : 2, class_, true]",
    "php": "return $class_[0] == 'i' ? [0.5, $class_, false] : "
    "[$net_weight > 2 ? $net_weight / 2 : 2, $class_, true];",
    "c": "return class_[0] == 'i' ? (Result){0.5, class_, false} : "
    "(Result){net_weight > 2 ? net_weight / 2.0 : 2, class_, true};",
    "java": "return class_.charAt(0) == 'i' ? new Result(0.5, class_, false) : "
    "new Result(netWeight > 2 ? netWeight / 2.0 : 2, class_, true);",
    "go": "if class_[0] == 'i' { return Result{0.5, class_, false} }; if netWeight > 2 { "
    "return Result{float64(netWeight) / 2, class_, true} }; return Result{2, class_, true}",
}
SCENARIO = """
Scenario: s
Given the table "{}.dt"
And an empty 2 by 3 grid
When 1 generation passes
Then the population is 0
"""
BLOCK = "for (int i = r - 1; i < r + 2; i++) for (int j = c - 1; j < c + 2; j++)"
LIFE_CODE = {
    "c": f"for (int r = 0; r < rows; r++) for (int c = 0; c < columns; c++) {{ int n = 0; {BLOCK}"
    " if (i >= 0 && j >= 0 && i < rows && j < columns) n += grid[i][j];"
    " next[r][c] = n == 3 || (n == 4 && grid[r][c]); }",
    "java": "int rows = grid.length, columns = grid[0].length; var next = new int[rows][columns];"
    f" for (int r = 0; r < rows; r++) for (int c = 0; c < columns; c++) {{ int n = 0; {BLOCK}"
    " if (i >= 0 && j >= 0 && i < rows && j < columns) n += grid[i][j];"
    " next[r][c] = n == 3 || n == 4 && grid[r][c] == 1 ? 1 : 0; } return next;",
    "go": "next := [][]int{}; for r := range grid { next = append(next, make([]int, len(grid[r])));"
    " for c := range grid[r] { n := 0; for i := r - 1; i < r+2; i++ { for j := c - 1; j < c+2; j++"
    " { if i >= 0 && j >= 0 && i < len(grid) && j < len(grid[i]) { n += grid[i][j] } } };"
    " if n == 3 || n == 4 && grid[r][c] == 1 { next[r][c] = 1 } } }; return next",
}


def source_of(folder, code, stem):
    return folder / (f"{stem.title()}.java" if code == "java" else SOURCES[code].format(stem))


def add_test(folder, code, lines):
    (file,) = [path for path in folder.glob("*.*") if re.search(r"(?i)test.*\.(?!out)", path.name)]
    end = {"ruby": r"^end\n\Z", "c": r"^    return 0;", "java": r"^    }\n}\n\Z"}.get(code, r"\Z")
    new = "\n".join(["", *lines, ""])
    file.write_text(re.sub(f"(?m)(?={end})", lambda _end: new, file.read_text(), count=1))


def from_red_to_green(group, code, file, right, wrong):
    """The test that the judge offers fails on the wrong code, and passes on the right."""
    file.write_text(wrong)
    assert not group.own_tests()
    problem = group.quick_grade(code=True).problem
    assert problem.tests_pass, problem
    add_test(group.path, code, problem.next_test)
    problem = group.own_tests()
    assert problem.message == "a test of yours fails", problem
    assert re.search("(?i)test", Path(problem.position.file).name)
    file.write_text(right)
    grade = group.grade()
    assert grade.is_green, grade.problem


@pytest.mark.sampled
@pytest.mark.parametrize("code", LANGUAGES)
def test_a_plain_kata(tmp_path, program, code):
    program(PROGRAMS.get(code, code))
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/post.dt").write_text(POST)
    group = Group(tmp_path / "room", str(tmp_path / "pack"), code, "code")
    assert group.own_tests().message == "a test of yours fails"
    file = source_of(group.path, code, "post")
    right = re.sub(STUB, lambda found: found[1] + POST_CODE[code], file.read_text(), count=1)
    from_red_to_green(group, code, file, right, right.replace("> 2", "> 3"))
    file.write_text(re.sub(STUB, r"\1) (", right, count=1) if code != "go" else right + ") (")
    if code != "ruby":
        problem = group.own_tests()
        assert (problem.message, problem.position.file) == ("the code does not compile", str(file))


@pytest.mark.sampled
@pytest.mark.parametrize("code", LIFE_CODE)
def test_a_grid_kata_in_a_compiled_language(tmp_path, program, code):
    program(PROGRAMS.get(code, code))
    group = Group(tmp_path, "life", code)
    group.copy_references()
    for name in ("life", "immigration"):  # a command is started for every grid of every scenario
        group.edit(f"{name}.feature", r"(?s)^\s*(Background|Scenario).*", SCENARIO.format(name))
    file = source_of(tmp_path, code, "life")
    stub = r"(?s)for \(int r.*\];\n    }" if code == "c" else "return grid;?"
    right = re.sub(stub, LIFE_CODE[code], file.read_text(), count=1)
    from_red_to_green(group, code, file, right, right.replace("n == 4", "n == 5"))


@pytest.mark.parametrize(
    ("code", "tests", "line"),
    [
        ("python", "true -m unittest", "self.assertEqual(is_leap(1), False)"),
        ("javascript", "true jest", "expect(is_leap(1)).toEqual(false);"),
        ("ruby", "true rspec", "expect(is_leap(1)).to eq(false)"),
        ("php", "true phpunit", "$this->assertSame(false, is_leap(1));"),
        ("java", "true mvn", "assertEquals(true, Leap.isLeap(4));"),
    ],
)
def test_the_next_test_is_in_the_rooms_framework(tmp_path, program, code, tests, line):
    program(PROGRAMS.get(code, code))
    group = Group(tmp_path, "leap", code)
    group.copy_references()
    group.edit("dojo.yaml", "^tests:.*", f"tests: {tests}")
    assert not group.own_tests()
    assert line in map(str.strip, group.quick_grade(code=True).problem.next_test)


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ("absent-program", "is not installed"),
        ("exit 3", "fails"),
        ("false | cat", "fails"),
        ("echo tests 0", "ran no test"),
        (r"printf 'tests 0\r\n'", "ran no test"),
        ("sleep 60", "did not end"),
    ],
)
def test_what_keeps_the_rooms_tests_from_passing(tmp_path, tests, said):
    seconds = 0.1 if "sleep" in tests else 600
    assert said in commands.run(tests, tmp_path, seconds, Event(), False).message


def test_right_code_is_not_green_unless_the_tests_pass(tmp_path):
    group = Group(tmp_path, "leap")
    group.copy_references()
    group.write_code()
    group.edit("dojo.yaml", "^tests:.*", "tests: |\n  false\n  true")
    assert group.grade().checks == {"table": True, "scenarios": True, "tests": False, "code": True}


def test_an_old_program_is_not_judged_when_the_build_fails(tmp_path, program):
    program("cc")
    group = Group(tmp_path, "leap", "c")
    group.copy_references()
    group.edit("dojo.yaml", "^tests:.*\n", "")
    group.edit("leap.c", "return false", "return year % (year % 100 ? 4 : 400) == 0")
    assert group.grade().is_green
    group.edit("leap.c", "== 0", "==")
    assert group.grade().problem.message == "the code does not compile"


def test_a_typed_language_refuses_what_its_starter_cannot_hold(cli, tmp_path):
    Path(table := tmp_path / "t.dt").write_text("n: 1..3\nn\n1 * x = null\n> 1 * x = 1\n")
    result = cli("new", table, tmp_path / "room", "--code", "go")
    assert 'and "x" is not one' in result.stderr
    assert not (tmp_path / "room").exists()

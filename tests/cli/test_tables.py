"""`check`, `convert`, `complete`, `simplify`, `diff` and `list`, as a user meets them."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
import yaml

from dtengine import __version__, load
from dtengine.cli.main import COMMANDS

DTENGINE = [sys.executable, "-m", "dtengine"]
REDUNDANT = "A?\n1 * a\n1 * a\n0 * b\n"


@pytest.fixture(autouse=True)
def folder(root, tmp_path, monkeypatch):
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_version(cli):
    assert cli("--version").stdout == f"dtengine {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(cli, command):
    assert command in cli("--help").stdout
    assert f"dtengine {command}" in cli(command, "--help").stdout.partition("Examples:")[2]


def test_a_finding_reads_like_a_compilers(cli, shared):
    result = cli("check", f"{shared}/sources/dojo28.txt::1")
    assert result.exit_code == 1
    assert (
        """dojo28.txt:17: error[gap]: no rule decides this case
    Está vivo?
    | Tem menos de 2 vizinhos?
    | | Tem mais de 3 vizinhos?
    | | | Tem 2 vizinhos?
    | | | | Tem 3 vizinhos?
    0 0 0 1 0                     * * .
                                  .[.].    a dead cell with 2 neighbours
                                  . . .
  help: add this row"""
        in result.stdout
    )


def test_json(cli, folder):
    (folder / "broken.dt").write_text("A?\n2 * a\n")
    result = cli("check", "examples/shipping.yaml", "broken.dt", "--format", "json")
    data = json.loads(result.stdout)
    (table,), (error,) = data["tables"], data["errors"]
    assert (result.exit_code, error["file"], error["line"]) == (2, "broken.dt", 2)
    assert (table["name"], table["complete"], table["consistent"], table["omitted"]) == (
        "shipping",
        False,
        False,
        0,
    )
    assert table["findings"][0] == {
        "code": "conflict",
        "severity": "error",
        "message": "rows 1 and 2 both match this case, and disagree",
        "line": 12,
        "rules": [1, 2],
        "row": ["2", "local, national", "-"],
        "example": {"weight": 2, "zone": "local", "member": True},
    }


def test_warnings_fail_only_under_strict(cli):
    assert cli("check", "-", input=REDUNDANT).exit_code == 0
    assert cli("check", "-", "--strict", input=REDUNDANT).exit_code == 1


def test_undecided_is_neither_green_nor_red(cli):
    text = "n: number >= 0\nn\nsqrt(?) > 2 * large\n<= 4 * small\n"
    result = cli("check", "-", input=text)
    assert (result.exit_code, "completeness undecided" in result.stdout) == (3, True)
    assert cli("complete", "-", input=text).exit_code == 3


def test_a_folder_says_what_it_passed_over(cli, folder):
    (rules := folder / "rules").mkdir()
    (rules / "requirements.txt").write_text("click\n")
    assert cli("check", "rules").exit_code == 2
    shutil.copy("examples/leap.dt", rules)
    result = cli("check", "rules")
    assert (result.exit_code, "requirements.txt" in result.stderr) == (0, True)
    assert cli("check", "rules/requirements.txt").exit_code == 2
    (rules / "empty.dt").touch()
    assert cli("check", "rules").exit_code == 2


def test_a_linked_folder_is_checked_and_a_loop_is_not_followed(cli, folder):
    (rules := folder / "rules").mkdir()
    (elsewhere := folder / "elsewhere").mkdir()
    shutil.copy("examples/leap.dt", rules)
    shutil.copy("examples/shipping.yaml", elsewhere)
    (rules / "linked").symlink_to(elsewhere)
    (rules / "loop").symlink_to(rules)
    result = cli("check", "rules", "--format", "json")
    names = [table["name"] for table in json.loads(result.stdout)["tables"]]
    assert (result.exit_code, names) == (1, ["leap", "shipping"])


def test_a_tables_text_is_no_command_to_github_or_a_terminal(cli, folder):
    (folder / "a,b.dt").write_text(
        '@name ::warning::x\ns: text\ns\n"\\n::stop-commands::%" * a -- \x1b[2J\n- * b\n'
    )
    lines = cli("check", "a,b.dt", "--format", "github").stdout.splitlines()
    assert [line for line in lines if line.startswith("::")] == [lines[0]]
    assert lines[0].startswith("::error file=a%2Cb.dt,line=4,title=conflict::")
    assert "\x1b" not in lines[0] + cli("check", "a,b.dt").stdout


@pytest.mark.parametrize("command", ["convert", "complete", "simplify"])
def test_a_broken_file_touches_no_output(cli, folder, command):
    (folder / "broken.dt").write_text("A?\n| B?\n1 * a\n")
    (folder / "out.yaml").write_text("precious")
    result = cli(command, "broken.dt", "-o", "out.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("broken.dt:3: error: this row has 1 cell")
    assert (folder / "out.yaml").read_text() == "precious"


def test_the_suffix_gives_the_format(cli):
    assert cli("convert", "examples/leap.dt", "-o", "leap.xml").exit_code == 0
    assert cli("diff", "examples/leap.dt", "leap.xml").exit_code == 0
    assert cli("convert", "life", "-o", "life.xyz").exit_code == 2
    assert cli("convert", "life", "-o", "life.xml", "--to", "yaml").exit_code == 2
    assert cli("convert", "life", "-o", "nowhere/life.xml").exit_code == 2
    assert cli("convert", "life").exit_code == 2


def test_a_table_is_rewritten_in_its_own_format(cli):
    assert (
        yaml.safe_load(cli("complete", "examples/shipping.yaml").stdout)["missing"]
        == "> 2 | abroad | N * ?\n"
    )
    result = cli("simplify", "dojo28::1", "--otherwise", "0", "-o", "short.dt")
    assert "the minimum" in result.stderr
    assert len(load("short.dt").rows) == 2


def test_simplify_refuses_a_conflict(cli):
    result = cli("simplify", "examples/shipping.yaml")
    assert (result.exit_code, result.stdout, "error[conflict]" in result.stderr) == (1, "", True)


def test_diff(cli):
    result = cli("diff", "life", "B36/S23")
    assert (result.exit_code, "a dead cell with 6 neighbours" in result.stdout) == (1, True)
    assert json.loads(cli("diff", "life", "23/3", "--format", "json").stdout)["equal"] is True


def test_all_that_is_listed_is_there(cli):
    assert {"life", "dojo28", "glider", "gilded-rose"} <= set(cli("list").stdout.split())


def test_watch_sees_a_save_by_rename(folder):
    (table := folder / "t.dt").write_text("A?\n1 * a\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*DTENGINE, "check", "t.dt", "--watch"], **pipes) as process:

        def verdict():
            return "".join(iter(process.stdout.readline, "watching for changes; Ctrl-C stops\n"))

        try:
            assert "error[gap]" in verdict()
            for text, expected in (("A?\n1 * a\n0", "t.dt:3: error"), ("A?\n- * a\n", "t: clean")):
                (draft := folder / ".draft").write_text(text)
                draft.replace(table)
                assert expected in verdict()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130


def test_watch_sees_a_feeder_in_another_file(folder):
    (feeder := folder / "f.dt").write_text("n: 0..9\nn\n- * 1\n")
    (folder / "t.dt").write_text("x: from f.dt\nx\n1 * a\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*DTENGINE, "check", "t.dt", "--watch"], **pipes) as process:

        def verdict():
            return "".join(iter(process.stdout.readline, "watching for changes; Ctrl-C stops\n"))

        try:
            assert "t: clean" in verdict()
            (draft := folder / ".draft").write_text("n: 0..9\nn\n- * 2\n")
            draft.replace(feeder)
            assert "error[gap]" in verdict()
        finally:
            process.send_signal(signal.SIGINT)


def test_check_does_without_the_heavy_libraries():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *DTENGINE[1:], "check", "life"],
        capture_output=True,
        text=True,
    )
    from_python = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.returncode, "yaml" in from_python) == (0, True)
    assert from_python.isdisjoint({"numpy", "z3", "rich", "lxml", "pytest", "openpyxl"})


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*DTENGINE, "check", "dojo28"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = subprocess.run(
            [*DTENGINE, "convert", "life", "--to", "xml"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (run.returncode, "No space left" in run.stderr, "Traceback" in run.stderr) == (
        2,
        True,
        False,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("check life >&-", 0),
        ("check - <&-", 2),
        ("--help >/dev/full", 2),
        ("check no.dt 2>/dev/full", 2),
    ],
)
def test_unusable_streams_give_no_traceback(rest, status):
    run = subprocess.run(f"{shlex.join(DTENGINE)} {rest}", shell=True, capture_output=True)
    assert (run.returncode, b"Traceback" in run.stderr) == (status, False)


@pytest.mark.parametrize("mishap", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_an_interrupted_write_leaves_the_old_file(cli, folder, monkeypatch, mishap):
    def fail(_descriptor):
        raise mishap

    (folder / "out.xml").write_text("precious")
    monkeypatch.setattr(os, "fsync", fail)
    assert cli("convert", "life", "-o", "out.xml").exit_code in (2, 130)
    assert (folder / "out.xml").read_text() == "precious"
    assert sorted(path.name for path in folder.iterdir()) == ["examples", "out.xml"]


def test_the_pre_commit_hook_runs_check(root, cli):
    (hook,) = yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = hook["entry"].split()
    assert (program, cli(*arguments, "examples/shipping.yaml").exit_code) == ("dtengine", 1)


def test_a_skipped_sheet_is_told_how_to_be_checked(cli, tmp_path):
    (tmp_path / "t.dt").write_text("A?\n1 * a\n0 * b\n")
    plans = tmp_path / "plans.csv"
    plans.write_text("Plan,Region,Price\nBasic,EU,5\nBasic,US,6\nPro,EU,9\n")
    assert "put a `*` before" in cli("check", tmp_path).stderr
    plans.write_text(plans.read_text().replace("Price", "* Price"))
    assert "error[gap]" in cli("check", tmp_path).stdout

"""The list of commands, and Tab completion."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from dtengine.cli.main import dtengine


def test_commands_are_grouped_by_their_users(cli):
    groups = dict(re.findall(r"(?m)^(\w.*):\n((?:  .*\n)+)", cli("--help").stdout))
    for title, command in [
        ("Run a dojo", "new"),
        ("Check tables", "diff"),
        ("Test an application", "judge"),
        ("The lab", "survey"),
    ]:
        assert f"  {command} " in groups[title]
        assert "..." not in groups[title]


def test_a_misspelled_command_gets_a_suggestion(cli):
    result = cli("chek", "life")
    assert result.exit_code == 2
    assert "'check'" in result.stderr


def offered(line):
    *words, incomplete = line.split(" ")
    items = ShellComplete(dtengine, {}, "dtengine", "").get_completions(words, incomplete)
    return ["files" if item.type == "file" else item.value for item in items]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("si", ["simplify"]),
        ("check --is", ["--isolated"]),
        ("check --format s", ["sarif"]),
        ("check hi", ["highlife"]),
        ("check li", ["files"]),
        ("check ./", ["files"]),
        ("run life gl", ["glider"]),
        ("new fi", ["fizzbuzz"]),
        ("test --table wi", ["wireworld"]),
        ("test wi", ["files"]),
        ("decide life --batch ", ["files"]),
    ],
)
def test_what_tab_offers(line, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("limits.dt").touch()
    assert offered(line) == expected


@pytest.mark.parametrize("shell", ["zsh", "fish", "PowerShell"])
def test_each_shell_gets_its_script(cli, shell):
    assert f"{shell.lower()}_complete" in cli("completion", shell).stdout


def test_bash_completes_with_the_script(program, tmp_path):
    script = """
        eval "$(dtengine completion bash)"
        COMP_WORDS=(dtengine new ten) COMP_CWORD=2
        _dtengine_completion dtengine
        echo "${COMPREPLY[*]}"
    """
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [program("bash"), "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PATH": path}) == (
        b"tennis\n"
    )


def test_the_list_keeps_names_apart_from_their_descriptions(cli):
    assert "  rock-paper-scissors  Rock, paper, scissors\n" in cli("list").stdout

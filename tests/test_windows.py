"""What differs on Windows, as far as any system can test it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dtengine.judge import Solution, shell

SIZES = 'tamanho: ["médio", "grão"]\ntamanho\n"médio" * preço = "três"\n"grão" * preço = "宽"\n'
PRICE = "def price(size): return {'médio': 'três', 'grão': '宽'}[size]\n"
PROGRAM = """
import json, sys
for line in sys.stdin:
    print(json.dumps(price(json.loads(line)["tamanho"]), ensure_ascii=False), end="\\r\\n")
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"python src\sol.py", ["python", r"src\sol.py"]),
        (r'"C:\Program Files\x.exe" \\host\a#b', [r"C:\Program Files\x.exe", r"\\host\a#b"]),
        (r""""C:\O'Brien\a b" .\judge""", [r"C:\O'Brien\a b", r".\judge"]),
    ],
)
def test_a_backslash_in_a_command_is_part_of_a_path(line, words):
    assert shell.split(line, "nt") == words
    assert shell.join(words, "nt") == line


def test_elsewhere_a_backslash_escapes():
    assert shell.split(r"a\ b 'c\d' #e", "posix") == ["a b", r"c\d", "#e"]


@pytest.mark.parametrize("file", [r"src\sol.py", r"C:\x\sol.py", r"\\host\x\sol.py"])
def test_a_function_is_named_after_its_path(file):
    solution = Solution.parse([f"{file}:step"])
    assert (solution.file, solution.function) == (file, "step")


def test_a_failing_call_is_shown_for_powershell():
    text = shell.piped(["O'Brien", "*.."], ["python", r"a b\c.py", "-v"], "nt")
    assert text == r"""'O''Brien', '*..' | & python "a b\c.py" -v"""


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ('pytest -k "a b"', 'pytest -k "a b"'),
        ("if exist a del a\nREM why\n\n# how\npytest\n", "(if exist a del a) && (pytest)"),
    ],
)
def test_cmd_is_given_every_line_of_a_script(script, line):
    assert shell.script_command(script, "nt") == f'cmd /d /s /c "{line}"'


@pytest.fixture
def in_a_code_page(tmp_path, monkeypatch):
    """Runs dtengine where the usual encoding is not UTF-8, and using that one is an error."""
    monkeypatch.chdir(tmp_path)
    Path("sizes.dt").write_text(SIZES, "utf-8", newline="\r\n")
    variables = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    variables |= {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    command = [sys.executable, "-Werror::EncodingWarning", "-m", "dtengine"]

    def run(*arguments):
        done = subprocess.run(
            [*command, *arguments], env=os.environ | variables, stdout=subprocess.PIPE
        )
        return done.stdout.decode()

    return run


def test_a_command_is_judged_in_utf_8_and_may_end_its_lines_with_cr_lf(in_a_code_page):
    Path("price.py").write_text(PRICE + PROGRAM, "utf-8")
    verdict = in_a_code_page("judge", "sizes.dt", "--timeout=60", "--", sys.executable, "price.py")
    assert ": right: " in verdict


def test_a_dojo_is_in_utf_8(in_a_code_page):
    in_a_code_page("new", "sizes.dt", "room", "--start", "code")
    Path("room/sizes.py").write_text(PRICE.replace("price", "sizes"), "utf-8", newline="\r\n")
    with Path("room/dojo.yaml").open("a", encoding="utf-8") as settings:
        settings.write("timeout: 60\n")
    assert "✔ table   ✔ scenarios   ✔ tests   ✔ code\n" in in_a_code_page("dojo", "room", "--once")


def test_an_output_may_have_no_name_of_its_own(cli, tmp_path):
    """Windows resolves `NUL` to such a path."""
    assert cli("convert", "life", "--to", "yaml", "-o", os.devnull).exit_code == 0
    refused = cli("convert", "life", "--to", "yaml", "-o", tmp_path.anchor)
    assert (refused.exit_code, "cannot be written" in refused.stderr) == (2, True)

"""The demo, from an installed copy, in a folder that has nothing of ours."""

import os
import subprocess
import sys

import pytest

from tasks import TASKS

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, root, program, tmp_path_factory):
    """Runs Python with only that copy of dtengine in reach."""
    pytest.importorskip("hatchling")
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", folder, root], check=True)
        (source,) = folder.glob("*.whl")
    elif (root / ".git").exists() and program("git"):
        source = f"git+{root.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    subprocess.run(
        [*PIP, "install", *OFFLINE, "--no-compile", "--target", folder / "site", source], check=True
    )
    (work := folder / "elsewhere").mkdir()

    def run(*arguments, **variables):
        env = os.environ | {"PYTHONPATH": str(folder / "site")} | variables
        done = subprocess.run([sys.executable, *arguments], cwd=work, env=env, capture_output=True)
        return done.returncode, done.stdout.decode()

    assert str(folder) in run("-c", "import dtengine; print(dtengine.__file__)")[1]
    return run


def test_an_installed_copy_is_whole(installed):
    _extras, demo = TASKS["demo"]
    (check, verdict), (run, grid), (test, summary) = (
        installed("-m", *command.split()) for command in demo
    )
    assert (check, run, test) == (0, 0, 0)
    assert "7 impossible rows proved" in verdict
    assert grid.count("*") == 5
    assert summary.rstrip().endswith("passed, 0 failed")

    assert installed("-m", "dtengine", "convert", "life", "-o", "life.xml")[0] == 0
    assert installed("-m", "dtengine", "check", "life.xml")[0] == 0
    assert installed("-m", "dtengine", "new", "life", "kata", "--lang", "pt")[0] == 0
    for language, words in (("pt", "regras impossíveis"), ("es", "reglas imposibles")):
        assert (
            words in installed("-m", "dtengine", "check", "life", "--lang", language, LC_ALL="C")[1]
        )

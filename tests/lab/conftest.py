import sys

import pytest

from dtengine.lab.tasks import Runner


@pytest.fixture
def runner():
    return Runner()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def lab(cli, folder):
    """Runs `evolve` or `survey` in an empty folder, as one job: processes are slow to start."""
    return lambda *arguments: cli(*arguments, "--jobs", 1)


@pytest.fixture
def no_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)

from concurrent.futures import ThreadPoolExecutor

import pytest

from dtengine.lab.tasks import Runner


@pytest.fixture
def runner():
    with ThreadPoolExecutor(1) as executor:
        yield Runner(executor)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Commands run in an empty folder, with a thread for a worker: processes are slow to start."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dtengine.lab.workers._local", lambda jobs: ThreadPoolExecutor(1))
    return tmp_path


@pytest.fixture
def no_extras(monkeypatch):
    monkeypatch.setattr("dtengine.lab.extras.find_spec", lambda name: None)

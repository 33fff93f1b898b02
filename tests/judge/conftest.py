import textwrap
from pathlib import Path

import pytest


@pytest.fixture
def solutions(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("solutions"))


@pytest.fixture
def judged(cli, tmp_path, monkeypatch):
    """Judges the function `f` in some source."""
    monkeypatch.chdir(tmp_path)

    def run(table, source, *options):
        Path("mine.py").write_text(textwrap.dedent(source))
        return cli("judge", table, "mine.py:f", *options)

    return run

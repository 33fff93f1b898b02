import textwrap
from pathlib import Path

import pytest

from dtengine.formats.dojo.writer import write
from dtengine.judge.judge import Judge

JUDGES = {}


@pytest.fixture(autouse=True)
def one_judge_for_each_table(monkeypatch):
    """Choosing the inputs takes longer than judging, and need not be done for every solution."""

    def judge(table, edges):
        key = write([table]), edges
        return JUDGES.get(key) or JUDGES.setdefault(key, Judge(table, edges))

    monkeypatch.setattr("dtengine.cli.judge.Judge", judge)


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

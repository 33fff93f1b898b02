"""Input past a limit is refused, by name. How quickly is measured in benchmarks/limits.py."""

import pytest

from dtengine import limits
from tests.oversized import OVERSIZED, write


@pytest.mark.parametrize("name", OVERSIZED)
def test_refused(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    result = cli(*write(name, tmp_path))
    assert result.exit_code == 2
    assert name in result.output
    assert OVERSIZED[name][2] in result.output


def test_the_manual_states_every_limit(root):
    page = (root / "docs/limits.md").read_text()
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert [limit for limit in stated if f"| {limit.most:,} | {limit.what} |" not in page] == []

"""Input past a limit is refused, by name. How quickly is measured in benchmarks/limits.py."""

import pytest

from dtengine import limits
from tests.oversized import OVERSIZED


@pytest.mark.parametrize("name", OVERSIZED)
def test_refused(cli, tmp_path, name):
    command, content, cause = OVERSIZED[name]
    (path := tmp_path / name).write_bytes(content())
    result = cli(*command.split(), path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert name in result.stderr
    assert cause in result.stderr


def test_the_manual_states_every_limit(root):
    page = (root / "docs/limits.md").read_text()
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert [limit for limit in stated if f"| {limit.most:,} | {limit.what} |" not in page] == []

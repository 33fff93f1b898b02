import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Saves a file in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return Path(name)

    return save


@pytest.fixture
def check(cli):
    """Runs `check` for JSON; the result also has `data`, and the `findings` of all tables."""

    def run(*arguments):
        result = cli("check", *arguments, "--format", "json")
        result.data = json.loads(result.stdout or '{"tables": []}')
        result.findings = [f for table in result.data["tables"] for f in table["findings"]]
        result.codes = [finding["code"] for finding in result.findings]
        return result

    return run

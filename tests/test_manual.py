import re

import pytest

from dtengine.cli.main import COMMANDS
from tests.manual import BLOCK, ROOT, agrees, play

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text()], ids=lambda p: p.name
)
def test_commands_print_what_the_page_shows(page, tmp_path, program):
    program("bash")
    played = play(page, tmp_path)
    assert played
    for command, shown, printed in played:
        assert agrees(shown, printed), f"$ {command}{printed}"


def test_a_wrong_page_would_be_noticed():
    assert agrees("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not agrees("a\n...\nd\n", "a\nb\nd\ne\n")
    assert not agrees("", "an error\n")


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = BLOCK.findall((ROOT / "docs/python.md").read_text())
    (example,) = (body for language, _title, body in blocks if language == "python")
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_has_every_page_command_and_finding():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    commands = (ROOT / "docs/commands.md").read_text()
    assert [command for command in COMMANDS if f"| `{command}" not in commands] == []
    findings = (ROOT / "docs/findings.md").read_text()
    modules = {path.stem for path in ROOT.glob("dtengine/analysis/checks/[a-z]*.py")} - {"common"}
    assert [module for module in modules if f"[{module.replace('_', '-')}]:" not in findings] == []

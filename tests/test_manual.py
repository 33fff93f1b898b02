import re
import shlex
from importlib.util import find_spec

import pytest

from dtengine.cli.main import COMMANDS
from dtengine.feel.functions import all_functions
from tasks import TASKS
from tests.dojo.test_session import terminal
from tests.manual import BLOCK, ROOT, agrees, play

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in p.read_text()], ids=name_of)
def test_commands_print_what_the_page_shows(page, tmp_path, monkeypatch, program):
    program("bash")
    monkeypatch.chdir(tmp_path)
    played = [*play(page)]
    assert played
    for command, shown, printed in played:
        assert agrees(shown, printed), f"$ {command}{printed}"


def test_a_wrong_page_would_be_noticed():
    assert agrees("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not agrees("a\n...\nd\n", "a\nb\nd\ne\n")
    assert not agrees("", "an error\n")


def blocks(page, language):
    """Those with a title are files, which the page's commands use."""
    found = BLOCK.findall(page.read_text())
    return [body for kind, title, body in found if kind == language and not title]


@pytest.mark.parametrize(
    "example",
    [pytest.param(body, id=page.name) for page in PAGES for body in blocks(page, "python")],
)
def test_python_examples_hold(example, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize(
    ("page", "language", "turn"),
    [("dojo.md", "en", "pilot: A   co-pilot: B"), ("dojo.pt.md", "pt", "piloto: A   copiloto: B")],
)
def test_the_session_screen_starts_as_shown(cli, tmp_path, monkeypatch, page, language, turn):
    monkeypatch.chdir(tmp_path)
    (command,) = blocks(ROOT / "docs/guides" / page, "sh")
    _dtengine, _dojo, folder, *options = shlex.split(command)
    cli("new", "leap", folder, "--lang", language)
    with terminal(folder, *options) as see:
        see(turn)


def test_the_modules_and_tasks_shown_exist():
    manual = "".join(page.read_text() for page in PAGES)
    modules = set(re.findall(r"python -m ((?:tests|docs)[a-z_.]*[a-z])\b(?!\.NAME)", manual))
    assert "tests.fuzzing" in modules
    assert [module for module in modules if not find_spec(module)] == []
    shown = set(re.findall(r"(?:`make|tasks\.py) ([a-z]+)", manual))
    (targets,) = re.findall(r"(?m)^([a-z ]+):", (ROOT / "Makefile").read_text())
    assert {"demo", "test"} <= shown <= set(targets.split()) == set(TASKS)


def test_the_flags_mentioned_exist(cli):
    flag = re.compile(r"(?<=[` ])--[a-z][a-z-]+")
    known = {name for command in COMMANDS for name in flag.findall(cli(command, "--help").stdout)}
    known |= set(re.findall(r'"(--[a-z-]+)"', (ROOT / "dtengine/bdd/plugin.py").read_text()))
    known |= {"--tb", "--quiet"}  # pytest's and git's
    # The benchmarks, whose commands stand beside the figures, have flags of their own.
    pages = [page for page in PAGES if page.name != "figures.md"]
    assert {name for page in pages for name in flag.findall(page.read_text())} - known == set()


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text()))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text()))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_manual_has_every_page_command_and_finding():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if name_of(page) not in readme] == []
    commands = (ROOT / "docs/commands.md").read_text()
    assert [command for command in COMMANDS if f"| `{command}" not in commands] == []
    findings = (ROOT / "docs/findings.md").read_text()
    modules = {path.stem for path in ROOT.glob("dtengine/analysis/checks/[a-z]*.py")}
    modules -= {"assumed", "calls", "common", "runner", "guesses"}
    assert [module for module in modules if f"[{module.replace('_', '-')}]:" not in findings] == []


def test_the_manual_lists_every_function(root):
    page = (root / "docs/feel.md").read_text("utf-8")
    named = (name for name in all_functions() if name.lstrip(".")[:1].isalpha())
    assert [name for name in named if f"`{name}`" not in page] == []

from pathlib import Path

import pytest

from dtengine.gate import CODES

GAP = "weight: number > 0\nweight\n< 5 * small\n> 5 * large\n"
REDUNDANT = "weight: number\nweight\n< 5 * small\n< 3 * small\n>= 5 * large\n"
PRICE = "weight: number\nweight\n< 5 * price = 9\n>= 5 * price = 7\n"
EVERY_KEY = """\
language = "pt"
strict = true
exclude = ["drafts/**"]
ignore = { "legacy/*.dmn" = ["redundant"] }
claims = { "shipping.dt" = ["price falls with weight"] }
solutions = { shipping = "shop.pricing:price" }
"""


def test_a_file_with_every_key_loads(cli, write):
    write("dtengine.toml", EVERY_KEY)
    result = cli("check", write("shipping.dt", PRICE))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("shipping: limpa")


def test_the_language_is_for_every_command_and_the_flag_wins(cli, write):
    write("dtengine.toml", 'language = "ES"')
    table = write("t.dt", GAP)
    assert "ninguna regla" in cli("decide", table, "weight=5").stderr
    assert "no rule" in cli("decide", table, "weight=5", "--lang", "en").stderr
    assert "no rule" in cli("check", table, "--lang", "en").stdout


def test_strict_and_its_flags(cli, write):
    table = write("t.dt", REDUNDANT)
    assert cli("check", table).exit_code == 0
    write("pyproject.toml", "[tool.dtengine]\nstrict = true\n")
    assert cli("check", table).exit_code == 1
    assert cli("check", table, "--no-strict").exit_code == 0
    write("dtengine.toml", "strict = false")
    assert cli("check", table).exit_code == 0
    assert cli("check", table, "--strict").exit_code == 1


@pytest.mark.parametrize(
    "other",
    ['[project]\ndependencies = ["dtengine"]\n', "[tool.ruff\n# dtengine", 'tool = "dtengine"', ""],
)
def test_a_pyproject_about_other_tools_is_passed_by(cli, write, monkeypatch, other):
    write("dtengine.toml", "strict = true")
    write("sub/pyproject.toml", other)
    write("sub/t.dt", REDUNDANT)
    monkeypatch.chdir("sub")
    assert cli("check", "t.dt").exit_code == 1


def test_each_file_has_its_nearest_settings(check, write):
    write("dtengine.toml", 'ignore = { "**" = ["gap"] }')
    write("team/dtengine.toml", "")
    write("a.dt", GAP), write("team/b.dt", GAP)
    result = check(".")
    assert [(t["name"], t.get("ignored")) for t in result.data["tables"]] == [("a", 1), ("b", None)]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("folder", "sources"),
    [
        ("repo", ["."]),
        ("repo", ["drafts/deep/d.dt", "legacy/old.dt", "./new.dt::1"]),
        ("repo/legacy", [".."]),
        ("repo/drafts", ["deep/d.dt::1", "../legacy", "../new.dt"]),
        (".", ["repo"]),
        (".", ["link"]),
    ],
)
def test_patterns_are_relative_to_the_settings(check, write, monkeypatch, folder, sources):
    write("repo/dtengine.toml", 'exclude = ["drafts/**"]\nignore = { "legacy/*.dt" = ["gap"] }')
    write("repo/drafts/deep/d.dt", 'a "broken table')
    write("repo/legacy/old.dt", GAP), write("repo/new.dt", PRICE)
    Path("link").symlink_to("repo")
    monkeypatch.chdir(folder)
    result = check(*sources)
    assert (result.exit_code, len(result.data["excluded"])) == (0, 1)
    assert "the settings exclude 1 file" in result.stderr
    assert {t["name"]: t.get("ignored") for t in result.data["tables"]} == {"old": 1, "new": None}


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("*.dt", {"b", "c", "d"}),
        ("**/*.dt", set()),
        ("x", {"a", "d"}),
        ("./x/", {"a", "d"}),
        ("x/*.dt", {"a", "c", "d"}),
        ("**/y/**", {"a", "b", "d"}),
        ("[old]/d.dt", {"a", "b", "c"}),
    ],
)
def test_patterns(check, write, pattern, left):
    write("dtengine.toml", f'exclude = ["{pattern}"]')
    for name in ("a.dt", "x/b.dt", "x/y/c.dt", "[old]/d.dt"):
        write(name, PRICE)
    result = check(".")
    assert ({table["name"] for table in result.data["tables"]}, result.exit_code) == (left, 0)


def test_what_is_ignored_is_counted_and_changes_no_verdict(cli, check, write):
    write("dtengine.toml", 'ignore = { "t.dt" = ["gap"] }')
    table = write("t.dt", GAP)
    assert cli("check", table).stdout == "t: 1 finding ignored (not complete, consistent)\n"
    assert check(table).data["tables"][0]["complete"] is False
    write(table, GAP + "> 9 * huge\n")
    assert check(table).codes == ["conflict"]


def test_findings_that_are_only_counted_are_ignored_too(check, write):
    write("dtengine.toml", 'ignore = { "t.dt" = ["conflict"] }')
    result = check(write("t.dt", "n: number\nn\n" + "".join(f"- * {n}\n" for n in range(20))))
    assert (result.exit_code, result.data["tables"][0]["ignored"]) == (0, 190)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# exlude\nstrict = true\nexlude = []", 3, "did you mean `exclude`?"),
        ("\nzzz = 1", 2, "the choices are language, strict"),
        ('[ignore]\n"a" = ["gap"]\n"b" = [\n "gap",\n "redundent"]', 5, "mean `redundant`?"),
        ('\nstrict = "yes"', 2, "`strict = true`"),
        ("strict = 1", 1, "`strict = true`"),
        ('exclude = "drafts"', 1, '`exclude = ["drafts/**"]`'),
        ('exclude = [""]', 1, "wrong form"),
        ('claims = { "\\u0000" = [] }', 1, "wrong form"),
        ('ignore = ["gap"]', 1, "wrong form"),
        ('[claims]\n"a.dt" = ["x"]\n"t.dt" = "price >= 0"', 3, "wrong form"),
        ("solutions = { a = 1 }", 1, "wrong form"),
        ('language = "pt-BR"', 1, "did you mean `pt`?"),
        ("strict = true\nexclude = [drafts]\n\n", 2, "not valid TOML"),
        ('strict = true\nexclude = ["drafts"', 2, "not valid TOML"),
        ('\nclaims = { "tt.dt" = ["price >= 0"] }', 2, "would be lost; did you mean `t.dt`?"),
        ('exclude = ["t.dt"]\nclaims = { "*.dt" = ["price >= 0"] }', 2, "would be lost"),
    ],
)
@pytest.mark.parametrize("file", ["dtengine.toml", "pyproject.toml"])
def test_a_mistake_is_an_error_at_its_line(cli, write, file, text, line, words):
    if file == "pyproject.toml":
        text = text.replace("[ignore]", "[tool.dtengine.ignore]")
        text = text.replace("[claims]", "[tool.dtengine.claims]")
        text, line = f"[tool.mypy]\nstrict = true\n[tool.dtengine]\n{text}", line + 3
    write(file, text)
    result = cli("check", write("t.dt", PRICE))
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{file}:{line}:"), result.stderr
    assert words in result.stderr


def test_settings_as_windows_saves_them(cli, write):
    Path("dtengine.toml").write_bytes(b"\xef\xbb\xbfstrict = true\r\n")
    assert cli("check", write("t.dt", REDUNDANT)).exit_code == 1


def test_settings_that_are_no_table_are_not_passed_by(cli, write):
    write("pyproject.toml", "[[tool.dtengine]]\nstrict = true")
    assert "write the settings under" in cli("check", "life").stderr


def test_help_needs_no_settings(cli, write):
    write("dtengine.toml", "[tool.dtengine]")
    assert cli("check", "--help").exit_code == 0
    assert "only `pyproject.toml` has" in cli("list").stderr


def test_claims_that_other_settings_would_hide_are_an_error(cli, write):
    write("dtengine.toml", 'claims = { "**/t.dt" = ["price >= 0"] }')
    write("team/dtengine.toml", ""), write("team/t.dt", PRICE)
    result = cli("check", write("t.dt", PRICE))
    assert result.exit_code == 2
    assert "move its claims there" in result.stderr


def test_claims_about_a_file_with_no_table_are_an_error(cli, write):
    write("dtengine.toml", 'claims = { "data.yaml" = ["price >= 0"] }')
    write("data.yaml", "a: 1"), write("t.dt", PRICE)
    assert "would be lost" in cli("check", ".").stderr


def test_every_code_in_the_manual_is_known(root):
    page = (root / "docs/findings.md").read_text()
    listed = {line.split("`")[1] for line in page.splitlines() if line.startswith("| [`")}
    assert {"gap", "undecided"} <= listed <= CODES.keys()

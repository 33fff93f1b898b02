"""`diff` of whole files, and of a working tree with a git revision."""

import json
import subprocess
from pathlib import Path

import pytest


def table(name, limit=25, input="age"):
    rules = f"  < {limit} * high\n  >= {limit} * low\n"
    return f"name: {name}\ninputs:\n  {input}: 0..120\nrules: |\n{rules}"


def priced(source):
    return f"inputs:\n  risk: from {source}\nrules: |\n  low * 10\n  high * 20\n"


def write(name, *tables):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("---\n".join(tables), encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-config"))


@pytest.fixture
def git(program):
    def run(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run([program("git"), *identity, *arguments], check=True, capture_output=True)

    run("init")
    return run


@pytest.fixture
def commit(git):
    return lambda: (git("add", "-A"), git("commit", "-m", "Save"))


@pytest.fixture
def diff(cli):
    """The exit status, and what became of each decision, by its old and new name."""

    def run(*arguments):
        result = cli("diff", *arguments, "--format", "json")
        assert cli("diff", *arguments).exit_code == result.exit_code
        return result.exit_code, {
            ">".join(dict.fromkeys(d[side]["name"] for side in "ab" if d[side])): d["status"]
            for d in json.loads(result.stdout)["decisions"]
        }

    return run


def test_decisions_pair_by_name_in_any_order(diff):
    write("a.yaml", table("x"), table("y", 30))
    write("b.yaml", table("y", 30), table("x"))
    assert diff("a.yaml", "b.yaml") == (0, {"x": "equal", "y": "equal"})


def test_tables_with_no_name_pair_by_number(cli):
    unnamed = table("x").removeprefix("name: x\n")
    write("a.yaml", unnamed, unnamed)
    write("b.yaml", unnamed, unnamed)
    assert cli("diff", "a.yaml", "b.yaml").stdout == "2 decisions (equal: 2)\n"


def test_each_kind_of_change_is_named(diff, cli):
    write("a.yaml", table("x"), table("old", 30), table("gone", 40, "size"), table("same"))
    write("b.yaml", table("x", 26), table("new", 30), table("fresh", 40, "mass"), table("same"))
    changes = {"x": "changed", "old>new": "equal", "gone": "removed", "fresh": "added"}
    assert diff("a.yaml", "b.yaml") == (1, changes | {"same": "equal"})
    text = cli("diff", "a.yaml", "b.yaml").stdout
    assert "age = 25" in text
    assert "b.yaml::new: equal\n  it was a.yaml::old\n" in text
    assert text.endswith("5 decisions (changed: 1, added: 1, removed: 1, equal: 2)\n")


def test_namesakes_are_all_compared(cli):
    write("a.yaml", table("x"), table("x", 30))
    write("b.yaml", table("x", 26), table("x", 30))
    assert cli("diff", "a.yaml", "b.yaml").stdout.endswith("(changed: 1, equal: 1)\n")


def test_an_unreadable_decision_hides_no_other(diff, cli):
    write("a.yaml", table("x"), table("y"))
    write("b.yaml", table("x", "oops"), table("y", 26))
    assert diff("a.yaml", "b.yaml") == (2, {"x": "unreadable", "y": "changed"})
    assert "b.yaml:5" in cli("diff", "a.yaml", "b.yaml").stderr


def test_two_single_tables_pair_whatever_their_names(cli):
    write("a.yaml", table("x"))
    write("b.yaml", table("y"))
    assert json.loads(cli("diff", "a.yaml", "b.yaml", "--format", "json").stdout)["equal"] is True


@pytest.mark.parametrize("name", ["rules.yaml", "preços novos/a b.yaml", "-x*.yaml"])
def test_since_names_the_inputs(name, commit, cli):
    write(name, table("x"))
    commit()
    assert cli("diff", "--since", "HEAD").stdout == "no table has changed\n"
    write(name, table("x", 26))
    result = cli("diff", "--since", "HEAD", "--", name)
    assert result.exit_code == 1
    assert f"{name}::x: changed" in result.stdout
    assert "age = 25" in result.stdout


def test_a_change_of_form_is_equal(commit, diff):
    write("a.yaml", table("x"))
    commit()
    write("a.yaml", table("x").replace("< 25", "<= 24"))
    assert diff("--since", "HEAD") == (0, {"x": "equal"})


def test_untracked_and_deleted_files_count(commit, diff):
    write("a.yaml", table("x"))
    write(".gitignore", "ignored.yaml")
    commit()
    Path("a.yaml").unlink()
    write("b.yaml", table("y", input="size"))
    write("ignored.yaml", table("z"))
    assert diff("--since", "HEAD") == (1, {"x": "removed", "y": "added"})


@pytest.mark.parametrize("is_staged", [True, False])
@pytest.mark.parametrize(("limit", "status"), [(25, "equal"), (26, "changed")])
def test_a_moved_file_is_compared_with_what_it_was(is_staged, limit, status, git, commit, cli):
    write("a.yaml", "# " + "a long comment " * 20 + "\n" + table("x"))
    commit()
    write("sub/b.yaml", Path("a.yaml").read_text().replace("25", str(limit)))
    Path("a.yaml").unlink()
    if is_staged:
        git("add", "-A")
    text = cli("diff", "--since", "HEAD").stdout
    assert text.startswith(f"sub/b.yaml::x: {status}\n  it was a.yaml::x\n")
    assert text.endswith(f"1 decision ({status}: 1)\n")


def test_the_old_side_has_its_old_feeders(commit, diff, cli, monkeypatch):
    write("shared/rating.yaml", table("rating"))
    write("shop/price.yaml", priced("../shared/rating.yaml"))
    write("shop/other.yaml", table("other"))
    commit()
    write("shared/rating.yaml", table("rating", 26))
    monkeypatch.chdir("shop")
    assert diff("--since", "HEAD") == (1, {"rating": "changed", "price": "changed"})
    assert diff("--since", "HEAD", ".") == (1, {"price": "changed"})
    assert "age = 25" in cli("diff", "--since", "HEAD", "price.yaml").stdout


def test_a_deleted_feeder_makes_its_consumer_unreadable(commit, diff):
    write("rating.yaml", table("rating"))
    write("price.yaml", priced("rating.yaml"))
    commit()
    Path("rating.yaml").unlink()
    assert diff("--since", "HEAD") == (2, {"rating": "removed", "price": "unreadable"})


def test_a_link_that_leads_elsewhere_is_a_change(commit, diff):
    write("2024/rating.yaml", table("rating"))
    write("2025/rating.yaml", table("rating", 26))
    write("price.yaml", priced("current/rating.yaml"))
    Path("current").symlink_to("2024")
    commit()
    Path("current").unlink()
    Path("current").symlink_to("2025")
    assert diff("--since", "HEAD") == (1, {"price": "changed"})


def dmn(namespace, body):
    start = 'definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"'
    return f'<{start} namespace="{namespace}" name="m">{body}</definitions>'


def literal(name, text, links=""):
    logic = f"<literalExpression><text>{text}</text></literalExpression>"
    return f'<decision id="{name}" name="{name}"><variable name="{name}"/>{links}{logic}</decision>'


def test_a_changed_import_changes_the_model_that_imports_it(commit, diff):
    link = '<requiredDecision href="urn:rates#rate"/>'
    total = literal(
        "total", "r.rate * 2", f"<informationRequirement>{link}</informationRequirement>"
    )
    write("total.dmn", dmn("urn:total", f'<import namespace="urn:rates" name="r"/>{total}'))
    write("rates.dmn", dmn("urn:rates", literal("rate", "3")))
    write("apart.dmn", dmn("urn:apart", literal("apart", "1")))
    commit()
    write("apart.dmn", dmn("urn:apart", literal("apart", "2")))
    assert diff("--since", "HEAD") == (1, {"apart": "changed"})
    write("rates.dmn", dmn("urn:rates", literal("rate", "4")))
    assert diff("--since", "HEAD", "total.dmn") == (1, {"total": "changed"})
    Path("rates.dmn").unlink()
    assert diff("--since", "HEAD", "total.dmn")[1]["total"] != "equal"


def test_workbooks_are_compared(commit, diff, cli):
    write("../x.yaml", table("x"))
    cli("convert", "../x.yaml", "-o", "x.xlsx")
    commit()
    write("../x.yaml", table("x", 26))
    cli("convert", "../x.yaml", "-o", "x.xlsx")
    assert diff("--since", "HEAD") == (1, {"x": "changed"})


def test_files_with_no_table_are_passed_by(commit, cli):
    for text in ("one", "two: ["):
        for name in ("README.md", "config.yaml", "main.py", ".drafts/a.dt"):
            write(name, text)
        if text == "one":
            commit()
    result = cli("diff", "--since", "HEAD")
    assert result.stdout == "no table has changed (changed files with no table: 2)\n"
    assert result.exit_code == 0


def test_an_excluded_file_counts_only_as_a_feeder_or_by_name(commit, diff):
    write("dtengine.toml", 'exclude = ["drafts/**"]')
    write("drafts/rating.yaml", table("rating"))
    write("price.yaml", priced("drafts/rating.yaml"))
    commit()
    write("drafts/rating.yaml", table("rating", 26))
    assert diff("--since", "HEAD") == (1, {"price": "changed"})
    assert diff("--since", "HEAD", "drafts/rating.yaml") == (1, {"rating": "changed"})


def test_an_error_says_on_which_side_it_is(commit, cli):
    write("a.yaml", "rules: [\n")
    commit()
    write("a.yaml", table("x"), table("y"))
    result = cli("diff", "--since", "HEAD")
    assert result.exit_code == 2
    assert result.stderr.startswith("HEAD:a.yaml:")
    assert result.stdout.startswith("a.yaml: unreadable")


@pytest.mark.parametrize("name", ["nowhere", "", "--output=made", "HEAD:a.yaml", "HEAD..HEAD"])
def test_a_bad_revision_is_an_error(name, commit, cli):
    write("a.yaml", table("x"))
    commit()
    result = cli("diff", f"--since={name}")
    assert result.exit_code == 2
    assert f"git has no revision `{name}`" in result.stderr
    assert not Path("made").exists()


def test_a_mistyped_path_is_an_error(commit, cli):
    write("rules/a.yaml", table("x"))
    commit()
    result = cli("diff", "--since", "HEAD", "rulez")
    assert (result.exit_code, "no such file or folder" in result.stderr) == (2, True)


def test_since_needs_git_and_a_repository(cli, program, monkeypatch):
    program("git")
    assert "git cannot read this folder's history" in cli("diff", "--since", "HEAD").stderr
    monkeypatch.setenv("PATH", "")
    result = cli("diff", "--since", "HEAD")
    assert (result.exit_code, "needs git" in result.stderr) == (2, True)


def test_an_input_and_its_part_are_not_given_values_that_contradict(cli, tmp_path):
    native, dmn = tmp_path / "t.dt", tmp_path / "t.dmn"
    native.write_text("x: any\nx.year\n>= 5 * y = 1\n< 5 * y = 2\nnull * y = 3\n")
    cli("convert", native, "-o", dmn)
    result = cli("diff", native, dmn)
    assert (result.exit_code, "example" in result.stdout) == (3, False)

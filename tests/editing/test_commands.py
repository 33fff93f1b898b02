"""`complete` and `simplify` on files as people write them."""

import json
import os
import re
import subprocess
from textwrap import dedent

import pytest

import dtengine
from tests.formats.dmn.models import column, decision, literal, model, table, text

GAP = "# our rates\nn: 0..9\nn\n< 5 * small\n> 5 * large\n"
FILLED = f"{GAP}---- missing rules\n5   * ?\n"
NUMBER = [column("x", "integer")]


@pytest.fixture
def edited(cli, tmp_path, monkeypatch):
    """Saves a file, runs a command with --write, and gives the file's new text."""
    monkeypatch.chdir(tmp_path)

    def run(command, source, content, *options, encoding="utf-8"):
        file = tmp_path / source.partition("::")[0]
        file.write_bytes(dedent(content).lstrip("\n").encode(encoding))
        result = cli(command, source, "--write", *options)
        assert (result.exit_code, result.stdout) == (0, ""), result.stderr
        return file.read_bytes().decode(encoding)

    return run


@pytest.fixture
def gap(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "t.dt").write_text(GAP)
    return file


@pytest.mark.parametrize("output", ["t.dt", "./t.dt", "symbolic.dt", "hard.dt"])
def test_an_output_that_is_the_source_edits_it(cli, gap, output):
    gap.with_name("symbolic.dt").symlink_to(gap)
    os.link(gap, "hard.dt")
    assert cli("complete", "t.dt::1", "-o", output).exit_code == 0
    assert gap.read_text() == FILLED


def test_diff_writes_nothing_and_is_a_patch(cli, gap, program):
    gap.write_text(GAP.rstrip())
    result = cli("complete", "t.dt", "--diff")
    assert gap.read_text() == GAP.rstrip()
    subprocess.run([program("git"), "apply", "-p0"], input=result.stdout, text=True, check=True)
    assert gap.read_text() == FILLED.rstrip()
    assert cli("complete", "t.dt", "--diff").stdout == ""


def test_a_file_with_nothing_to_change_is_not_written(cli, gap):
    gap.write_text(FILLED)
    os.utime(gap, (0, 0))
    assert cli("complete", "t.dt", "--write").exit_code == 0
    assert gap.stat().st_mtime == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("t.dt --write --to yaml", "another format"),
        ("t.dt -o t.dt --to python", "another format"),
        ("t.dt --write -o other.dt", "cannot name another"),
        ("life --write", "a file of your own"),
        ("B3/S23 --diff", "a file of your own"),
        ("- --write", "a file of your own"),
    ],
)
def test_refusals(cli, gap, arguments, cause):
    result = cli("complete", *arguments.split(), input=GAP)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert (gap.read_text(), [*gap.parent.iterdir()]) == (GAP, [gap])


def test_all_tables_are_edited_or_none(cli, gap):
    gap.write_text(f"{GAP}\nAnd again.\n{GAP}")
    assert cli("complete", "t.dt", "--write").exit_code == 0
    assert gap.read_text() == f"{FILLED}\nAnd again.\n{FILLED}"
    gap.write_text(broken := f"{GAP}\nAnd again.\n{GAP}> limt * x\n")
    assert cli("complete", "t.dt", "--write").exit_code == 2
    assert gap.read_text() == broken
    assert cli("complete", "t.dt::1", "--write").exit_code == 0
    assert gap.read_text() == broken.replace(GAP, FILLED, 1)


def test_the_dojos_own_page_is_edited(edited, shared):
    page = (shared / "sources/dojo28.txt").read_text()
    new = edited("complete", "page.txt::1", page, "--otherwise", "unchanged")
    remaining = iter(new.splitlines())
    assert all(line in remaining for line in dedent(page).splitlines())
    assert dtengine.check(dtengine.load("page.txt::1")).clean


def test_a_row_that_shared_an_action_gets_it_when_its_neighbour_goes(edited):
    old = "A?\n| B?\n1 -\n1 1 * yes\n0 - * no\n"
    assert edited("simplify", "t.dt", old) == "A?\n1 * yes\n0 * no\n"
    old = "A?\n| B?\n1 -\n1 1 * yes\n0 1 * no\n0 0 * maybe\n"
    assert edited("simplify", "t.dt", old) == "A?\n| B?\n1 - * yes\n0 1 * no\n0 0 * maybe\n"


def test_a_table_that_loses_its_last_rule_is_still_a_table(edited):
    assert edited("simplify", "t.dt", "n: 0..4\nn > 7\n1 * a\n") == "n: 0..4\nn > 7\n---- rules\n"


def test_joined_notes_keep_their_markup(edited):
    head = "| n: 0..9 | * y | note |\n|-|-|-|\n"
    first, second = "see [policy](p.md)", "`code`, **never** <!-- ask -->"
    new = edited("simplify", "t.md", f"{head}| < 3 | 1 | {first} |\n| 3 | 1 | {second} |\n")
    assert new == f"{head}| <= 3 | 1 | {first}; {second} |\n"


def test_simplify_keeps_a_missing_row_that_has_a_note(edited):
    old = "A?\n| B?\n1 1 * a\n1 0 * b\n---- missing\n0 1 * ? -- ask the shop\n"
    assert edited("simplify", "t.dt", f"{old}0 0 * ?\n") == old


def test_an_otherwise_that_no_row_replaces_stays(edited):
    old = "n: 0..9,* y,note\n< 5,1,\n>= 5,2,\notherwise,9,by law\n"
    assert edited("complete", "t.csv", old) == old


def test_comments_inside_xml_elements_stay(edited):
    old = (
        "<table><inputs><input name='n'>0..9</input><input name='m'>0..9<!-- a --></input></inputs>"
        "<rules><rule when='1 | -' then='1'><!-- b --></rule><rule when='2 | -' then='1'><!-- c -->"
        "</rule></rules><otherwise>0<!-- d --></otherwise></table>"
    )
    for command in ("complete", "simplify"):
        assert re.findall("<!-- (.) -->", edited(command, "t.xml", old)) == [*"abcd"]


def test_what_an_edit_takes_away_is_named(cli, gap):
    gap.write_text("@otherwise z\nA?\n| B?\n1 - * a -- always\n1 1 * a -- by law\n")
    result = cli("simplify", "t.dt", "--write", "--otherwise", "b")
    assert gap.read_text() == "@otherwise b\nA?\n1 * a -- always\n"
    assert result.stderr.splitlines()[:3] == [
        "t.dt:5: warning: row 2 is gone, and so is its note: by law",
        "t.dt:2: warning: `B` is no longer an input",
        "t.dt:2: warning: `otherwise` was `z`, and is now `b`",
    ]


def test_a_bare_missing_row_does_not_take_the_action_of_a_new_one(edited):
    old = "A?\n| B?\n1 - * yes\n---- missing\n0 1\n"
    new = edited("complete", "t.dt", old, "--otherwise", "no")
    assert new == "A?\n| B?\n1 - * yes\n---- missing\n0 1 * ?\n0 0 * no\n"


def test_rows_as_a_web_page_has_them(edited):
    old = "A?\n| B?\nS\xa0S\n• yes\nS\xa0N\n• yes\nN\xa0S\n• no\n\nThe end."
    new = edited("simplify", "t.dt", old)
    assert new == "A?\n| B?\nS - * yes\nN\xa0S\n• no\n\nThe end."


def test_otherwise_becomes_rows_and_is_written_where_it_is_given(edited):
    new = edited("complete", "t.dt", "@otherwise y = 0\nn: 0..9\nn\n< 5 * y = 1\n")
    assert new == "n: 0..9\nn\n< 5 * y = 1\n---- missing rules\n>= 5 * y = 0\n"
    new = edited("simplify", "t.dt", new, "--otherwise", "0")
    assert new == "n: 0..9\n@otherwise y = 0\nn\n< 5 * y = 1\n"


@pytest.mark.parametrize(
    ("file", "old"),
    [
        ("t.dt", "n: 0..9\nm: 0..9\nn\n| m\nnull | 1 * a\nnot(null) | 1 * a\n1 | 2 * b\n"),
        (
            "t.yaml",
            "inputs: {n: [1, 2], m: 0..9}\nrules: |\n  null | 1 * a\n  1, 2 | 1 * a\n  1 | 2 * b\n",
        ),
        (
            "t.xml",
            '<table><inputs><input name="n">0..9</input><input name="m">0..9</input></inputs>'
            '<rules><rule when="null | 1" then="a"/><rule when="not(null) | 1" then="a"/>'
            '<rule when="1 | 2" then="b"/></rules></table>',
        ),
    ],
)
def test_null_stays_allowed_when_the_cell_that_named_it_goes(edited, file, old):
    edited("simplify", file, old)
    new = dtengine.load(file)
    assert len(new.rows) == 2
    assert dtengine.compile(new)({"n": None, "m": 1}) == {"outcome": "a"}


def test_a_column_stays_if_the_table_needs_its_values(edited):
    head = "inputs:\n  zone: [near, far]\n  n: 0..9\nrules: |\n"
    old = f"{head}  near | < 5 * y = far\n  far  | < 5 * y = far\n"
    assert edited("simplify", "t.yaml", old) == f"{head}  -    | < 5 * y = far\n"


def test_yaml_in_block_style(edited):
    old = """
        inputs:
          preço: 0..9  # em reais
          unused: boolean
        rules:
          # the cheap ones
          - when: ['< 3', '-']
            then: a
            note: first
          - when: ['3', '-']   # why not?
            then: a
          - {when: ['> 5', '-'], then: b}  # dear

        # the end
    """
    assert edited("complete", "t.yaml", old) == dedent(old).lstrip("\n").replace(
        "# dear\n", "# dear\nmissing:\n  - when: ['4, 5', '-']\n    then: '?'\n"
    )
    assert edited("simplify", "t.yaml", old) == dedent("""\
        inputs:
          preço: 0..9  # em reais
        rules:
          # the cheap ones
          - when: ['<= 3']
            then: a
            note: first
          # why not?
          - {when: ['> 5'], then: b}  # dear

        # the end
    """)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("command", ["complete", "simplify"])
def test_yaml_that_is_json_stays_json(edited, command, indent):
    rules = [{"when": [cell], "then": "a"} for cell in ("< 3", "3")]
    old = json.dumps({"inputs": {"n": "0..9"}, "rules": rules, "otherwise": "b"}, indent=indent)
    new = json.loads(edited(command, "t.yaml", old))
    assert [len(new.get(key, ())) for key in ("rules", "missing", "otherwise")] == (
        [2, 1, 0] if command == "complete" else [1, 0, 1]
    )


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_xml_keeps_its_encoding(edited, encoding):
    old = (
        f"<?xml version='1.0' encoding='{encoding}'?>\n<table>\n\t<!-- preço -->\n"
        "\t<inputs><input name='n'>0..9</input></inputs>\n"
        "\t<rules>\n\t\t<rule when='&lt; 5' then='é'/>\n\t</rules>\n\t<missing/>\n</table>\n"
    )
    new = edited("complete", "t.xml", old, "--otherwise", "€", encoding=encoding)
    then = "€" if encoding == "utf-16" else "&#8364;"
    rule = f'<rule when="&gt;= 5" then="{then}"/>'
    assert new == old.replace("<missing/>", f"<missing>\n\t\t{rule}\n\t</missing>")


def test_a_new_dmn_rule_is_a_gap_until_its_output_is_filled_in(edited, tmp_path):
    new = edited("complete", "t.dmn", model(decision("d", table(NUMBER, ("< 5", "1")))))
    unfilled = dtengine.load("t.dmn")
    assert [(f.code, f.rules) for f in dtengine.check(unfilled).findings] == [("gap", (2,))]
    assert dtengine.compile(unfilled)({"x": 7}) == {"y": None}
    (tmp_path / "t.dmn").write_text(new.replace("<text></text>", "<text>2</text>"))
    assert dtengine.check(filled := dtengine.load("t.dmn")).clean
    assert dtengine.compile(filled)({"x": 7}) == {"y": 2}


def test_a_dmn_rule_that_is_widened_keeps_its_ids_and_annotation(edited):
    def rule(id, cell, more=""):
        entry = text("inputEntry", cell, f"id='{id}1' camunda:x='y'")
        entry += text("outputEntry", "1") + text("annotationEntry", f"on {id}")
        return f"<rule id='{id}'>{more}{entry}</rule>"

    rules = rule("a", "< 5", "<description>small</description>") + rule("b", "[5..9]")
    old = model(
        decision("d", table(NUMBER).replace("</decisionTable>", f"{rules}</decisionTable>")),
        decision("e", literal("d"), "d"),
    )
    widened = rule("a", "<= 9", "<description>small; on b</description>")
    assert edited("simplify", "t.dmn", old) == old.replace(rules, widened)


def test_otherwise_becomes_a_dmn_default(edited):
    old = model(decision("d", table(NUMBER, ("< 5", "1"), ("> 7", "0"))))
    edited("simplify", "t.dmn", old, "--otherwise", "0")
    new = dtengine.load("t.dmn")
    assert (len(new.rows), dtengine.compile(new)({"x": 6})) == (1, {"y": 0})


def test_an_edit_that_would_change_the_meaning_is_refused(cli, gap):
    # A free question has no declaration in which to say that it may still be null.
    gap.write_text(old := "m: 0..9\nA?\n| m\nnull | 1 * a\nnot(null) | 1 * a\n1 | 2 * b\n")
    result = cli("simplify", "t.dt", "--write")
    assert (result.exit_code, gap.read_text()) == (2, old)
    assert "could not be proved to mean the same" in result.stderr

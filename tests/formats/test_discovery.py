"""In a folder, a broken table is an error, and the other files of a repository are no fault."""

from pathlib import Path

import pytest

from dtengine import limits
from dtengine.formats import find_tables, load
from tests.formats.dmn import models

YAML = "inputs:\n  n: 0..9\nrules: |\n  < 5 * low\n  >= 5 * high\n"
LISTED = "inputs:\n  n: 0..9\nrules:\n  - when: ['-']\n    then: low\n"
XML = (
    '<table><inputs><input name="n">0..9</input></inputs>'
    '<rules><rule when="-" then="a"/></rules></table>'
)
DMN = models.model(models.decision("d", models.table([models.column("n", "number")], ["-", "1"])))
TYPES = models.model('<itemDefinition name="age"><typeRef>number</typeRef></itemDefinition>')
REAL = "| age | fee |\n|---|---|\n| < 18 | 0 |\n| >= 18 | 5 |\n\n# Next\n\n"


@pytest.fixture
def search(tmp_path):
    def run(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "good.dt").write_text("A?\n- * a\n")
        return find_tables([str(tmp_path)])

    return run


def short(value):
    return ascii(value)[:20]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.yaml", YAML.replace("rules", "rule"), "did you mean `rules`"),
        ("t.yaml", LISTED.replace("rules", "Rule"), "did you mean `rules`"),
        ("t.yaml", LISTED.replace("rules", "rulse").replace("inputs", "input"), "`inputs`"),
        ("t.yaml", LISTED.replace("rules", "decisions"), "no key `decisions`"),
        ("t.yaml", YAML.replace("rules", "rows"), "no key `rows`"),
        ("t.yaml", YAML.replace("rules", "regras").replace("inputs", "entradas"), "no key"),
        ("t.yaml", "author: me\nversion: 2\nowner: us\n" + YAML, "no key `author`"),
        ("t.yaml", "table:\n  " + YAML.replace("\n", "\n  "), "no key `table`"),
        ("t.yaml", '{"inputs": {"n": "0..9"}, "rule": [{"when": ["-"], "then": "a"}]}', "`rules`"),
        ("t.yaml", YAML.replace("0..9", "[0..9"), "not valid YAML"),
        ("t.yaml", "rule: |\n  * fee = 1\n", "did you mean `rules`"),
        ("t.yaml", YAML.replace("low", "não").encode("latin-1"), "UTF-8"),
        ("t.txt", "Raining\nWindy\n1 0 * stay\n0 0 * go\n", "no table here"),
        ("t.txt", "Raining?\n| Windy?\n| Cold?\n1 0 1 stay\n", "staircase"),
        ("t.txt", "Raining?\n1 stay\n0 go\n", "no table here"),
        ("t.txt", "light: [red, green]\ncolour\nred * stop here\n", "no table here"),
        ("t.txt", "light\nred * stop\ngreen * go\n", "no table here"),
        ("t.txt", "age\n< 18 * fee = 0\n>= 18 * fee = 5\n", "no table here"),
        ("t.txt", "Está frio?\n1 * fica\n0 * sai\n".encode("latin-1"), "UTF-8"),
        ("t.txt", "Cold?\r\n1 * stay\r\n0 * go\r\n".encode("utf-16"), "UTF-8"),
        ("t.dt", "Nothing but prose.", "no table here"),
        ("t.xml", XML.replace("table>", "tabel>"), "root element"),
        ("t.xml", XML.replace("table>", "Table>"), "root element"),
        ("t.xml", XML.replace("<table>", '<table xmlns="urn:x">'), "urn:x"),
        ("t.xml", XML[:-5], "well-formed"),
        ("t.xml", DMN.replace("omg.org", "omg.com"), "root element"),
        ("t.xml", DMN.replace("definitions", "model"), "root element"),
        (
            "t.dmn",
            DMN.replace("decision ", "Decision ").replace("decision>", "Decision>"),
            "no dec",
        ),
        ("t.dmn", TYPES[:-3], "well-formed"),
        ("t.dmn", "<project/>", "root element"),
        ("t.csv", "zone,* preço\nfar,1\n".encode("latin-1"), "UTF-8"),
        ("t.csv", "zone,* fee\nfar,1\n".encode("utf-16"), "UTF-8"),
        ("t.csv", "type: [Retail, Staff],fee\nRetail,1\n", "in double quotes if it has `,`"),
        ("t.csv", "n,* size: [S, M, L]\n1,S\n", "in double quotes if it has `,`"),
        ("t.csv", "n: [1; 2];fee\n1;3\n", "in double quotes if it has `;`"),
        ("t.csv", "age,fee\n0-17,0\n18-64,5\n65+,2\n", "could be a range"),
        ("t.csv", "zone,tier,fee\nfar,*,1\nnear,gold,2\nnear,tin,3\n", "any value"),
        (
            "t.md",
            REAL + "| age | fee |\n|---|---|\n| 0-17 | 0 |\n| 18+ | 5 |\n",
            "could be a range",
        ),
        ("t.md", REAL + "| age | fee |\n|---|---|\n| 1 | 0 |\n|  | 5 |\n", "is empty"),
    ],
    ids=short,
)
def test_a_broken_table_is_an_error(search, name, content, cause):
    found = search(name, content)
    assert found.passed_over == []
    assert [cause in error.message for error in found.errors] == [True]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ci.yml", "stages: [test]\ntest:\n  script: make\n  rules:\n    - when: manual\n"),
        ("ci.yml", ".base: &base\n  rules:\n    - if: $CI\njob: *base\n"),
        ("action.yml", "name: a\ninputs:\n  x: {}\noutputs: {}\nruns:\n  run: |\n    rm * -f\n"),
        ("role.yaml", "apiVersion: v1\nkind: Role\nrules:\n  - verbs: [get]\n"),
        ("lint.yaml", "extends: default\nrules:\n  line-length: disable\n"),
        ("semgrep.yaml", "rules:\n  - id: a\n    pattern: |\n      x * 0\n"),
        ("api.yaml", "openapi: 3.0.0\npaths: {}\ncomponents:\n  rules:\n    type: array\n"),
        ("chart.yaml", "{{- if .Values.rules }}\nspec:\n  conditions: {{ .x }}\n"),
        ("pom.xml", "<project><rules><requireJavaVersion/></rules></project>"),
        ("page.xml", "<!DOCTYPE html><table><tr><td>&nbsp;</td></tr></table>"),
        ("schema.xml", '<table name="users"><column name="id"/></table>'),
        ("cut.xml", "<a><b></a>"),
        ("types.dmn", TYPES),
        ("types.xml", TYPES),
        ("NEWS.txt", "What is new?\n- a thing\n- another thing\n\n@ana did it\n"),
        ("FAQ.txt", "Is it free?\nYes it is\n"),
        ("crontab.txt", "0 1 * * * backup\n5 4 * * sun clean\n"),
        ("sums.txt", "2 * 3 = 6\n2 * 4 = 8\n"),
        ("tree.txt", "src\n| main\n| | a.py\n"),
        ("LEIAME.txt", "Instalação\n".encode("latin-1")),
        ("README.md", "Instalação\n".encode("latin-1")),
        ("people.csv", "name,city\nJoão,Rio\n".encode("latin-1")),
        ("people.csv", "name,city\nAna,Rio\n".encode("utf-16")),
        ("years.csv", "season,goals\n2019-20,3\n2020-21,4\n"),
    ],
    ids=short,
)
def test_other_files_are_no_fault(search, name, content):
    found = search(name, content)
    assert (found.errors, len(found.tables), len(found.passed_over)) == ([], 1, 1)


@pytest.mark.parametrize(("header", "errors"), [(b"a,b\n", 0), (b"a,* b\n", 1)])
def test_a_file_that_is_too_large_is_judged_by_its_start(search, header, errors):
    rows = b"1," + b"2" * 1022 + b"\n"
    assert len(search("t.csv", header + rows * (limits.FILE_BYTES.most // 1024)).errors) == errors


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "Raining?\n| windy?\nY - stay\nN - go\n"),
        ("t.txt", "Raining?\n- * stay\n"),
        ("t.txt", "Raining?\n1\n• stay\n"),
        ("t.txt", "light: [red, green]\nlight\n- * go\n"),
        ("t.txt", "@rules\n* fee = 1\n"),
        ("t.yaml", "rules:\n  - {when: [], then: fee = 3}\n"),
        ("t.yaml", "conditions: [Raining?]\n"),
        ("t.yaml", "otherwise: 3\n"),
        ("t.yaml", "\ufeff# fees\n---\n  INPUTS:\n    n: 0..9\n  Rules: []\n"),
        ("t.yaml", "{inputs: {n: 0..9}, otherwise: 1}"),
        ("t.xml", '<tables><table name="t"><otherwise>1</otherwise></table></tables>'),
        ("t.csv", "age,fee\nUnder 18,0\n18 to 64,5\n65 and over,2\n"),
    ],
    ids=short,
)
def test_a_sound_table_is_found(search, name, content):
    found = search(name, content)
    assert (found.errors, len(found.tables)) == ([], 2)


def test_a_likely_table_beside_a_real_one_is_in_doubt(tmp_path):
    (file := tmp_path / "t.md").write_text(REAL + "| age | fee |\n|---|---|\n| 1 | 0 |\n")
    assert [guess.position.line for guess in load(file).guesses if guess.warning] == [8]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("rule", "rules"), ("rules/fee.csv::1", "rules/fees.csv"), ("lif", "life"), ("no/lif", "")],
)
def test_a_missing_file_suggests_a_name_near_it(tmp_path, monkeypatch, typed, meant):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/fees.csv").touch()
    (error,) = find_tables([typed]).errors
    suggestion = f"; did you mean `{Path(meant)}`?" if meant else ""
    assert (
        error.message == "there is no such file, and no built-in table has this name" + suggestion
    )

import pytest

from dtengine.analysis.checks import check
from dtengine.formats import find_tables, load, loads


def markdown(*rows):
    return "".join(f"| {row} |\n" for row in (rows[0], "--- | ---", *rows[1:]))


OPTIONS = markdown("Option | Default | Meaning", "`-o` | - | the file", "`-n` | 1 | how many")


def search(folder, name, content):
    (folder / name).write_text(content, encoding="utf-8")
    (folder / "good.csv").write_text("a,* b\n-,1\n")
    return find_tables([str(folder)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", "# Nothing but prose\n"),
        ("README.md", OPTIONS),
        (
            "README.md",
            markdown("Package | Version | Why", "lxml | >= 5.2 | XML", "rich | >= 14 | a"),
        ),
        ("README.md", markdown("Feature | Free | Paid", "Export | yes | yes", "Sync | no | yes")),
        ("people.csv", "name,age,city\nA,31,Rio\nB,,Lima\n"),
        ("cases.csv", "weight,zone,member\n1,local,yes\n3,abroad,no\n"),
        ("wide.csv", "a,b\n1,2,3,4\n"),
        ("long.csv", "a,b\n" + "1,2\n" * 111_000),
        ("footnote.csv", "town,low,high\nRio,1,2\nLima,3,4\n* estimated\n"),
        ("empty.csv", ""),
    ],
    ids=lambda value: value[:12],
)
def test_other_files_are_passed_over(tmp_path, name, content):
    found = search(tmp_path, name, content)
    assert (len(found.tables), found.errors, found.passed_over) == (1, [], [str(tmp_path / name)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "colour,* go\n,1\n"),
        ("t.csv", "age: 0..120,band\nchild,1\n"),
        ("t.csv", "age,band\n< 18,child\n>== 18,adult\n"),
        ("t.csv", "paid,member,fee\nY,N,1\nY,,2\n"),
        ("t.csv", "zone,tier,fee\nlocal,-,1\nfar,gold,\nfar,tin,2\n"),
        ("t.csv", "hit: frist\ncolour,go\nred,1\n"),
        ("t.csv", "format: 1\n"),
        ("t.md", markdown("Conditions | R1 | R2", "Paid | Y |", "Actions | |", "Ship | X |")),
        ("t.md", OPTIONS + "\n" + markdown("age | band", "< 18 | child | surplus")),
    ],
)
def test_broken_tables_are_never_passed_over(tmp_path, name, content):
    found = search(tmp_path, name, content)
    assert (len(found.errors), found.passed_over) == (1, [])


def test_a_named_file_needs_no_sign(tmp_path):
    assert search(tmp_path, "t.csv", "light,action\nred,stop\ngreen,go\n").passed_over
    assert len(load(tmp_path / "t.csv").rules) == 2


def test_an_ordinary_table_beside_rules_is_named():
    (table,) = loads(OPTIONS + "\n" + markdown("age | band", "< 18 | child"), "t.md")
    assert any("t.md:1:A1 shows no sign of rules" in text for text in check(table).assumptions)

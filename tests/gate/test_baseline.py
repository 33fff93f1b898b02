import json
import random
from pathlib import Path

import pytest

ROWS = ["< 2.5 | - * 1", "[5..10) | A * 2", "[5..10) | B * 3", ">= 10 | - * 4"]
HEAD = "weight: number > 0\nzone: [A, B]\nweight\n| zone\n"
CONFLICT = ["< 5 | - * 1", "[4..9] | - * 2", "> 9 | - * 3"]


def table(rows, head=HEAD):
    return head + "".join(f"{row}\n" for row in rows)


@pytest.fixture
def after(check, write):
    """Records one text, and checks another against that."""

    def run(old, new, *flags, file="t.dt"):
        assert check(write(file, old), "--write-baseline", "b.json", *flags).exit_code == 0
        assert check(file, "--strict", *flags).exit_code in (1, 3)
        return check(write(file, new), "--baseline", "b.json", *flags)

    return run


def cases(result):
    return [(finding["code"], *finding.get("row", ())) for finding in result.findings]


def test_what_is_known_is_counted_and_changes_no_verdict(cli, after):
    result = after(table(ROWS), table(ROWS))
    (report,) = result.data["tables"]
    assert (result.exit_code, report["complete"], report["baselined"]) == (0, False, 1)
    text = cli("check", "t.dt", "--baseline", "b.json").stdout
    assert text == "t: 1 finding baselined (not complete, consistent)\n"
    assert '{"code": "gap", "rows": [{"weight": "[2.5..5)"}]}' in Path("b.json").read_text()


def test_reformatting_is_green_and_gives_the_same_file(check, after):
    head = "zone: [B, A]\nweight:  number >0\nzone\n| weight\n"
    rows = ["- | >=10.0 * 4", "B | [ 5 .. 10 ) * 3 -- a note", '"A" | [5..10) * 2', "- | <2.50 * 1"]
    result = after(table(ROWS), table(rows, head))
    assert (result.exit_code, result.stderr) == (0, "")
    check("t.dt", "--write-baseline", "again.json", "--lang", "pt")
    assert Path("again.json").read_text() == Path("b.json").read_text()


def test_it_holds_from_any_folder_and_in_any_language(check, write, monkeypatch):
    text = table([*ROWS, "0123 | A * 4", "< (1 / 0) | A * 1", "> 20 | - * 4"])
    write("repo/rules/t.dt", text)
    assert {"gap", "doubtful", "bad-expression", "redundant"} <= set(check("repo").codes)
    check("repo", "--write-baseline", "repo/b.json", "--lang", "pt")
    Path("repo").rename("clone")
    monkeypatch.chdir("clone/rules")
    write("clone/rules/t.dt", text + "> 30 | - * 4\n")
    result = check("t.dt", "--strict", "--baseline", "../b.json", "--lang", "es")
    assert [code for code in result.codes if code != "conflict"] == ["redundant"]


def test_a_gap_that_grew_shows_only_its_new_part(after):
    result = after(table(ROWS), table([ROWS[0], *ROWS[2:]]))
    assert (result.exit_code, cases(result)) == (1, [("gap", "[5..10)", "A")])
    assert result.findings[0]["example"] == {"weight": 5, "zone": "A"}
    assert result.data["tables"][0]["baselined"] == 1


def test_a_gap_that_grew_by_one_point(after):
    result = after(table(ROWS), table([*ROWS[:2], "(5..10) | B * 3", ROWS[3]]))
    assert cases(result) == [("gap", "5", "B")]


@pytest.mark.parametrize("row", ["3 | A * 9", "[2.5..5) | - * 9"])
def test_a_mended_gap_is_green_and_is_counted(after, row):
    result = after(table(ROWS), table([*ROWS, row]))
    assert (result.exit_code, result.data["mended"]) == (0, 1)
    assert "1 finding in the baseline is mended" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "examples"),
    [
        ("[A, B]", "[A, B, C]", [{"weight": 3, "zone": "C"}]),
        ("[A, B]", "[A, B, null]", [{"weight": 3, "zone": None}]),
        ("number > 0", "number > 2", []),
    ],
)
def test_new_values_of_an_input_are_not_known(after, old, new, examples):
    rows = ["< 3 | - * 1", "> 3 | - * 2"]
    result = after(table(rows), table(rows, HEAD.replace(old, new)))
    assert [finding["example"] for finding in result.findings] == examples


def test_a_new_type_brings_a_gap_back(after):
    result = after(table(ROWS, HEAD.replace("number", "integer")), table(ROWS))
    assert result.codes == ["gap"]
    assert "with a change to `weight`" in result.stderr


@pytest.mark.parametrize(("limit", "examples"), [(4, []), (6, [{"n": 6}])])
def test_a_changed_column_is_compared_by_meaning(after, limit, examples):
    text = "inputs:\n  n: 0..9\nconditions:\n  - n > {}\nrules: |\n  1 * big\n"
    result = after(text.format(5), text.format(limit), file="t.yaml")
    assert [finding["example"] for finding in result.findings] == examples


@pytest.mark.parametrize(
    ("row", "new"),
    [
        ("[4.5..9] | - * 2", []),
        ("[3..9] | - * 2", [("conflict", "[3..4)", "-")]),
        ("[4..9] | - * 7", [("conflict", "[4..5)", "-")]),
    ],
)
def test_a_conflict_may_shrink_but_not_grow(after, row, new):
    assert cases(after(table(CONFLICT), table([CONFLICT[2], row, CONFLICT[0]]))) == new


def test_a_rule_in_conflict_may_be_split(after):
    rows = ["< 5 | A * 1", "< 5 | B * 1", *CONFLICT[1:]]
    result = after(table(CONFLICT), table(rows))
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_bad_outcome_grows_when_the_rule_above_it_goes(after):
    text = "hit: first\ninputs:\n  n: 0..9\noutputs:\n  y: 0..3\nrules: |\n{}  - * y = n\n"
    old = text.format("  > 7 * y = 0\n")
    assert after(old, text.format("  > 6 * y = 0\n"), file="t.yaml").exit_code == 0
    assert after(old, text.format(""), file="t.yaml").codes == ["bad-outcome"]
    assert after(old, old.replace("0..3", "0..2"), file="t.yaml").codes == ["bad-outcome"]


def test_more_conflicts_than_a_report_keeps(after):
    rows = [f"[{n}..100] | - * {n}" for n in range(20)]
    result = after(table(rows), table([*rows[:0:-1], "[0..99] | - * 0"]))
    assert (result.exit_code, result.data["tables"][0]["baselined"]) == (0, 191)
    result = after(table(rows), table([*rows[:18], "[18..101] | - * 18", "[19..101] | - * 19"]))
    assert cases(result) == [("conflict", "(100..101]", "-")]


def test_more_gaps_than_can_be_listed(check, after):
    rows = [f"{n} | {n} * 1" for n in range(150)]
    head = "a: integer\nb: integer\na\n| b\n"
    moved = random.Random(1).sample(rows, len(rows))
    assert after(table(rows, head), table([*moved, "-1 | - * 2"], head)).exit_code == 0
    assert check("t.dt").data["tables"][0]["cut_short"] == ["gap"]
    result = after(table(rows, head), table(rows[:140] + rows[141:], head))
    assert cases(result) == [("gap", "140", "140")]
    assert result.data["tables"][0]["cut_short"] == []


def test_rules_that_make_each_other_redundant_may_move(after):
    rows = ["- | A * 1", "- | B * 1", "- | - * 1"]
    assert after(table(rows), table(rows[::-1]), "--strict").exit_code == 0
    assert after(table(rows), table([*rows, rows[2]]), "--strict").codes == ["redundant"]


def test_what_is_undecided_is_known_only_while_the_table_stays_the_same(after):
    head, rows = "n: number >= 0\nn\n", ["sqrt(?) > 2 * large", "<= 4 * small"]
    result = after(table(rows, head), table(rows[::-1], head))
    assert (result.exit_code, result.data["tables"][0]["complete"]) == (0, None)
    result = after(table(rows, head), table([rows[0], "<= 4 * tiny"], head))
    assert result.exit_code == 3
    assert "may have grown with a change to `t`" in result.stderr


def test_findings_of_another_reading_are_not_known(check, write):
    check("dojo28::1", "--write-baseline", "b.json")
    assert check("dojo28::1", "--baseline", "b.json").exit_code == 0
    assert "gap" in check("dojo28::1", "--baseline", "b.json", "--literal").codes


FEEDER = "@hit first\nage: 0..99\nage\n{}\n"
FED = "band: from band.dt\nband\nlow * 1\n".replace("low", '"low"')


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ('> 80 * "high"\n< 10 * "low"\n- * "low"', []),
        ('<10 * "low"\n>80.0 * "high"\n- * "low"', []),
        ('> 70 * "high"\n< 10 * "low"\n- * "low"', ["gap"]),
    ],
)
def test_a_change_to_a_feeder_brings_a_gap_back(check, write, rows, codes):
    write("band.dt", FEEDER.format('> 80 * "high"\n< 10 * "low"\n- * "low"'))
    assert check(write("t.dt", FED), "--write-baseline", "b.json").exit_code == 0
    write("band.dt", FEEDER.format(rows))
    assert check("t.dt", "--baseline", "b.json").codes == codes


def test_moving_rules_that_overlap_is_a_change_to_a_feeder(check, write):
    write("band.dt", FEEDER.format('< 90 * "low"\n> 80 * "high"'))
    check(write("t.dt", FED), "--write-baseline", "b.json")
    write("band.dt", FEEDER.format('> 80 * "high"\n< 90 * "low"'))
    assert check("t.dt", "--baseline", "b.json").codes == ["gap"]


def test_tables_with_one_name_are_kept_apart(check, write):
    one, other = (f"name: t\ninputs:\n  n: 0..3\nrules: |\n  {c} * 1\n" for c in ("> 0", "> 1"))
    check(write("t.yaml", f"{one}---\n{other}"), "--write-baseline", "b.json")
    check("t.yaml::2", "--write-baseline", "b.json")
    assert check("t.yaml", "--baseline", "b.json").exit_code == 0
    write("t.yaml", f"{other}---\n{other}")
    assert cases(check("t.yaml", "--baseline", "b.json")) == [("gap", "1")]


def test_writing_keeps_what_was_not_checked_and_drops_what_is_gone(check, write):
    for name in ("a/kept.dt", "b/broken.dt", "b/mended.dt", "b/deleted.dt", "b/excluded.dt"):
        write(name, table(ROWS))
    check(".", "--write-baseline", "b.json")
    write("dtengine.toml", 'exclude = ["b/excluded.dt"]')
    write("b/broken.dt", table(["nonsense * 1"])), write("b/mended.dt", table(["- | - * 1"]))
    Path("b/deleted.dt").unlink()
    result = check("b", "--baseline", "b.json")
    assert (result.exit_code, result.data["mended"]) == (2, 2)
    assert check("b", "--write-baseline", "b.json").exit_code == 2
    files = json.loads(Path("b.json").read_text())["files"]
    assert [*files] == ["a/kept.dt", "b/broken.dt", "b/excluded.dt"]


def test_the_settings_may_name_it(check, write, monkeypatch):
    write("dtengine.toml", 'baseline = "b.json"'), write("rules/t.dt", table(ROWS))
    result = check("rules")
    assert (result.exit_code, "make it with --write-baseline" in result.stderr) == (2, True)
    assert check("rules", "--write-baseline", "b.json").exit_code == 0
    monkeypatch.chdir("rules")
    assert (check("t.dt").exit_code, check("t.dt", "--no-baseline").exit_code) == (0, 1)


def test_a_baseline_may_be_saved_again_by_another_tool(check, write):
    check(write("t.dt", table(ROWS)), "--write-baseline", "b.json")
    data = json.loads(Path("b.json").read_text("utf-8"))
    write("b.json", json.dumps(dict(reversed(data.items())), indent=8))
    assert check("t.dt", "--baseline", "b.json").exit_code == 0


def test_what_is_ignored_is_not_recorded(check, write):
    settings = write("dtengine.toml", 'ignore = { "*" = ["gap"] }')
    check(write("t.dt", table(ROWS)), "--write-baseline", "b.json")
    settings.unlink()
    assert check("t.dt", "--baseline", "b.json").codes == ["gap"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table(ROWS), "not a baseline"),
        ('{"name": "shop"}', "not a baseline"),
        ('{"dtengine-baseline": 2, "files": {}}', "later dtengine"),
        ('{"dtengine-baseline": 1,\n<<<<<<< ours\n', "other:2: error: this baseline is damaged"),
        ('{"dtengine-baseline": 1, "files": {"t.dt": {"t": {"findings": [3]}}}}', "damaged"),
    ],
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_any_other_file_is_refused_and_left_alone(cli, write, flag, text, words):
    other = write("other", text)
    result = cli("check", write("t.dt", table(ROWS)), flag, other)
    assert (result.exit_code, other.read_text()) == (2, text)
    assert words in result.stderr


def test_an_empty_file_may_be_written_but_not_an_empty_table(cli, write):
    write("t.dt", table(ROWS))
    assert cli("check", "t.dt", "--write-baseline", write("b.json", "")).exit_code == 0
    assert cli("check", ".", "--write-baseline", write("new.dt", "")).exit_code == 2
    assert Path("new.dt").read_text() == ""


@pytest.mark.parametrize("name", ["baseline.yaml", "baseline.txt"])
def test_it_is_not_taken_for_a_table(check, write, name):
    write("t.dt", table(ROWS))
    check(".", "--write-baseline", name)
    assert check(".", "--baseline", name).exit_code == 0


def test_a_cell_that_cannot_be_read_hides_nothing(check, write):
    check(write("t.dt", table(ROWS)), "--write-baseline", "b.json")
    write("b.json", Path("b.json").read_text().replace("[2.5..5)", "[2.5.."))
    assert check("t.dt", "--baseline", "b.json").codes == ["gap"]

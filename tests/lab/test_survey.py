import csv
import json
import shutil

import pytest

from dtengine.lab import survey
from dtengine.lab.checkpoint import Checkpoint

SMALL = ["--size", "16x16", "-n", "32"]


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_every_life_like_rule_has_one_number():
    assert survey.life_like(0) == "B/S"
    assert survey.life_like(2**3 * 2**9 + 2**2 + 2**3) == "B3/S23"
    assert survey.life_like(survey.LIFE_LIKE_RULES - 1) == "B012345678/S012345678"
    assert len(set(survey.sample(5000, 0))) == 5000


def test_it_writes_measures_correlations_and_plots(lab, folder):
    pytest.importorskip("matplotlib")
    report = json.loads(lab("survey", "--sample", 12, *SMALL, "--format", "json").stdout)
    rows = rows_of(folder / "survey.csv")
    assert [float(row["heat"]) for row in rows] == [row["heat"] for row in report["rules"]]
    assert len(rows) == 12
    pairs = rows_of(folder / "survey.correlations.csv")
    assert [float(pair["rho"]) for pair in pairs] == [c["rho"] for c in report["correlations"]]
    assert (folder / "survey.png").read_bytes().startswith(b"\x89PNG")


def test_tables_with_one_meaning_measure_alike(lab, folder, no_matplotlib):
    result = lab("survey", "life", "B3/S23", "B/S", "two-strains", *SMALL)
    life, string, barren, _mixed = rows_of(folder / "survey.csv")
    assert life | {"rule": ""} == string | {"rule": ""}
    assert (barren["heat"], barren["time_to_settle"], barren["settled"]) == ("0", "1", "1")
    assert "need at least 5 rules" in result.stdout


def test_a_name_stays_text_in_a_spreadsheet(lab, folder, no_matplotlib, root):
    shutil.copy(root / "tables/life.yaml", "=1+1.yaml")
    lab("survey", "=1+1.yaml", *SMALL)
    assert rows_of(folder / "survey.csv")[0]["rule"] == "'=1+1.yaml"


def test_a_checkpoint_serves_only_the_same_work(lab, folder, no_matplotlib, root):
    lab("survey", "--sample", 3, *SMALL)
    assert "took 3 results" in lab("survey", "--sample", 4, *SMALL).stderr
    assert "took" not in lab("survey", "--sample", 4, *SMALL, "--density", 0.2).stderr
    for edition in ("life", "highlife"):
        shutil.copy(root / f"tables/{edition}.yaml", "mine.yaml")
        assert "took" not in lab("survey", "mine.yaml", *SMALL).stderr


def test_format_1_checkpoints_open_and_are_still_right(lab, folder, no_matplotlib, root):
    for name, arguments in {
        "survey": ["survey", "--sample", 3, *SMALL],
        "best": ["evolve", "B3/S23", *SMALL, "--budget", 8, "--population", 8],
    }.items():
        path = folder / f"{name}.checkpoint.jsonl"
        fresh = lab(*arguments)
        computed = Checkpoint(path).results
        shutil.copy(root / "tests/format1" / path.name, path)
        assert Checkpoint(path).results == computed
        resumed = lab(*arguments)
        assert "took" in resumed.stderr
        assert resumed.stdout == fresh.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("my notes\n", ":1: error: this is not a checkpoint"),
        ('{"format": 2, "kind": "dtengine lab checkpoint"}\n', "has format 2"),
        ('{"format": 1, "kind": "dtengine lab checkpoint"}\n{"ta\n', ":2: error: this line"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_is_left_alone(content, cause, lab, folder):
    (folder / "survey.checkpoint.jsonl").write_text(content, encoding="utf-8")
    result = lab("survey", "life", *SMALL)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert (folder / "survey.checkpoint.jsonl").read_text(encoding="utf-8") == content

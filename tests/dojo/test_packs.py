import json
import re
import shutil
from decimal import Decimal
from itertools import product

import numpy as np
import pytest
from rich.console import Console

import dtengine
from dtengine.analysis.diff import diff
from dtengine.bdd import Settings
from dtengine.bdd.runner import run_features
from dtengine.dojo import Turns, katas, load_pack
from dtengine.dojo.grade_text import Help
from dtengine.dojo.screen import CUT, screen
from dtengine.dojo.starter import create, untranslated
from dtengine.files import read_text
from dtengine.i18n import LANGUAGES, speaking
from tests.dojo.group import Group

KATAS = list(katas())
# Not `and`, `or`, `if` or `true`, which are words of the table's own language.
ENGLISH = re.compile(r"(?i)\b(the|is|it|of|this|with|rows?|rules?|cell|alive|dead|neighbours)\b")
# The other packs differ between languages only in their words, so each is played in one.
PLAYS = [("life", code) for code in LANGUAGES] + [
    (kata, LANGUAGES[n % 3]) for n, kata in enumerate(k for k in KATAS if k != "life")
]


def reference(kata, table=None):
    return dtengine.load(load_pack(kata).reference(table or f"{kata}.dt"))


def assert_fits_the_screen(grade, language):
    console = Console(width=80, height=24)
    for help in Help:
        lines = screen(console, grade, Turns(["A", "B"], 300), help).plain.split("\n")
        assert len(lines) == 24
        assert max(map(len, lines)) <= 80
        assert grade.stage.text("title") in lines[2]
        assert CUT not in "".join(lines)
        assert language == "en" or not ENGLISH.search("\n".join(lines)), "\n".join(lines)


@pytest.mark.sampled
@pytest.mark.parametrize(("kata", "language"), PLAYS)
def test_a_group_that_follows_the_answers_goes_from_red_to_green_through_every_stage(
    tmp_path, cli, kata, language
):
    with speaking(language):
        group, visited = Group(tmp_path, kata), []
        names = [stage.name for stage in group.pack.stages]
        for _save in range(40):
            grade = group.quick_grade(code="code" not in visited)
            if grade.is_green:
                break
            assert not grade.problem.is_unreadable, grade.problem
            assert_fits_the_screen(grade, language)
            visited.append(grade.stage.name)
            group.type_the_answer(grade)
        assert visited == sorted(visited, key=names.index)
        assert list(dict.fromkeys(visited)) == names
        final = cli("dojo", tmp_path, "--once")
        assert (final.exit_code, final.stdout.count("✔")) == (0, 4), final.stdout


@pytest.mark.sampled
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kata", KATAS)
def test_a_pack_is_whole_in_every_language(tmp_path, cli, kata, language):
    """A copy is checked as any other pack is."""
    copy = shutil.copytree(load_pack(kata).folder, tmp_path / kata)
    guide = cli("new", copy, "--guide", "--lang", language)
    assert (guide.exit_code, guide.stderr) == (0, "")
    with speaking(language):
        pack = load_pack(kata)
        assert not untranslated(pack)
        assert all(f"| {stage.text('title')} |" in guide.stdout for stage in pack.stages)
    assert pack.starter_files()["README.md"].parent.name == language
    for stage in pack.stages:
        assert {"title", "task", "hint"} <= stage.texts.keys()
        assert all(set(words) == set(LANGUAGES) for words in stage.texts.values())
        assert (pack.reference(stage.table).parent.name == language) == (language != "en")


@pytest.mark.parametrize(
    ("table", "shipped"),
    [("life.dt", "life"), ("simple.dt", "life"), ("immigration.dt", "immigration")],
)
def test_the_life_references_are_the_shipped_tables(table, shipped):
    assert diff(reference("life", table), dtengine.load(shipped)).equal


def exercism(shared, name):
    def flat(group):
        return [c for case in group["cases"] for c in flat(case)] if "cases" in group else [group]

    path = shared / f"corpus/exercism/{name}.json"
    cases = flat(json.loads(path.read_text(), parse_float=Decimal))
    assert len(cases) > 5
    return cases


def test_the_references_agree_with_exercism(shared):
    leap, sound, kind = (dtengine.compile(reference(k)) for k in ("leap", "raindrops", "triangle"))
    for case in exercism(shared, "leap"):
        assert leap(case["input"]) == {"leap": case["expected"]}
    for case in exercism(shared, "raindrops"):
        assert sound({"n": case["input"]["number"]}) == {"sound": case["expected"]}
    for case in exercism(shared, "triangle"):
        found = kind(dict(zip("abc", case["input"]["sides"], strict=True)))["kind"]
        kinds = {found, "isosceles"} if found == "equilateral" else {found}
        assert (case["property"] in kinds) == case["expected"]
    life = dtengine.Automaton(reference("life"))
    for case in exercism(shared, "game-of-life"):
        rows = case["input"]["matrix"]
        assert (
            life.run(np.array(rows) if rows else np.zeros((0, 0), int)).tolist() == case["expected"]
        )


def test_every_written_feature_passes_on_the_references_in_every_language(tmp_path):
    """But for those that are played above. A kata with none gets one made from its reference."""
    for kata, language in {*product(KATAS, LANGUAGES)} - {*PLAYS}:
        pack = load_pack(kata, language)
        files = pack.starter_files() | pack.references()
        create(tmp_path / kata / language, {name: read_text(path) for name, path in files.items()})
    run = run_features([tmp_path], Settings(coverage=False))
    assert not run.failures
    assert (
        len({outcome.file for outcome in run.results}) == len([*tmp_path.rglob("*.feature")]) >= 10
    )

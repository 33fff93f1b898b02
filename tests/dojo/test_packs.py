import json
import re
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
from dtengine.dojo.starter import untranslated
from dtengine.dojo.table_goals import TABLE_GOALS
from dtengine.i18n import LANGUAGES, speaking
from tests.dojo.group import Group

KATAS = list(katas())
# The other packs differ between languages only in their words, so each is played in one.
PLAYS = [("life", code) for code in LANGUAGES] + [
    (kata, LANGUAGES[n % 3]) for n, kata in enumerate(k for k in KATAS if k != "life")
]


def reference(kata, table=None):
    return dtengine.load(load_pack(kata).reference(table or f"{kata}.dt"))


def assert_fits_the_screen(grade):
    console = Console(width=80, height=24)
    for help in Help:
        lines = screen(console, grade, Turns(["A", "B"], 300), help).plain.split("\n")
        assert len(lines) == 24
        assert max(map(len, lines)) <= 80
        assert grade.stage.text("title") in lines[2]
        assert CUT not in "".join(lines)


@pytest.mark.parametrize(("kata", "language"), PLAYS)
def test_a_group_that_follows_the_answers_goes_from_red_to_green_through_every_stage(
    tmp_path, kata, language
):
    with speaking(language):
        group, visited = Group(tmp_path, kata), []
        names = [stage.name for stage in group.pack.stages]
        for _save in range(40):
            grade = group.quick_grade(code="code" not in visited)
            if grade.is_green:
                break
            assert not grade.problem.is_unreadable, grade.problem
            assert_fits_the_screen(grade)
            visited.append(grade.stage.name)
            group.type_the_answer(grade)
        assert visited == sorted(visited, key=names.index)
        assert list(dict.fromkeys(visited)) == names
        final = group.grade()
        assert final.is_green, final.problem
        assert all(final.checks.values())


@pytest.mark.parametrize("kata", KATAS)
def test_a_pack_is_whole_in_every_language(kata):
    pack = load_pack(kata)
    goals = [goal for stage in pack.stages for goal in stage.until]
    assert {"equal", "scenarios", "code"} <= set(goals) <= {*TABLE_GOALS, "scenarios", "code"}
    for stage in pack.stages:
        assert dtengine.check(reference(kata, stage.table)).clean
        assert {"title", "task", "hint"} <= stage.texts.keys()
        assert all(set(words) == set(LANGUAGES) for words in stage.texts.values())
    for table in {stage.table for stage in pack.stages}:
        assert any("equal" in stage.until for stage in pack.stages if stage.table == table)
    for language in LANGUAGES:
        with speaking(language):
            assert not untranslated(pack)
            assert pack.guide().stem == (language if kata == "life" else "en")
        with speaking(pack.guide().stem if kata != "life" else language):
            assert all(f"| {s.text('title')} |" in pack.guide().read_text() for s in pack.stages)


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


def test_every_feature_passes_on_the_references_in_every_language(tmp_path):
    for kata, language in product(KATAS, LANGUAGES):
        with speaking(language):
            group = Group(tmp_path / kata / language, kata)
        states = re.search("@states.*", "".join(p.read_text() for p in group.path.glob("*.dt")))
        group.copy_references()
        if states:  # the group's own symbols, under the reference's names
            red, blue = re.findall(r"\b[A-Z]\b", states[0])
            group.edit("immigration.dt", "red R, blue B", f"red {red}, blue {blue}")
    run = run_features([tmp_path], Settings(coverage=False))
    assert not run.failures
    assert len({outcome.file for outcome in run.results}) == (len(KATAS) + 1) * len(LANGUAGES)

# A scenario reads best on one line.
# ruff: noqa: E501
"""`phrases.toml`. What a phrase does in a scenario is in `test_sessions.py`."""

import re
from pathlib import Path

import pytest

from tests.bdd.running import feature, run_steps
from tests.bdd.suites import run_suite, write

TABLE = """
inputs: {size: number, zone: text}
outputs: {size: number, note: text}
rules: |
  - | - * size = size * 2; note = zone
"""
BLANKS = '["size is <value>", "zone is <value>"]'
START = 'Given the table "t.yaml"'


@pytest.fixture(autouse=True)
def files(here):
    write({"t.yaml": TABLE})


@pytest.mark.parametrize(
    ("step", "examples", "line"),
    [
        ("the siez is 4", "", '"the siez is {x}" = ["the size is {x}"]'),
        ("the siez is <n>", "; Examples: [n/4]", '"the siez is {n}" = ["the size is {n}"]'),
        ('I ship 4 to "a\\b"', "", '"I ship {x} to {x2}" = ' + BLANKS),
        ("the size isn't 4", "", '"the size isn\'t {x}" = ' + BLANKS),
        ('a \\ or a "', "", '"a \\\\ or a \\"" = ' + BLANKS),
    ],
)
def test_an_unknown_step_shows_the_line_that_teaches_it(step, examples, line):
    steps = f"{START}; And {step}; And zone is a; When I decide; Then size is 8{examples}"
    *_, where, shown = run_steps(steps).details
    assert (shown.strip(), "phrases.toml" in where) == (line, True)
    finished = '"size is 4"' if "{x}" not in line else '"size is {x}"'
    write({"phrases.toml": line.replace("{x2}", "{_}").replace(BLANKS, f"[{finished}]")})
    assert run_steps(steps).message == ""


@pytest.mark.parametrize(("language", "given", "when", "then", "state"), [("en", "Given", "When", "Then", "dead"), ("pt", "Dado", "Quando", "Então", "morta"), ("es", "Dado", "Cuando", "Entonces", "muerta")])  # fmt: skip
@pytest.mark.parametrize(
    ("before", "after"), [("", ""), (" [***]", " [.*.]")], ids=["cell", "grid"]
)
def test_the_lines_for_a_grid_table_work_once_their_blanks_are_filled(
    language, given, when, then, state, before, after
):
    steps, lines = f"{given} zzz zz z{before}; {when} qqq qq q; {then} kkk kk k{after}", []
    for _step in range(3):
        line = run_steps(steps, language).details[-1].strip()
        lines.append(re.sub(r"<\w+>", "1", re.sub("<state>|<estado>", state, line)))
        write({"phrases.toml": "\n".join(lines)})
    assert run_steps(steps, language).message == ""


def test_the_line_cannot_pass_until_its_steps_are_written():
    steps = f"{START}; And size is 1; And zone is a; When I decide; Then size is 2; And I am glad"
    write({"phrases.toml": run_steps(steps).details[-1]})
    assert not run_steps(steps).passed


@pytest.mark.parametrize(
    ("phrases", "steps"),
    [
        # A name that is both an input and an output is told apart by its place, or by a keyword.
        ('"{a} doubles to {b}" = ["Given size is {a}", "zone is z", "I decide", "size is {b}"]', "Then 1 doubles to 2; And 3 doubles to 6"),
        ('"I send {n}kg to \\"{z}\\"" = ["size is {n}", "zone is \\"{z}\\"", "I decide"]', 'When I send 2kg to "far  away"; Then note is "far  away"'),
        ('"{z} to {n}" = ["zone is {z}", "size is {n}", "I decide"]', 'When "A to B" to 2; Then note is "A to B"'),
        ('"zone {z}, {n}" = ["zone is {z}", "size is {n}", "I decide"]', 'When zone "{n}", 2; Then note is "{n}"'),
        ('"(a|b) [c] .*" = ["zone is a", "size is 2", "I decide"]', "When (a|b) [c] .*; Then size is 4"),
        ('"zone is {z}" = ["zone is {z}", "size is 2"]', "And zone is a; When I decide; Then size is 4"),
        ('"of {n}" = ["size is {n}"]\n"of {n} in {z}" = ["size is {n}", "zone is {z}"]', "And of 2 in a; When I decide; Then size is 4"),
    ],
)  # fmt: skip
def test_words_stay_words_and_the_most_literal_phrase_wins(phrases, steps):
    write({"phrases.toml": phrases})
    assert run_steps(f"{START}; {steps}").message == ""


def test_every_file_above_counts_and_the_nearest_wins(monkeypatch):
    write({"phrases.toml": '"small" = ["size is 1"]\n"near" = ["zone is a"]'})
    write({"a/b/phrases.toml": '"small" = ["size is 2"]'})
    table = Path("t.yaml").absolute()
    for folder, size in [("a", 2), ("b", 4)]:
        monkeypatch.chdir(folder)
        steps = (
            f'Given the table "{table}"; And small; And near; When I decide; Then size is {size}'
        )
        assert run_steps(steps).message == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"a" = [', "not valid TOML"),
        ('"a" = 1', "wrong form"),
        ('"a" = [["size is 1"]]', "wrong form"),
        ('[given]\n"a" = ["size is 1"]', "wrong form"),
        ('"a {size}" = ["size is {siez}", "{size}"]', "did you mean `{size}`"),
        ("'a \"{n}\" {m}' = ['size is {n}']", "no step reads `{m}`"),
        ('"a \\"{n}\\" {n}" = ["size is {n}"]', "twice"),
        ('"a {_}" = ["size is {_}"]', "no slot `{_}`"),
        ('"{n}" = ["size is {n}"]', "words of its own"),
        ('"a {n}{m}" = ["size is {n}{m}"]', "between every two slots"),
    ],
)
def test_a_mistake_in_the_file_has_its_line(line, message):
    write({"phrases.toml": f'# "a" = []\n"b" = []\n{line}'})
    result = run_steps("Then the table is complete")
    assert re.match(rf"phrases.toml:3: .*{re.escape(message)}", result.message)


def test_a_broken_file_is_refused_once_under_both_runners(cli):
    clean = feature("Then the table is complete")
    write({"phrases.toml": '\n"a" = 1', "f/a.feature": clean, "f/b.feature": clean})
    result = cli("test", "f")
    assert (result.exit_code, result.stdout.count("phrases.toml:2: error")) == (2, 1)
    ran = run_suite("f")
    assert (ran.returncode, "phrases.toml:2: error" in ran.stdout) == (2, True)


def chain(step, length):
    return "\n".join(f'"p{n} {{x}}" = [{step.replace("NEXT", f"p{n + 1}")}]' for n in range(length))


@pytest.mark.parametrize(
    ("phrases", "message"),
    [
        (chain('"NEXT {x}"', 200), "past the limit of 100 steps"),
        (chain('"NEXT {x}", "NEXT {x}"', 40), "past the limit of 100 steps"),
        (chain('"NEXT {x}{x}"', 40), "past the limit of 100,000 characters"),
        ("#" * 100_001, "past the limit of 100,000 characters"),
        ('"p0 {x}" = ["p1 {x}"]\n"p1 {x}" = ["p0 {x}"]', "no step is known as `p0 1`"),
        ('"p0 {x}" = ["size is {x}"]\n"P0 {y}" = ["zone is {y}"]', "on line 1 both match"),
    ],
    ids=["deep", "wide", "long", "large", "circle", "tie"],
)
def test_phrases_that_have_no_one_end_fail(phrases, message):
    write({"phrases.toml": phrases})
    assert message in run_steps(f"{START}; And p0 1; When I decide; Then size is 2").message

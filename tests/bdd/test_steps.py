# A scenario reads best on one line.
# ruff: noqa: E501
import re
from inspect import Parameter, signature

import pytest

from dtengine.bdd.phrases.notation import Choice, Slot
from dtengine.bdd.steps import match_step
from dtengine.bdd.steps.registry import step_definitions
from dtengine.i18n import LANGUAGES
from tests.bdd.running import run_steps

ROW, COLUMN = "[.../***/...]", "[.*./.*./.*.]"
RUN = f"Given the grid {ROW}; When 1 generation passes"
LEAP = 'Given the table "examples/leap.dt"'
STRAINS = 'Given the table "examples/two-strains.yaml"'
SHIPPING = 'Given the table "examples/shipping.yaml"'
PARCEL = f"{SHIPPING}; And member is no"
TEXTS = 'Given the table\n"""\ninputs: {name: text}\nhit: collect\nrules: |\n  "a b" * x\n  - * go away\n"""'

# Each scenario passes with the first of `{a|b}`, and is understood but fails with the second.
CLAIMS = [
    f"{RUN}; Then the grid is {{{COLUMN}|{ROW}}}",
    f"{RUN}; Then the grid is {{{COLUMN}|[.*./.*.]}}",
    f"Given the grid {ROW}; When {{2|3}} generations pass; Then the grid is unchanged",
    f"Given the grid {ROW}; When I tick {{twice|once}}; Then nothing changes",
    f"{RUN}; Then the centre cell {{survives|dies}}",
    f"{RUN}; Then the centre cell {{stays alive|is born}}",
    f"{RUN}; Then the cell at row 1, column 2 {{is born|survives}}",
    f"{RUN}; Then the cell at row 2, column 1 {{dies|stays dead}}",
    f"{RUN}; Then the cell at row {{1|4}}, column 1 is dead",
    f"{RUN}; Then the cell at row {{1|0}}, column 1 is dead",
    f"{RUN}; Then the population is {{3|2}}",
    f"{RUN}; Then there are {{6|3}} dead cells",
    "Given the grid {[*]|[***]}; When a generation passes; Then the grid is empty",
    "Given the grid {[***]|[****]}; When I tick; Then the middle cell is alive",
    "Given a {1x3|3x1} grid [***]; When I tick; Then the population is 1",
    "Given an empty 2 by 2 grid; And a {dead|live} cell at row 1, column 1; When 0 generations pass; Then the grid is empty",
    "Given the grid [..../*..*/*.../....]; And the edges {are dead|wrap}; When I tick; Then it is empty",
    "Given the grid [***]; And the world is {infinite|finite}; When I tick; Then the population is 3",
    "Given the grid {[**/**]|[**/*.]}; Then it is a still life",
    "Given the grid {[**/**]|[../..]}; Then it is stable",
    f"Given the grid {ROW}; Then it has period {{2|4}}",
    "Given the grid {[**/**]|[**/*.]}; Then it has period 1",
    'Given the pattern "glider"; And the edges grow; Then it {is a spaceship|oscillates} with period 4',
    "Given the grid [***]; Then it dies out after {2|3} generations",
    "Given the grid [***]; Then it dies out within {5|1} generations",
    f"Given the grid {{[***]|{ROW}}}; Then it dies out",
    "Given a live cell with {no|two} neighbours; When I tick; Then it dies",
    "Given a live cell with fewer than {2|3} live neighbours; When I tick; Then it dies",
    "Given a live cell with at least {4|3} neighbours; When I tick; Then it dies",
    "Given a live cell with more than {7|8} neighbours; When I tick; Then it dies",
    "Given a live cell with 2 or {3|4} neighbours; When I tick; Then it lives",
    "Given a dead cell with {5|3} dead neighbours; When I tick; Then it is born",
    "Given a dead cell with {8|9} neighbours; When I tick; Then it is dead",
    "Given a live cell; And it has {3|4} live neighbors; When I tick; Then it should be alive",
    "Given a dead cell with 3 neighbours; When {1|2} generations pass; Then it is alive",
    'Given the table "dojo28::1"; And a dead cell with {3|2} neighbours; When I tick; Then it is alive',
    'Given the table "dojo28::1"; And a dead cell with {2|3} neighbours; When I tick; Then no rule decides',
    f"{STRAINS}; And a dead cell with 3 red and {{2|3}} green neighbours; When I tick; Then it is red",
    f"{STRAINS}; And a red cell with 3 {{green|red}} neighbours; When I tick; Then it becomes green",
    f"{STRAINS}; And a dead cell with 3 red neighbours and 3 green neighbours; And the coin shows {{heads|tails}}; When I tick; Then it is red",
    f"{STRAINS}; And the grid [RRR/.../GGG]; And the coin shows {{tails|heads}}; When I tick; Then the centre cell is green",
    f"{LEAP}; And year is {{2000|1900}}; When the table decides; Then leap is true",
    f"{LEAP}; And the Year = 4; When I decide; Then row {{2|1}} decides",
    f"{LEAP}; And year is {{soon|4}}; When the table decides; Then the input is refused",
    f"{PARCEL}; And zone is LOCAL; And weight is 3; When I decide; Then price is {{5.50|5.51}}",
    f"{PARCEL}; And zone is local; And weight is {{2|3}}; When I decide; Then the rules conflict",
    f"{SHIPPING}; And the inputs\n|weight|zone|member|\n|3|abroad|{{yes|no}}|; When I decide; Then the outputs are\n|price|25|",
    f'{TEXTS}; And name is {{a b|"a  b"}}; When I decide; Then outcome is [x, go away]',
    f'{TEXTS}; And name is "not"; When I decide; Then outcome is {{"go away"|x}}',
    'Given the table "dojo28::{3|1}"; Then the table is complete',
    'Given the table "dojo28::{1|3}"; Then the table is incomplete',
    'Given the table "dojo28::1"; Then the table has {3|2} gaps',
    'Given the table "dojo28::1"; Then the gaps are {[00010/01000/00100]|[01000/00100]}',
    'Given the table "dojo28::{3|2}"; Then the table is clean',
    'Given the table "dojo28::1"; When I check the table{| literally}; Then it has no conflicts',
    'Given the table "dojo28::1"; When I check it literally; Then rows 1 and {3|2} conflict',
    'Given the table "dojo28::3"; Then its {7|6} impossible rows are proved',
    'Given the table "dojo28::2" with otherwise {0|1}; Then it is equivalent to "life"',
    'Given the table "{life|examples/shipping.yaml}"; Then the table is consistent',
    'Given the rule "{B36/S23|B3/S23}"; And a dead cell with 6 neighbours; When I tick; Then it is born',
]


@pytest.fixture(autouse=True)
def in_checkout(here, root, monkeypatch):
    monkeypatch.chdir(root)


@pytest.mark.parametrize("claim", CLAIMS)
def test_each_claim_can_pass_and_can_fail(claim):
    before, rest = claim.rsplit("{", 1)
    choice, after = rest.split("}")
    right, wrong = (run_steps(before + each + after) for each in choice.split("|"))
    assert right.passed, right
    assert not wrong.passed
    assert "nearest known" not in "".join(wrong.details)


WORDINGS = {
    "en": (
        [
            "Given the following setup",
            "Given a board:",
            "Given I have the following universe",
            "Given a world like this:",
            "Given the initial grid is",
            "Given the GRID looks like",
        ],
        [
            "When I evolve the board",
            "When the world ticks",
            "When we advance by one generation",
            "When 1 iteration has happened",
            "When the next generation is computed",
            "When I tick.",
        ],
        [
            "Then I should see the following board",
            "Then the board looks like:",
            "Then the universe should be",
            "Then I see",
            "Then the next generation is",
            "Then it should look like this",
        ],
    ),
    "pt": (
        ["Dado o seguinte tabuleiro", "Dado que tenho a grade:", "Dada a configuracao inicial"],
        ["Quando passa 1 geracao", "Quando eu evoluo o tabuleiro", "Quando uma geração se passa"],
        [
            "Então a grade é",
            "Entao devo ver o seguinte tabuleiro",
            "Então o mundo deve ficar assim:",
        ],
    ),
    "es": (
        ["Dado el siguiente tablero", "Dada la cuadricula:", "Dado que tengo un mundo así"],
        ["Cuando pasa una generacion", "Cuando evoluciono el tablero", "Cuando el universo avanza"],
        [
            "Entonces el tablero es",
            "Entonces debería ver la siguiente rejilla",
            "Entonces queda así",
        ],
    ),
}


@pytest.mark.parametrize(
    ("language", "steps"),
    [(code, s) for code, kinds in WORDINGS.items() for s in zip(*kinds, strict=True)],
)
def test_the_ways_that_people_word_the_three_basic_steps(language, steps):
    given, when, then = steps
    assert run_steps(f"{given} {ROW}; {when}; {then} {COLUMN}", language).message == ""
    assert not run_steps(f"{given} {ROW}; {when}; {then} {ROW}", language).passed


@pytest.mark.parametrize(
    "drawing",
    [
        *(
            f"| {s} | {s} | {s} |\n| . | - |   |"
            for s in ("*", "x", "X", "o", "O", "#", "alive", "1")
        ),
        "| xxx |\n| ... |",
        *(
            f'"""\n{text}\n"""'
            for text in ("###\n---", "O O O\n. . .", "|*|*|*|\n| | | |", "2 3\n***\n...")
        ),
        '"""\n\n    ***\n    ...\n\n"""',
    ],
)
def test_the_ways_that_people_draw(drawing):
    assert (
        run_steps(f"Given the grid\n{drawing}; When I tick; Then the grid is [.*./.*.]").message
        == ""
    )


def test_a_tables_own_symbols_come_first():
    table = 'Given the table\n"""\nstates: {dead: o, alive: "-"}\nconditions: [cell]\nrules: |\n  dead * cell = dead\n  alive * cell = alive\n"""'
    assert run_steps(
        f"{table}; And the grid [o--]; When I tick; Then there are 2 live cells"
    ).passed


@pytest.mark.parametrize(
    ("steps", "message", "nearest"),
    [
        (
            f"{RUN}; Then the center cell should not be dead",
            "what is not",
            "Then the center cell should be dead",
        ),
        (f"{RUN}; Then the grid isn't empty", "what is not", "Then the grid is empty"),
        (f"{RUN}; Then the table is not complete", "what is not", "Then the table is complete"),
        (
            f"{RUN}; When I evlove the bord; Then it is stable",
            "no step is known",
            "When I evolve the board",
        ),
        (f"{RUN}; Then the centre cell is alvie", "not one of", "Then the centre cell is alive"),
        (f"{RUN}; Then the grid is empty or full", "no step is known", "Then the grid is empty"),
        ("Given the grid [*]; And I tick; Then it is empty", "belongs after `When`", "When I tick"),
        (f"{RUN}; Then the populaton is 3", "no step is known", "Then the population is 3"),
        (
            "Given a dead clel with only 4 live neigbours; Then it dies",
            "no step is known",
            "Given a dead cell with only 4 live neighbours",
        ),
        (f"{LEAP}; And year is; Then leap is true", "no step is known", "Given year is <value>"),
        (f"{LEAP}; And yaer is 4; Then leap is true", "no input `yaer`", "Given year is 4"),
        (f"{LEAP}; And year is not 4; Then leap is true", "what is not", "Given year is 4"),
    ],
)
def test_an_unknown_or_negated_step_fails_with_the_nearest_known(steps, message, nearest):
    result = run_steps(steps)
    assert not result.passed
    assert message in result.message
    assert result.details[0].endswith(f": {nearest}")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (f"Given the grid {ROW}; Then the grid is {ROW}", "no generation has passed"),
        ("When I tick; Then the grid is empty", "no grid yet"),
        (f"{RUN}; Then the cell is alive", "which cell"),
        (f"{RUN}; Then the grid is", "needs a data table"),
        (f"{RUN} {COLUMN}; Then the population is 3", "would not read"),
        ("Given the grid [*?*]; Then it dies out", "`?`, which is no state"),
        ('Given the grid\n"""\n** *\n....\n"""; Then it dies out', "stray space"),
        ('Given the grid\n"""\n***\n..\n"""; Then it dies out', "has 2 cells"),
        ('Given the grid\n"""\n3 3\n***\n"""; Then it dies out', "header says"),
        ('Given the grid\n"""\n"""; Then it dies out', "no cells"),
        ("Given a live cell; When I tick; Then it dies", "absent"),
        ("Given a live cell with 1 neighbour; When I tick; And I tick; Then it dies", "just one"),
        (f"{LEAP}; And year is 4; Then leap is true", "nothing has been decided"),
        (
            f"{LEAP}; And year is 4; When I decide; Given year is 5; Then leap is true",
            "replaces what line",
        ),
        (f"{LEAP}; And the grid [*]; Then it dies out", "no cells or grids"),
        (f"{TEXTS}; And name is anything else; When I decide; Then outcome is go away", "quotes"),
        (f"{TEXTS}; And name is <name>; When I decide; Then outcome is go away", "quotes"),
        (f"{STRAINS}; And the grid [x]; Then it dies out", "no state"),
        ('Given the table "lfie"; Then the table is complete', "did you mean `life`"),
        ('Given the table "dojo28::1"; And the grid [*]; Then it dies out', "cannot be run"),
        ("Given the grid [*]; When 99999999 generations pass; Then it is empty", "past the limit"),
        ("Given an empty 9999 by 9999 grid; Then it dies out", "past the limit"),
        (f"{RUN}; Then {'x is ' * 200}", "past the limit"),
    ],
)
def test_what_would_be_a_guess_is_refused(steps, message):
    result = run_steps(steps)
    assert not result.passed
    assert message in result.message


def test_the_seed_fixes_the_coins():
    steps = f"{STRAINS}; And the grid [RRR/.../GGG]; And the seed is {{}}; When I tick; Then the centre cell is red"
    verdicts = [run_steps(steps.format(seed)).passed for seed in [*range(12)] * 2]
    assert verdicts[:12] == verdicts[12:]
    assert set(verdicts) == {True, False}


def test_a_wrong_grid_shows_both_grids_the_first_cell_that_differs_and_its_rule():
    result = run_steps(f"{RUN}; Then the grid is [.*./**./.**]")
    assert result.message == "row 2, column 1 is dead, not alive"
    assert result.details[:4] == (
        "   expected     actual",
        "   . * .        . * .",
        "  [*]* .       [.]* .",
        "   . * *        . * .",
    )
    assert "a live cell with 1 neighbour" in "".join(result.details)
    assert result.details[-1].endswith("row 1  1 1 - - - * cell = dead -- underpopulation")


def slots(phrase):
    for part in phrase:
        if isinstance(part, Choice):
            yield from (slot for option in part.options for slot in slots(option))
        elif isinstance(part, Slot):
            yield part.name.rstrip("+")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_fits_its_function(language):
    for definition in step_definitions(language):
        parameters = signature(definition.function).parameters
        required = {n for n, p in parameters.items() if p.default is Parameter.empty}
        named = set(slots(definition.phrase))
        assert required - {"context", "argument"} <= named <= set(parameters), definition.name


def test_every_step_is_worded_in_every_language():
    english, *others = ({(d.kind, d.name) for d in step_definitions(code)} for code in LANGUAGES)
    assert others == [english, english]


def test_each_step_in_the_manual_means_the_same_in_all_three_languages(root):
    page = (root / "docs/scenarios.md").read_text(encoding="utf-8")
    rows = re.findall(
        r"^\| `((?:Given|When|Then) .*?)`.* \| `(.*?)` \| `(.*?)` \|$", page, re.MULTILINE
    )
    assert len(rows) > 40
    for row in rows:
        kind = row[0].split()[0].lower()
        steps = zip((step.partition(" ")[2] for step in row), LANGUAGES, strict=True)
        names = [[m.definition.name for m in match_step(kind, *step)[:1]] for step in steps]
        assert names[0] == names[1] == names[2] != [], row

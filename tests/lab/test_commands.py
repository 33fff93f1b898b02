import json
import re

import pytest


def test_classify_answers_in_json(cli):
    result = cli("classify", "life", "-", "--format", "json", input=".O.\n..O\nOOO\n")
    expected = {"kind": "spaceship", "period": 4, "displacement": [1, 1], "heat": 4, "lifespan": 0}
    assert result.exit_code == 0
    assert json.loads(result.stdout).items() >= expected.items()


def test_not_settled_is_undecided(cli):
    result = cli("classify", "life", "acorn", "-n", 50)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (3, "not settled by generation 50")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("classify B0/S glider", "cannot grow"),
        ("classify - -", "both come from stdin"),
        ("classify life glider --size 0x4", "at least one row"),
        ("evolve life --box 65x2", "does not fit"),
        ("evolve life --size 9000x9000", "past the limit"),
        ("evolve life --size 1x70000", "past the limit"),
        ("evolve life -o best.gif", "ends in .rle"),
        ("survey --all --sample 3", "not both"),
        ("survey -n 1000000", "past the limit"),
        ("survey --density nan", "from 0 to 1"),
    ],
)
def test_bad_usage_is_refused_before_any_work(arguments, cause, cli, folder, no_matplotlib):
    result = cli(*arguments.split())
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "command", ["classify gappy.yaml glider", "evolve gappy.yaml", "survey gappy.yaml"]
)
def test_a_table_with_a_gap_is_refused(command, cli, folder):
    (folder / "gappy.yaml").write_text(
        'states: {dead: ".", alive: O}\nconditions: [neighbours]\nrules: |\n  3 * cell = alive\n',
        encoding="utf-8",
    )
    result = cli(*command.split())
    assert (result.exit_code, "error[gap]" in result.stderr) == (1, True)


def test_the_longer_examples_in_the_manual_run(cli, lab, no_matplotlib, root):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (root / "docs/lab.md").read_text(encoding="utf-8"))
    commands = [line.split()[1:] for block in blocks for line in block.splitlines()]
    assert commands
    for name, *arguments in commands:
        assert (cli if name == "run" else lab)(name, *arguments).exit_code == 0

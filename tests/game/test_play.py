import json
import re
import shlex

import pytest

from tests.game.games import BOAT, DIAGONAL, FAR_BOAT, in_turn

PEOPLE = ("play", "--white", "human", "--size", "12x12")
WIN = [f"{row},{column}" for row, column in in_turn(BOAT, DIAGONAL)]
LEVEL = [f"{row} {column}" for row, column in in_turn(BOAT, FAR_BOAT)]


def typed(*lines):
    return "".join(f"{line}\n" for line in lines)


def test_two_people_play_to_the_end(cli):
    result = cli(*PEOPLE, input=typed(*WIN))
    assert result.exit_code == 0
    assert result.stdout.endswith("Black wins. Only one population is left at generation 10.\n")


def test_json_is_alone_on_stdout(cli):
    assert json.loads(cli(*PEOPLE, "--format", "json", input=typed(*WIN)).stdout) == {
        "winner": "black",
        "reason": "alone",
        "generation": 10,
        "population": {"black": 5, "white": 0},
    }


@pytest.mark.parametrize(
    ("line", "explanation"),
    [
        ("1,2", "1,2 is taken"),
        ("13,1", "rows go from 1 to 12"),
        ("0,1", "off the board"),
        ("-1,1", "off the board"),
        ("1,2,3", "is not a square"),
        ("9" * 900, "is not a square"),
        ("undoo", "did you mean `undo`"),
        ("\x1b[2J", r"`\x1b[2J` is not a square"),
        ("save", "name the file"),
        ("save /no/such/folder/game.json", "cannot be written"),
        ("AJUDA", "take back your last piece"),
    ],
)
def test_what_is_no_move_is_explained_and_asked_again(cli, line, explanation):
    result = cli(*PEOPLE, input=typed(WIN[0], line, *WIN[1:]))
    assert explanation in result.stdout
    assert "Black wins" in result.stdout


@pytest.mark.parametrize("spelling", ["1 2", " 1 , 2 ", "(1, 2)", "1;2", "1\t2", "\ufeff1,2\r"])
def test_the_ways_that_people_type_a_square(cli, spelling):
    assert "Black wins" in cli(*PEOPLE, input=typed(spelling, *WIN[1:])).stdout


def test_stepping_marks_each_generation_until_told_to_go(cli):
    shown = cli(*PEOPLE, "--step", input=typed(*WIN, "", "5,5", "go")).stdout
    assert "  1  .  B  .  .  . -W  ." in shown
    assert "Generation 1: Black (B) 5, White (W) 3\n+ births: 0   - deaths: 2" in shown
    assert "no piece can be placed until generation 10" in shown
    assert "Generation 2:" not in shown
    assert "Black wins" in shown


def test_undo_takes_back_the_computers_reply_too(cli, tmp_path):
    file = tmp_path / "game.json"
    cli("play", "--size", "9", "--save", file, input=typed("1,1", "undo", "2,2", "quit"))
    moves = json.loads(file.read_text(encoding="utf-8"))["moves"]
    assert (moves[0], len(moves)) == ([2, 2], 2)


def test_input_that_ends_early_is_no_result(cli):
    result = cli(*PEOPLE, "--format", "json", input=typed("1,1"))
    assert result.exit_code == 3
    assert json.loads(result.stdout)["reason"] == "unfinished"


def test_a_saved_game_resumes_and_replays(cli, tmp_path):
    file = tmp_path / "my game.json"
    cli(*PEOPLE, "--limit", 20, input=typed(*LEVEL, "12,1", f"save {file}", "quit"))
    resumed = cli("play", "--resume", file, "--save", file, input=typed("1,12"))
    assert "Generation 10: Black (B) 5, White (W) 6\nBlack to place" in resumed.stdout
    replayed = cli("play", "--replay", file).stdout
    assert replayed.count(" places ") == 12
    assert replayed.endswith("A draw. Generation 20 is the last, so the populations are counted.\n")
    assert cli("play", "--replay", file, "--step").stdout.count("+ births") == 20


def test_a_resumed_game_may_change_its_players_but_not_its_rules(cli, tmp_path):
    file = tmp_path / "game.json"
    cli(*PEOPLE, "--limit", 10, "--save", file, input=typed("1,1"))
    assert cli("play", "--resume", file, "--black", "random", "--white", "random").exit_code == 0
    refused = cli("play", "--resume", file, "--edges", "wrap")
    assert (refused.exit_code, "leave out --edges" in refused.stderr) == (2, True)


def test_a_game_saved_in_step_mode_resumes_there_and_ends_unattended(cli, tmp_path):
    file = tmp_path / "game.json"
    cli(*PEOPLE, "--limit", 10, "--step", "--save", file, input=typed(*WIN, "", "", "quit"))
    resume = ("play", "--resume", file, "--format", "json")
    assert json.loads(cli(*resume, input=typed("", "quit")).stdout)["generation"] == 3
    unattended = cli(*resume, "--black", "random", "--white", "computer")
    assert (unattended.exit_code, json.loads(unattended.stdout)["winner"]) == (0, "black")


def test_the_computer_against_itself_repeats_with_a_seed(cli):
    game = ("play", "--black", "computer", "--size", "6", "--limit", 20, "--seed", 3)
    first = cli(*game)
    assert (first.exit_code, first.stdout) == (0, cli(*game).stdout)


def test_the_manuals_interactive_examples_start(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs/game.md").read_text(encoding="utf-8")
    for line in re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1].splitlines():
        result = cli(*shlex.split(line, comments=True)[1:], input="quit\n")
        assert (result.exit_code, "Black to place" in result.stdout) == (0, True)


def test_a_game_saved_in_format_1_still_opens(cli, root):
    result = cli("play", "--replay", root / "tests/format1/game.json", "--format", "json")
    assert json.loads(result.stdout) == {
        "winner": "black",
        "reason": "alone",
        "generation": 60,
        "population": {"black": 50, "white": 0},
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2"),
        ({"format": True}, "`format`"),
        ({"moves": [[1, 1], [1, 1]]}, "1,1 is taken"),
        ({"moves": [[1, "1"]]}, "`moves`"),
        ({"moves": []}, "has to be placed"),
        ({"generation": 0}, "past generation 0"),
        ({"generation": 10**18}, "is over"),
        ({"size": [10**9, 10**9]}, "limit of 100"),
        ({"edges": "grow"}, "dead, wrap"),
        ({"black": None}, "`black`"),
        ({"table": "nothing"}, "table"),
    ],
)
def test_a_damaged_save_is_refused_with_its_cause(cli, root, tmp_path, change, cause):
    file, sound = (
        tmp_path / "game.json",
        (root / "tests/format1/game.json").read_text(encoding="utf-8"),
    )
    file.write_text(json.dumps(json.loads(sound) | change), encoding="utf-8")
    result = cli("play", "--resume", file)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{file}: error: this is not a saved game")
    assert cause in result.stderr


@pytest.mark.parametrize("text", ["", "[]", "[" * 50_000, '{\n"format": }', " " * 200_000])
def test_what_is_not_a_save_at_all(cli, tmp_path, text):
    (file := tmp_path / "game.json").write_text(text, encoding="utf-8")
    result = cli("play", "--replay", file)
    assert (result.exit_code, "not a saved game" in result.stderr) == (2, True)

import os
import secrets
import sys
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from dtengine.cli.common.options import (
    Function,
    blank_option,
    format_option,
    load_table,
    parse_pair,
    subcommand,
)
from dtengine.cli.common.output import Status, echo, echo_err, styled
from dtengine.cli.common.overwriting import protect, table_file
from dtengine.errors import DtengineError
from dtengine.feel import as_json
from dtengine.game import (
    DEFAULT_LIMIT,
    Edges,
    ImmigrationOrder,
    JsonObject,
    Player,
    PlayerType,
    StableBoardRule,
)
from dtengine.i18n import _

if TYPE_CHECKING:
    from dtengine.game.saving import SavedGame


def _choice(name: str, default: StrEnum, help: str) -> Callable[[Function], Function]:
    choices = click.Choice([each.value for each in type(default)], case_sensitive=False)
    return click.option(name, type=choices, default=default.value, show_default=True, help=help)


@subcommand(
    "play",
    "",
    "--white human --step --save game.json",
    "--black computer --white random --seed 1 --format json",
    "--replay game.json",
)
@_choice("--black", PlayerType.HUMAN, "Who plays Black, which opens.")
@_choice("--white", PlayerType.COMPUTER, "Who plays White.")
@click.option("--size", metavar="ROWSxCOLS", default="25x25", show_default=True, help="The board.")
@_choice("--edges", Edges.DEAD, "What lies beyond the board.")
@_choice("--first", ImmigrationOrder.LARGER, "Which population immigrates first.")
@_choice("--stable", StableBoardRule.CONTINUE, "What happens when the board stops changing.")
@click.option(
    "--limit",
    metavar="N",
    default=DEFAULT_LIMIT,
    show_default=True,
    help="The generation at which the larger population wins.",
)
@click.option("--table", metavar="TABLE", help="Another three-state table to play by.")
@click.option("--seed", type=int, metavar="N", help="Makes the computer's play repeatable.")
@click.option("--step", is_flag=True, help="Show each generation, with its deaths and births.")
@click.option("--save", metavar="FILE", help="Save the game here after every move.")
@click.option("--resume", metavar="FILE", help="Go on with a saved game.")
@click.option("--replay", metavar="FILE", help="Show a saved game, move by move.")
@blank_option
@format_option("text", "json")
def command(
    step: bool, save: str | None, resume: str | None, replay: str | None, format: str, **given: Any
) -> Status:
    """Play Immigration, Don Woods's Game of Life for two.

    Each player places five pieces, and one more every ten generations. To win, be the only
    population left when an immigration is due.
    """
    # Imported here, so that `dtengine --help` does not wait for numpy.
    from dtengine.game.saving import outcome_data
    from dtengine.game.terminal import Terminal

    if replay and (resume or save):
        raise DtengineError(_("--replay only shows a game; it cannot go with --resume or --save"))
    protect([table_file(given["table"])], save)
    saved = replay or resume
    game, player_types, was_stepping = _resumed(saved, given) if saved else _new(given)
    step = step or bool(resume and was_stepping)
    as_text = format == "text"
    show = partial(echo if as_text else echo_err, styled=True)
    colour = styled(sys.stdout if as_text else sys.stderr)
    terminal = Terminal(game, player_types, show, _ask, stepping=step, colour=colour, file=save)
    if resume:
        terminal.own_files.add(os.path.realpath(resume))
    status = Status.OK
    try:
        terminal.replay() if replay else terminal.play()
    except EOFError:
        echo_err(_("The input ended before the game did."))
        status = Status.UNDECIDED
    if not as_text:
        echo(as_json(outcome_data(terminal.game)))
    return status


def _new(options: dict[str, Any]) -> "SavedGame":
    from dtengine.game import rules, saving

    text = options["size"]
    size = parse_pair(text, "xX×") or parse_pair(f"{text}x{text}")  # 19 is short for 19x19
    if not size or "-" in text:
        raise DtengineError(_("a size is ROWSxCOLS, as in 25x25"))
    seed = secrets.randbelow(10**6) if options["seed"] is None else options["seed"]
    options = options | {"size": list(size), "seed": seed}
    table = load_table(options["table"]) if options["table"] else rules.immigration()
    return saving.new_game(JsonObject(options), table)


def _resumed(file: str, options: dict[str, Any]) -> "SavedGame":
    """The players may change; the rules may not."""
    from dtengine.game import saving

    source = click.get_current_context().get_parameter_source
    given = {name: options[name] for name in options if source(name) is not ParameterSource.DEFAULT}
    game, player_types, stepping = saving.resume(file)
    player_types = {
        player: PlayerType(given.pop(player.key, player_types[player])) for player in Player
    }
    if given:
        message = _("a saved game keeps its own rules; leave out --{name}", name=min(given))
        raise DtengineError(message)
    return saving.SavedGame(game, player_types, stepping)


def _ask(prompt: str) -> str:
    sys.stdout.flush()
    click.echo(prompt, nl=False, err=True)
    line = sys.stdin.buffer.readline(1000).decode("utf-8-sig", "replace")
    if not (line and sys.stdin.isatty()):
        echo_err(line.strip())  # piped input is echoed, as a terminal would do
    if not line:
        raise EOFError
    return line

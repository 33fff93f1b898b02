"""Saved games. One holds its own table, so it plays the same whatever happens to that file."""

import json
from functools import lru_cache
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import display_name, read_text, write_atomically
from dtengine.formats import FORMATS, loads
from dtengine.game.fields import Fields
from dtengine.game.history import replayed
from dtengine.game.players import Seats
from dtengine.game.rules import GameError, Rules
from dtengine.game.state import Game
from dtengine.game.terms import Edges, First, Player, Seat, Stable
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position

FORMAT = 1

# The workbench reads its game again at every move, and equal rules can share one automaton.
_rules = lru_cache(maxsize=4)(Rules)


class Match(NamedTuple):
    game: Game
    seats: Seats


def save(match: Match, path: str) -> None:
    write_atomically(path, as_text(match))


def resume(path: str) -> Match:
    return from_text(read_text(path), display_name(path))


def as_text(match: Match) -> str:
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in as_data(match).items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def as_data(match: Match) -> dict[str, object]:
    game, rules = match.game, match.game.rules
    return {
        "format": FORMAT,
        **{player.key: match.seats[player] for player in Player},
        "size": rules.size,
        "edges": rules.edges,
        "first": rules.first,
        "stable": rules.stable,
        "limit": rules.limit,
        "seed": rules.seed,
        "moves": [[at + 1 for at in move.square] for move in game.moves],
        "generation": game.generation,
        "table": FORMATS["dojo"].write([rules.table]),
    }


def outcome_data(game: Game) -> dict[str, object]:
    """How the game stands. `winner` is null after a draw, and while there is no result."""
    winner, reason = game.result or (None, "unfinished")
    return {
        "winner": winner.key if winner else None,
        "reason": reason,
        "generation": game.generation,
        "population": {player.key: game.population(player) for player in Player},
    }


def from_text(text: str, file: str = "") -> Match:
    try:
        limits.SAVED_GAME.enforce(len(text))
        return _match(Fields.parse(text))
    except DtengineError as error:
        message = _("this is not a saved game that can be played: {cause}", cause=error.message)
        raise GameError(message, Position(file, None if error.file else error.line)) from None


def agreed(fields: Fields, table: Table) -> Match:
    """A new game, with the options that the fields give."""
    rules = _rules(
        table,
        fields.pair("size"),
        fields.choice("edges", Edges),
        fields.choice("first", First),
        fields.choice("stable", Stable),
        fields.of("limit", int),
        fields.of("seed", int),
    )
    seats = {player: fields.choice(player.key, Seat) for player in Player}
    return Match(Game.new(rules), seats)


def _match(fields: Fields) -> Match:
    if (version := fields.of("format", int, FORMAT)) != FORMAT:
        raise GameError(_("it has format {n}, and this release reads only format 1", n=version))
    new, seats = agreed(fields, _table(fields.of("table", str)))
    squares = [(row - 1, column - 1) for row, column in fields.pairs("moves")]
    game = replayed(new.rules, squares, generation := fields.of("generation", int))
    if game.generation != generation:
        raise GameError(_("its moves go on past generation {n}", n=generation))
    return Match(game, seats)


@lru_cache(maxsize=4)
def _table(text: str) -> Table:
    return loads(text, "table.dt")[0]

"""Saved games. Each holds a copy of its table, so a later edit of the table cannot change it."""

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import display_name, read_bytes, read_text, write_atomically
from dtengine.formats import FORMATS, loads
from dtengine.game.history import replay_moves
from dtengine.game.json_object import JsonObject
from dtengine.game.options import Edges, ImmigrationOrder, Player, PlayerType, StableBoardRule
from dtengine.game.players import PlayerTypes
from dtengine.game.rules import INTERVAL, GameError, GameRules
from dtengine.game.state import Game
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position

FORMAT = 1

# The workbench reads its game again at every move, and equal rules can share one automaton.
_rules = lru_cache(maxsize=4)(GameRules)


class SavedGame(NamedTuple):
    game: Game
    player_types: PlayerTypes
    stepping: bool = False  # it stops at each generation


def save(saved_game: SavedGame, path: str) -> None:
    write_atomically(path, as_text(saved_game))


def holds_game(path: str) -> bool:
    """False if there is nothing to lose at this path. Raises if it holds anything but a game."""
    if not os.path.isfile(path) or not (data := read_bytes(Path(path)).strip()):
        return False
    with suppress(ValueError, RecursionError):
        match json.loads(data):
            case {"moves": list(), "table": str()}:
                return True
    raise GameError(_("this is not a saved game, so it is left alone"), Position(path))


def resume(path: str) -> SavedGame:
    return from_text(read_text(path), display_name(path))


def as_text(saved_game: SavedGame) -> str:
    game, rules = saved_game.game, saved_game.game.rules
    data = {
        "format": FORMAT,
        **{player.key: saved_game.player_types[player] for player in Player},
        "size": rules.size,
        "edges": rules.edges,
        "first": rules.first,
        "stable": rules.stable,
        "limit": rules.limit,
        "seed": rules.seed,
        "moves": [[at + 1 for at in move.square] for move in game.moves],
        "generation": game.generation,
        "step": saved_game.stepping,
        "table": FORMATS["dojo"].write([rules.table]),
    }
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def outcome_data(game: Game) -> dict[str, object]:
    """`winner` is null after a draw, and while there is no result."""
    winner, reason = game.result or (None, "unfinished")
    return {
        "winner": winner.key if winner else None,
        "reason": reason,
        "generation": game.generation,
        "population": {player.key: game.population(player) for player in Player},
    }


def from_text(text: str, file: str = "") -> SavedGame:
    try:
        limits.SAVED_GAME.enforce(len(text))
        return _saved_game(JsonObject.parse(text))
    except DtengineError as error:
        message = _("this is not a saved game that can be played: {cause}", cause=error.message)
        raise GameError(message, Position(file, None if error.file else error.line)) from None


def new_game(fields: JsonObject, table: Table) -> SavedGame:
    """A new game, with the options that the fields give."""
    rules = _rules(
        table,
        fields.pair("size"),
        fields.choice("edges", Edges),
        fields.choice("first", ImmigrationOrder),
        fields.choice("stable", StableBoardRule),
        fields.get("limit", int),
        fields.get("seed", int),
    )
    player_types = {player: fields.choice(player.key, PlayerType) for player in Player}
    return SavedGame(Game.new(rules), player_types)


def _saved_game(fields: JsonObject) -> SavedGame:
    if (version := fields.get("format", int, FORMAT)) != FORMAT:
        raise GameError(_("it has format {n}, and this release reads only format 1", n=version))
    new, player_types, _stepping = new_game(fields, _table(fields.get("table", str)))
    squares = [(row - 1, column - 1) for row, column in fields.pairs("moves", int)]
    game = replay_moves(new.rules, squares, generation := fields.get("generation", int))
    if game.generation != generation:
        raise GameError(_("its moves go on past generation {n}", n=generation))
    # Older files do not say so, but one that stands between two immigrations was stopped there.
    is_midway = bool(generation % INTERVAL) and not game.result
    return SavedGame(game, player_types, fields.get("step", bool, is_midway))


@lru_cache(maxsize=4)
def _table(text: str) -> Table:
    return loads(text, "table.dt")[0]

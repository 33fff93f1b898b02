"""The handler of the Game tab: applies one action to a saved game."""

from dtengine.game import JsonObject, Player, PlayerType, players, saving
from dtengine.game.history import positions_so_far, undo
from dtengine.game.rules import GameError, immigration
from dtengine.game.saving import SavedGame
from dtengine.game.state import Game
from dtengine.game.text import detail_text, headline_text
from dtengine.i18n import _
from dtengine.web.cell_encoding import cells_text, marks_text


def play_game(fields: JsonObject) -> dict[str, object]:
    """The field `at` selects an earlier position to show. It does not change the game.

    A request without `marked` leaves it to the saved game whether it goes step by step.
    """
    if (action := fields.get("action", str)) == "new":
        saved = saving.new_game(fields, immigration())
    else:
        saved = saving.from_text(fields.get("record", str))
        saved = saved._replace(game=_apply(saved, action, fields))
    saved = saved._replace(stepping=fields.get("marked", bool, saved.stepping))
    positions = [*positions_so_far(saved.game)]
    last, humans = len(positions) - 1, players.humans(saved.player_types)
    at = max(0, min(fields.get("at", int, last), last))
    return _position_view(positions[: at + 1], saved.stepping) | {
        "isStepwise": saved.stepping,
        "record": saving.as_text(saved),
        "awaits": _waiting_for(saved) if at == last else "replay",
        "canUndo": any(move.player in humans for move in saved.game.moves),
        "last": last,
    }


def _apply(saved: SavedGame, action: str, fields: JsonObject) -> Game:
    game, player_types, _stepping = saved
    is_computers_turn = _waiting_for(saved) == "computer"
    match action:
        case "place" if is_computers_turn:
            raise GameError(_("it is the computer's turn"))
        case "place":
            return game.place(fields.pair("square"))
        case "advance" if is_computers_turn:
            return game.place(players.choose(player_types[game.due[0]], game))
        case "advance":
            return game.step()
        case "undo":
            return undo(game, players.humans(player_types))
        case "look":
            return game
    raise GameError(_("there is no action `{name}`", name=action))


def _waiting_for(saved: SavedGame) -> str:
    game, player_types, _stepping = saved
    if game.turn:
        return "human" if player_types[game.turn] is PlayerType.HUMAN else "computer"
    return "nothing" if game.result else "generation"


def _position_view(positions: list[Game], marked: bool) -> dict[str, object]:
    game = positions[-1]
    player = game.result.winner if game.result else game.turn
    by_generation = {position.generation: position for position in positions}
    has_marks = marked and not game.due and not game.result
    latest = [move.square for move in game.moves[-1:] if move.generation == game.generation]
    return {
        "size": game.board.shape,
        "cells": cells_text(game.board),
        "marks": marks_text(game.board, game.next_board()) if has_marks else None,
        "latest": [] if has_marks else latest,
        "generation": game.generation,
        "history": [[*map(each.population, Player)] for each in by_generation.values()],
        "player": player.key if player else "",
        "isOver": bool(game.result),
        "headline": headline_text(game),
        "detail": detail_text(game),
    }

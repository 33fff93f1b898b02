"""Plays a game in the terminal. The caller gives the functions that print and read."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from dtengine.errors import DtengineError
from dtengine.game import players, saving
from dtengine.game.history import positions_so_far, undo
from dtengine.game.options import PlayerType
from dtengine.game.players import PlayerTypes
from dtengine.game.rules import INTERVAL, GameError
from dtengine.game.state import Game
from dtengine.game.text import move_text, position_text, status_text
from dtengine.i18n import N_, _
from dtengine.text import excerpt, normalize, printable, with_suggestion

_SQUARE = re.compile(r"\(?\s*(-?\d{1,9})(?:\s*[,;]\s*|\s+)(-?\d{1,9})\s*\)?")
_COMMAND_WORDS = {
    "step": ("step", "passo", "paso"),
    "go": ("go", "seguir"),
    "undo": ("undo", "desfazer", "deshacer"),
    "save": ("save", "salvar", "guardar"),
    "quit": ("quit", "q", "exit", "sair", "salir"),
    "help": ("help", "?", "ajuda", "ayuda"),
}
_COMMANDS = {word: command for command, words in _COMMAND_WORDS.items() for word in words}
_HELP = N_(
    "ROW,COLUMN  place a piece, as in 12,13\n"
    "step        stop at each generation, and mark its deaths and births\n"
    "go          run on from one immigration to the next\n"
    "undo        take back your last piece\n"
    "save FILE   save the game, to be taken up with --resume\n"
    "quit        leave the game"
)


@dataclass
class Terminal:
    game: Game
    player_types: PlayerTypes
    show: Callable[[str], None]  # is given only text that is safe to print
    ask: Callable[[str], str]  # raises EOFError when there are no more answers
    stepping: bool = False
    colour: bool = False
    file: str | None = None  # where the game is saved after every move
    own_files: set[str] = field(default_factory=set)  # those that hold this same game
    has_quit: bool = False
    has_played: bool = False  # a person has placed a piece

    def play(self) -> None:
        """Plays until the game is over, or a player quits."""
        if self.file and self._must_keep(self.file):
            message = _(
                "{file} holds a saved game, which this one will replace once it is played. To go"
                " on with that game, quit and use --resume.",
                file=self.file,
            )
            self._tell(message)
        self._autosave()
        while not self.game.result and not self.has_quit:
            moves = self.game.moves
            self._take_turn()
            if self.game.moves != moves or self.game.result or self.has_quit:
                self._autosave()
        if self.game.result:
            self._show_end()

    def replay(self) -> None:
        """Shows each move, and the board once the pieces are placed, or at every generation."""
        for before, game in pairwise(positions_so_far(self.game)):
            if before.turn:
                self._tell(move_text(game.moves[-1]))
            elif self.stepping or before.generation % INTERVAL == 0:
                self._draw(before)
        self._show_end()

    def _take_turn(self) -> None:
        turn = self.game.turn
        if turn and self.player_types[turn] is not PlayerType.HUMAN:
            self.game = self.game.place(players.choose(self.player_types[turn], self.game))
            self._tell(move_text(self.game.moves[-1]))
        elif turn or self.stepping:
            self._draw(self.game)
            self._ask_until_changed()
        else:
            self.game = self.game.step()

    def _ask_until_changed(self) -> None:
        before = self.game
        if before.turn:
            self._tell(status_text(before))
            prompt = _("Row,column (or help): ")
        else:
            prompt = _("Enter for the next generation (or go, or help): ")
        while self.game is before and not self.has_quit and (before.turn or self.stepping):
            try:
                self._run_command(self.ask(prompt).strip())
            except DtengineError as error:
                self._tell(str(error))
            except EOFError:
                if players.humans(self.player_types):
                    raise
                self.stepping = False  # no move is needed, so the game can reach its end

    def _run_command(self, line: str) -> None:
        word, _space, rest = line.partition(" ")
        command = _COMMANDS.get(normalize(line))
        if square := _SQUARE.fullmatch(line):
            self.game = self.game.place((int(square[1]) - 1, int(square[2]) - 1))
            self.has_played = True
        elif command == "undo":
            self.game = undo(self.game, players.humans(self.player_types))
        elif normalize(word) in _COMMAND_WORDS["save"]:
            self._save(rest.strip())
        elif command == "quit":
            self.has_quit = True
        elif command == "help":
            self._tell(_(_HELP))
        elif command or not line:
            self._set_stepping(command)
        else:
            message = _("`{answer}` is not a square, such as 12,13", answer=excerpt(line))
            raise GameError(with_suggestion(message, word, _COMMANDS))

    def _set_stepping(self, command: str | None) -> None:
        if command:
            self.stepping = command == "step"
        if not self.game.due:
            self.game = self.game.step()
        elif command == "step":
            self._tell(_("Each generation will be shown, once the pieces are placed."))

    def _save(self, file: str) -> None:
        if not (file := file or self.file or ""):
            raise GameError(_("name the file, as in `save game.json`"))
        if self._must_keep(file):
            raise GameError(_("{file} holds a saved game; name another file", file=file))
        self._write(file)
        self._tell(_("Saved in {file}.", file=file))

    def _autosave(self) -> None:
        if self.file and not self._must_keep(self.file):
            self._write(self.file)

    def _write(self, file: str) -> None:
        saving.save(saving.SavedGame(self.game, self.player_types, self.stepping), file)
        self.own_files.add(os.path.realpath(file))

    def _must_keep(self, file: str) -> bool:
        """A game that nobody has played does not replace a saved one."""
        is_own = os.path.realpath(file) in self.own_files
        return saving.holds_game(file) and not (is_own or self.has_played or self.game.result)

    def _show_end(self) -> None:
        self._draw(self.game)
        self._tell(status_text(self.game))

    def _draw(self, game: Game) -> None:
        marked = self.stepping and not game.due and not game.result
        self.show("\n" + position_text(game, marked, self.colour))

    def _tell(self, text: str) -> None:
        self.show(printable(text))

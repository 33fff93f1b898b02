"""The session's log in Markdown, for the retrospective. Each session adds a section."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dtengine.dojo import wording
from dtengine.dojo.packs import Pack
from dtengine.dojo.referee import Standing
from dtengine.dojo.turns import Turns
from dtengine.dojo.wording import Help
from dtengine.files import read_bytes, write_atomically
from dtengine.i18n import _
from dtengine.text import printable


@dataclass
class Effort:
    seconds: float = 0
    saves: int = 0
    hints: int = 0
    answers: int = 0


class Log:
    def __init__(self, path: Path, pack: Pack, clock: Callable[[], float] = time.time) -> None:
        self.path, self.pack, self.clock = path, pack, clock
        self.began = self._since = clock()
        self.efforts: dict[str, Effort] = {}  # by the title of a stage
        self.events: list[str] = []
        self._effort, self._last = Effort(), ""
        self._written = b""

    def save(self) -> None:
        self._effort.saves += 1

    def standing(self, standing: Standing) -> None:
        """A verdict that repeats the last is not listed."""
        self._count_time()
        title = standing.stage.text("title")
        self._effort = Effort() if standing.is_green else self.efforts.setdefault(title, Effort())
        text = f"**{wording.colour_word(standing)}** {_escaped(wording.stage_line(standing))}"
        if standing.problem:
            text += f" — {_escaped(wording.problem_line(standing.problem))}"
        if text != self._last:
            self._last = text
            self._event(text)

    def turn(self, turns: Turns) -> None:
        pair = _escaped(" + ".join(turns.seats[:2]))
        self._event(": ".join(filter(None, (_("turn {n}", n=turns.number), pair))))

    def help(self, help: Help) -> None:
        if help is Help.HINT:
            self._effort.hints += 1
            self._event(_("asked for the hint"))
        elif help is Help.ANSWER:
            self._effort.answers += 1
            self._event(_("asked for the answer"))

    def write(self) -> None:
        """Only our own part is renewed, so notes that the room types into the file are kept."""
        self._count_time()
        old = read_bytes(self.path) if self.path.exists() else b""
        new = self._record().encode()
        if self._written and self._written in old:
            content = old.replace(self._written, new)
        else:
            questions = (
                _("What went well?"),
                _("What got in the way?"),
                _("What will we try next time?"),
            )
            retrospective = "".join(f"\n## {question}\n" for question in questions).encode()
            content = old + b"\n" * bool(old) + new + retrospective
        write_atomically(self.path, content)
        self._written = new

    def _record(self) -> str:
        headings = (_("Stage"), _("Minutes"), _("Saves"), _("Hints"), _("Answers"))
        rows = [headings, ("---", *["--:"] * 4)] + [
            (title, f"{e.seconds / 60:.0f}", e.saves, e.hints, e.answers)
            for title, e in self.efforts.items()
        ]
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(self.began))
        table = (f"| {' | '.join(map(str, row))} |" for row in rows)
        return "\n".join([f"# {self.pack.title} ({when})", "", *table, "", *self.events, ""])

    def _event(self, text: str) -> None:
        self.events.append(f"- {time.strftime('%H:%M', time.localtime(self.clock()))} {text}")

    def _count_time(self) -> None:
        now = self.clock()
        self._effort.seconds += now - self._since
        self._since = now


def _escaped(text: str) -> str:
    """What the room typed stays text."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(" ".join(text.split())))

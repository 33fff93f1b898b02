"""The session's log in Markdown, for the retrospective. Each session adds a section."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dtengine.dojo.grade_text import Help, colour_word, problem_line, stage_line
from dtengine.dojo.grading import Grade
from dtengine.dojo.packs import Pack
from dtengine.dojo.turns import Turns
from dtengine.files import read_bytes, write_atomically
from dtengine.i18n import N_, _, ngettext
from dtengine.text import printable

_QUESTIONS = N_("What went well?"), N_("What got in the way?"), N_("What will we try next time?")


@dataclass
class Totals:
    seconds: float = 0
    saves: int = 0
    hints: int = 0
    answers: int = 0


class Log:
    def __init__(self, path: Path, pack: Pack, clock: Callable[[], float] = time.time) -> None:
        self.path, self.pack, self.clock = path, pack, clock
        self.began = self._since = clock()
        self.totals: dict[str, Totals] = {}  # by the title of a stage
        self.events: list[str] = []
        self.test_runs: list[tuple[float, bool]] = []  # when each ended, and whether it was green
        self._current, self._last = Totals(), ""
        self._written = b""

    def save(self) -> None:
        self._current.saves += 1

    def grade(self, grade: Grade) -> None:
        """A grade that repeats the last one is not listed."""
        self._count_time()
        title = grade.stage.text("title")
        self._current = Totals() if grade.is_green else self.totals.setdefault(title, Totals())
        if grade.is_final and "tests" in grade.checks and "code" in grade.stage.until:
            self.test_runs.append((self.clock(), bool(grade.checks["tests"])))
        word = _("TESTS PASS") if grade.problem and grade.problem.tests_pass else colour_word(grade)
        text = f"**{word}** {_escaped(stage_line(grade))}"
        if grade.problem:
            text += f" — {_escaped(problem_line(grade.problem))}"
        if text != self._last:
            self._last = text
            self._event(text)

    def turn(self, turns: Turns) -> None:
        pair = _escaped(" + ".join(turns.roles[:2]))
        self._event(": ".join(filter(None, (_("turn {n}", n=turns.number), pair))))

    def help(self, help: Help) -> None:
        if help is Help.HINT:
            self._current.hints += 1
            self._event(_("asked for the hint"))
        elif help is Help.ANSWER:
            self._current.answers += 1
            self._event(_("asked for the answer"))

    def write(self) -> None:
        """Replaces only this session's section, so notes that the group typed are kept."""
        self._count_time()
        old = read_bytes(self.path) if self.path.exists() else b""
        new = self._section().encode()
        if self._written and self._written in old:
            content = old.replace(self._written, new)
        else:
            retrospective = "".join(f"\n## {_(question)}\n" for question in _QUESTIONS).encode()
            content = old + b"\n" * bool(old) + new + retrospective
        write_atomically(self.path, content)
        self._written = new

    def _section(self) -> str:
        headings = (_("Stage"), _("Minutes"), _("Saves"), _("Hints"), _("Answers"))
        rows = [headings, ("---", *["--:"] * 4)] + [
            (title, f"{e.seconds / 60:.0f}", e.saves, e.hints, e.answers)
            for title, e in self.totals.items()
        ]
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(self.began))
        table = (f"| {' | '.join(map(str, row))} |" for row in rows)
        return "\n".join(
            [
                f"# {self.pack.title} ({when})",
                "",
                *table,
                "",
                *self._test_history(),
                *self.events,
                "",
            ]
        )

    def _test_history(self) -> list[str]:
        """The group's own tests: a mark for each run, and how long they stayed red."""
        reds, since = [], None
        for when, is_green in self.test_runs:
            if is_green and since is not None:
                reds.append(when - since)
            since = None if is_green else when if since is None else since
        marks = "".join("🟢" if is_green else "🔴" for _when, is_green in self.test_runs)
        summary = ngettext(
            "From red to green {n} time. The longest red took {minutes} min.",
            "From red to green {n} times. The longest red took {minutes} min.",
            len(reds),
            minutes=f"{max(reds, default=0) / 60:.0f}",
        )
        return [_("Tests: {marks}", marks=marks), "", *[summary, ""] * bool(reds)] if marks else []

    def _event(self, text: str) -> None:
        self.events.append(f"- {time.strftime('%H:%M', time.localtime(self.clock()))} {text}")

    def _count_time(self) -> None:
        now = self.clock()
        self._current.seconds += now - self._since
        self._since = now


def _escaped(text: str) -> str:
    """Escapes Markdown and HTML in text that the group typed."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(" ".join(text.split())))

"""Draws the session's screen. It fits 80x24, with a coloured banner that everyone can see."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from dtengine.dojo.grade_text import (
    Help,
    answer_lines,
    check_texts,
    colour_word,
    hint_text,
    indented,
    next_test_lines,
    problem_line,
    stage_line,
    task_text,
)
from dtengine.dojo.grading import Grade
from dtengine.dojo.turns import Turns
from dtengine.i18n import N_, _
from dtengine.text import printable

_ROLES = (N_("pilot: {name}"), N_("co-pilot: {name}"), N_("next: {name}"))
_CHECK_STYLES = {True: "bold green", False: "bold red", None: "bold"}
_DIGITS = "0123456789:"
_LARGE_DIGITS = (  # three rows of each
    ("█▀█", "▀█ ", "▀▀█", "▀▀█", "█ █", "█▀▀", "█▀▀", "▀▀█", "█▀█", "█▀█", "▄"),
    ("█ █", " █ ", "█▀▀", " ▀█", "▀▀█", "▀▀█", "█▀█", "  █", "█▀█", "▀▀█", "▄"),
    ("▀▀▀", "▀▀▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀", " "),
)
_SWAP_SECONDS = 8  # how long a change of turn is highlighted
CUT = "[...]"


def screen(console: Console, grade: Grade, turns: Turns, help: Help) -> Text:
    """Exactly as many lines as the terminal has, none of them wider."""
    width, height = console.size
    top, bottom = [*_banner(grade, turns, width), _checks(grade, width)], _footer(turns)
    space = max(height - len(top) - len(bottom), 1)
    body = _body(console, grade, help, space)
    lines = [*top, *body, *[Text()] * (space - len(body)), *bottom][:height]
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n", no_wrap=True, end="").join(lines)


def _banner(grade: Grade, turns: Turns, width: int) -> Iterable[Text]:
    word, style = colour_word(grade), "black on green" if grade.is_green else "black on yellow"
    if grade.problem and grade.problem.tests_pass:  # not green, because the kata is not done
        word, style = _("TESTS PASS"), "bright_white on blue"
    elif grade.problem and not grade.problem.is_undecided:
        style = "bright_white on red"
    words = ("", " ".join(word), stage_line(grade), "")
    clock = f"{turns.left // 60}:{turns.left % 60:02}" if turns.seconds else ""
    digits = ["", *(" ".join(row[_DIGITS.index(c)] for c in clock) for row in _LARGE_DIGITS)]
    for left, right in zip(words, digits, strict=True):
        line = Text(f" {left}", f"bold {style}")
        line.truncate(max(width - len(digits[1]) - 2, 1), overflow="ellipsis", pad=True)
        yield line.append(f" {right:<{len(digits[1])}} ")


def _checks(grade: Grade, width: int) -> Text:
    checks = [Text(text, _CHECK_STYLES[on]) for text, on in check_texts(grade).items()]
    line, count = Text(" ") + Text("    ").join(checks), len(grade.pack.stages)
    done = grade.number - (not grade.is_green)
    return line.append(" ".join("●" * done + "○" * (count - done)).rjust(width - len(line) - 1))


def _body(console: Console, grade: Grade, help: Help, height: int) -> list[Text]:
    """A hint replaces the task, and an answer replaces the details."""

    def wrapped(lines: Iterable[str], style: str = "") -> list[Text]:
        texts = (Text(printable(line.expandtabs(4)), style) for line in lines)
        return [Text(" ") + part for text in texts for part in text.wrap(console, width)]

    problem, width = grade.problem, max(console.width - 2, 1)
    lead = wrapped([task_text(grade)])
    if not problem:
        return [Text(), *lead][:height]
    if help:
        lead = wrapped([hint_text(grade)], "bold cyan")
    shown = wrapped([problem_line(problem)], "bold")
    if help is Help.ANSWER:
        shown += wrapped(answer_lines(grade), "bold cyan")
    else:
        shown += wrapped(indented(problem.details))
    if help is Help.HINT and problem.next_test:
        shown += [Text(), *wrapped(next_test_lines(problem), "bold cyan")]
    layouts = [[Text(), *lead, Text(), *shown], [*lead, Text(), *shown], [*lead, *shown]]
    keeps_hint = help is Help.HINT and not problem.next_test
    fitting = (lines for lines in layouts if len(lines) <= height)
    return next(fitting, _cut([*lead, *shown] if keeps_hint else shown, height))


def _cut(lines: list[Text], height: int) -> list[Text]:
    return lines if len(lines) <= height else [*lines[: height - 1], Text(f" {CUT}")]


def _footer(turns: Turns) -> Sequence[Text]:
    roles = [_(role, name=printable(name)) for role, name in zip(_ROLES, turns.roles, strict=False)]
    is_swap = turns.number > 1 and turns.elapsed < _SWAP_SECONDS
    state = _("SWAP!") if is_swap else _("turn {n}", n=turns.number)
    state = _("PAUSED") if turns.is_paused else state
    style = "bold reverse" if turns.is_paused or is_swap else "bold"
    keys = _("h hint, then answer   n next turn   p pause   q quit")
    return Text(" " + "   ".join([state, *roles]) + " ", style), Text(f" {keys}", "dim")

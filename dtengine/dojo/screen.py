"""The session's one screen. It fits 80x24, and its band of colour carries to the back of a room."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from dtengine.dojo import wording
from dtengine.dojo.referee import Standing
from dtengine.dojo.turns import Turns
from dtengine.dojo.wording import Help
from dtengine.i18n import N_, _
from dtengine.text import printable

_SEATS = (N_("pilot: {name}"), N_("co-pilot: {name}"), N_("next: {name}"))
_LIGHTS = {True: "bold green", False: "bold red", None: "bold"}
_FIGURES = dict(
    zip(
        "0123456789:",
        zip(
            ("█▀█", "▀█ ", "▀▀█", "▀▀█", "█ █", "█▀▀", "█▀▀", "▀▀█", "█▀█", "█▀█", "▄"),
            ("█ █", " █ ", "█▀▀", " ▀█", "▀▀█", "▀▀█", "█▀█", "  █", "█▀█", "▀▀█", "▄"),
            ("▀▀▀", "▀▀▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀", " "),
            strict=True,
        ),
        strict=True,
    )
)
_NEWS_SECONDS = 8  # for which a change of turn stands out
CUT = "[...]"


def screen(console: Console, standing: Standing, turns: Turns, help: Help) -> Text:
    """Exactly as many lines as the terminal has, none of them wider."""
    width, height = console.size
    top, bottom = [*_band(standing, turns, width), _lights(standing, width)], _footer(turns)
    room = max(height - len(top) - len(bottom), 1)
    body = _body(console, standing, help, room)
    lines = [*top, *body, *[Text()] * (room - len(body)), *bottom][:height]
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n", no_wrap=True, end="").join(lines)


def _band(standing: Standing, turns: Turns, width: int) -> Iterable[Text]:
    is_red = standing.problem and not standing.problem.is_undecided
    style = (
        "black on green"
        if standing.is_green
        else "bright_white on red"
        if is_red
        else "black on yellow"
    )
    words = ("", " ".join(wording.colour_word(standing)), wording.stage_line(standing), "")
    clock = f"{turns.left // 60}:{turns.left % 60:02}" if turns.seconds else ""
    figures = ["", *(" ".join(_FIGURES[figure][row] for figure in clock) for row in range(3))]
    for left, right in zip(words, figures, strict=True):
        line = Text(f" {left}", f"bold {style}")
        line.truncate(max(width - len(figures[1]) - 2, 1), overflow="ellipsis", pad=True)
        yield line.append(f" {right:<{len(figures[1])}} ")


def _lights(standing: Standing, width: int) -> Text:
    lights = [Text(text, _LIGHTS[on]) for text, on in wording.light_texts(standing).items()]
    line, count = Text(" ") + Text("    ").join(lights), len(standing.pack.stages)
    done = standing.number - (not standing.is_green)
    return line.append(" ".join("●" * done + "○" * (count - done)).rjust(width - len(line) - 1))


def _body(console: Console, standing: Standing, help: Help, room: int) -> list[Text]:
    """A hint takes the task's place, and an answer that of the details."""

    def wrapped(lines: Iterable[str], style: str = "") -> list[Text]:
        texts = (Text(printable(line).expandtabs(), style) for line in lines)
        return [
            Text(" ") + part for t in texts for part in t.wrap(console, max(console.width - 2, 1))
        ]

    problem = standing.problem
    lead = (
        wrapped([wording.hint_text(standing)], "bold cyan")
        if help and problem
        else wrapped([wording.task_text(standing)])
    )
    if not problem:
        return [Text(), *lead][:room]
    shown = wrapped([wording.problem_line(problem)], "bold")
    if help is Help.ANSWER:
        shown += wrapped(wording.answer_lines(standing), "bold cyan")
    else:
        shown += wrapped(wording.indented(problem.details))
    layouts = [[Text(), *lead, Text(), *shown], [*lead, Text(), *shown], [*lead, *shown]]
    fitting = (lines for lines in layouts if len(lines) <= room)
    return next(fitting, _cut([*lead, *shown] if help is Help.HINT else shown, room))


def _cut(lines: list[Text], room: int) -> list[Text]:
    return lines if len(lines) <= room else [*lines[: room - 1], Text(f" {CUT}")]


def _footer(turns: Turns) -> Sequence[Text]:
    seats = [_(seat, name=printable(name)) for seat, name in zip(_SEATS, turns.seats, strict=False)]
    is_news = turns.number > 1 and turns.elapsed < _NEWS_SECONDS
    state = (
        _("PAUSED") if turns.is_paused else _("SWAP!") if is_news else _("turn {n}", n=turns.number)
    )
    style = "bold reverse" if turns.is_paused or is_news else "bold"
    keys = _("h hint, then answer   n next turn   p pause   q quit")
    return Text(" " + "   ".join([state, *seats]) + " ", style), Text(f" {keys}", "dim")

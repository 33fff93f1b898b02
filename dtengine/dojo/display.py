"""Shows a session as one screen on a terminal, or else prints the grade after each save."""

from rich.console import Console
from rich.live import Live

from dtengine.dojo.grade_text import grade_text
from dtengine.dojo.keyboard import reading_keys
from dtengine.dojo.screen import screen
from dtengine.dojo.session import Session
from dtengine.text import printable


def display(session: Session) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    with reading_keys(session.press), session:
        if console.is_terminal and not console.is_dumb_terminal:
            _show_screen(session, console)
        else:
            _print_grades(session, console)


def _show_screen(session: Session, console: Console) -> None:
    shown = None
    with Live(console=console, screen=True, auto_refresh=False) as live:
        while session.wait(console.bell):
            text = screen(console, session.grade, session.turns, session.help)
            if (text, console.size) != shown:
                live.update(text, refresh=True)
                shown = text, console.size


def _print_grades(session: Session, console: Console) -> None:
    shown = None
    while session.wait(console.bell):
        if session.grade.is_final and (session.grade, session.help) != shown:
            print(printable(grade_text(session.grade, session.help)), end="\n\n", flush=True)
        shown = session.grade, session.help

"""Showing a session: as one screen on a terminal, or else as a verdict after each save."""

from rich.console import Console
from rich.live import Live

from dtengine.dojo.keyboard import listening
from dtengine.dojo.screen import screen
from dtengine.dojo.session import Session
from dtengine.dojo.wording import standing_text
from dtengine.text import printable


def display(session: Session) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    with listening(session.press):
        if console.is_terminal and not console.is_dumb_terminal:
            _on_screen(session, console)
        else:
            _in_lines(session, console)


def _on_screen(session: Session, console: Console) -> None:
    shown: object = None

    def show() -> None:
        nonlocal shown
        text = screen(console, session.standing, session.turns, session.help)
        if (text, console.size) != shown:
            live.update(text, refresh=True)
            shown = text, console.size

    with Live(console=console, screen=True, auto_refresh=False) as live:
        session.run(show, console.bell)


def _in_lines(session: Session, console: Console) -> None:
    shown: object = None

    def show() -> None:
        nonlocal shown
        if session.standing.is_final and (session.standing, session.help) != shown:
            print(printable(standing_text(session.standing, session.help)), end="\n\n", flush=True)
        shown = session.standing, session.help

    session.run(show, console.bell)

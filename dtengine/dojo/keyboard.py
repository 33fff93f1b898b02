"""Reads keys as they are pressed, with no Enter and no echo."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from dtengine.judge.adapters import in_background


@contextmanager
def reading_keys(pressed: Callable[[str], None]) -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
    elif sys.platform == "win32":
        in_background(_listen, click.getchar, pressed)
        yield
    else:
        import termios
        import tty

        settings = termios.tcgetattr(terminal := sys.stdin.fileno())
        try:
            tty.setcbreak(terminal)
            in_background(_listen, lambda: os.read(terminal, 32).decode(errors="replace"), pressed)
            yield
        finally:
            with suppress(termios.error):  # the terminal may be gone
                termios.tcsetattr(terminal, termios.TCSADRAIN, settings)


def _listen(read: Callable[[], str], pressed: Callable[[str], None]) -> None:
    with suppress(OSError):
        while typed := read():
            # Ignore escape sequences: those of Home and the function keys end in a letter.
            for key in "" if typed.startswith("\x1b") else typed.lower():
                pressed(key)

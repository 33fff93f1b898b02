"""Reads keys as they are pressed, with no Enter and no echo."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from dtengine.judge.adapters import in_background

# What Home, an arrow or a function key begins with. It ends in a letter, which is no key press.
_SPECIAL = (b"\x1b", b"\x00", b"\xe0")


@contextmanager
def reading_keys(pressed: Callable[[str], None]) -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
    elif sys.platform == "win32":
        import msvcrt

        def read() -> bytes:
            """It polls, since a waiting `getch` would take Ctrl-C for a key."""
            while not msvcrt.kbhit():
                time.sleep(0.03)
            return b"".join(msvcrt.getch() for _key in iter(msvcrt.kbhit, 0))

        in_background(_listen, read, pressed)
        yield
    else:
        import termios
        import tty

        settings = termios.tcgetattr(terminal := sys.stdin.fileno())
        try:
            tty.setcbreak(terminal)
            in_background(_listen, lambda: os.read(terminal, 32), pressed)
            yield
        finally:
            with suppress(termios.error):  # the terminal may be gone
                termios.tcsetattr(terminal, termios.TCSADRAIN, settings)


def _listen(read: Callable[[], bytes], pressed: Callable[[str], None]) -> None:
    with suppress(OSError):
        while typed := read():
            for key in b"" if typed.startswith(_SPECIAL) else typed.lower():
                pressed(chr(key))

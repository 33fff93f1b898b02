"""What an empty condition means in a sheet that does not say so itself.

Like the language, it is a context variable: it must also reach a table's feeders, an older
revision, and the text that an edit reads back.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dtengine.errors import DtengineError
from dtengine.i18n import _

BLANKS = ("any", "above")

Chooser = Callable[[str], str]  # from a file's name to one of BLANKS, or to an empty text

chooser: ContextVar[Chooser | None] = ContextVar("blank", default=None)


def blank_in(file: str) -> str:
    choose = chooser.get()
    return choose(file) if choose else ""


@contextmanager
def reading_blanks(blank: str | Chooser | None) -> Iterator[None]:
    """With None, an earlier choice stays."""
    if isinstance(blank, str) and blank not in BLANKS:
        raise DtengineError(_("`blank` takes `any` or `above`, and not `{word}`", word=blank))
    token = chooser.set((lambda _file: blank) if isinstance(blank, str) else blank or chooser.get())
    try:
        yield
    finally:
        chooser.reset(token)

"""Translation. Messages are whole English sentences with {named} values."""

import gettext
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "pt", "es")

# A context variable, since the workbench answers each request in that request's language.
_language = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


def locale_language() -> str:
    """The language that the environment asks for, or English if we do not speak it."""
    names = ("LC_ALL", "LC_MESSAGES", "LANG")
    locale = next((os.environ[name] for name in names if os.environ.get(name)), "")
    if sys.platform == "win32" and not locale:  # Windows keeps it in its own settings
        from ctypes import windll
        from locale import windows_locale

        locale = windows_locale.get(windll.kernel32.GetUserDefaultUILanguage() & 0xFFFF, "")
    wanted = [name[:2].lower() for name in (*os.environ.get("LANGUAGE", "").split(":"), locale)]
    return next((code for code in wanted if code in LANGUAGES), "en")


def speak(code: str) -> None:
    _language.set(code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    folder = Path(__file__).with_name("locale")
    return gettext.translation("dtengine", folder, [code], fallback=True)


def _(message: str, /, **values: object) -> str:
    return _catalogue(language()).gettext(message).format(**values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """The form of a message that suits `n`, which the message can show as {n}."""
    return _catalogue(language()).ngettext(one, many, n).format(n=n, **values)


def N_(message: str) -> str:
    """Marks a message in a constant, to be translated with `_` where it is shown."""
    return message


def in_our_language(message: str, meanings: Mapping[str, str]) -> str:
    """A parser's own message is English. `meanings` has ours, by a pattern that finds it."""
    if language() == "en":
        return message
    for pattern, meaning in meanings.items():
        if found := re.search(pattern, message):
            return _(meaning, **found.groupdict())
    return _("the syntax is wrong here")

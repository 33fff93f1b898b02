"""Whose fault an error is: the solution's, or that of how and where we run it."""

import re

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.judge.solution import CannotCallError, MismatchError, SolutionError
from dtengine.position import Position
from dtengine.text import excerpt

MISSING_LIBRARY = re.compile(
    r"ModuleNotFoundError|ImportError|LoadError|Cannot find (module|package)"
    r"|Failed opening required|(Class|Interface|Trait) \S+ not found|Could not find or load main"
)
_MISSING_SETUP = re.compile(
    r"FileNotFound|ENOENT|KeyError|Connection|uninitialized constant|is not defined|for main:"
)
_IS_SCRIPT = re.compile(r"stdin|argv|argf|readFileSync\(0|\b(gets|readlines?)\b", re.IGNORECASE)
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError", "ParseError")
_TYPE_ERRORS = re.compile(
    r"(Type|Attribute|NoMethod|Argument(Count)?)Error|Error: Call to a member|.* values to unpack"
)
# An index past the end gives a null in most languages, and so a type error that is a plain bug.
_OF_NULL = re.compile(r"NoneType|\bnil\b|NilClass|\bnull\b|of undefined")


def load_error(kind: str, text: str, where: Position, source: str) -> DtengineError:
    error = _error_text(kind, text)
    is_syntax = kind in _SYNTAX_ERRORS and "JSON" not in text
    if MISSING_LIBRARY.search(error) or _MISSING_SETUP.search(error):
        return _missing(error, where)
    if kind in ("SystemExit", "EOFError") or (_IS_SCRIPT.search(source) and not is_syntax):
        message = _(
            "the file exits or reads input as it loads ({error}); do that only when it is the main"
            ' program, as under `if __name__ == "__main__":`, or judge it as a command',
            error=error,
        )
        return CannotCallError(message, where)
    return SolutionError(_("the file does not load: {error}", error=error), where)


def call_error(kind: str, text: str, where: Position) -> DtengineError:
    error = _error_text(kind, text)
    if kind == "Unfit":
        message = _("the table's inputs cannot be given as `{type}`", type=excerpt(text, 200))
        return CannotCallError(message, where)
    if MISSING_LIBRARY.search(error):
        return _missing(error, where)
    if kind == "SystemExit":
        return SolutionError(_("exits instead of returning an answer"), where)
    is_mismatch = _TYPE_ERRORS.match(error) and not _OF_NULL.search(text)
    family = MismatchError if is_mismatch else SolutionError
    return family(_("raises {error}", error=error), where)


def _missing(error: str, where: Position) -> CannotCallError:
    message = _("the file needs something that is not here: {error}", error=error)
    return CannotCallError(message, where)


def _error_text(kind: str, text: str) -> str:
    return f"{kind}: {excerpt(' '.join(text.split()), 200)}" if text else kind

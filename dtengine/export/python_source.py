"""Pieces of Python source: names, constants and helpers. A table's text goes in through `repr`."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from dtengine import feel
from dtengine.errors import TableError
from dtengine.feel import Expr, Literal, Months, Value
from dtengine.i18n import _
from dtengine.text import excerpt


def _library() -> dict[str, str]:
    """The source of each import and helper, by the name that it defines."""
    text, found = Path(__file__).with_name("python_helpers.py.txt").read_text("utf-8"), {}
    for node in ast.parse(text).body:
        match node:
            case (
                ast.FunctionDef(name)
                | ast.Assign([ast.Name(name)])
                | ast.Import([ast.alias(name)])
                | ast.ImportFrom(names=[ast.alias(name)])
            ):
                found[name] = ast.get_source_segment(text, node) or ""
    return found


_LIBRARY = _library()
_RESERVED = {"abs", "min", "max", "sum", "len", "str", "round", "dict", "hits", "ValueError"}
_RESERVED |= {"math", "datetime", "Fraction", "zoneinfo", "Months", "__debug__"}
_GENERATED = re.compile(r"_(part|apply|fits)\d+")  # the names that `Translator` makes


def identifier(words: str, taken: Collection[str]) -> str:
    letters = (c if f"a{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", words))
    name = re.sub(" +", "_", "".join(letters).strip()) or "value"
    name = name if name.isidentifier() else f"n{name}"
    while _is_reserved(name) or name in taken:
        name += "_"
    return name


def _is_reserved(name: str) -> bool:
    is_helper = name.startswith("_") and (name in _LIBRARY or _GENERATED.fullmatch(name))
    return keyword.iskeyword(name) or name in _RESERVED or bool(is_helper)


def constant(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(constant, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {constant(entry)}' for key, entry in value.items())}}}"
    if value is None or isinstance(value, int | str | date | time | timedelta | Months):
        return f"({value!r})"
    if not isinstance(value, Decimal | Fraction):
        raise unwritable(Literal(value))
    return f"Fraction({str(value) if '/' in str(value) else feel.as_text(value)!r})"


def unwritable(expr: Expr) -> TableError:
    return TableError(_("`{text}` has no plain Python spelling", text=excerpt(feel.unparse(expr))))


def tidied(source: str) -> str:
    """Without the brackets that were put around everything to be safe."""
    return ast.unparse(ast.parse(source, mode="eval"))


def is_choice(source: str) -> bool:
    node = ast.parse(source, mode="eval").body
    return isinstance(node, ast.IfExp) or (
        isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
    )


def global_names(source: str) -> set[str]:
    """The names that the source's functions take from outside themselves."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own


def needed_by(sources: Collection[str], more: Mapping[str, str]) -> list[str]:
    """The imports and helpers that the sources need, from the library and from `more`."""
    library, used, pending = {**_LIBRARY, **more}, set[str](), list(sources)
    while pending:
        new = (global_names(pending.pop()) & library.keys()) - used
        used |= new
        pending += (library[name] for name in new)
    return [source for name, source in library.items() if name in used]

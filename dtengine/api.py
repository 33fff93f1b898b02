"""The commands `convert`, `simplify`, `complete` and `diff`, as the functions of docs/python.md."""

import typing
import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any, overload

from dtengine.analysis import diff as comparing
from dtengine.analysis import rewrite
from dtengine.errors import TableError
from dtengine.feel import to_python
from dtengine.formats import FORMATS, READ_ONLY, read_model, reading_blanks
from dtengine.formats.common import NO_FILES
from dtengine.i18n import _
from dtengine.model import WHOLE, Table, with_feeders
from dtengine.text import with_suggestion

_SOURCE_CODE = ("python", "golly")  # it cannot be read back


class LossWarning(UserWarning):
    """The result lacks something that the table had."""


@dataclass(frozen=True)
class Comparison:
    equal: bool | None  # None if that is undecided
    examples: tuple[dict[str, Any], ...]  # inputs that the tables decide differently
    reason: str  # where no example is needed, or none was found
    assumptions: tuple[str, ...]

    def __bool__(self) -> bool:
        """`if diff(a, b)` could mean either, and would hide the undecided."""
        raise TypeError(_("a comparison is neither true nor false; use its `equal`"))


def loads(
    text: str | bytes,
    format: str | None = None,
    *,
    name: str | None = None,
    otherwise: str | None = None,
    blank: str | None = None,
) -> Table:
    """As `load`, for a file's content. With no `format`, the content shows which it has.

    `name` chooses one of several tables. Without it, one must be fed by all the others.
    """
    formats = FORMATS | READ_ONLY
    file = "<text>" + (formats[_known(format, [*formats])].suffixes[0] if format else "")
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    with reading_blanks(blank):
        model = read_model(data, file, otherwise if name else None, NO_FILES, name)
    if name:
        return model.find(name).require_table()
    if model.response and model.decisions[1:] and otherwise is None:
        return model.response.require_table()
    tables = [decision.require_table() for decision in model.decisions]
    fed = {required.source for table in tables for required in table.requires.values()}
    last = [table for table in tables if table not in fed]
    last = [table for table in last if table.name == WHOLE] or last  # as `dumps` writes a graph
    if len(last) != 1:
        message = _(
            "this holds {count} tables ({names}); choose one with `name`",
            count=len(tables),
            names=", ".join(table.name for table in tables),
        )
        raise TableError(message)
    if otherwise is None:
        return last[0]
    return loads(
        text, format, name=str(tables.index(last[0]) + 1), otherwise=otherwise, blank=blank
    )


@overload
def dumps(table: Table, format: typing.Literal["xlsx"]) -> bytes: ...  # type: ignore[overload-overlap]
@overload
def dumps(table: Table, format: str = "yaml") -> str: ...
def dumps(table: Table, format: str = "yaml") -> str | bytes:
    """The table, with those that feed it. A LossWarning names each thing that is left out."""
    if (format := _known(format, [*FORMATS, *_SOURCE_CODE])) in _SOURCE_CODE:
        return str(import_module(f"dtengine.export.{format}").write([table]))
    tables = with_feeders(table)[::-1]
    content = FORMATS[format].write(tables)
    for loss in FORMATS[format].losses(tables):
        warnings.warn(loss, LossWarning, stacklevel=2)
    return content


def simplify(table: Table) -> Table:
    """A smaller table, proved to decide the same."""
    return rewrite.simplify(table).table


def complete(table: Table) -> Table:
    """The table with its impossible and missing rows worked out."""
    completed, refuted = rewrite.complete(table)
    for row in refuted:
        cause = _("row {n} was called impossible, but it can happen, so it is gone", n=row.number)
        warnings.warn(cause, LossWarning, stacklevel=2)
    return completed


def diff(table: Table, other: Table) -> Comparison:
    """Proves that two tables decide every input the same, or gives inputs where they do not."""
    found = comparing.diff(table, other)
    examples = tuple(to_python(dict(difference.example)) for difference in found.differences)
    return Comparison(found.equal, examples, found.mismatch, found.assumptions)


def _known(format: str, names: list[str]) -> str:
    if format.lower() not in names:
        message = _(
            "`{format}` is not one of the formats {names}", format=format, names=", ".join(names)
        )
        raise TableError(with_suggestion(message, format, names))
    return format.lower()

"""What the Tab key offers for an argument that names a file, or something that we ship."""

import glob
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from dtengine.formats import shipped_tables

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class FileOrName(click.types.StringParamType):
    """The parameter's metavar says which names it takes: TABLE, GRID or KATA."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        names = [name for name in _shipped(param.metavar or "") if name.startswith(incomplete)]
        # A shell offers either our names or its files. The user's own files come first.
        if names and not glob.glob(glob.escape(incomplete) + "*"):  # noqa: PTH207
            return [CompletionItem(name) for name in names]
        return [CompletionItem(incomplete, type="file")]


def _shipped(metavar: str) -> Iterable[str]:
    if "GRID" in metavar:
        from dtengine.grid import shipped_patterns

        return shipped_patterns()
    if "KATA" in metavar:
        from dtengine.dojo import katas

        return katas()
    return shipped_tables() if "TABLE" in metavar else ()

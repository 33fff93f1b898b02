from collections.abc import Mapping

from dtengine.cli.common.options import subcommand
from dtengine.cli.common.output import echo
from dtengine.dojo import katas
from dtengine.formats import load_all, shipped_tables
from dtengine.grid import pattern_description, shipped_patterns
from dtengine.i18n import _, ngettext
from dtengine.model import Table


@subcommand("list", "")
def command() -> None:
    """Show the tables, patterns and katas that come with dtengine."""
    tables = {name: _described(load_all(path)) for name, path in shipped_tables().items()}
    _section(_("Tables"), tables)
    echo()
    _section(
        _("Patterns"),
        {name: pattern_description(path) for name, path in shipped_patterns().items()},
    )
    echo()
    _section(_("Katas"), katas())


def _described(tables: list[Table]) -> str:
    if len(tables) > 1:
        return ", ".join(f"::{table.name}" for table in tables)
    (table,) = tables
    rows = ngettext("{n} row", "{n} rows", len(table.rows))
    states = [f"{state.name} {state.symbol}" for state in table.grid.states] if table.grid else []
    return "; ".join(filter(None, [rows, ", ".join(states)]))


def _section(title: str, entries: Mapping[str, str]) -> None:
    echo(title)
    width = max(map(len, entries))
    for name, about in entries.items():
        echo(f"  {name:{width}}  {about}".rstrip())

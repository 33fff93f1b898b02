"""What `complete` and `simplify` did, in words."""

from dtengine.analysis.rewrite import Completed, Simplified
from dtengine.i18n import _
from dtengine.model import Rule, Table


def completed_text(old: Table, result: Completed) -> str:
    new, refuted = result
    return _(
        "rows added: {impossible} impossible, {missing} missing",
        impossible=len(new.impossible) - len(old.impossible) + len(refuted),
        missing=len(new.missing) - len(old.missing),
    )


def refuted_text(row: Rule) -> str:
    return _("row {n} was called impossible, but it can happen, so it is gone", n=row.number)


def simplified_text(old: Table, result: Simplified) -> str:
    sizes = _(
        "rows: {rows} -> {new_rows}; columns: {columns} -> {new_columns}",
        rows=len(old.rows),
        new_rows=len(result.table.rows),
        columns=len(old.conditions),
        new_columns=len(result.table.conditions),
    )
    if result.is_minimum:
        return _("{sizes}; proved equal, and the minimum", sizes=sizes)
    return _("{sizes}; proved equal, though a smaller one may exist", sizes=sizes)

"""Putting a new table in its file. The new text is read back, and proved to mean the same."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dtengine.analysis import Progress
from dtengine.analysis.diff import diff
from dtengine.errors import DtengineError, TableError
from dtengine.formats import format_of, read_model
from dtengine.formats.common import DISK, Files
from dtengine.formats.common.changes import Changes
from dtengine.i18n import _
from dtengine.model import Decision, Domain, Model, Table
from dtengine.position import Position


class Edited(NamedTuple):
    content: bytes
    table: Table  # as it is read back
    losses: list[str]  # what the file said, and says no longer


def edit(
    content: bytes,
    file: str,
    number: int,
    new: Table,
    progress: Progress | None = None,
    files: Files = DISK,
) -> Edited:
    """Puts `new` in place of the file's table of that number, which counts from 0.

    Raises TableError if that cannot be done safely.
    """
    format = format_of(file, content)
    model, document = read_model(content, file, files=files), format.read(content, file)
    old = model.decisions[number].require_table()
    if old.otherwise and not new.otherwise and len(new.missing) == len(old.missing):
        new = replace(new, otherwise=old.otherwise)  # no input reaches it, so no row replaces it

    def attempt(changes: Changes) -> Edited:
        edited = format.edit(document, changes)
        table = read_back(read_model(edited, file, files=files), model, number)
        if (domains := _changed_domains(old, table)) and not changes.domains:
            return attempt(replace(changes, domains=domains))
        # Without its neighbours, a sheet's column of labels can become an input.
        has_new_inputs = table.inputs.keys() - old.inputs.keys() - new.inputs.keys()
        if domains or has_new_inputs or not diff(new, table, progress, isolated=True).equal:
            raise TableError(_("the new text could not be proved to mean the same"))
        return Edited(edited, table, [*_losses(old, table)])

    changes = replace(Changes.between(number, old, new), files=files)
    if changes.is_empty:
        return Edited(content, old, [])
    try:
        if changes.dropped:
            # A column that is all `-` may have to stay, as when it declares an action's values.
            with suppress(TableError):
                return attempt(changes)
        return attempt(replace(changes, dropped=()))
    except TableError as error:
        message = _(
            "`{name}` cannot be edited safely, so the file is unchanged: {cause}; write the"
            " table to another file with -o",
            name=old.name,
            cause=error.message,
        )
        raise TableError(message, old.position) from None


def _losses(old: Table, new: Table) -> Iterator[str]:
    def warning(position: Position, message: str) -> str:
        return f"{position}: " + _("warning: {message}", message=message)

    notes = "\n".join({row.note for row in new.rows})
    for row in old.rows:
        if not all(part in notes for part in row.note.split("; ")):
            message = _("row {n} is gone, and so is its note: {note}", n=row.number, note=row.note)
            yield warning(row.position, message)
    for name in (name for name in old.inputs if name not in new.inputs):
        yield warning(old.position, _("`{name}` is no longer an input", name=name))
    was, now = old.otherwise, new.otherwise
    if was and now and was.assignments != now.assignments:
        message = _("`otherwise` was `{old}`, and is now `{new}`", old=was.text, new=now.text)
        yield warning(old.position, message)


def read_back(new: Model, old: Model, number: int) -> Table:
    before, after = (
        [_summary(d) for at, d in enumerate(m.decisions) if at != number] for m in (old, new)
    )
    if before != after or len(old.decisions) != len(new.decisions):
        raise TableError(_("the file's other tables would change too"))
    return new.decisions[number].require_table()


def _summary(decision: Decision) -> object:
    name, table = decision
    if isinstance(table, DtengineError):
        return name
    rows = [
        (row.section, [cell.text for cell in row.cells], row.action and row.action.text)
        for row in table.rows
    ]
    return name, table.hit, rows, table.otherwise and table.otherwise.text


def _changed_domains(old: Table, new: Table) -> dict[str, Domain]:
    """A domain that is inferred from the cells can change with them."""
    pairs = ((old.inputs, new.inputs), (old.outputs, new.outputs))
    return {
        name: domain
        for before, after in pairs
        for name, domain in before.items()
        if name in after and _values(domain, old) != _values(after[name], old)
    }


def _values(domain: Domain, table: Table) -> object:
    nullable = domain.nullable or table.dialect.null_inputs
    return domain.kind, domain.whole, nullable, frozenset(domain.listed) or domain.test

"""A model: the named decisions of one file. A lone table is a model of one."""

from typing import NamedTuple

from dtengine.errors import DtengineError, TableError
from dtengine.i18n import _
from dtengine.model.table import Table
from dtengine.position import Position
from dtengine.records import record
from dtengine.text import normalize


class Decision(NamedTuple):
    """A decision that cannot be read has its error, so that it hides none of the others."""

    name: str
    table: Table | DtengineError

    def require_table(self) -> Table:
        if isinstance(self.table, DtengineError):
            raise self.table
        return self.table


@record
class Model:
    """Each table knows the decisions that feed it, in `Table.requires`."""

    file: str
    decisions: tuple[Decision, ...]
    services: tuple[Decision, ...] = ()  # DMN's decision services, which have no rules of their own

    def find(self, choice: str) -> Decision:
        """The decision with this name, or this number."""
        numbered = {str(number): each for number, each in enumerate(self.decisions, 1)}
        named = [each for each in self.decisions if normalize(each.name) == normalize(choice)]
        named = named or [each for each in self.services if each.name == choice]
        if choice in numbered or len(named) == 1:
            return numbered.get(choice) or named[0]
        choices = ", ".join(f"{number} ({each.name})" for number, each in numbered.items())
        message = _(
            "`{choice}` does not name one table; there are {choices}",
            choice=choice,
            choices=choices,
        )
        raise TableError(message, Position(self.file))

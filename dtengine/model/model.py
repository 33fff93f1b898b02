"""A model: the named decisions of one file. A lone table is a model of one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dtengine.errors import DtengineError, TableError, located
from dtengine.i18n import _
from dtengine.model.table import Table
from dtengine.position import Position
from dtengine.records import record
from dtengine.text import normalize

WHOLE = "response"  # the service that a file stands for where one table is wanted, as JDM's do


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
    other_files: tuple[Path, ...] = ()  # where its feeders and imports are, or were looked for

    @property
    def response(self) -> Decision | None:
        """What the whole file answers, if its format has such a thing."""
        return next((each for each in self.services if each.name == WHOLE), None)

    def find(self, choice: str) -> Decision:
        """The decision with this name, or this number."""
        names = [each.name for each in self.decisions]
        services = [each for each in self.services if each.name == choice]
        if len(services) == 1 and normalize(choice) not in map(normalize, names):
            return services[0]
        with located(Position(self.file)):
            return self.decisions[place_of(choice, names)]


def place_of(choice: str, names: Sequence[str]) -> int:
    """Counted from 0, for a choice that is one of the names, or a number from 1."""
    numbered = {str(place + 1): place for place in range(len(names))}
    named = [place for place, name in enumerate(names) if normalize(name) == normalize(choice)]
    if choice in numbered or len(named) == 1:
        return numbered[choice] if choice in numbered else named[0]
    choices = ", ".join(f"{number} ({names[place]})" for number, place in numbered.items())
    message = _(
        "`{choice}` does not name one table; there are {choices}", choice=choice, choices=choices
    )
    raise TableError(message)


def circle_error(names: Sequence[str], position: Position) -> TableError:
    """For decisions of which each needs the next, and the last needs the first."""
    circle = " -> ".join([*names, names[0]])
    message = _("`{name}` depends on itself: {circle}", name=names[0], circle=circle)
    return TableError(message, position)

"""A grid table for Golly: as a `.rule` file, and as a rule string where one says the same."""

import re
from collections.abc import Sequence
from functools import cache
from operator import add

from dtengine.errors import TableError
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.runtime.transitions import Transitions, transitions
from dtengine.text import normalize


def write(tables: Sequence[Table]) -> str:
    table, *others = tables
    if others:
        raise TableError(_("a Golly rule holds one table; choose it, as in `FILE::1`"))
    cases = transitions(table)
    if cases.has_coin:
        raise TableError(
            _("Golly has no chance, so it cannot run a table with `coin`"), table.position
        )
    if cases.has_spontaneous_birth:
        message = _("Golly's rule files cannot bring to life an empty cell with no neighbours")
        raise TableError(message, table.position)
    name, states, nodes = file_name(table), cases.spec.states, _tree(cases)
    return f"""@RULE {name}

Written by dtengine from a decision table. Golly finds it under the name {name}.rule.

@TREE

num_states={len(states)}
num_neighbors={len(cases.spec.offsets)}
num_nodes={len(nodes)}
{_lines(nodes)}
@NAMES

{_lines([(number, *state.name.split()) for number, state in enumerate(states)])}"""


def file_name(table: Table) -> str:
    """A name that Golly accepts, and does not take for a rule string."""
    name = "-".join(re.findall(r"[a-z0-9]+", normalize(table.name)))
    return name if re.match(r"(?!bs|sb)[a-z]{2}", name) else f"table-{name}".rstrip("-")


def rule_string(cases: Transitions) -> str | None:
    """Such as `B3/S23`, or `345/2/4` for Generations; None if no such string fits the table."""
    size, most = len(cases.spec.states), len(cases.spec.offsets)
    if cases.has_coin or (size > 2 and set(cases.count_names) - {cases.spec.counts[1]}):
        return None
    counts = [cases.counts([1] * n + [0] * (most - n)) for n in range(most + 1)]
    after = [[cases.next_states[state, *each] for each in counts] for state in range(size)]
    allowed = [{0, 1}, {1, 2 % size}, *({(state + 1) % size} for state in range(2, size))]
    if any(set(states) - possible for states, possible in zip(after, allowed, strict=True)):
        return None
    birth, survival = ("".join(str(n) for n, s in enumerate(row) if s == 1) for row in after[:2])
    text = f"B{birth}/S{survival}" if size == 2 else f"{survival}/{birth}/{size}"
    return text + "V" * (most == 4)


def _tree(cases: Transitions) -> list[tuple[int, ...]]:
    """Golly asks for each neighbour in turn, and last for the cell. The root comes last.

    Only the counts so far matter on the way down, so few nodes differ.
    """
    numbers: dict[tuple[int, ...], int] = {}
    states = range(len(cases.spec.states))
    adds = [cases.counts([state]) for state in states]

    @cache
    def node(level: int, counts: tuple[int, ...]) -> int:
        if level == 1:
            branches = [cases.next_states[state, *counts] for state in states]
        else:
            branches = [node(level - 1, tuple(map(add, counts, more))) for more in adds]
        return numbers.setdefault((level, *branches), len(numbers))

    node(len(cases.spec.offsets) + 1, cases.counts([]))
    return list(numbers)


def _lines(rows: Sequence[Sequence[object]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)

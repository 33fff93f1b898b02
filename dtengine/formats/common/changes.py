"""What must change in a file, so that it holds a new table in place of an old one."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import chain, islice
from typing import NamedTuple

from dtengine.feel import ANYTHING, Unsupported
from dtengine.formats.common.files import DISK, Files
from dtengine.model import DASH, Action, Domain, HitPolicy, Rule, Section, Table

_MOST_COMPARED = 50  # old rows, for each changed one


class Verbatim(Unsupported):
    """A cell or an outcome that a person has typed. It is written as it is, and then read."""


class RowChange(NamedTuple):
    rule: Rule  # as it is to be, with a cell for each old column
    old: Rule | None  # the row that it was, whose id, label and note it keeps
    stays: bool = False  # it is not moved

    @property
    def is_same(self) -> bool:
        return self.rule is self.old

    def changes_outcome(self, output: str) -> bool:
        new, old = self.rule.action, self.old and self.old.action
        return bool(new and (not old or new.expr(output) != old.expr(output)))

    def then_and_note(self) -> list[tuple[str, str]]:
        """Those of the two that the row has, as YAML and XML name them."""
        rule = self.rule
        then = rule.action.text if rule.action else "?" * (rule.section is Section.MISSING)
        return [(key, text) for key, text in (("then", then), ("note", rule.note)) if text]


@dataclass(frozen=True)
class Changes:
    number: int  # of the table in its file, from 0
    old: Table
    new: Table
    rows: tuple[RowChange, ...]
    dropped: tuple[int, ...] = ()  # columns
    domains: Mapping[str, Domain] = field(default_factory=dict)  # that the file must now declare
    files: Files = DISK  # where the other files are that this one names
    by_hand: bool = False  # a person asked for just this, so it may change what the table means

    @classmethod
    def between(cls, number: int, old: Table, new: Table) -> "Changes":
        """The new table has the old one's columns, or some of them."""
        remaining = iter(enumerate(old.conditions))
        kept = [next(at for at, c in remaining if c == condition) for condition in new.conditions]
        columns = range(len(old.conditions))

        def widened(rule: Rule) -> Rule:
            cells = dict(zip(kept, rule.cells, strict=True))
            return replace(rule, cells=tuple(cells.get(at, DASH) for at in columns))

        rows = _paired(old, [*map(widened, new.rows)])
        placed = (row for section in Section for row in _placed(rows, section, old.hit))
        return cls(number, old, new, tuple(placed), tuple(at for at in columns if at not in kept))

    @property
    def kept(self) -> list[int]:
        return [at for at in range(len(self.old.conditions)) if at not in self.dropped]

    @property
    def removed(self) -> list[Rule]:
        """The old rows that leave their place, those that move included."""
        staying = {row.old.number for row in self.rows if row.old and row.stays}
        return [rule for rule in self.old.rows if rule.number not in staying]

    @property
    def changes_otherwise(self) -> bool:
        return _outcome(self.old, self.old.otherwise) != _outcome(self.old, self.new.otherwise)

    @property
    def is_empty(self) -> bool:
        is_same = all(row.is_same and row.stays for row in self.rows)
        return is_same and not (self.removed or self.dropped or self.changes_otherwise)

    def section(self, section: Section) -> list[RowChange]:
        return [row for row in self.rows if row.rule.section is section]


def _outcome(table: Table, action: Action | None) -> object:
    if not action:
        return None
    others = action.assignments.keys() - table.outputs.keys()
    return tuple(map(action.expr, (*table.outputs, *others)))


def _paired(table: Table, rules: list[Rule]) -> list[RowChange]:
    """Each new rule, with the old row that says the same, or else the one that it is most like."""

    def meaning(rule: Rule) -> object:
        return rule.section, tuple(cell.test for cell in rule.cells), _outcome(table, rule.action)

    unpaired: dict[object, deque[Rule]] = defaultdict(deque)
    for old in table.rows:
        unpaired[meaning(old)].append(old)
    same = [rows.popleft() if (rows := unpaired[meaning(rule)]) else None for rule in rules]
    by_outcome: dict[object, list[Rule]] = defaultdict(list)
    for old in sorted(chain(*unpaired.values()), key=lambda old: old.number):
        by_outcome[_outcome(table, old.action)] += [old] if old.action else []
    return [
        RowChange(old, old) if old else _most_like(rule, by_outcome[_outcome(table, rule.action)])
        for rule, old in zip(rules, same, strict=True)
    ]


def _most_like(rule: Rule, candidates: list[Rule]) -> RowChange:
    """Takes one of the candidates, if there is any. What is the same keeps its spelling."""

    def likeness(old: Rule) -> tuple[int, bool]:
        pairs = zip(old.cells, rule.cells, strict=True)
        return sum(new.test in (was.test, ANYTHING) for was, new in pairs), is_own(old)

    def is_own(old: Rule) -> bool:
        return bool(old.action and rule.action and old.action.position == rule.action.position)

    if not candidates:
        return RowChange(rule, None)
    old = max([*islice(filter(is_own, candidates), 1), *candidates[:_MOST_COMPARED]], key=likeness)
    candidates.remove(old)
    pairs = zip(old.cells, rule.cells, strict=True)
    cells = tuple(was if was.test == new.test else new for was, new in pairs)
    others = (note for note in rule.note.split("; ") if note not in old.note.split("; "))
    note = "; ".join(filter(None, (old.note, *others)))
    return RowChange(replace(old, section=rule.section, cells=cells, note=note), old)


def _placed(rows: list[RowChange], section: Section, hit: HitPolicy) -> list[RowChange]:
    """The section's rows in their new order. As many as possible stay where they are."""

    def place(row: RowChange) -> float:
        return row.old.number if row.old and row.old.section is section else math.inf

    rows = [row for row in rows if row.rule.section is section]
    is_aggregate = hit.returns_many and not hit.returns_lists
    if section is not Section.RULES or hit.must_agree or is_aggregate:  # the order has no meaning
        rows.sort(key=place)
    places = [place(row) for row in rows if place(row) != math.inf]
    matches = SequenceMatcher(None, places, sorted(places), autojunk=False).get_matching_blocks()
    staying = {at for start, _other, size in matches for at in places[start : start + size]}
    return [row._replace(stays=place(row) in staying) for row in rows]

"""Pairing the decisions of two versions, and saying what became of each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from dtengine.analysis import Progress
from dtengine.analysis.diff import Comparison, diff
from dtengine.errors import DtengineError
from dtengine.model import Model, Table, with_feeders
from dtengine.text import normalize


class Outcome(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    EQUAL = "equal"


@dataclass(frozen=True, eq=False)
class Version:
    """A decision, on one side. A file that cannot be read at all is one, with no name."""

    file: str
    name: str
    table: Table | DtengineError

    @property
    def key(self) -> str:
        """A table that is named after its file, as in `prices-2`, goes by its number."""
        number = self.name.removeprefix(f"{PurePath(self.file).stem.strip('<>')}-")
        return number if number.isdigit() else normalize(self.name)


class Change(NamedTuple):
    before: Version | None
    after: Version | None
    comparison: Comparison | None = None
    is_renamed: bool = False  # or moved to another file

    @property
    def errors(self) -> list[DtengineError]:
        sides = filter(None, (self.before, self.after))
        return [side.table for side in sides if isinstance(side.table, DtengineError)]

    @property
    def outcome(self) -> Outcome:
        if self.errors:
            return Outcome.UNREADABLE
        if not self.comparison:
            return Outcome.ADDED if self.after else Outcome.REMOVED
        outcomes = {True: Outcome.EQUAL, False: Outcome.CHANGED, None: Outcome.UNDECIDED}
        return outcomes[self.comparison.equal]


Versions = Sequence[Version]  # those of one file
Pair = tuple[Version, Version]
Compare = Callable[[Version, Version], Comparison | None]


def versions(model: Model) -> list[Version]:
    return [Version(model.file, name, table) for name, table in (*model.decisions, *model.services)]


def sides_of(a: Model, b: Model) -> tuple[Versions, Versions]:
    """A feeder outside a model counts too, where the other model has a decision of its name."""

    def side(own: list[Version], other: list[Version]) -> list[Version]:
        lacking = {each.key for each in other} - {each.key for each in own}
        tables = [each.table for each in own if isinstance(each.table, Table)]
        outside = with_feeders(*tables)[len(tables) :]
        feeders = (Version(table.position.file, table.name, table) for table in outside)
        return own + [each for each in feeders if each.key in lacking]

    return side(versions(a), versions(b)), side(versions(b), versions(a))


def changes_between(
    files: Sequence[tuple[Versions, Versions]], progress: Progress | None, is_history: bool
) -> list[Change]:
    """Each decision of either side is in just one change. `files` has each before and after.

    In a history, a file with another name has moved; otherwise that is to be expected.
    """

    @cache
    def compare(before: Version, after: Version) -> Comparison | None:
        if isinstance(before.table, Table) and isinstance(after.table, Table):
            return diff(before.table, after.table, progress)
        return None

    earlier = {after: before for sides in files for before, after in _in_one_file(*sides)}
    # Where a whole file cannot be read, nobody knows what became of its decisions.
    known = [sides for sides in files if not any(map(_is_unreadable, sides))]
    paired = {*earlier, *earlier.values()}
    gone = [each for before, _after in known for each in before if each not in paired]
    new = [each for _before, after in known for each in after if each not in paired]
    moved = {after: before for before, after in _moved(gone, new, compare)}
    removed = {*gone} - {*moved.values()}

    def change(after: Version) -> Change:
        before = earlier.get(after) or moved.get(after)
        if not before:
            return Change(None, after)
        has_moved = is_history and before.file != after.file
        return Change(before, after, compare(before, after), has_moved or before.key != after.key)

    found = []
    for before, after in files:
        if _is_unreadable(before) or _is_unreadable(after):
            found.append(Change(_as_a_whole(before), _as_a_whole(after)))
        else:
            found += [*map(change, after), *(Change(b, None) for b in before if b in removed)]
    return found


def _is_unreadable(file: Versions) -> bool:
    return len(file) == 1 and not file[0].name and isinstance(file[0].table, DtengineError)


def _as_a_whole(file: Versions) -> Version | None:
    return Version(file[0].file, "", file[0].table) if file else None


def _in_one_file(before: Versions, after: Versions) -> Iterable[Pair]:
    if len(before) == len(after) == 1:
        return [(before[0], after[0])]
    old, new = _by_key(before), _by_key(after)
    return [(old[key], new[key]) for key in new if key in old]


def _by_key(file: Versions) -> dict[Hashable, Version]:
    """Decisions with the same name are paired in order."""
    seen: Counter[str] = Counter()
    found: dict[Hashable, Version] = {}
    for each in file:
        found[each.key, seen[each.key]] = each
        seen[each.key] += 1
    return found


def _moved(gone: Versions, new: Versions, compare: Compare) -> Iterator[Pair]:
    """Pairs decisions with the same inputs and outputs: the equal ones, or the only two left."""
    groups: dict[Hashable, tuple[list[Version], list[Version]]] = {}
    for side, decisions in enumerate((gone, new)):
        for each in decisions:
            if isinstance(each.table, Table):
                groups.setdefault(_signature(each.table), ([], []))[side].append(each)
    for old, candidates in groups.values():
        for before in [*old]:
            for after in sorted(candidates, key=lambda after: after.key != before.key):
                if (comparison := compare(before, after)) and comparison.equal:
                    old.remove(before)
                    candidates.remove(after)
                    yield before, after
                    break
        if len(old) == len(candidates) == 1:
            yield old[0], candidates[0]


def _signature(table: Table) -> Hashable:
    inputs = (n for each in with_feeders(table) for n in each.inputs if n not in each.requires)
    return frozenset(inputs), frozenset(table.outputs)

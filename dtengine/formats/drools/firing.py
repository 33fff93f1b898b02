"""What Drools does where several rules match: all fire, in order, and each sets its own fields.

One of our rows gives the whole outcome. So where rules overlap, a row also says what the others
set, as in `if age > 65 then 20 else null`. Two rows then disagree only where both set one field
and nothing orders them, and every command works on the table as on any other.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, reduce
from operator import and_, or_

from dtengine.formats.drools import drl
from dtengine.formats.drools.drl import Field, JavaError, Term
from dtengine.formats.drools.rules import SheetRule, terms_of
from dtengine.formats.drools.translation import Translator, comparison, value_of

_ALL = -1  # every bit is set


class Agenda:
    """The rules in the order in which they fire: by priority, and then as in the sheet."""

    def __init__(self, rules: list[SheetRule], is_sequential: bool, translator: Translator) -> None:
        self.priority = {r: -r.row.number if is_sequential else priority(r) or 0 for r in rules}
        self.rules = sorted(rules, key=lambda rule: -self.priority[rule])
        self.place = {rule: at for at, rule in enumerate(self.rules)}
        self._touching = _touching(self.rules, translator)

    def overlapping(self, rule: SheetRule) -> Iterator[SheetRule]:
        """The other rules that may match with it, in order."""
        bits = self._touching[self.place[rule]] & ~(1 << self.place[rule])
        while bits:
            yield self.rules[(bits & -bits).bit_length() - 1]
            bits &= bits - 1

    def overlaps(self, rule: SheetRule) -> bool:
        return any(self.overlapping(rule))

    def cancelling(self, rule: SheetRule) -> list[SheetRule]:
        """The rules that keep it from firing, if they fire."""
        earlier = (r for r in self.overlapping(rule) if self.place[r] < self.place[rule])
        return [r for r in earlier if r.stops or (_group(r) and _group(r) == _group(rule))]

    @cached_property
    def fires_one(self) -> bool:
        groups = {*map(_group, self.rules)}
        return (len(groups) == 1 and all(groups)) or all(rule.stops for rule in self.rules)

    @property
    def last_wins(self) -> bool:
        """Whether each rule overwrites every field that the rules before it set."""
        fields = {frozenset(rule.sets) for rule in self.rules}
        cancels = any(rule.stops or _group(rule) for rule in self.rules)
        field = next(iter(self.rules[0].sets), None)
        return len(fields) == 1 and field is not None and not cancels and not self.has_ties(field)

    def has_ties(self, field: Field) -> bool:
        """Whether two rules of one priority may both set it."""
        pairs = ((a, b) for a in self.rules if field in a.sets for b in self.overlapping(a))
        return any(field in b.sets and self.priority[a] == self.priority[b] for a, b in pairs)

    def writers(self, rule: SheetRule, field: Field) -> list[SheetRule]:
        """Where this rule fires, the field is set by the first of these that fires too."""
        others = [other for other in self.overlapping(rule) if field in other.sets][::-1]
        if field not in rule.sets:
            return others
        return [*(r for r in others if self.priority[r] < self.priority[rule]), rule]


def priority(rule: SheetRule) -> int | None:
    """None if it is an expression."""
    text = rule.attributes.get("PRIORITY", "0")
    return int(text) if re.fullmatch(r"[-+]?\d{1,10}", text) else None


def _group(rule: SheetRule) -> str:
    return rule.attributes.get("ACTIVATION-GROUP", "")


def _touching(rules: list[SheetRule], translator: Translator) -> list[int]:
    """For each rule, those that it is not plainly apart from, as the bits of a number."""
    touching = [(1 << len(rules)) - 1] * len(rules)
    for field in translator.names:
        places, sharing = _places(field, translator), defaultdict[int, list[int]](list)
        for at, rule in enumerate(rules):
            term = drl.joined("&&", terms_of(rule.constraints))
            sharing[_passing(term, field, places)].append(at)
        sets = {values: sum(1 << at for at in ats) for values, ats in sharing.items()}
        wide = [values for values in sets if values & (values - 1)]  # single values never meet
        for values, ats in sharing.items():
            rivals = sets if values & (values - 1) else [values, *wide]
            near = sum(sets[others] for others in rivals if values & others)
            for at in ats:
                touching[at] &= near
    return touching


def _places(field: Field, translator: Translator) -> dict[drl.Constant, int]:
    """Each constant gets an odd bit, in order. The even bits are the values between them."""
    values = {}
    for _sign, constant in translator.compared[field]:
        with suppress(JavaError):
            if constant != drl.NULL:
                values[constant] = value_of(constant, translator.kinds[field])
    bits = {value: 2 << 2 * at for at, value in enumerate(sorted({*values.values()}))}
    return {constant: bits[value] for constant, value in values.items()}


def _passing(term: Term, field: Field, places: dict[drl.Constant, int]) -> int:
    """The field's values for which the term may be true."""
    if isinstance(term, drl.Operation) and term.operator in ("&&", "||"):
        sets = (_passing(part, field, places) for part in term.operands)
        return reduce(and_ if term.operator == "&&" else or_, sets)
    found = comparison(term)
    if not found or found[0] != field or found[2] not in places:
        return _ALL
    sign, bit = found[1], places[found[2]]
    below, above = bit - 1, -2 * bit
    if sign == "!=":
        return ~bit
    return below * ("<" in sign) | bit * ("=" in sign) | above * (">" in sign)

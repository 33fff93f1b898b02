"""Seeded random values, for inputs that have too many to try them all."""

import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random

from dtengine import feel
from dtengine.feel import TICKS_A_DAY, TIMELINES, Kind, Value, kind_of

_MINUTE = 60_000_000  # ticks
# How far beyond the known values we go, and in what steps. Floats hold these steps exactly.
_MARGINS: dict[Kind, tuple[int, Fraction | int]] = {
    Kind.NUMBER: (10, Fraction(1, 64)),
    Kind.DATE: (400, 1),
    Kind.MONTHS: (24, 1),
    Kind.TIME: (TICKS_A_DAY, _MINUTE),
    Kind.DURATION: (TICKS_A_DAY, _MINUTE),
    Kind.DATE_TIME: (400 * TICKS_A_DAY, _MINUTE),
}
_MOST_ITEMS = 6


class RandomValues:
    """`mentioned` are the table's constants. They guide the values inside lists and contexts."""

    def __init__(self, mentioned: Sequence[Value]) -> None:
        self.mentioned, self.random = mentioned, Random(0)

    def like(self, known: Sequence[Value], is_whole: bool = False) -> Value:
        """A value of the same kind as one of the known ones, and near them."""
        model = self.random.choice(known)
        kind = kind_of(model)
        alike = [each for each in known if kind_of(each) is kind]
        if kind in _MARGINS:
            return self._between(kind, [*map(feel.sort_key, alike)], is_whole)
        if kind is Kind.TEXT:
            near = (model, model.upper(), model.lower(), model[:-1], f"{model}x", f"x{model}")
            return self.random.choice(near)
        if kind is Kind.LIST and (items := [item for each in alike for item in each]):
            return [self._part(items) for _each in range(self.random.randint(0, _MOST_ITEMS))]
        if kind is Kind.CONTEXT:
            return {key: self._part([each[key] for each in alike if key in each]) for key in model}
        return self.random.random() < 0.5 if kind is Kind.BOOLEAN else model

    def _part(self, known: Sequence[Value]) -> Value:
        kinds = {*map(kind_of, known)}
        values = [*known, *(each for each in self.mentioned if kind_of(each) in kinds)]
        return self.like(values, True) if self.random.random() < 0.5 else self.random.choice(values)

    def _between(self, kind: Kind, known: Sequence[Value], is_whole: bool) -> Value:
        margin, step = _MARGINS[kind]
        first, last, value_at = TIMELINES.get(kind, (-math.inf, math.inf, feel.number))
        step = 1 if is_whole and kind is Kind.NUMBER else step
        low, high = (
            max(math.floor(min(known)) - margin, first),
            min(math.ceil(max(known)) + margin, last),
        )
        place: Value = self.random.randint(math.ceil(low / step), math.floor(high / step)) * step
        return value_at(place)

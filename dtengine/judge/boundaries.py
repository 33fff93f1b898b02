"""Inputs that analysis finds: one in each region of a table, and those on its boundaries."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from typing import TypeGuard

from dtengine import feel
from dtengine.analysis import Box, Undecided, members
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import MODEL_INPUT, ModelSpace, model_regions
from dtengine.feel import TIMELINES, Apply, Expr, Interval, Kind, Literal, Name, Value
from dtengine.judge.solution import Values
from dtengine.model import Table

_MOST_CASES, _EQUALITIES = 5_000, 600
_COMPARISONS = ("<", "<=", ">", ">=", "min", "max")
_STEPS = (1, Fraction(1, 2), Fraction(1, 128))  # floats hold these exactly


def regions_of(table: Table) -> Regions:
    return model_regions(table) if table.requires else Regions.of(table)


def representative_inputs(regions: Regions, most_equalities: int = _EQUALITIES) -> Iterator[Values]:
    """An input for each case that the rows tell apart, and for each of the `_equalities`."""
    space, equalities = regions.space, _equalities(regions.table)
    boxes: list[Box] = list(filter(all, regions.boxes))
    with suppress(Undecided):
        cases = regions.search.cases(space.full, regions.search.index.everything, regions.deciding)
        boxes += (box for box, _rows in islice(cases, _MOST_CASES))
    boxes = [*dict.fromkeys(boxes)]
    find = space.real_example if isinstance(space, ModelSpace) else space.example
    on_boundary = islice(product([space.full, *boxes], equalities), most_equalities)
    for box, claim in chain(product(boxes, [Literal(True)]), on_boundary):
        regions.budget.renew()
        with suppress(Undecided):
            if (example := find(box, claim)) is not None:
                yield example.get(MODEL_INPUT, example)


def boundary_inputs(regions: Regions) -> Iterator[Values]:
    """For each row, an input in it, and one on each of its constant bounds, and on either side."""
    table = regions.table
    for at in members(regions.rules | regions.missing):
        regions.budget.renew()
        with suppress(Undecided):
            row, inside = table.rows[at], regions.witness(1 << at, regions.overriding(at))
            if inside is None:
                continue
            yield (inside := inside.get(MODEL_INPUT, inside))
            for condition, cell in zip(table.conditions, row.cells, strict=True):
                if isinstance(condition.expr, Name):
                    values = [
                        v for bound in feel.constants(cell.test) for v in values_around(bound)
                    ]
                    yield from ({**inside, condition.expr.name: value} for value in values)


def values_around(value: Value) -> list[Value]:
    kind = feel.kind_of(value)
    if kind is Kind.NUMBER:
        steps = [sign * step for step in _STEPS for sign in (-1, 1)]
        return [value, *(feel.number(Fraction(value) + step) for step in steps)]
    if kind in TIMELINES:
        first, last, moment = TIMELINES[kind]
        unit = 1 if kind in (Kind.DATE, Kind.MONTHS) else 1_000_000  # else a second
        ticks = (int(feel.sort_key(value)) + step for step in (0, -unit, unit))
        return [moment(tick) for tick in ticks if first <= tick <= last]
    return [value]


def _equalities(table: Table) -> list[Expr]:
    """For each comparison, a claim that its sides are equal. Only then do `<` and `<=` differ."""
    pairs = [part.arguments for part in table.nodes() if _is_comparison(part)]
    for column, condition in enumerate(table.conditions):
        tests = dict.fromkeys(row.cells[column].test for row in table.rows)
        inside = (part for test in tests for part in feel.walk(test) if _is_comparison(part))
        subject = {feel.SUBJECT: condition.expr}
        pairs += [tuple(feel.substituted(x, subject) for x in part.arguments) for part in inside]
        spans = [part for test in tests for part in feel.walk(test) if isinstance(part, Interval)]
        ends = [end for span in spans for end in (span.low, span.high) if end is not None]
        # `boundary_inputs` covers the constant bounds of an input that is not fed.
        is_input = isinstance(condition.expr, Name) and condition.expr.name not in table.requires
        pairs += [(condition.expr, e) for e in ends if not (is_input and isinstance(e, Literal))]
    equalities = (Apply("=", pair, Kind.BOOLEAN) for pair in dict.fromkeys(pairs))
    return [each for each in equalities if not any(map(_is_local, feel.walk(each)))]


def _is_comparison(part: object) -> TypeGuard[Apply]:
    return isinstance(part, Apply) and part.function in _COMPARISONS and len(part.arguments) == 2


def _is_local(node: object) -> bool:
    """A cell's `?` and a loop's variable have no value outside them."""
    return isinstance(node, feel.Variable) or (isinstance(node, Name) and node.name == feel.SUBJECT)

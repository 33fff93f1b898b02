"""The answers for a chunk of `decide --batch`, worked out on columns."""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache, partial
from itertools import repeat

import numpy as np

from dtengine.feel import Kind, Value, as_json, to_python
from dtengine.formats.batch import ABSENT, Chunk
from dtengine.model import Table
from dtengine.report.examples import value_text
from dtengine.runtime.vector import Column, VectorDecider, column_of, constant, mapped
from dtengine.text import printable

_IN_NUMBERS = {int, Decimal, type(None)}
_decider = lru_cache(maxsize=1)(VectorDecider)


def answer_lines(
    table: Table, chunk: Chunk, defaults: Mapping[str, object], in_json: bool
) -> list[str | None]:
    """What to print for each record; None for one that has a fault, or is too unusual."""
    decider, size = _decider(table), len(chunk.lines)
    columns, apart = chunk.columns(decider.reads)
    given: dict[str, Column] = {name: constant(value, size) for name, value in defaults.items()}
    for name, values in columns.items():
        if absent := [at for at, value in enumerate(values) if value is ABSENT]:
            if len(absent) == size:
                continue
            if name not in defaults and not decider.is_null_if_absent(name):
                apart.update(absent)
            values = [defaults.get(name) if value is ABSENT else value for value in values]
        if name in decider.names and decider.names[name].kind is Kind.NUMBER:
            # One word among the numbers would slow all of them down.
            for at in [at for at, value in enumerate(values) if type(value) not in _IN_NUMBERS]:
                apart.add(at)
                values[at] = None
        given[name] = column_of(values)
    answers, faults = decider.decide(given, size)
    texts = [_output_texts(table, *output, in_json) for output in answers.outputs.items()]
    outputs = map(", ".join, zip(*texts, strict=True)) if texts else repeat("", size)
    lines: list[str | None]
    if in_json:
        rules = mapped(as_json, answers.rules()).values()
        lines = [*map('{{"outputs": {{{}}}, "rules": {}}}\n'.format, outputs, rules)]
    else:
        lines = [*map("{}: {}\n".format, chunk.lines, outputs)]
    for at in (*apart, *np.flatnonzero(faults).tolist()):
        lines[at] = None
    return lines


def _output_texts(table: Table, name: str, column: Column, in_json: bool) -> list[str]:
    label = printable(f"{as_json(name)}: " if in_json else f"{name} = ")
    spell = as_json if in_json else partial(value_text, table, name)

    def text(value: Value) -> str:
        if type(value) in (int, Decimal):  # the quick way, for what often differs in every row
            return label + format(value, "d" if type(value) is int else "f")
        return label + printable(spell(to_python(value)))

    return mapped(text, column).values()

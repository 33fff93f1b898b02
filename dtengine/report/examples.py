"""Inputs and outputs in words, and a grid table's input as a 3x3 picture."""

from collections.abc import Mapping

from dtengine.analysis import Fed
from dtengine.feel import TIMELINES, Value, as_text, is_bare, kind_of, literal
from dtengine.i18n import _, ngettext
from dtengine.model import CELL, COIN, NEIGHBOURS, GridSpec, Table
from dtengine.text import excerpt


def value_text(table: Table, name: str, value: Value) -> str:
    """States and declared values go by their names."""
    is_state = table.grid and (name == CELL or name in table.outputs) and type(value) is int
    if table.grid and is_state and 0 <= value < len(table.grid.states):
        return table.grid.states[value].name
    if isinstance(value, list):
        return f"[{', '.join(value_text(table, name, item) for item in value)}]"
    domain = table.inputs.get(name) or table.outputs.get(name)
    is_word = isinstance(value, str) and is_bare(value) and domain and value in domain.listed
    return as_text(value) if is_word or kind_of(value) in TIMELINES else literal(value)


def values_text(table: Table, values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {value_text(table, name, value)}" for name, value in values.items())


def neighbours(spec: GridSpec, inputs: Mapping[str, Value]) -> list[int]:
    """States for the neighbours of a cell with these inputs, the empty ones last."""
    counts = spec.implied_counts({name: inputs[name] for name in spec.count_names(inputs)}) or {}
    living = [n for n, name in enumerate(spec.counts) for _each in range(counts.get(name, 0)) if n]
    uncounted = [n for n, name in enumerate(spec.counts) if n and name not in counts]
    living += uncounted[:1] * (counts.get(NEIGHBOURS, 0) - len(living))
    return living + [0] * (len(spec.offsets) - len(living))


def picture(spec: GridSpec, inputs: Mapping[str, Value]) -> list[str]:
    states = dict(zip(spec.offsets, neighbours(spec, inputs), strict=True))
    symbols = {offset: spec.states[state].symbol for offset, state in states.items()}
    top, middle, bottom = ([symbols.get((down, r), " ") for r in (-1, 0, 1)] for down in (-1, 0, 1))
    return [
        " ".join(top),
        f"{middle[0]}[{spec.states[inputs[CELL]].symbol}]{middle[2]}",
        " ".join(bottom),
    ]


def cell_text(spec: GridSpec, inputs: Mapping[str, Value]) -> str:
    """Such as "a dead cell with 2 neighbours"."""
    around = [state for state in neighbours(spec, inputs) if state]
    if len(spec.states) > 2:
        tallies = (
            f"{around.count(state)} {spec.states[state].name}" for state in sorted(set(around))
        )
        text = _(
            "a cell in state {state}, with neighbours: {counts}",
            state=spec.states[inputs[CELL]].name,
            counts=", ".join(tallies) or "0",
        )
    elif inputs[CELL]:
        text = ngettext(
            "a live cell with {n} neighbour", "a live cell with {n} neighbours", len(around)
        )
    else:
        text = ngettext(
            "a dead cell with {n} neighbour", "a dead cell with {n} neighbours", len(around)
        )
    return f"{text}; {COIN} = {int(inputs[COIN])}" if COIN in inputs else text


def example_text(table: Table, example: Mapping[str, Value]) -> str:
    return cell_text(table.grid, example) if table.grid else values_text(table, example)


def fed_text(table: Table, fed: Fed) -> str:
    """Such as "fed: risk = high (row 2 of `rating`)"."""
    value, source = values_text(table, {fed.name: fed.value}), excerpt(fed.source.name)
    if not fed.source.conditions:
        return _("fed: {value}", value=value)
    if not fed.rules:
        return _("fed: {value} (no row of `{table}` matches)", value=value, table=source)
    return ngettext(
        "fed: {value} (row {rows} of `{table}`)",
        "fed: {value} (rows {rows} of `{table}`)",
        len(fed.rules),
        value=value,
        table=source,
        rows=", ".join(map(str, fed.rules)),
    )

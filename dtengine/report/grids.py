"""A generation as text and as JSON: its cells, births and deaths, and why a cell changed."""

from itertools import groupby

import numpy as np

from dtengine.grid.explanation import CellExplanation, Mark, marks
from dtengine.grid.frame import Cells, Frame
from dtengine.grid.patterns import grid_rows
from dtengine.grid.render import state_colours
from dtengine.i18n import _
from dtengine.model import GridSpec, Table
from dtengine.report.examples import cell_text
from dtengine.report.rows import beside, draw, rule_line
from dtengine.report.style import paint

_SIGNS = {Mark.NONE: " ", Mark.BIRTH: "+", Mark.DEATH: "-", Mark.CHANGE: "~"}
_STYLES = {Mark.NONE: "", Mark.BIRTH: "birth", Mark.DEATH: "death", Mark.CHANGE: "warning"}


def caption(frame: Frame) -> str:
    return _(
        "Generation {n}, population {population}", n=frame.generation, population=frame.population
    )


def marked_rows(before: Cells, after: Cells, spec: GridSpec, colour: bool) -> list[str]:
    """Each cell is a sign and a symbol. A dying cell keeps its symbol, as in the board game."""
    spellings = [
        [paint(_SIGNS[mark] + state.symbol, _STYLES[mark], colour) for state in spec.states]
        for mark in Mark
    ]
    cells = np.array(spellings, object)[marks(before, after), np.where(after, after, before)]
    return ["".join(row) for row in cells]


def marks_text(before: Frame, after: Frame, spec: GridSpec, colour: bool) -> str:
    found = marks(before.cells, after.cells)
    births, deaths, changes = (np.count_nonzero(found == mark) for mark in list(Mark)[1:])
    key = [
        paint(_("+ births: {n}", n=births), _STYLES[Mark.BIRTH], colour),
        paint(_("- deaths: {n}", n=deaths), _STYLES[Mark.DEATH], colour),
    ]
    if len(spec.states) > 2:
        key.append(paint(_("~ changes of state: {n}", n=changes), _STYLES[Mark.CHANGE], colour))
    return "\n".join([*marked_rows(before.cells, after.cells, spec, colour), "   ".join(key)])


def painted_rows(cells: Cells, spec: GridSpec) -> list[str]:
    """Squares of the states' colours, from the 6x6x6 cube that every colour terminal has."""
    cube = ([max(0, round((part - 55) / 40)) for part in colour] for colour in state_colours(spec))
    inks = [f"\x1b[48;5;{16 + 36 * red + 6 * green + blue}m" for red, green, blue in cube]
    return [
        "".join(inks[state] + "  " * len(list(run)) for state, run in groupby(row)) + "\x1b[0m"
        for row in cells.tolist()
    ]


def explained_text(spec: GridSpec, why: CellExplanation) -> str:
    """Names all the cell's real neighbours, and not only those that the table counts."""
    states = [why.around[1 + down, 1 + right] for down, right in spec.offsets]
    counts = {name: states.count(state) for state, name in enumerate(spec.counts)}
    return cell_text(spec, why.inputs | counts)


def why_text(table: Table, why: CellExplanation, row: int, column: int) -> str:
    spec = table.grid
    assert spec
    top, middle, bottom = (" ".join(symbols) for symbols in grid_rows(why.around, spec))
    picture = [top, f"{middle[0]}[{middle[2]}]{middle[4]}", bottom]
    state = spec.states[why.state].name
    lines = [_("Cell {row},{column} is now {state}. It was:", row=row, column=column, state=state)]
    lines += [f"    {line}" for line in beside(picture, ["", explained_text(spec, why)])]
    for rule in why.rules:
        lines.append(_("{place}: row {n} decided it", place=rule.position, n=rule.number))
    if why.rules:
        lines += [f"    {line}" for line in draw(table, [rule_line(rule) for rule in why.rules])]
    elif action := table.otherwise:
        message = _(
            "{place}: no row matches, so `otherwise` decided it: {action}",
            place=action.position,
            action=action.text,
        )
        lines.append(message)
    return "\n".join(lines)


def frame_data(frame: Frame, spec: GridSpec, symbols: str = "") -> dict[str, object]:
    """Places count from 1, from the top left cell of the grid that was given."""
    return {
        "generation": frame.generation,
        "population": frame.population,
        "rows": grid_rows(frame.cells, spec, symbols),
        "origin": [place + 1 for place in frame.origin],
    }


def marks_data(before: Frame, after: Frame) -> dict[str, object]:
    found, kinds = marks(before.cells, after.cells), ("births", "deaths", "changes")
    return {
        kind: (np.argwhere(found == mark) + after.origin + 1).tolist()
        for kind, mark in zip(kinds, list(Mark)[1:], strict=True)
    }


def why_data(why: CellExplanation) -> dict[str, object]:
    rules = [rule.number for rule in why.rules]
    lines = [rule.position.line for rule in why.rules]
    return {"inputs": why.inputs, "state": why.state, "rules": rules, "lines": lines}

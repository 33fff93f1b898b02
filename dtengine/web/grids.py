"""The handlers of the Grid tab: describe the states, change the grid, and explain a cell."""

from functools import lru_cache

import numpy as np

from dtengine import limits
from dtengine.editing import OTHERWISE
from dtengine.errors import GridError
from dtengine.game import Edges, JsonObject
from dtengine.grid import explanation, shipped_patterns
from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Frame, Rectangle, blank
from dtengine.grid.patterns import centred, load_pattern
from dtengine.grid.randomness import random_grid
from dtengine.grid.render import INK, PAPER, state_colours
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.grids import explained_text
from dtengine.web.cell_encoding import cells_text, marks_text, read_cells
from dtengine.web.sources import Source
from dtengine.web.table_view import table_view

AHEAD = 7  # extra generations in the response to a step, because a request is slower than drawing
DENSITY = 0.35  # of live cells, for Random and Sprinkle


def describe_states(fields: JsonObject) -> dict[str, object]:
    """The default colours are left out, because the page has its own for light and dark."""
    automaton = _automaton(Source.from_request(fields).table, Edges.DEAD, 0)
    states = automaton.spec.states
    return {
        "table": table_view(automaton.table, impossible=False),
        "states": [
            {
                "name": state.name,
                "pen": _("Draw: {state}", state=state.name) if len(states) > 2 else _("Draw"),
                "colour": f"#{bytes(rgb).hex()}" if state.colour or rgb not in (PAPER, INK) else "",
                "isGrey": len(set(rgb)) == 1,
            }
            for state, rgb in zip(states, state_colours(automaton.spec), strict=True)
        ],
    }


def change_grid(fields: JsonObject) -> dict[str, object]:
    automaton, action = _request_automaton(fields), fields.get("action", str)
    frames = [_apply(action, automaton, fields)]
    marked = fields.get("marked", bool, False)
    while action == "step" and len(frames) <= AHEAD:
        frames.append(automaton.advance(frames[-1]))
    first, *ahead = (_frame_view(automaton, frame, marked) for frame in frames)
    return first | {"ahead": ahead}


def _frame_view(automaton: Automaton, frame: Frame, marked: bool) -> dict[str, object]:
    populations = np.bincount(frame.cells.ravel(), minlength=len(automaton.spec.states))
    following = automaton.advance(frame).cells if marked else None
    return {
        "size": frame.cells.shape,
        "cells": cells_text(frame.cells),
        "marks": None if following is None else marks_text(frame.cells, following),
        "generation": frame.generation,
        "seed": automaton.seed,
        "populations": populations[1:].tolist(),
    }


def explain_cell(fields: JsonObject) -> dict[str, object]:
    automaton, (row, column) = _request_automaton(fields), fields.pair("square")
    why = explanation.explain_cell(automaton, _request_frame(automaton, fields), row, column)
    name, numbers = automaton.spec.states[why.state].name, [rule.number for rule in why.rules]
    if numbers:
        outcome = _("Next: {state}, by row {rows}", state=name, rows=", ".join(map(str, numbers)))
    else:
        outcome = _("Next: {state}, since no row matches", state=name)
    notes = "; ".join(rule.note for rule in why.rules if rule.note)
    return {
        "cell": f"{row + 1},{column + 1}: {explained_text(automaton.spec, why)}",
        "fate": f"{outcome} ({notes})" if notes else outcome,
        "rules": numbers or [OTHERWISE],
    }


def _request_frame(automaton: Automaton, fields: JsonObject) -> Frame:
    """The user may have drawn the grid for an earlier table that had more states."""
    cells = read_cells(fields.get("cells", str), _size(fields))
    last = len(automaton.spec.states) - 1
    return automaton.frame(np.minimum(cells, last), fields.get("generation", int, 0))


def _apply(action: str, automaton: Automaton, fields: JsonObject) -> Frame:
    match action:
        case "look":
            return _request_frame(automaton, fields)
        case "step":
            return automaton.advance(_request_frame(automaton, fields))
        case "clear":
            return Frame(blank(*_size(fields)))
        case "random":
            states = len(automaton.spec.states)
            return Frame(random_grid(*_size(fields), DENSITY, states, automaton.seed))
        case "pattern":
            return _pattern(automaton, fields)
        case "sprinkle":
            return _sprinkle(automaton, fields)
        case "resize":
            return _resize(automaton, fields)
    raise GridError(_("there is no action `{name}`", name=action))


def _pattern(automaton: Automaton, fields: JsonObject) -> Frame:
    """The grid doubles until the pattern fits."""
    if not (path := shipped_patterns().get(name := fields.get("name", str))):
        raise GridError(_("no pattern named `{name}` ships", name=name))
    try:
        cells = load_pattern(path, automaton.spec).cells
    except GridError:
        raise GridError(_("`{name}` is for a table with more states", name=name)) from None
    rows, columns = _size(fields)
    while rows < cells.shape[0] or columns < cells.shape[1]:
        rows, columns = 2 * rows, 2 * columns
    return Frame(centred(cells, rows, columns))


def _sprinkle(automaton: Automaton, fields: JsonObject) -> Frame:
    """Brings to life some of the empty cells around a square."""
    frame, (row, column) = _request_frame(automaton, fields), fields.pair("square")
    rows, columns = frame.cells.shape
    if not (0 <= row < rows and 0 <= column < columns):
        raise GridError(_("that square is off the grid"))
    down, right = np.ogrid[-row : rows - row, -column : columns - column]
    within = np.hypot(down, right) <= 2.5 + rows / 32
    states, seed = len(automaton.spec.states), fields.get("chance", int)
    drops = random_grid(rows, columns, DENSITY, states, seed)
    return frame._replace(cells=np.where(within & (frame.cells == 0), drops, frame.cells))


def _resize(automaton: Automaton, fields: JsonObject) -> Frame:
    """Keeps the middle of the grid."""
    frame, (rows, columns) = _request_frame(automaton, fields), _size(fields, "to")
    origin = (frame.cells.shape[0] - rows) // 2, (frame.cells.shape[1] - columns) // 2
    return Frame(frame.within(Rectangle.at(origin, (rows, columns))).cells, frame.generation)


def _size(fields: JsonObject, name: str = "size") -> tuple[int, int]:
    size = fields.pair(name)
    limits.WORKBENCH_SIDE.enforce(max(size), family=GridError)
    if min(size) < 1:
        raise GridError(_("a board has at least {n} rows and {n} columns", n=1))
    return size


def _request_automaton(fields: JsonObject) -> Automaton:
    edges, seed = fields.choice("edges", Edges), fields.get("seed", int)
    return _automaton(Source.from_request(fields).table, edges, seed)


@lru_cache(maxsize=8)
def _automaton(table: Table, edges: Edges, seed: int) -> Automaton:
    return Automaton(table, edges.value, seed)

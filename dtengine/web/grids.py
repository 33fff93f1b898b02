"""The Grid view's questions: what this table's world is, what comes next, and why."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dtengine import limits
from dtengine.errors import GridError
from dtengine.game.fields import Fields
from dtengine.game.terms import Edges
from dtengine.grid.automaton import Automaton
from dtengine.grid.explanation import why
from dtengine.grid.frame import Box, Frame, blank
from dtengine.grid.patterns.loading import centred, load_pattern
from dtengine.grid.randomness import random_grid
from dtengine.grid.render.colours import INK, PAPER, colours, hex_colours
from dtengine.grid.shipped import shipped_patterns
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report import cell_text
from dtengine.web.cells import cells_text, marks_text, read_cells
from dtengine.web.drawing import OTHERWISE, table_view
from dtengine.web.sources import Source

AHEAD = 7  # generations sent with a step: to ask costs the browser more than to draw
DENSITY = 0.35  # of a random start, and of a sprinkling


def spec(fields: Fields) -> dict[str, object]:
    """Plain paper and ink are left to the page, which has a light pair and a dark one."""
    automaton = _automaton(Source.sent(fields).table, Edges.DEAD, 0)
    states = automaton.spec.states
    paints = zip(states, colours(automaton.spec), hex_colours(automaton.spec), strict=True)
    return {
        "table": table_view(automaton.table, acting=True),
        "states": [
            {
                "name": state.name,
                "pen": _("Draw: {state}", state=state.name) if len(states) > 2 else _("Draw"),
                "colour": spelled if state.colour or colour not in (PAPER, INK) else "",
                "isGrey": len(set(colour)) == 1,
            }
            for state, colour, spelled in paints
        ],
    }


def changed(fields: Fields) -> dict[str, object]:
    automaton = _sent_automaton(fields)
    if not (action := _ACTIONS.get(name := fields.of("action", str))):
        raise GridError(_("there is no action `{name}`", name=name))
    frames, marked = [action(automaton, fields)], fields.of("marked", bool, False)
    while name == "step" and len(frames) <= AHEAD:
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


def explained(fields: Fields) -> dict[str, object]:
    automaton, (row, column) = _sent_automaton(fields), fields.pair("square")
    inputs, rules, state, _around = why(automaton, _sent(automaton, fields), row, column)
    name, numbers = automaton.spec.states[state].name, [rule.number for rule in rules]
    if rules:
        fate = _("Next: {state}, by row {rows}", state=name, rows=", ".join(map(str, numbers)))
    else:
        fate = _("Next: {state}, since no row matches", state=name)
    notes = "; ".join(rule.note for rule in rules if rule.note)
    return {
        "cell": f"{row + 1},{column + 1}: {cell_text(automaton.spec, inputs)}",
        "fate": f"{fate} ({notes})" if notes else fate,
        "rules": numbers or [OTHERWISE],
    }


def _sent(automaton: Automaton, fields: Fields) -> Frame:
    """The page's grid. It may have been drawn under a table that had more states."""
    cells = read_cells(fields.of("cells", str), _size(fields))
    last = len(automaton.spec.states) - 1
    return automaton.frame(np.minimum(cells, last), fields.of("generation", int, 0))


def _step(automaton: Automaton, fields: Fields) -> Frame:
    return automaton.advance(_sent(automaton, fields))


def _clear(_automaton: Automaton, fields: Fields) -> Frame:
    return Frame(blank(*_size(fields)))


def _random(automaton: Automaton, fields: Fields) -> Frame:
    return Frame(random_grid(*_size(fields), DENSITY, len(automaton.spec.states), automaton.seed))


def _pattern(automaton: Automaton, fields: Fields) -> Frame:
    """The grid doubles until the pattern fits."""
    if not (path := shipped_patterns().get(name := fields.of("name", str))):
        raise GridError(_("no pattern named `{name}` ships", name=name))
    try:
        cells = load_pattern(path, automaton.spec).cells
    except GridError:
        raise GridError(_("`{name}` is for a table with more states", name=name)) from None
    rows, columns = _size(fields)
    while rows < cells.shape[0] or columns < cells.shape[1]:
        rows, columns = 2 * rows, 2 * columns
    return Frame(centred(cells, rows, columns))


def _sprinkle(automaton: Automaton, fields: Fields) -> Frame:
    """Brings to life some of the empty cells around a square."""
    frame, (row, column) = _sent(automaton, fields), fields.pair("square")
    rows, columns = frame.cells.shape
    if not (0 <= row < rows and 0 <= column < columns):
        raise GridError(_("that square is off the grid"))
    down, right = np.ogrid[-row : rows - row, -column : columns - column]
    within = np.hypot(down, right) <= 2.5 + rows / 32
    states, seed = len(automaton.spec.states), fields.of("chance", int)
    drops = random_grid(rows, columns, DENSITY, states, seed)
    return frame._replace(cells=np.where(within & (frame.cells == 0), drops, frame.cells))


def _resize(automaton: Automaton, fields: Fields) -> Frame:
    """Keeps the middle."""
    frame, (rows, columns) = _sent(automaton, fields), _size(fields, "to")
    top, left = (frame.cells.shape[0] - rows) // 2, (frame.cells.shape[1] - columns) // 2
    return Frame(frame.within(Box(top, left, top + rows, left + columns)).cells, frame.generation)


_ACTIONS: dict[str, Callable[[Automaton, Fields], Frame]] = {
    "look": _sent,
    "step": _step,
    "clear": _clear,
    "random": _random,
    "pattern": _pattern,
    "sprinkle": _sprinkle,
    "resize": _resize,
}


def _size(fields: Fields, name: str = "size") -> tuple[int, int]:
    size = fields.pair(name)
    limits.WORKBENCH_SIDE.enforce(max(size), family=GridError)
    if min(size) < 1:
        raise GridError(_("a board has at least {n} rows and {n} columns", n=1))
    return size


def _sent_automaton(fields: Fields) -> Automaton:
    edges, seed = fields.choice("edges", Edges), fields.of("seed", int)
    return _automaton(Source.sent(fields).table, edges, seed)


@lru_cache(maxsize=8)
def _automaton(table: Table, edges: Edges, seed: int) -> Automaton:
    return Automaton(table, edges.value, seed)

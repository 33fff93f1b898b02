"""A verdict in words and pictures."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import chain

from dtengine.i18n import N_, _
from dtengine.judge.as_table import CodedTable
from dtengine.judge.solution import Grid, Place, Solution
from dtengine.judge.verdict import (
    BiasedCoin,
    Failure,
    NoAnswer,
    Observation,
    Verdict,
    WrongGrid,
    WrongOutputs,
)
from dtengine.model import Table
from dtengine.report import beside, draw, example_text, paint, rule_line, value_text, values_text
from dtengine.text import printable

_MOST_COLUMNS = 12  # wider grids are drawn one below another
_MOST_CALL = 400  # characters


def verdict_text(table: Table, solution: Solution, verdict: Verdict, colour: bool = False) -> str:
    failure, where = verdict.failure, str(solution)
    if failure:
        where = str(failure.error.position) if isinstance(failure, NoAnswer) else where
        label, style, message = _("wrong"), "error", headline(table, failure)
    elif verdict.undecided:
        label, style, message = _("undecided"), "warning", verdict.undecided
    else:
        label, style = _("right"), "good"
        text = (
            N_("agrees with {table} on {scope}; that is a proof")
            if verdict.is_proof
            else N_("agrees with {table} on {scope}; that is a test, not a proof")
        )
        message = _(text, table=table.name, scope=verdict.tried)
    lines = [*evidence(table, failure), *broken_rules(table, failure)] if failure else []
    if 0 < len(verdict.call) <= _MOST_CALL:
        lines.append(_("to see it again: {call}", call=verdict.call))
    lines += [_("note: {note}", note=note) for note in verdict.notes]
    title = (printable(where), paint(label, style, colour), paint(message, "strong", colour))
    return "\n".join([": ".join(title), *(printable(f"  {line}".rstrip()) for line in lines)])


def headline(table: Table, failure: Failure) -> str:
    match failure:
        case WrongGrid(transition=transition) if table.grid and len(table.grid.states) == 2:
            cell = example_text(table, transition.inputs)
            if transition.state:
                return _("{cell} should be alive next, but is dead", cell=cell)
            return _("{cell} should be dead next, but is alive", cell=cell)
        case WrongGrid(answer=answer, places=((row, column), *_rest), transition=transition):
            return _(
                "{cell} should become {expected}, not {given}",
                cell=example_text(table, transition.inputs),
                expected=_state(table, transition.state),
                given=_state(table, answer[row][column]),
            )
        case WrongOutputs(given, expected, answer):
            return _(
                "for {inputs} it gives {given}, not {expected}",
                inputs=values_text(table, given),
                given=values_text(table, answer),
                expected=values_text(table, expected.outputs),
            )
        case BiasedCoin(transition, times):
            return _(
                "it tosses no coin: where the table does, it chose {state} all {n} times",
                state=_state(table, transition.state),
                n=times,
            )
    assert isinstance(failure, NoAnswer)
    return failure.error.message


def evidence(table: Table, failure: Failure) -> list[str]:
    """What the solution was given, if the headline does not say it."""
    if isinstance(failure, WrongGrid):
        titles = _("given"), _("expected"), _("got")
        grids = zip(titles, (failure.given, failure.expected, failure.answer), strict=True)
        blocks = [[title, *_drawn(table, grid, failure.places)] for title, grid in grids]
        is_wide = len(failure.given[0]) > _MOST_COLUMNS
        drawing = chain(*blocks) if is_wide else reduce(beside, blocks)
        row, column = failure.places[0]
        place = _("the cell is at row {row}, column {column}", row=row + 1, column=column + 1)
        return [*drawing, place]
    if not isinstance(failure, NoAnswer) or failure.given is None:
        return []
    if isinstance(failure.given, tuple):
        return [_("given"), *_drawn(table, failure.given)]
    return [_("given {inputs}", inputs=values_text(table, failure.given))]


def broken_rules(table: Table, failure: Failure) -> list[str]:
    if isinstance(failure, NoAnswer):
        return []
    decision = failure.expected if isinstance(failure, WrongOutputs) else failure.transition
    if decision.rules:
        rows = draw(table, [rule_line(table.rows[number - 1]) for number in decision.rules])
        return [_("it breaks this rule:"), *(f"  {line}" for line in rows)]
    if table.otherwise:
        return [_("it breaks the rule for all other cases: {action}", action=table.otherwise.text)]
    return []


def contradiction_lines(table: Table, found: CodedTable) -> Iterator[str]:
    if not found.contradiction:
        return
    if found.table:
        yield _("no table with these questions says what it does: they cannot tell these apart")
    else:
        yield _(
            "no table says what it does: a cell's fate depends on more than its state and counts"
        )
    yield from (f"  {_observed(table, seen)}" for seen in found.contradiction)


def _observed(table: Table, seen: Observation) -> str:
    text = f"{example_text(table, seen.inputs)}: {values_text(table, seen.answer)}"
    if not seen.where:
        return text
    height, width, row, column = seen.where
    message = N_("{result} (row {row}, column {column} of a {size} grid)")
    return _(message, result=text, row=row + 1, column=column + 1, size=f"{height}x{width}")


def _state(table: Table, state: int) -> str:
    return value_text(table, next(iter(table.outputs)), state)


def _drawn(table: Table, grid: Grid, marked: Collection[Place] = ()) -> Sequence[str]:
    """The marked cells are in brackets. For a large grid, only the size is shown."""
    assert table.grid
    if len(grid) * len(grid[0]) > 400:
        return [_("(a grid of {size})", size=f"{len(grid)}x{len(grid[0])}")]
    symbols = [state.symbol for state in table.grid.states]
    return [
        "".join(
            f"[{symbols[s]}]" if (r, c) in marked else f" {symbols[s]} " for c, s in enumerate(row)
        )
        for r, row in enumerate(grid)
    ]

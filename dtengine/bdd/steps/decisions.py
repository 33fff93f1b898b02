"""Any table's inputs and outputs, by name."""

from collections.abc import Collection

from dtengine.bdd.support import (
    Context,
    GivenInputs,
    NotUnderstood,
    StepArgument,
    input_value,
    refuse_unclear,
    state_of,
    unquoted,
)
from dtengine.i18n import N_, _
from dtengine.model import model_inputs
from dtengine.text import excerpt, nearest, normalize, with_suggestion

_NO_INPUT = N_("the table has no input `{name}`")
_NO_OUTPUT = N_("the table has no output `{name}`")


def one_input(context: Context, name: str, value: str) -> None:
    name = _among(context, model_inputs(context.table), name, _NO_INPUT)
    given = input_value(context.table, name, value)
    context.set_once(name)
    context.get(GivenInputs).give([{name: given}])


def many_inputs(context: Context, drawing: StepArgument) -> None:
    for name, value in _pairs(drawing, model_inputs(context.table)):
        one_input(context, name, value)


def decide(context: Context) -> None:
    context.get(GivenInputs).ask(context)


def one_output(context: Context, name: str, value: str) -> None:
    table, output = context.table, _among(context, context.table.outputs, name, _NO_OUTPUT)
    if table.grid and not context.get(GivenInputs).is_put:
        raise NotUnderstood("")
    if table.grid:
        value = str(state_of(table.grid, value))
    refuse_unclear(table, table.outputs[output], value)
    context.get(GivenInputs).expect(context, output, value)


def many_outputs(context: Context, drawing: StepArgument) -> None:
    for name, value in _pairs(drawing, context.table.outputs):
        one_output(context, name, value)


def row_decides(context: Context, row: int) -> None:
    for answer in context.get(GivenInputs).answered():
        if answer.fault or row not in answer.rules:
            raise answer.failure(context, _("row {row} does not decide this", row=row))
        if context.on_solution:  # it has no rows, but must give what that row gives
            answer.hold_to_table(context)


def meets_fault(context: Context, fault: str) -> None:
    context.get(GivenInputs).expect_fault(context, fault)


def _among(context: Context, names: Collection[str], typed: str, complaint: str) -> str:
    word = unquoted(typed)
    alike = [name for name in names if _plain(name) == _plain(word)]
    if word in names or len(alike) == 1:
        return word if word in names else alike[0]
    # Words like none of the names may have been meant as another step altogether.
    is_attempt = not (" " in word or context.table.grid) or nearest(word, names, 0.8)
    raise NotUnderstood(
        with_suggestion(_(complaint, name=excerpt(word)), word, names) if is_attempt else ""
    )


def _plain(name: str) -> str:
    return normalize(name.replace("_", " ")).strip("¿?")


def _pairs(drawing: StepArgument, names: Collection[str]) -> list[tuple[str, str]]:
    """A name and its value on each row; or else names on one row, and values under them."""
    if isinstance(drawing, str):
        raise NotUnderstood(_("this step needs a data table, not a doc string"))
    is_across = len(drawing) == 2 and {*map(_plain, drawing[0])} <= {*map(_plain, names)}
    if len(drawing) == 2 and (is_across or len(drawing[0]) != 2):
        pairs = list(zip(*drawing, strict=True))
    elif len(drawing[0]) == 2:
        pairs = [(name, value) for name, value in drawing]
    else:
        pairs = []
    if not pairs or len({_plain(name) for name, _value in pairs}) < len(pairs):
        raise NotUnderstood(_("write each name once, with its value beside it or under it"))
    return pairs

"""The inputs and outputs of any table, by name."""

from collections.abc import Collection

from dtengine.bdd.support import (
    NO_INPUT,
    NO_OUTPUT,
    Context,
    GivenInputs,
    NotUnderstood,
    StepArgument,
    StepFailure,
    input_value,
    plain_name,
    refuse_unclear,
    state_of,
    unquoted,
)
from dtengine.i18n import _
from dtengine.model import model_inputs
from dtengine.report import values_text
from dtengine.text import excerpt, nearest, with_suggestion


def one_input(context: Context, name: str, value: str) -> None:
    name = _find_name(context, model_inputs(context.table), name, NO_INPUT)
    given = input_value(context, name, value)
    context.set_once(name)
    context.get(GivenInputs).add([{name: given}])


def many_inputs(context: Context, argument: StepArgument) -> None:
    for name, value in _pairs(argument, model_inputs(context.table)):
        one_input(context, name, value)


def decide(context: Context) -> None:
    context.get(GivenInputs).evaluate()


def one_output(context: Context, name: str, value: str) -> None:
    table, output = context.table, _find_name(context, context.table.outputs, name, NO_OUTPUT)
    if table.grid and context.get(GivenInputs).is_empty:
        raise NotUnderstood("")
    if table.grid:
        value = str(state_of(table.grid, value))
    refuse_unclear(table, table.outputs[output], value)
    context.get(GivenInputs).expect(output, value)


def many_outputs(context: Context, argument: StepArgument) -> None:
    for name, value in _pairs(argument, context.table.outputs):
        one_output(context, name, value)


def row_decides(context: Context, row: int) -> None:
    for each in context.get(GivenInputs).evaluated():
        if each.error or row not in each.rules:
            raise each.failure(_("row {row} does not decide this", row=row))
    context.get(GivenInputs).expect_agreement()  # code has no rows, but it must give the same


def gives_error(context: Context, error: str) -> None:
    table, evaluations = context.table, context.get(GivenInputs).evaluated()
    for each in evaluations:
        if each.error_kind != error:
            message = _("the table decides it: {values}", values=values_text(table, each.outputs))
            raise each.failure(each.error.message if each.error else message)
    if context.second_pass and (reported := context.get(GivenInputs).reported):
        raise StepFailure(
            _("the solution decides it: {values}", values=values_text(table, reported))
        )
    context.cover(each.assertion(table.outputs) for each in evaluations if each.is_valid_input)


def _find_name(context: Context, names: Collection[str], typed: str, template: str) -> str:
    word = unquoted(typed)
    alike = [name for name in names if plain_name(name) == plain_name(word)]
    if word in names or len(alike) == 1:
        return word if word in names else alike[0]
    # If the words are like none of the names, the user probably meant another step.
    is_attempt = not (" " in word or context.table.grid) or nearest(word, names, 0.8)
    raise NotUnderstood(
        with_suggestion(_(template, name=excerpt(word)), word, names) if is_attempt else ""
    )


def _pairs(argument: StepArgument, names: Collection[str]) -> list[tuple[str, str]]:
    """Each row has a name and its value, or one row has the names and the next the values."""
    if isinstance(argument, str):
        raise NotUnderstood(_("this step needs a data table, not a doc string"))
    known = {*map(plain_name, names)}
    is_across = {*map(plain_name, argument[0])} <= known
    has_many_rows = is_across and len(argument) > 2 and plain_name(argument[1][0]) not in known
    if len(argument) == 2 and (is_across or len(argument[0]) != 2):
        pairs = list(zip(*argument, strict=True))
    elif len(argument[0]) == 2 and not has_many_rows:
        pairs = [(name, value) for name, value in argument]
    else:
        pairs = []
    if not pairs or len({plain_name(name) for name, _value in pairs}) < len(pairs):
        raise NotUnderstood(_("write each name once, with its value beside it or under it"))
    return pairs

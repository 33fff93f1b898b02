"""Any table's inputs and outputs, by name."""

from collections.abc import Collection

from dtengine.bdd.asking import Question
from dtengine.bdd.stage import Drawing, NotUnderstood, Stage, unquoted
from dtengine.bdd.values import input_value, refuse_unclear, state_of
from dtengine.i18n import N_, _
from dtengine.model import model_inputs
from dtengine.text import excerpt, nearest, normalize, with_suggestion

_NO_INPUT = N_("the table has no input `{name}`")
_NO_OUTPUT = N_("the table has no output `{name}`")


def one_input(stage: Stage, name: str, value: str) -> None:
    name = _among(stage, model_inputs(stage.table), name, _NO_INPUT)
    given = input_value(stage.table, name, value)
    stage.set_once(name)
    stage.scene(Question).give([{name: given}])


def many_inputs(stage: Stage, drawing: Drawing) -> None:
    for name, value in _pairs(drawing, model_inputs(stage.table)):
        one_input(stage, name, value)


def decide(stage: Stage) -> None:
    stage.scene(Question).ask(stage)


def one_output(stage: Stage, name: str, value: str) -> None:
    table, output = stage.table, _among(stage, stage.table.outputs, name, _NO_OUTPUT)
    if table.grid and not stage.scene(Question).is_put:
        raise NotUnderstood("")
    if table.grid:
        value = str(state_of(table.grid, value))
    refuse_unclear(table, table.outputs[output], value)
    stage.scene(Question).expect(stage, output, value)


def many_outputs(stage: Stage, drawing: Drawing) -> None:
    for name, value in _pairs(drawing, stage.table.outputs):
        one_output(stage, name, value)


def row_decides(stage: Stage, row: int) -> None:
    for answer in stage.scene(Question).answered():
        if answer.fault or row not in answer.rules:
            raise answer.failure(stage, _("row {row} does not decide this", row=row))
        if stage.on_solution:  # it has no rows, but must give what that row gives
            answer.hold_to_table(stage)


def meets_fault(stage: Stage, fault: str) -> None:
    stage.scene(Question).expect_fault(stage, fault)


def _among(stage: Stage, names: Collection[str], typed: str, complaint: str) -> str:
    word = unquoted(typed)
    alike = [name for name in names if _plain(name) == _plain(word)]
    if word in names or len(alike) == 1:
        return word if word in names else alike[0]
    # Words like none of the names may have been meant as another step altogether.
    is_attempt = not (" " in word or stage.table.grid) or nearest(word, names, 0.8)
    raise NotUnderstood(
        with_suggestion(_(complaint, name=excerpt(word)), word, names) if is_attempt else ""
    )


def _plain(name: str) -> str:
    return normalize(name.replace("_", " ")).strip("¿?")


def _pairs(drawing: Drawing, names: Collection[str]) -> list[tuple[str, str]]:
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

"""Deciding each row of a pandas or Polars frame."""

import warnings
from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from typing import Any, Literal, TypeVar

import narwhals.stable.v2 as nw
import numpy as np

from dtengine.analysis import names_overlap
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Value
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.runtime.decider import Decider
from dtengine.runtime.frame_inputs import read_column
from dtengine.runtime.frame_outputs import OutputType, output_types, series_of, unfit
from dtengine.runtime.vector import FAULTS, UNSURE, Block, Coded, Column, VectorDecider, merged
from dtengine.text import with_suggestion

Frame = TypeVar("Frame")

ERROR = "error"


def decide_frame(table: Table, frame: Frame, errors: Literal["raise", "column"] = "raise") -> Frame:
    """One column for each output, in a frame of the same library, with the same rows and index.

    The first row that is not decided raises DecisionError. With `errors="column"`, such a row has
    nulls, and the kind of its fault in the column `error`.
    """
    if errors not in ("raise", "column"):
        raise ValueError(_("`errors` must be `raise` or `column`"))
    if errors == "column" and ERROR in table.outputs:
        raise DtengineError(
            _("the table has an output `error`, so faults cannot go in that column")
        )
    native: Any = frame
    vector, decider = _prepared(table)
    rows = nw.from_native(_each_once(native, vector), eager_only=True, pass_through=True)
    if not isinstance(rows, nw.DataFrame) or not (
        rows.implementation.is_pandas() or rows.implementation.is_polars()
    ):
        given_type = type(frame).__name__
        raise TypeError(
            _("this needs a DataFrame of pandas or Polars, not a {type}", type=given_type)
        )
    given = {
        name: read_column(rows.get_column(name), vector.names.get(name))
        for name in rows.columns
        if isinstance(name, str) and vector.reads(name)
    }
    types = output_types(table, given)
    answers, faults = vector.decide(given, len(rows))
    for name in _null_throughout(table, given):
        message = _("the frame has no column `{name}`, so that input is null", name=name)
        unused = [each for each in rows.columns if isinstance(each, str) and each not in given]
        warnings.warn(with_suggestion(message, name, unused), stacklevel=2)
    block, outputs = Block(given, faults), answers.outputs
    if (faults == UNSURE).any():
        outputs = _with_unsure_rows(outputs, block, decider, vector.is_random)
    for name, column in outputs.items():
        block.fail(unfit(column, types[name]) * np.uint8(FAULTS.index("domain")))
    if errors == "raise" and faults.any():
        _raise_fault(int(np.argmax(faults != 0)), block, decider, outputs, types)
    backend = rows.implementation.to_native_namespace()
    columns = {name: series_of(x, types[name], faults != 0, backend) for name, x in outputs.items()}
    if errors == "column":
        columns[ERROR] = series_of(Coded(faults, FAULTS), OutputType(str), faults == 0, backend)
    if rows.implementation.is_polars():
        result: Frame = backend.DataFrame(columns)
    else:
        result = backend.DataFrame(columns, range(len(rows)), copy=False).set_axis(native.index)
    return result


def _each_once(frame: Any, vector: VectorDecider) -> Any:
    """In pandas two columns can have one name. That matters only if it is an input's."""
    if not nw.dependencies.is_pandas_dataframe(frame) or frame.columns.is_unique:
        return frame
    again = frame.columns.duplicated()
    for name in frame.columns[again]:
        if isinstance(name, str) and vector.reads(name):
            raise DtengineError(_("`{name}` is given twice", name=name))
    return frame.loc[:, ~again]


def _null_throughout(table: Table, columns: Collection[str]) -> list[str]:
    """The inputs that no column gives, where that is no error."""

    def is_given(name: str) -> bool:
        return any(names_overlap(name, column) for column in columns)

    found, tables = [], [table]
    for each in tables:
        for name, domain in each.inputs.items():
            required = each.requires.get(name)
            if required and (required.hides or not is_given(name)):
                tables += {required.source} - {*tables}
            elif not is_given(name) and (domain.nullable or each.dialect.null_inputs):
                found.append(name)
    return [*dict.fromkeys(found)]


@lru_cache(maxsize=8)  # a frame often comes in many parts
def _prepared(table: Table) -> tuple[VectorDecider, Decider]:
    return VectorDecider(table), Decider(table)


def _with_unsure_rows(
    outputs: Mapping[str, Column], block: Block, decider: Decider, is_random: bool
) -> dict[str, Column]:
    rows = np.flatnonzero(block.faults == UNSURE)
    part = block.part(rows, [*block.inputs])
    block.faults[rows] = 0

    def decide(_row: Value, *values: Value) -> Value:
        return decider.decide_exactly(dict(zip(part.inputs, values, strict=True))).outputs

    apart = Coded(np.arange(len(rows)), range(len(rows))) if is_random else part.nulls()
    found = part.mapped(decide, apart, *part.inputs.values(), is_final=True)
    block.faults[block.faults == UNSURE] = FAULTS.index("undecided")  # it is past a limit

    def output(name: str, outputs: Value) -> Value:
        return outputs[name] if outputs else None

    return {
        name: merged(column, [(rows, part.mapped(partial(output, name), found))])
        for name, column in outputs.items()
    }


def _raise_fault(
    row: int,
    block: Block,
    decider: Decider,
    outputs: Mapping[str, Column],
    types: Mapping[str, OutputType],
) -> None:
    at = np.array([row])
    try:
        decider.decide({name: column.take(at).values()[0] for name, column in block.inputs.items()})
        name = next(name for name, x in outputs.items() if unfit(x.take(at), types[name])[0])
        message = _("the output `{name}` does not fit the type of its column", name=name)
        raise DecisionError(message, decider.table.position)
    except DtengineError as error:
        error.add_note(_("in row {row} of the frame, counted from 0", row=row))
        raise

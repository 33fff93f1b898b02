"""The fast path of `compile`: one bisection or look-up an input, and a memo of outcomes.

It remembers the decider's answer for each set of rows, and computes the outputs of a row that
matches alone. All else (a fault, an absent input, a set not seen before) goes to the decider.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import partial
from sys import intern
from typing import Any

from dtengine.analysis import set_of
from dtengine.analysis.solver import SCALARS
from dtengine.feel import ANYTHING, Kind, Literal, Name, Value, to_python
from dtengine.model import Action, Domain, HitPolicy, Table, validate_value
from dtengine.runtime.closures import closure
from dtengine.runtime.column_index import ColumnIndex
from dtengine.runtime.decider import Decider
from dtengine.runtime.input_index import InputIndex, tabulated

Given = Mapping[str, object]
Function = Callable[[Given], dict[str, Value]]

MEMO_BYTES = 16 * 2**20

# A loop over the inputs would cost as much as the work in it, so the steps are written out.
# Only numbers are ever put into this source: a table's names and values reach it as variables.
_FUNCTION = """
def decide(given):
    if type(given) is not dict:
        return slowly(given)
    try:
        rows = everything
{steps}
        outputs = memo.get({key})
    except KeyError:
        rows, outputs = 0, None
    return on_miss(given, rows) if outputs is None else {copy}
"""
_STEP = "        value = given[name{n}]\n        rows &= {quick} index{n}(value)\n"
_NUMBER = (
    "(near{n}.get(value) or integer_sets{n}[bisect_right(integers{n}, value)])"
    " if type(value) is int else"
    " float_sets{n}[bisect_right(floats{n}, value)] if type(value) is float else"
)
_TEXT = "texts{n}.get(value, other{n}) if type(value) is str else"
_BOOLEAN = "yes{n} if value is True else no{n} if value is False else"
_DERIVED = "        rows = rows and rows & derived(given)\n"


def compile(table: Table) -> Function:
    """A function from inputs to outputs. It raises DecisionError on an input that meets a fault."""
    decider = Decider(table)
    function = _FastPath(decider).function() if _has_fast_path(decider) else _slowly(decider)
    compiled = _Compiled(function)
    compiled.table = table
    return compiled


class _Compiled(partial[dict[str, Value]]):
    """Generated code cannot be pickled, so the table is, and is compiled again.

    A `partial` passes the call on faster than a `__call__` of our own would.
    """

    table: Table

    def __reduce__(self) -> tuple[Any, ...]:
        return compile, (self.table,)


def _slowly(decider: Decider) -> Function:
    return lambda given: decider.decide(given).outputs


def _has_fast_path(decider: Decider) -> bool:
    """Whether every cell is fixed, and every input is one plain value."""
    table = decider.table
    cells = ((row.cells, at) for at, row in enumerate(table.rows))
    return (
        not table.grid
        and not any(source.hides for source in table.requires.values())
        and all(d.kind in SCALARS and d.is_plain for d in table.inputs.values())
        and all(
            c.test is f[at] for row, at in cells for c, f in zip(row, decider.fixed, strict=True)
        )
    )


def _is_fixed(action: Action | None) -> bool:
    return not action or all(isinstance(expr, Literal) for expr in action.assignments.values())


class _FastPath:
    def __init__(self, decider: Decider) -> None:
        self.decider, self.table = decider, decider.table
        table = self.table
        self.valid = 1 << len(table.rows)
        self.varying = set_of(at for at, row in enumerate(table.rows) if not _is_fixed(row.action))
        self.with_action = set_of(at for at, row in enumerate(table.rows) if row.action)
        self.first_wins = table.hit is HitPolicy.FIRST and table.rows == table.rules
        self.memo: dict[int, dict[str, Value]] = {}
        self.memo_size = MEMO_BYTES // (
            500 + len(table.rows) * (8 if table.hit.returns_lists else 1)
        )
        columns = list(zip(table.conditions, decider.fixed, strict=True))
        self.indexes = [
            InputIndex(
                name, d, [t for c, t in columns if c.expr == Name(name, d.kind)], len(table.rows)
            )
            for name, d in table.inputs.items()
        ]
        self.computed = [
            (closure(c.expr), ColumnIndex(Domain(c.kind, nullable=True), tests))
            for c, tests in columns
            if not isinstance(c.expr, Name) and any(test is not ANYTHING for test in tests)
        ]
        self.formulas = {
            at: {name: closure(rule.action.expr(name)) for name in table.outputs}
            for at, rule in enumerate(table.rows)
            if rule.action and not _is_fixed(rule.action) and not table.hit.returns_many
        }
        self.direct = decider.accepted_inputs.keys() - table.inputs.keys()

    def function(self) -> Function:
        names: dict[str, Any] = {"bisect_right": bisect_right, "exported": to_python}
        names |= {"memo": self.memo, "on_miss": self.on_miss, "derived": self.derived}
        names |= {"slowly": _slowly(self.decider), "everything": 2 * self.valid - 1}
        steps = ""
        for n, index in enumerate(self.indexes):
            quick, tables = _quick_step(index)
            steps += _STEP.format(n=n, quick=quick.format(n=n))
            names |= {
                f"{k}{n}": v
                for k, v in {**tables, "name": intern(index.name), "index": index}.items()
            }
        source = _FUNCTION.format(
            steps=steps + _DERIVED * bool(self.direct or self.computed),
            key="rows & -rows" if self.first_wins else "rows",  # the lowest bit is the first row
            copy="outputs.copy()" if _is_flat(self.table) else "exported(outputs)",
        )
        exec(source, names)
        decide: Function = names["decide"]
        return decide

    def converted(self, given: Given) -> dict[str, Value]:
        """For inputs that their indexes accepted. Integers and booleans need no conversion."""
        return {
            name: value
            if isinstance(value := given[name], int)
            else validate_value(name, value, domain)
            for name, domain in self.table.inputs.items()
        }

    def derived(self, given: Given) -> int:
        """The rows that the columns with expressions let through."""
        if not self.direct.isdisjoint(given):
            return 0
        rows, inputs = self.valid - 1, self.converted(given)
        for value_of, lookup in self.computed:
            rows &= lookup.rows(value_of(inputs))
        return rows | self.valid

    def single_row_outputs(
        self, matching: int, inputs: dict[str, Value]
    ) -> dict[str, Value] | None:
        """The outcome of a row that matches alone, if it is computed and within its domain."""
        if matching.bit_count() != 1 or (at := matching.bit_length() - 1) not in self.formulas:
            return None
        outputs = {name: value_of(inputs) for name, value_of in self.formulas[at].items()}
        return outputs if all(d.allows(outputs[n]) for n, d in self.table.outputs.items()) else None

    def on_miss(self, given: Given, rows: int) -> dict[str, Value]:
        if not rows:
            return self.decider.decide(given).outputs
        key = rows & -rows if self.first_wins else rows
        matching = key & ~self.valid
        inputs = self.converted(given)
        outputs = (
            self.single_row_outputs(matching, inputs)
            or self.decider.decide_among_rows(matching, inputs).outputs
        )
        if not matching & self.varying and (
            matching & self.with_action or _is_fixed(self.table.otherwise)
        ):
            if len(self.memo) > self.memo_size:
                self.memo.clear()
            self.memo[key] = to_python(outputs)
        fresh: dict[str, Value] = to_python(outputs)
        return fresh


def _quick_step(index: InputIndex) -> tuple[str, dict[str, object]]:
    """The source for an input's usual Python types, and the tables that this source reads."""
    if index.domain.kind is Kind.NUMBER:
        integers = index.for_integers()
        tables = (tabulated(integers), *integers, *index.for_floats())
        names = ("near", "integers", "integer_sets", "floats", "float_sets")
        return _NUMBER, dict(zip(names, tables, strict=True))
    if index.domain.kind is Kind.TEXT and index.names_its_values:
        return _TEXT, dict(zip(("texts", "other"), index.for_texts(), strict=True))
    if index.domain.kind is Kind.BOOLEAN:
        return _BOOLEAN, {"yes": index(True), "no": index(False)}
    return "", {}


def _is_flat(table: Table) -> bool:
    """Whether a shallow copy keeps the memo safe from a caller who changes the result."""
    kinds = {expr.kind for action in table.actions() for expr in action.assignments.values()}
    return not table.hit.returns_lists and kinds.isdisjoint((Kind.LIST, Kind.CONTEXT))

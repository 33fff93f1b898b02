"""Writes the function. Each column narrows the set of rows, and a memo has that set's outcome.

A set of rows is an integer, with one bit for each row. For a table with one input, the core is:

    v1 = given[k0]
    v2 = (k1 if v1 < k2 else k3) if type(v1) is int else k4(v1)
    return k5[v2].copy()

Where the table is a `tree`, that comes first, and the sets serve only values of unusual types.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from functools import reduce
from graphlib import TopologicalSorter
from sys import intern
from typing import Any, NamedTuple

from dtengine import feel
from dtengine.analysis import SCALARS, below, set_of, wholes_of
from dtengine.feel import ANYTHING, Expr, Name, Test, Unsupported
from dtengine.feel.functions import part_of
from dtengine.model import Domain, Table, accepted_inputs, with_feeders
from dtengine.runtime.column_index import fixed_tests
from dtengine.runtime.generated.expressions import ExpressionWriter
from dtengine.runtime.generated.input_index import InputIndex
from dtengine.runtime.generated.outcomes import Outcomes
from dtengine.runtime.generated.source import Source
from dtengine.runtime.generated.tree import as_tree, is_valid, write_tree

_MOST_IN_TREE = 3_000  # rows; a larger tree is slow to find and to compile
_MOST_VARYING = 64  # different cells such as `> limit`; with more, the decider's index is quicker


class _Cells(NamedTuple):
    fixed: list[list[Test]]  # for each column, what `fixed_tests` gives
    varying: dict[tuple[int, Test], int]  # the rows that have each other cell, by column and test


def compile_function(table: Table, otherwise: Callable[[Any], Any], runs_feeders: bool) -> Any:
    """A function of `(self, given)`, or None if the table has no generated form.

    Unless it `runs_feeders`, it is for a caller who gives their values.
    """
    tables = with_feeders(table) if runs_feeders else [table]
    if not all(map(_is_covered, tables)) or (runs_feeders and not _is_plain_model(tables)):
        return None
    cells = {each: _cells_of(each) for each in tables}
    if any(len(each.varying) > _MOST_VARYING for each in cells.values()):
        return None
    fed = {name for each in tables for name in each.requires} if runs_feeders else set()
    names = dict.fromkeys(name for each in tables for name in each.inputs if name not in fed)
    # A caller may also give a column's value, or a fed one. The decider deals with that.
    others = {name for each in tables for name in accepted_inputs(each)} - names.keys()
    others |= {whole for name in others for whole in wholes_of(name)}
    source = Source()
    with source.block("try"):
        is_plain = f"len(given) == {len(names)} or {source.constant(others)}.isdisjoint(given)"
        source.require("type(given) is dict" + f" and ({is_plain})" * bool(others))
        given = {name: source.variable(f"given[{source.constant(intern(name))}]") for name in names}
        values: dict[Table, str] = {}
        for each in _feeders_first(table) if runs_feeders else tables:
            inputs = dict(given)
            for name, (feeder, path, *_rest) in each.requires.items() if runs_feeders else ():
                inputs[name] = values[feeder]
                if path:
                    part = source.call(
                        reduce, source.constant(part_of), source.constant(path), values[feeder]
                    )
                    inputs[name] = source.variable(part)
            values[each] = _outcome(source, each, cells[each], inputs, each is not table)
        source.add(f"return {values[table]}")
    source.add("except Exception: pass")
    source.add(f"return {source.call(otherwise, 'given')}")
    return source.function("self", "given")


def _is_covered(table: Table) -> bool:
    return (
        not table.grid
        and not any(required.hides for required in table.requires.values())
        and all(domain.kind in SCALARS and domain.is_plain for domain in table.inputs.values())
        and not any(feel.has_part(question, Unsupported) for question in table.questions())
    )


def _is_plain_model(tables: list[Table]) -> bool:
    """Whether each name means one thing in all the tables."""
    fed = {name for table in tables for name in table.requires}
    return not any(
        table.dialect.takes_request
        or any(required.prefix for required in table.requires.values())
        or not fed.isdisjoint(table.inputs.keys() - table.requires.keys())
        for table in tables
    )


def _feeders_first(table: Table) -> Iterator[Table]:
    waiting = {t: {r.source for r in t.requires.values()} for t in with_feeders(table)}
    return iter(TopologicalSorter(waiting).static_order())


def _outcome(
    source: Source, table: Table, cells: _Cells, given: Mapping[str, str], is_feeder: bool
) -> str:
    """Source for the table's outputs, or for the value that it feeds."""
    outcomes, outcome, size = Outcomes(table, is_feeder), source.variable(), len(table.rows)
    columns = [*zip((each.expr for each in table.conditions), cells.fixed, strict=True)]
    inputs = {}
    for name, domain in table.inputs.items():
        own = [tests for expr, tests in columns if expr == Name(name, domain.kind)]
        inputs[name] = given[name], InputIndex(name, domain, own, size)
    computed = [
        (expr, tests)
        for expr, tests in columns
        if not (isinstance(expr, Name) and expr.kind is table.inputs[expr.name].kind)
        and any(test is not ANYTHING for test in tests)
    ]

    def leaf(rows: int) -> None:
        source.add(f"{outcome} = {outcomes.write_known(source, rows, given)}")

    indexes = [index for _given, index in inputs.values()]
    is_plain = indexes and not computed and not cells.varying and size <= _MOST_IN_TREE
    tree = as_tree(indexes, below(size), outcomes.first_wins) if is_plain else None
    if tree is not None:
        with source.block("if " + " and ".join(is_valid(source, i, v) for v, i in inputs.values())):
            write_tree(source, tree, inputs, leaf)
    with source.block("else") if tree is not None else nullcontext():
        sets = " & ".join(index.look_up(source, value) for value, index in inputs.values())
        rows = source.variable(sets or source.constant(below(size)))
        _narrow(source, table, given, computed, cells.varying, rows)
        source.add(f"{outcome} = {outcomes.write_look_up(source, rows, given)}")
    return outcome


def _narrow(
    source: Source,
    table: Table,
    given: Mapping[str, str],
    columns: list[tuple[Expr, list[Test]]],
    varying: Mapping[tuple[int, Test], int],
    rows: str,
) -> None:
    """Narrows the rows by the columns and the cells that have expressions."""
    writer = ExpressionWriter(source, {n: (given[n], d) for n, d in table.inputs.items()})
    for expr, tests in columns:
        term = writer.term(expr)
        domain = Domain(expr.kind, whole=term.is_whole, nullable=True)
        value = term.code if term.is_whole else source.variable(writer.value(term))
        source.add(
            f"{rows} &= {InputIndex('', domain, [tests], len(table.rows)).look_up(source, value)}"
        )
    for (column, test), asking in varying.items():
        with writer.branch(f"if {rows} & {source.constant(asking)}"):
            passes = writer.passes(table.conditions[column].expr, test)
            source.add(f"if not {passes}: {rows} &= {source.constant(~asking)}")


def _cells_of(table: Table) -> _Cells:
    fixed = [fixed_tests(table, column) for column in range(len(table.conditions))]
    varying: dict[tuple[int, Test], list[int]] = {}
    for column, cells in enumerate(table.by_column):
        for at, cell in enumerate(cells):
            if cell.test is not fixed[column][at]:
                varying.setdefault((column, cell.test), []).append(at)
    return _Cells(fixed, {cell: set_of(rows) for cell, rows in varying.items()})

"""How a value stands in z3: as a formula, and a condition under which it is null instead."""

import ctypes
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from dtengine.analysis import BeyondAnalysis
from dtengine.feel import TIMELINES, Kind, Value, exact, ticks
from dtengine.model import Domain

Formula = Any  # z3 has no type annotations
Read = Callable[[Formula], Formula]  # gives a formula's value in a solution

_SORTS = {Kind.BOOLEAN: z3.BoolSort, Kind.TEXT: z3.StringSort, Kind.NUMBER: z3.RealSort}


class Term(NamedTuple):
    value: Formula  # None for the literal `null`, which has no sort
    null: Formula
    kind: Kind
    is_rounded: bool = False  # DMN gives only its first 34 digits


def sort_of(domain: Domain, context: Formula) -> Formula:
    if domain.whole or domain.kind in TIMELINES:
        return z3.IntSort(context)
    if domain.kind not in _SORTS:
        raise BeyondAnalysis
    return _SORTS[domain.kind](context)


def constant(value: Value, kind: Kind, context: Formula) -> Formula:
    if kind is Kind.BOOLEAN:
        return z3.BoolVal(value, context)
    if (kind in TIMELINES and isinstance(ticks(value), int)) or isinstance(value, int):
        return z3.IntVal(value if kind is Kind.NUMBER else ticks(value), context)
    if kind is Kind.NUMBER:
        return z3.RealVal(str(Fraction(value)), context)
    if kind is Kind.TEXT:  # by code points, since StringVal would read escapes into it
        codes = (ctypes.c_uint * len(value))(*map(ord, value))
        return z3.SeqRef(z3.Z3_mk_u32string(context.ref(), len(value), codes), context)
    raise BeyondAnalysis


def value_from(formula: Formula, kind: Kind) -> Value:
    """The reverse of `constant`."""
    if kind is Kind.BOOLEAN:
        return z3.is_true(formula)
    if kind is Kind.TEXT:
        if not z3.is_string_value(formula):
            raise BeyondAnalysis  # z3 can answer with a formula that it has not worked out
        length = z3.Z3_get_string_length(formula.ctx_ref(), formula.as_ast())
        codes = (ctypes.c_uint * length)()
        z3.Z3_get_string_contents(formula.ctx_ref(), formula.as_ast(), length, codes)
        return "".join(map(chr, codes))
    if kind in TIMELINES:
        return TIMELINES[kind][2](formula.as_long())
    return formula.as_long() if formula.is_int() else exact(formula.as_fraction())


def connected(operator: str, parts: Sequence[Formula], context: Formula) -> Formula:
    """`and`, `or` or `not`. z3's C functions take a tenth of the time of `z3.And`."""
    asts = [part.ast for part in parts]
    if operator == "not":
        return z3.BoolRef(z3.Z3_mk_not(context.ref(), asts[0]), context)
    make = z3.Z3_mk_and if operator == "and" else z3.Z3_mk_or
    return z3.BoolRef(make(context.ref(), len(asts), (z3.Ast * len(asts))(*asts)), context)


def symbols_in(formula: Formula) -> set[str]:
    """Its variables are among them. It is quicker to print a formula than to walk it."""
    return set(re.findall(r'"[^"]*"|\|[^|]*\||[^\s()]+', formula.sexpr()))


def check(solver: Formula, formulas: list[Formula]) -> Formula:
    """`solver.check`, which spends more time on converting its arguments than z3 does on them."""
    array = (z3.Ast * len(formulas))(*(formula.ast for formula in formulas))
    answer = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(array), array)
    return z3.CheckSatResult(answer)

"""Expressions and tests as Python. All of a table's text goes in through `repr`."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Collection, Mapping
from datetime import date, time, timedelta

from dtengine import feel
from dtengine.errors import TableError
from dtengine.feel import NULL, SUBJECT, Apply, Expr, Kind, Literal, Test, Value
from dtengine.i18n import _
from dtengine.text import excerpt

IMPORTS = {
    "math": "import math",
    "datetime": "import datetime",
    "Fraction": "from fractions import Fraction",
}
_RESERVED = (*IMPORTS, "abs", "min", "max", "sum", "len", "str", "round", "hits", "ValueError")

_INFIX = {op: op for op in ("+", "-", "*", "<", "<=", ">", ">=", "!=", "and", "or")}
_INFIX |= {"=": "==", "modulo": "%"}
_FORMS = {
    ("-", 1): "-{0}",
    ("/", 2): "Fraction({0}) / {1}",
    ("**", 2): "Fraction({0}) ** {1}",
    ("if", 3): "{1} if {0} else {2}",
    ("not", 1): "not {0}",
    ("is defined", 1): "{0} is not None",
    ("abs", 1): "abs({0})",
    ("floor", 1): "math.floor({0})",
    ("ceiling", 1): "math.ceil({0})",
    ("decimal", 2): "round({0}, {1})",
    ("odd", 1): "{0} % 2 == 1",
    ("even", 1): "{0} % 2 == 0",
    ("count", 1): "len({0})",
    ("list contains", 2): "{1} in {0}",
    ("string length", 1): "len({0})",
    ("upper case", 1): "{0}.upper()",
    ("lower case", 1): "{0}.lower()",
    ("contains", 2): "{1} in {0}",
    ("starts with", 2): "{0}.startswith({1})",
    ("ends with", 2): "{0}.endswith({1})",
    (".weekday", 1): "{0}.isoweekday()",
} | {
    (f".{part}", 1): f"{{0}}.{part}"
    for part in ("year", "month", "day", "hour", "minute", "second")
}


def identifier(words: str, taken: Collection[str]) -> str:
    letters = (c if f"a{c}".isidentifier() else " " for c in unicodedata.normalize("NFKC", words))
    name = re.sub(" +", "_", "".join(letters).strip()) or "value"
    name = name if name.isidentifier() else f"n{name}"
    while keyword.iskeyword(name) or name in _RESERVED or name in taken or name == "__debug__":
        name += "_"
    return name


def tidied(source: str) -> str:
    """Without the brackets that were put around everything to be safe."""
    return ast.unparse(ast.parse(source, mode="eval"))


def is_choice(source: str) -> bool:
    node = ast.parse(source, mode="eval").body
    return isinstance(node, ast.IfExp) or (
        isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or)
    )


def constant(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(constant, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key!r}: {constant(entry)}' for key, entry in value.items())}}}"
    if value is None or isinstance(value, int | str | date | time | timedelta):
        return f"({value!r})"
    if Literal(value).kind is not Kind.NUMBER:
        raise unwritable(Literal(value))
    return f"Fraction({str(value) if '/' in str(value) else feel.as_text(value)!r})"


def expression(expr: Expr, names: Mapping[str, str]) -> str:
    match expr:
        case Literal(value):
            return constant(value)
        case feel.tree.Name(name):
            return names[name]
        case feel.tree.In(subject, test):
            return passes(expression(subject, names), test, names)
        case Apply(function, arguments):
            parts = [expression(argument, names) for argument in arguments]
            if function in ("=", "!=") and arguments[1] == NULL:
                return f"({parts[0]} is {'not' * (function == '!=')} None)"
            if (function, len(parts)) in _FORMS:
                return f"({_FORMS[function, len(parts)].format(*parts)})"
            if function in _INFIX:
                return f"({f' {_INFIX[function]} '.join(parts)})"
            if function in ("min", "max", "sum", "[]"):
                is_list = function != "[]" and arguments[0].kind is Kind.LIST
                items = parts[0] if is_list else f"[{', '.join(parts)}]"
                return items if function == "[]" else f"{function}({items})"
    raise unwritable(expr)


def passes(subject: str, test: Test, names: Mapping[str, str], nullable: bool = False) -> str:
    guard = f"{subject} is not None and " if nullable else ""
    match test:
        case feel.tree.Anything():
            return "True"
        case feel.tree.Equals(Literal(None)):
            return f"({subject} is None)"
        case feel.tree.Not(feel.tree.Equals(Literal(None))):
            return f"({subject} is not None)"
        case feel.tree.Equals(Literal(bool(answer))):
            return f"({subject} is {answer})" if nullable else f"({'not ' * (not answer)}{subject})"
        case feel.tree.Equals(wanted):
            operator = "in" if wanted.kind is Kind.LIST else "=="
            return f"({subject} {operator} {expression(wanted, names)})"
        case feel.tree.Interval(low, None) if low:
            return f"({guard}{subject} >{'=' * test.includes_low} {expression(low, names)})"
        case feel.tree.Interval(low, high) if high:
            start = f"{expression(low, names)} <{'=' * test.includes_low} " if low else ""
            return (
                f"({guard}{start}{subject} <{'=' * test.includes_high} {expression(high, names)})"
            )
        case feel.tree.OneOf(options):
            if values := _values(test, names):
                return f"({subject} in {values})"
            return (
                f"({' or '.join(passes(subject, option, names, nullable) for option in options)})"
            )
        case feel.tree.Not(negated):
            guard = "" if test.takes_null else guard
            if isinstance(negated, feel.tree.Equals) and negated.value.kind is not Kind.LIST:
                return f"({guard}{subject} != {expression(negated.value, names)})"
            if values := _values(negated, names):
                return f"({guard}{subject} not in {values})"
            return f"({guard}not {passes(subject, negated, names)})"
        case feel.tree.Predicate(claim):
            return expression(claim, {**names, SUBJECT: subject})
        case feel.tree.Unsupported():
            raise unwritable(test)
    raise AssertionError(test)


def _values(test: Test, names: Mapping[str, str]) -> str | None:
    """`red, green` as a tuple."""
    options = feel.tree.options(test)
    values = [
        o.value
        for o in options
        if isinstance(o, feel.tree.Equals) and o.value.kind is not Kind.LIST
    ]
    return (
        f"({', '.join(expression(v, names) for v in values)},)"
        if len(values) == len(options)
        else None
    )


def unwritable(expr: Expr) -> TableError:
    return TableError(_("`{text}` has no plain Python spelling", text=excerpt(feel.unparse(expr))))

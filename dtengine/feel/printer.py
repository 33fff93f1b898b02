"""Trees back to text that our own parser reads. `standard_feel.py` keeps to the standard."""

import json
import re
from collections.abc import Callable
from fractions import Fraction

from dtengine.feel import queries, time_text, tree
from dtengine.feel.lexer import KEYWORDS, LOOPS
from dtengine.feel.syntax import COMPARING, PRECEDENCE, TIGHTEST
from dtengine.feel.tree import SUBJECT, Expr, Test
from dtengine.feel.types import Type
from dtengine.feel.values import TIMELINES, Kind, Value, as_json, as_text, kind_of, range_text

Spelling = Callable[[str], str]  # how an input's name is written

_ATOM = TIGHTEST + 1
_WORDS = re.compile(r"[^\W\d]\w*(?:[ .]\w+)*")
_ESCAPES = {r"\b": r"\u0008", r"\f": r"\u000c"}  # JSON has these, and FEEL does not


def is_bare(name: str) -> bool:
    """Whether a declared name can be written without quotes."""
    return bool(_WORDS.fullmatch(name)) and name.partition(".")[0].lower() not in KEYWORDS


def name_text(name: str) -> str:
    return name if name == SUBJECT or is_bare(name) else f"`{name}`"


def literal(value: Value) -> str:
    kind = kind_of(value)
    if kind in TIMELINES:
        function = "duration" if kind in (Kind.DURATION, Kind.MONTHS) else kind
        return f'{function}("{time_text.iso(value)}")'
    if kind is Kind.LIST:
        return f"[{', '.join(map(literal, value))}]"
    if kind is Kind.CONTEXT:
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if kind is Kind.RANGE:
        return range_text(value, literal)
    if kind is Kind.FUNCTION:
        return as_text(value)
    if kind is Kind.TEXT:
        text = json.dumps(value, ensure_ascii=not value.isprintable())
        return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), text)
    return f"({value})" if isinstance(value, Fraction) else as_json(value)


def unparse(expr: Expr, outer: int = 0, spell: Spelling = name_text) -> str:
    """The expression's text, in brackets unless it holds tighter than the `outer` operator."""
    match expr:
        case tree.Literal():
            return literal(expr.value)
        case tree.Name(name):
            return spell(name)
        case tree.Variable(name) | tree.Defined(name):
            return name_text(name)
        case tree.Entry(_, path):
            name = ".".join(path)
            is_respelled = name in queries.names(expr) and spell(name) != name_text(name)
            return spell(name) if is_respelled else ".".join(map(name_text, path))
        case tree.Mistake(inner) | tree.Typed(inner, asks=False):
            return unparse(inner, outer, spell)
        case tree.Unsupported():
            return expr.text
        case tree.In():
            subject = unparse(expr.subject, COMPARING, spell)
            text, precedence = f"{subject} in ({unparse_test(expr.test, spell)})", COMPARING
        case tree.Apply():
            text, precedence = _call(expr.function, expr.arguments, spell)
        case _:
            text, precedence = _form(expr, spell)
    return text if precedence > outer or not outer else f"({text})"


def _head(expr: Expr, spell: Spelling) -> str:
    """What stands before `.`, `[` or `(`. These hold tighter than a number's sign."""
    text = unparse(expr, TIGHTEST, spell)
    return f"({text})" if text.startswith("-") else text


def _form(expr: Expr, spell: Spelling) -> tuple[str, int]:
    def text(part: Expr, outer: int = 0) -> str:
        return unparse(part, outer, spell)

    match expr:
        case tree.Filter(items, _, condition):
            return f"{_head(items, spell)}[{text(condition)}]", _ATOM
        case tree.Loop(keyword, variables, _, body):
            heads = ", ".join(f"{text(x)} in {text(values, COMPARING)}" for x, values in variables)
            return f"{keyword} {heads} {LOOPS[keyword]} {text(body)}", 0
        case tree.Context(entries):
            return f"{{{', '.join(f'{literal(k.name)}: {text(v)}' for k, v in entries)}}}", _ATOM
        case tree.Lambda(parameters, body):
            typed = (text(name) + f": {type}" * (type != Type()) for name, type in parameters)
            return f"function({', '.join(typed)}) {text(body)}", 0
        case tree.Invoke(function, arguments, names):
            labels = [f"{name_text(name)}: " for name in names] or [""] * len(arguments)
            given = (label + text(part) for label, part in zip(labels, arguments, strict=True))
            return f"{_head(function, spell)}({', '.join(given)})", _ATOM
    assert isinstance(expr, tree.Typed)
    return f"{text(expr.value, COMPARING)} instance of {expr.type}", COMPARING


def _call(function: str, arguments: tuple[Expr, ...], spell: Spelling) -> tuple[str, int]:
    if function == "-" and len(arguments) == 1:
        return f"-{unparse(arguments[0], TIGHTEST, spell)}", PRECEDENCE["**"]
    if function in PRECEDENCE:
        precedence = PRECEDENCE[function]
        first, *rest = arguments
        chains = function in ("+", "-", "*", "/")
        parts = [
            unparse(first, precedence - chains, spell),
            *(unparse(part, precedence, spell) for part in rest),
        ]
        return f" {function} ".join(parts), precedence
    if ".." in function:
        low, high = (unparse(part, COMPARING, spell) for part in arguments)
        return function.replace("..", f"{low}..{high}"), _ATOM
    if function.startswith("("):
        return f"{function[:-1]} {unparse(arguments[0], COMPARING, spell)})", _ATOM
    if function == "@":
        return f"@{unparse(arguments[0])}", _ATOM
    if function.startswith("."):
        keys = [part.value for part in arguments[1:] if isinstance(part, tree.Literal)]
        if "" not in keys:
            return _head(arguments[0], spell) + function + "".join(map(name_text, keys)), _ATOM
        function = "get value"  # the result of DMN's boxed context has no name
    parts = [unparse(part, 0, spell) for part in arguments]
    if function in ("if", "if_chain"):
        return ("if {} then {} else " * (len(parts) // 2) + "{}").format(*parts), 0
    opening, closing = tuple(function) if function == "[]" else (f"{function}(", ")")
    return opening + ", ".join(parts) + closing, _ATOM


def _looks_like_test(expr: Expr) -> bool:
    """Without `=`, a cell would take it for a range to be in, or for a condition."""
    if isinstance(expr, tree.Mistake):
        return expr.expr.kind is Kind.BOOLEAN or _looks_like_test(expr.expr)
    return isinstance(expr, tree.Apply | tree.Literal) and expr.kind is Kind.RANGE


def unparse_test(test: Test, spell: Spelling = name_text) -> str:
    """Operations are bracketed, so that no `*` in a cell can be taken for a row's action."""
    match test:
        case tree.Anything():
            return "-"
        case tree.Equals(part) | tree.Predicate(part):
            text = unparse(part, TIGHTEST, spell)
            if isinstance(test, tree.Equals) and _looks_like_test(part):
                return f"= {text}"
            return f"({text})" if text.startswith("not(") else text  # the function, not the test
        case tree.Interval(low, high) if low and high:
            opening, closing = "(["[test.includes_low], ")]"[test.includes_high]
            start, stop = unparse(low, COMPARING, spell), unparse(high, COMPARING, spell)
            return f"{opening}{start}..{stop}{closing}"
        case tree.Interval(low, high):
            end = low or high
            assert end
            sign = (">" if low else "<") + "=" * (test.includes_low or test.includes_high)
            return f"{sign} {unparse(end, TIGHTEST, spell)}"
        case tree.OneOf():
            return ", ".join(unparse_test(option, spell) for option in test.options)
        case tree.Not():
            return f"not({unparse_test(test.test, spell)})"
        case tree.Unsupported():
            return test.text

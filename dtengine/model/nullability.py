"""Whether an expression can be null."""

from collections.abc import Iterable, Iterator, Mapping

from dtengine import feel
from dtengine.feel import NULL, Apply, Expr, In, Kind, Literal, Name
from dtengine.feel.functions import UNKNOWN, call, forms
from dtengine.model.domain import Domain

# These give null only for a bad divisor, scale or pattern, never because of their first argument.
_TOTAL_IN_FIRST = {"/", "modulo", "decimal", "floor", "ceiling", "matches", "replace", "split"}
_TOTAL_IN_FIRST |= {"round up", "round down", "round half up", "round half down"}


def never_null(expr: Expr, inputs: Mapping[str, Domain]) -> bool:
    """A quick proof for common cases, such as `4 + weight * 0.5`. False means "not proved"."""
    match expr:
        case Name(name):
            return not inputs[name].nullable
        case Literal(value):
            return value is not None
        case In(three_valued=False) | Apply("is defined"):
            return True
        case Apply(function, arguments) if is_total(expr):
            parts = arguments[1:] if function == "if" else arguments
            return all(part.kind is not Kind.ANY and never_null(part, inputs) for part in parts)
    return False


def is_total(expr: Apply) -> bool:
    """Whether it has a value wherever its arguments have, and are of the kinds that it takes."""
    function, kinds = expr.function, [part.kind for part in expr.arguments]
    if function in ("if", "and", "or"):
        return True
    if expr.in_dmn and function == "-" and expr.kind is Kind.DURATION:
        return False  # one of the times may have a zone
    fitting = [form for form in forms(function, kinds, UNKNOWN) if form.fits(kinds, UNKNOWN)]
    fixed = [part.value for part in expr.arguments[1:] if isinstance(part, Literal)]
    if fitting and function in _TOTAL_IN_FIRST and len(fixed) == len(kinds) - 1:
        return call(function, ["" if fitting[0].takes[0] is Kind.TEXT else 1, *fixed]) is not None
    return bool(fitting) and not any(form.is_partial for form in fitting)


def asked_if_null(questions: Iterable[Expr]) -> Iterator[str]:
    """The inputs that these compare with null. Inside a test, only its subject counts."""
    for question in questions:
        inside = feel.walk(question.subject if isinstance(question, In) else question)
        for part in (question, *inside):
            match part:
                case Apply("=" | "!=", sides) if NULL in sides:
                    yield from (side.name for side in sides if isinstance(side, Name))
                case In(Name(name), test) if feel.names_null(test):
                    yield name

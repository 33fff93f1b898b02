"""A cell under a column that has a field, which the cell knows as `$`."""

from dtengine import feel
from dtengine.feel import Equals, Interval, Kind, Literal, Not, Test
from dtengine.formats.jdm.expressions import Translator, listed, logic, not_translated, within_limit
from dtengine.formats.jdm.parser import COMPARISONS, SUBJECT, Syntax
from dtengine.formats.jdm.terms import Term

_CONDITIONS = ("contains", "startsWith", "endsWith", "matches", "some", "all", "none", "one")


def cell_term(cell: Syntax, translator: Translator) -> Term:
    """Its tests are joined from left to right; `and` is no tighter than `or`."""
    terms, joints = [translator.term(_question(test)) for test in cell[1::2]], [*cell[2::2]]
    while joints:
        at = len(joints) - 1 if len(set(joints)) == 1 else 0  # the same from the right, but smaller
        terms[at : at + 2] = [within_limit(logic(joints.pop(at), terms[at], terms[at + 1]))]
    return terms[0]


def constant_test(cell: Syntax, translator: Translator) -> Test | None:
    """Most cells only compare with fixed values, and are then quick to check and to decide."""
    questions, joints = [*map(_question, cell[1::2])], set(cell[2::2])
    tests = [test for question in questions if (test := _compared(question, translator))]
    if len(tests) < len(questions) or len(joints) > 1:
        return None
    match tests:
        case [Interval(low, None) as above, Interval(None, high) as below] if "and" in joints:
            return Interval(low, high, above.includes_low, below.includes_high)
    if "and" in joints:
        excluded = [test.test for test in tests if isinstance(test, Not)]
        return Not(feel.one_of(excluded), True) if len(excluded) == len(tests) else None
    options = [option for test in tests for option in feel.options(test)]
    # A value that fails one test, as text does in a range, never comes to those after it.
    after = options[[*map(type, options), Interval].index(Interval) :]
    are_numbers = all(x.kind is Kind.NUMBER for test in after for x in feel.operands(test))
    is_safe = are_numbers and not (tests[1:] and Not in map(type, options))
    return feel.one_of(options) if is_safe else None


def _compared(question: Syntax, translator: Translator) -> Test | None:
    if question[0] not in COMPARISONS or question[1] != SUBJECT:
        return None
    sign, _subject, other = question
    terms = map(translator.term, other[1:3] if other[0] == "range" else [other])
    values = [t.value for t in terms if isinstance(t.value, Literal) and not t.needs]
    kinds = [value.kind for value in values]
    if other[0] == "range":
        is_range = sign == "in" and kinds == [Kind.NUMBER] * 2
        return Interval(values[0], values[1], *other[3:]) if is_range else None
    if sign in ("==", "!=") and values and kinds[0] not in (Kind.LIST, Kind.CONTEXT):
        return Equals(values[0]) if sign == "==" else Not(Equals(values[0]), three_valued=True)
    if sign[0] in "<>" and kinds == [Kind.NUMBER]:
        low, high = (values[0], None) if sign[0] == ">" else (None, values[0])
        return Interval(low, high, sign == ">=", sign == "<=")
    return listed(values[0]) if sign == "in" and values else None


def _question(test: Syntax) -> Syntax:
    """The form of a test alone says whether it is compared with `$`, and how."""
    sign = _implied_sign(test)
    return (sign, SUBJECT, test) if sign else test


def _implied_sign(test: Syntax) -> str:
    match test:
        case sign, _, _ if sign in COMPARISONS:
            return ""
        case ("??", *_) | ("if", *_) if _implied_sign(test[-1]) != "==" or test[0] == "??":
            raise not_translated("?" if test[0] == "if" else "??")
        case "not" | "minus" | "plus", operand:
            return _implied_sign(operand)
        case ("list" | "range", *_) | ("call", "filter" | "map" | "flatMap" | "flatten", *_):
            return "in"
        case "call", name, *_:
            return "" if name in _CONDITIONS else "in" if name in ("keys", "values") else "=="
    return "=="

"""From a condition such as `? >= 0` to the test `>= 0`, and from a test to a condition."""

from dtengine.feel import queries, tree
from dtengine.feel.builder import boolean, differs
from dtengine.feel.functions import call
from dtengine.feel.substitution import with_subject
from dtengine.feel.tree import NULL, SUBJECT, TRUE, Apply, Expr, Literal, Name, Not, Test

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def as_constant(test: Test) -> Test:
    """The same test for any value but null. It is constant wherever it only compares."""
    match test:
        case tree.Predicate(condition):
            return _test(condition) or test
        case tree.OneOf(options):
            return tree.OneOf(tuple(map(as_constant, options)))
        case Not(negated):
            return Not(as_constant(negated), test.three_valued)
    return test


def affix_of(test: Test) -> tuple[str, str]:
    """The function and the text of a test such as `starts with(?, "AB")`; else both are empty."""
    match test:
        case tree.Predicate(Apply("starts with" | "ends with" as function, arguments)):
            match arguments:
                case Name(word), Literal(str(text)) if word == SUBJECT:
                    return function, text
    return "", ""


def _test(condition: Expr) -> Test | None:
    match condition:
        case Apply() if affix_of(tree.Predicate(condition))[0]:
            return tree.Predicate(condition)
        case tree.In(Name(word), test) if word == SUBJECT and queries.is_constant(test):
            return test
        case Apply(sign, (Literal() as value, Name() as name)) if sign in _MIRRORED:
            return _test(Apply(_MIRRORED[sign], (name, value), condition.kind))
        case Apply(sign, (Name(word), Literal() as value)) if word == SUBJECT and sign in _MIRRORED:
            range = call(f"({sign})", [value.value])
            return tree.range_test(range)
        case Apply("and" | "or" | "not" as function, operands):
            tests = [*filter(None, map(_test, operands))]
            if len(tests) == len(operands):
                return _both(tests) if function == "and" else _any(tests, function == "not")
    return None


def _any(tests: list[Test], is_negated: bool) -> Test:
    return Not(tree.one_of(tests)) if is_negated else tree.one_of(tests)


def _both(tests: list[Test]) -> Test:
    match tests:
        case [tree.Interval(low, None) as above, tree.Interval(None, high) as below]:
            return tree.Interval(low, high, above.includes_low, below.includes_high)
    return _any([*map(Not, tests)], is_negated=True)


def as_condition(subject: Expr, test: Test) -> Expr:
    """Whether the subject passes the test, with no `?`. It is never null."""
    return boolean("===", truth_of(subject, test), TRUE)


def truth_of(subject: Expr, test: Test) -> Expr:
    """Like `as_condition`, but it may be null where the subject does not pass."""
    match test:
        case tree.Predicate(condition):
            return with_subject(condition, subject)
        case tree.OneOf(options):
            return boolean("or", *(truth_of(subject, option) for option in options))
        case Not(negated, three_valued=True):
            return boolean("not", truth_of(subject, negated))
        case Not(negated):
            fails = boolean("not", as_condition(subject, negated))
            return boolean("and", differs(subject, NULL), fails)
    return tree.In(subject, test, three_valued=True)

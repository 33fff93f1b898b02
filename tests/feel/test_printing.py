"""What the printer writes is read back as the same tree."""

import random

import pytest

from dtengine import TableError
from dtengine.feel import (
    DMN,
    NATIVE,
    Kind,
    Scope,
    read_expression,
    read_test,
    tree,
    unparse,
    unparse_test,
    walk,
)
from tests.seeds import seeds

INPUTS = {"n": Kind.NUMBER, "yes": Kind.BOOLEAN, "xs": Kind.LIST, "c": Kind.CONTEXT}
INPUTS |= {"x": Kind.ANY, "pre-tax": Kind.ANY, "two words": Kind.ANY, "in": Kind.ANY}

ATOMS = """n; yes; xs; c; x; x; x; x; x; x; `pre-tax`; two words; `in`; 2; -3; 0.5; (1/3); null;
    true; "a\\"\\n"; []; {{}}; @"2024-01-31"; @"P1D"; @"10:00:00.123456789@Europe/Paris"; [1..2);
    (< 3); (!= 3); [1, [2]]; {{"a b": 1}}; today()"""
# {0} is an expression, {1} a test, and {2} an expression that may read `v`.
FORMS = """{0} + {0}; {0} - {0}; {0} * {0}; {0} / {0}; {0} % {0}; {0} ** {0}; -{0}; {0} = {0};
    {0} != {0}; {0} < {0}; {0} and {0}; {0} or {0} or {0}; not {0}; {0} between {0} and {0};
    {0} in ({1}); if {0} then {0} else {0}; {0}.a; {0}.year; {0}.`a-b`; {0}.time offset; {0}[{0}];
    {0}[item > {0}]; {0}[a.b = {0}]; [{0}, {0}]; [{0}..{0}); ({0}..{0}]; (>= {0}); abs({0});
    date({0}).day; substring(start position: {0}, string: {0}); sort({0}, function(v, w) {2});
    sort({0}, max); {{v: {0}, "a-b": {2}}}; {{f: function(v) f({2})}}; for v in {0} return {2};
    for v in {0}..{0}, w in {2} return partial; some v in {0} satisfies {2};
    every v in {0} satisfies {2}; function(v: list<number>) {2}; (function(v) {2})({0});
    x(v: {0}); function(v) external {{java: 1}}; {0} instance of number; {0} instance of Null;
    {0} instance of context<a: string, `b-c`: range<date>>; {0} instance of function<Any> -> Any;
    {0} instance of days and time duration"""
TESTS = """{0}; {0}; != {0}; < {0}; >= {0}; [{0}..{0}); ({0}..{0}]; not({1}); {1}, {1}; ? > {0};
    {0} in (> ?); (not(?))"""


class Text:
    """It is drawn anew each time that it is formatted."""

    def __init__(self, pick, forms, depth, atoms=ATOMS):
        self.pick, self.forms, self.depth, self.atoms = pick, forms, depth, atoms

    def __format__(self, _spec):
        pick, depth = self.pick, self.depth - 1
        is_leaf = self.forms is FORMS and (depth < 0 or pick.random() < 0.3)
        form = pick.choice((self.atoms if is_leaf else self.forms).split(";")).strip()
        text = form.format(
            Text(pick, FORMS, depth, self.atoms),
            Text(pick, TESTS, depth, self.atoms),
            Text(pick, FORMS, depth, self.atoms + "; v" * 15),
        )
        return f"({text})" if self.forms is FORMS else text


@pytest.mark.parametrize("dialect", [NATIVE, DMN], ids=["native", "dmn"])
def test_a_printed_tree_is_read_back_the_same(dialect):
    scope, pick, seen = Scope(INPUTS, dialect=dialect), random.Random(0), set()
    for forms, read, write in [(FORMS, read_expression, unparse), (TESTS, read_test, unparse_test)]:
        for _ in seeds(600):
            text = f"{Text(pick, forms, pick.randint(1, 3))}"
            try:
                node = read(text, scope)
            except TableError:
                continue
            assert read(write(node), scope) == node, (text, write(node))
            seen |= set(map(type, walk(node)))
    assert seen >= {*tree.Expr.__args__, *tree.Test.__args__} - {tree.Defined, tree.Anything}

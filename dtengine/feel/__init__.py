"""FEEL, the expression language of every table.

    text --lexer--> tokens --parser--> syntax --binder--> tree --evaluator--> value

`read_expression` and `read_test` take text as far as a tree, and `printer` turns a tree back into
text. `values` says what a value can be. The built-in functions are in `functions/`.
"""

from dtengine.feel.binder import read_expression, read_test
from dtengine.feel.builder import any_of, apply, differs, require
from dtengine.feel.dialect import DMN, NATIVE, Dialect
from dtengine.feel.evaluator import Inputs, evaluate, passes
from dtengine.feel.lexer import KEYWORDS, unquote
from dtengine.feel.numbers import Number, exact, number
from dtengine.feel.printer import is_bare, literal, name_text, unparse, unparse_test
from dtengine.feel.scope import Scope
from dtengine.feel.times import TICKS_A_DAY, Months, ticks
from dtengine.feel.tree import (
    ANYTHING,
    FALSE,
    NULL,
    SUBJECT,
    TRUE,
    Apply,
    Equals,
    Expr,
    In,
    Interval,
    Literal,
    Name,
    Not,
    OneOf,
    Predicate,
    Test,
    Unsupported,
    constants,
    is_constant,
    names,
    names_null,
    one_of,
    operands,
    options,
    walk,
)
from dtengine.feel.values import (
    ORDERED,
    TIMELINES,
    Kind,
    Value,
    as_json,
    as_text,
    from_python,
    hash_key,
    kind_of,
    read_value,
    same,
    sort_key,
    to_python,
    yes_or_no,
)

"""FEEL, the expression language of every table.

    text --lexer--> tokens --parser--> syntax --binder--> tree --evaluator--> value

Read `tree` and `evaluator` first: they say what an expression and a cell mean. Then read `lexer`,
`syntax`, `parser` and `binder`, which turn text into a tree. `read_expression` and `read_test` run
all of those.

The rest can wait. The binder uses `scope` and `resolution` for names, and `builder` for nodes.
`values` and `types` say what a value can be, `budget` limits the work of one evaluation, and
`printer` turns a tree back into text. The built-in functions are in `functions/`.
"""

from dtengine.feel.binder import (
    UnknownFunctionError,
    as_mistake,
    foreign,
    read_expression,
    read_test,
)
from dtengine.feel.budget import within_budget
from dtengine.feel.builder import (
    any_of,
    apply,
    boolean,
    can_differ_in_dmn,
    differs,
    may_be_on_times,
    require,
)
from dtengine.feel.conditions import affix_of, as_condition, as_constant, truth_of
from dtengine.feel.dialect import CAMUNDA_7, CAMUNDA_8, DMN, NATIVE, ZEN, ZEN_FIRST, Dialect
from dtengine.feel.evaluator import LAZY, Inputs, UndefinedError, evaluate, passes, result_of
from dtengine.feel.lexer import KEYWORDS, is_plain_words, unquote
from dtengine.feel.numbers import Number, exact, in_34_digits, number, quotient
from dtengine.feel.printer import is_bare, literal, name_text, unparse, unparse_test
from dtengine.feel.queries import constants, has_part, is_constant, names, names_null, operands
from dtengine.feel.resolution import in_order, is_defined, resolve
from dtengine.feel.scope import Scope
from dtengine.feel.substitution import inlined, substituted
from dtengine.feel.time_text import read_duration, read_moment
from dtengine.feel.times import TICKS_A_DAY, TICKS_AN_HOUR, Months, ticks
from dtengine.feel.tree import (
    ANYTHING,
    FALSE,
    NULL,
    SUBJECT,
    TRUE,
    Apply,
    Equals,
    Expr,
    Filter,
    In,
    Interval,
    Invoke,
    Literal,
    Loop,
    Mistake,
    Name,
    Not,
    OneOf,
    Predicate,
    Test,
    Unsupported,
    Variable,
    mapped,
    one_of,
    options,
    walk,
)
from dtengine.feel.types import KINDS_BY_NAME, Type, conforms, converted
from dtengine.feel.usage import kinds_used
from dtengine.feel.values import (
    ORDERED,
    TIMELINES,
    Function,
    Kind,
    Value,
    as_json,
    as_text,
    common_kind,
    from_python,
    hash_key,
    kind_of,
    read_value,
    same,
    sort_key,
    to_python,
    yes_or_no,
)

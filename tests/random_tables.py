"""Small random tables, each with a list of inputs to try.

The list reaches every case that the table can tell apart, unless it has an opaque expression.
"""

import random
from datetime import date
from decimal import Decimal
from itertools import product

from dtengine.errors import DecisionError
from dtengine.feel import hash_key
from dtengine.formats import FORMATS, loads
from dtengine.model import HitPolicy, decide

HALVES = [Decimal(n) / 2 for n in range(-1, 8)]
DAYS = [date(2024, 1, day) for day in range(1, 7)]
NUMBER_CELLS = ["< 1", "<= 1", "> 1", ">= 2", "2", "not(2)", "[1..3)", "(0..2]", "0, 3", "< 1, > 2"]

# name: (domain, values to try, cells)
INPUTS = {
    "a": ("boolean", [True, False], ["1", "0"]),
    "b": ("boolean", [True, False], ["Y", "N"]),
    "n": ("0..4", range(5), NUMBER_CELLS),
    "m": ("integer [-1..2]", range(-1, 3), NUMBER_CELLS),
    "x": ("number", HALVES, NUMBER_CELLS),
    "k": ("0..3, null", [0, 1, 2, 3, None], [*NUMBER_CELLS, "null", "not(null)", "1, null"]),
    "c": ("boolean, null", [True, False, None], ["1", "0", "null", "not(null)"]),
    "colour": (
        "[red, green, blue]",
        ["red", "green", "blue"],
        ["red", "green, blue", "not(green)"],
    ),
    "word": ("text", ["p", "q r", "zz"], ['"p"', '"q r"', '"p", "q r"', 'not("p")']),
    "day": ("date", DAYS, ["< 2024-01-02", '>= date("2024-01-04")', "[2024-01-02..2024-01-05]"]),
    "d": ("date, null", [*DAYS[:2], date(2024, 7, 1), None], ["<= 2024-01-01", "null"]),
}
# expression: (the inputs that it reads, cells)
DERIVED = {
    "n < 2": ("n", ["1", "0"]),
    "n > 2": ("n", ["1", "0"]),
    "n > 7": ("n", ["1", "0"]),
    "n % 2 = 0": ("n", ["1", "0"]),
    "n > m": ("nm", ["1", "0"]),
    "n + m": ("nm", NUMBER_CELLS),
    "n % m": ("nm", ["0", "> 0", "not(0)"]),
    "n / m >= 1.5": ("nm", ["1", "0"]),
    "decimal(n / 2, 0) - abs(m)": ("nm", NUMBER_CELLS),
    "a and not(b)": ("ab", ["1", "0"]),
    "a or k > 1": ("ak", ["1", "0"]),
    "a or not(c)": ("ca", ["1", "0", "null"]),
    "n / k": ("nk", [*NUMBER_CELLS, "null"]),
    "k = null": ("k", ["1", "0"]),
    "if a then n else m": ("anm", NUMBER_CELLS),
    "n": ("nm", ["> m", "<= m", "(? % 2 = 1)", "[m..3]", "2", "not(m)"]),
}
# The solver cannot reason about these columns, or about some of these cells.
OPAQUE = {
    "upper case(word)": (["word"], ['"P"', '"p"', '"P", "Q R"', 'not("P")']),
    '(d + duration("P1M")).month': ("d", ["< 3", ">= 3", "[1..12]", "not(7)", "null", "> 12"]),
    '(d - duration("P1Y")).month < 3': ("d", ["1", "0"]),
    "round half up(x / n, 2) > 1": ("xn", ["1", "0"]),
    "sqrt(x)": ("x", [*NUMBER_CELLS, ">= 0"]),
    "x": ("x", ["(sqrt(?) > 1)", "< 1", ">= 1"]),
}
# outcome: the inputs that it reads
FORMULAS = {"n": "n", "n - 1": "n", "7": "", "k": "k", "n / m": "nm"}


def random_text(seed):
    """A table's YAML, and the inputs to try on it."""
    pick = random.Random(seed)
    hit = list(HitPolicy)[seed % len(HitPolicy)]
    names = pick.sample(list(INPUTS), pick.randint(0, 2))
    columns = [(name, [name], INPUTS[name][2]) for name in names]
    # Some seeds read an input with too many values to list, so that they go to z3.
    is_wide = seed % 7 == 0
    for _column in range(pick.randint(0 if columns else 1, 3 - len(columns))):
        if pick.random() < 0.25:
            text = pick.choice(list(OPAQUE))
            columns.append((text, *OPAQUE[text]))
        else:
            text = pick.choice(list(DERIVED))
            wide = f"if wide > 0 then ({text}) else ({text})"
            columns.append((wide if is_wide else text, *DERIVED[text]))
    inputs = list(dict.fromkeys(name for _column, names, _cells in columns for name in names))
    formulas = [text for text, names in FORMULAS.items() if set(names) <= set(inputs)]
    values = ["1", "2", "0", "1", "2", *pick.choice([[], [pick.choice(formulas)] * 2])]

    def rows(count, actions):
        for _row in range(count):
            cells = [
                pick.choice(cells) if pick.random() < 0.65 else "-" for *_rest, cells in columns
            ]
            yield f"  | {' | '.join(cells)} | * {pick.choice(actions)}"

    actions = [f"y = {value}" for value in values]
    lines = [f"name: random-{seed}", f"hit: {hit}", "outputs:", "  y: [2, 0, 1, 3, 4]", "inputs:"]
    lines += [f"  {name}: {INPUTS[name][0]}" for name in inputs]
    lines += ["  wide: integer"] * is_wide
    lines += ["conditions:", *(f"  - {column}" for column, _names, _cells in columns)]
    lines += ["rules: |", *rows(pick.randint(1, 6), actions)]
    if pick.random() < 0.2:
        lines += ["impossible: |", *rows(pick.randint(1, 2), ["?!"])]
    if pick.random() < 0.3:
        lines += ["missing: |", *rows(pick.randint(1, 2), [*actions, "?", "?"])]
    if pick.random() < 0.3:
        lines.append(f"otherwise: {pick.choice(actions)}")
    choices = {name: INPUTS[name][1] for name in inputs} | ({"wide": [0]} if is_wide else {})
    cases = [dict(zip(choices, case, strict=True)) for case in product(*choices.values())]
    return "\n".join(lines) + "\n", cases


def random_table(seed):
    text, cases = random_text(seed)
    return loads(text, "random.yaml")[0], cases


def in_dmn(table):
    """The table as DMN reads it, where any input may be null, and no match gives null."""
    return loads(FORMATS["dmn"].write([table]), "random.dmn")[0]


def verdict(table, case):
    """What the interpreter makes of an input: its outputs in a comparable form, or its fault."""
    try:
        return hash_key(decide(table, case).outputs)
    except DecisionError as error:
        return error.kind

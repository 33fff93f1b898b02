"""Small random tables, each with a list of inputs that reaches every case it can tell apart."""

import random
from datetime import date
from decimal import Decimal
from itertools import product

from dtengine.errors import DecisionError
from dtengine.feel import hash_key
from dtengine.formats import loads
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
    "colour": (
        "[red, green, blue]",
        ["red", "green", "blue"],
        ["red", "green, blue", "not(green)"],
    ),
    "word": ("text", ["p", "q r", "zz"], ['"p"', '"q r"', '"p", "q r"', 'not("p")']),
    "day": ("date", DAYS, ["< 2024-01-02", '>= date("2024-01-04")', "[2024-01-02..2024-01-05]"]),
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
    "k = null": ("k", ["1", "0"]),
    "if a then n else m": ("anm", NUMBER_CELLS),
    "n": ("nm", ["> m", "<= m", "(? % 2 = 1)", "[m..3]", "2", "not(m)"]),
}


def random_text(seed, hits=tuple(HitPolicy), fixed_outcomes=False):
    """A table's YAML, and the inputs to try on it."""
    pick = random.Random(seed)
    hit = pick.choice(hits)
    columns = [
        (name, [name], INPUTS[name][2]) for name in pick.sample(list(INPUTS), pick.randint(0, 2))
    ]
    for expression in pick.choices(
        list(DERIVED), k=pick.randint(0 if columns else 1, 2 + (not columns))
    ):
        columns.append((expression, *DERIVED[expression]))
    inputs = list(dict.fromkeys(name for _column, names, _cells in columns for name in names))
    values = ["1", "2", "0", "1", "2"]
    if (
        "n" in inputs
        and not fixed_outcomes
        and hit in (HitPolicy.ANY, HitPolicy.UNIQUE, HitPolicy.FIRST)
    ):
        values += pick.choice([[], [], ["n"], ["n - 1"], ["7"]])

    def rows(count, actions):
        for _row in range(count):
            cells = [
                pick.choice(cells) if pick.random() < 0.65 else "-" for *_rest, cells in columns
            ]
            yield f"  | {' | '.join(cells)} | * {pick.choice(actions)}"

    actions = [f"y = {value}" for value in values]
    lines = [f"name: random-{seed}", f"hit: {hit}", "outputs:", "  y: [2, 0, 1, 3, 4]", "inputs:"]
    lines += [f"  {name}: {INPUTS[name][0]}" for name in inputs]
    lines += ["conditions:", *(f"  - {column}" for column, _names, _cells in columns)]
    lines += ["rules: |", *rows(pick.randint(1, 6), actions)]
    if pick.random() < 0.2:
        lines += ["impossible: |", *rows(pick.randint(1, 2), ["?!"])]
    if pick.random() < 0.3:
        lines += ["missing: |", *rows(pick.randint(1, 2), [*actions, "?", "?"])]
    if pick.random() < 0.3:
        lines.append(f"otherwise: {pick.choice(actions)}")
    cases = product(*(INPUTS[name][1] for name in inputs))
    return "\n".join(lines) + "\n", [dict(zip(inputs, case, strict=True)) for case in cases]


def random_table(seed, **options):
    text, cases = random_text(seed, **options)
    return loads(text, "random.yaml")[0], cases


def verdict(table, case):
    """What the interpreter makes of an input: its outputs in a comparable form, or its fault."""
    try:
        return hash_key(decide(table, case).outputs)
    except DecisionError as error:
        return error.kind

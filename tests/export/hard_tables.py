"""Random tables of what is hard to export: nulls, times, and forms that are not standard FEEL."""

import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from dtengine import TableError
from dtengine.feel import Months
from dtengine.formats import loads
from dtengine.model import HitPolicy

CLOCKS = ["00:00:00", "09:00:00", "11:00:00+02:00", "23:30:00-02:00", "00:30:00+01:00", "23:59:59"]
DAYS = ["2024-01-31", "2024-02-29", "2023-02-28", "2024-03-01", "9999-12-31", "0001-01-01"]
STAMPS = ["2024-01-31T23:00:00", "2024-02-01T01:00:00+02:00", "2024-02-29T23:30:00-02:00"]
STAMPS += ["2024-01-31T23:00:00.0005"]
BEFORE_SUMMER = datetime(2024, 3, 30, 23, tzinfo=ZoneInfo("Europe/Paris"))
HOURS = [0, 1, -1, 12, 26, -36]

# kind: (declaration, values to try, constants)
KINDS = {
    "boolean": ("boolean", [True, False], ["true", "false"]),
    "number": (
        "number",
        [0, 1, 2, 3, -2, Decimal("0.5")],
        ["0", "1", "2", "3", "-2", "0.5", "(1/3)"],
    ),
    "text": ("text", ["", "a", "B", "12"], ['"a"', '"B"', '"12"', r'"\u0008"']),
    "date": ("date", [*map(date.fromisoformat, DAYS)], DAYS[:4]),
    "time": ("time", [*map(time.fromisoformat, CLOCKS)], [f'time("{t}")' for t in CLOCKS]),
    "stamp": (
        "date and time",
        [*map(datetime.fromisoformat, STAMPS), datetime.max, BEFORE_SUMMER],
        [f'date and time("{t}")' for t in STAMPS],
    ),
    "duration": (
        "days and time duration",
        [timedelta(hours=n) for n in HOURS],
        ['duration("PT1H")', 'duration("-PT12H")', 'duration("P1DT2H")', 'duration("P0D")'],
    ),
    "months": (
        "years and months duration",
        [Months(n) for n in (0, 1, -13)],
        ['duration("P1M")', 'duration("P1Y")', 'duration("-P13M")'],
    ),
    "list": ("list", [[], [1, 2], [True], [None, 1], [[3], Decimal("0.5")]], ["[1, 2]"]),
}
ORDERED = [kind for kind in KINDS if kind not in ("boolean", "list")]
ANYTHING = [value for _text, values, _constants in KINDS.values() for value in values[:2]]
ANYTHING += [[-2], ["a"], [True], {"year": 1}, [{"year": 1}, date.min]]

# In a form, {kind} stands for an expression of that kind, and {kind_test} for a test.
FORMS = {
    "boolean": """{boolean} and {boolean}; {boolean} or {boolean}; not {boolean}; not({boolean});
        is defined({number}); is empty({list}); odd({number}); list contains({list}, {number});
        {number} between {number} and {number}; {time} = null; {boolean} = {boolean};
        starts with({text}, {text})"""
    + "".join(f"; {{{k}}} {sign} {{{k}}}" for k in ORDERED for sign in ("<", "=", "!="))
    + "".join(f"; {{{k}}} in ({{{k}_test}})" for k in ORDERED),
    "number": """{number} + {number}; {number} * {number}; {number} / {number}; {number} % {number};
        -{number}; {number} ** 2; {number} ** -1; abs({number}); decimal({number}, 0);
        floor({number}); min({number}, {number}); sum({list}); max({number}, 1); count({list});
        {duration} / {duration}; {months} / {months}; {date}.month; {stamp}.hour; {date}.weekday;
        string length({text}); number({text}); count({untyped});
        abs({untyped}); ({untyped}).year; 1 / 0; decimal({number}, {number})""",
    "text": "{text} + {text}; upper case({text})",
    "date": "{date} + {duration}; {date} - {duration}; {date} + {months}; {months} + {date}",
    "time": "{time} + {duration}; {time} - {duration}; {duration} + {time}; max({time}, {time})",
    "stamp": "{stamp} + {duration}; {stamp} - {months}; min({stamp}, {stamp})",
    "duration": """{date} - {date}; {time} - {time}; {stamp} - {stamp}; {duration} * {number};
        {stamp} - {date}; {duration} / {number}; {duration} - {duration}; -{duration};
        abs({duration})""",
    "months": "{months} + {months}; {number} * {months}; {months} / {number}; -{months}"
    "; abs({months})",
    "list": "[{number}, {number}]",
}


class _Maker:
    def __init__(self, seed):
        self.pick, self.inputs, self.subject = random.Random(seed), {}, None

    def __getitem__(self, kind):
        if kind.endswith("_test"):
            return self.test(kind.removesuffix("_test"), is_cell=False)
        return self.name(kind) if kind == "untyped" else self.expression(kind, 0.25)

    def name(self, kind):
        if kind == self.subject and self.pick.random() < 0.7:
            return "?"
        if kind == "untyped" or self.pick.random() < 0.04:
            self.inputs["untyped"] = "any", [*ANYTHING, None]
            return "untyped"
        name = self.pick.choice([f"{kind}1", f"`{kind}-2`"])
        declaration, values, _constants = KINDS[kind]
        nullable = self.pick.random() < 0.5
        self.inputs.setdefault(
            name, (declaration + ", null" * nullable, values + [None] * nullable)
        )
        return name

    def expression(self, kind, chance, constants=0.3):
        if self.pick.random() < chance:
            choice = f"if {{boolean}} then {{{kind}}} else {{{kind}}}"
            form = self.pick.choice([*FORMS[kind].split(";"), choice]).strip()
            return f"({form.format_map(self)})"
        if self.pick.random() < constants:
            return f"({self.pick.choice(KINDS[kind][2])})"
        return self.name(kind)

    def test(self, kind, is_cell):
        return ", ".join(self.option(kind, is_cell) for _ in range(self.pick.choice([1, 1, 2])))

    def option(self, kind, is_cell):
        def value():
            return self.expression(kind, 0.05, constants=0.85)

        forms = ["{}", "!= {}", "null", "not"]
        if kind in ORDERED:
            forms += ["< {}", ">= {}", "[{}..{})", "[{}, {}]", *["claim"] * is_cell]
        form = self.pick.choice(forms)
        if form == "not":
            return f"not({self.test(kind, is_cell)})"
        if form == "claim":
            self.subject = kind
            claim, self.subject = self.expression("boolean", 1), None
            return claim
        return form.format(*(value() for _ in range(form.count("{}"))))


def _text(maker, hit):
    pick = maker.pick
    kinds = pick.choices([*ORDERED, "boolean", "boolean", "number"], k=pick.randint(1, 2))
    columns = [maker.expression(kind, 0.5, constants=0) for kind in kinds]
    is_ranked = hit in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER)
    gives = "number" if is_ranked or hit is HitPolicy.SUM else pick.choice([*ORDERED, "boolean"])

    def action():
        if is_ranked:
            return f"y = {pick.randint(0, 2)}"
        return "y = " + (maker.expression(gives, 0.4, 0.6) if pick.random() < 0.9 else "null")

    def row():
        cells = (maker.test(kind, True) if pick.random() < 0.8 else "-" for kind in kinds)
        return f"  | {' | '.join(cells)} | * {action()}"

    lines = [f"hit: {hit}", "conditions:", *(f"  - '{column}'" for column in columns)]
    lines += ["rules: |", *(row() for _ in range(pick.randint(1, 2 if hit.must_agree else 4)))]
    lines += [f"otherwise: '{action()}'"] if pick.random() < 0.3 else []
    lines += ["outputs:", f"  y: {'[2, 0, 1]' if is_ranked else KINDS[gives][0] + ', null'}"]
    lines += ["inputs:", *(f"  {n.strip('`')}: {d}" for n, (d, _v) in maker.inputs.items())]
    return "\n".join(lines) + "\n"


def hard_table(seed):
    """A table, its text, and inputs to try. What does not load is drawn again."""
    maker, hit = _Maker(seed), list(HitPolicy)[seed % len(HitPolicy)]
    while True:
        maker.inputs = {}
        text = _text(maker, hit)
        try:
            (table,) = loads(text, "hard.yaml")
        except TableError:
            continue
        values = {name.strip("`"): values for name, (_domain, values) in maker.inputs.items()}
        cases = [{n: maker.pick.choice(v) for n, v in values.items()} for _ in range(40)]
        return table, text, cases

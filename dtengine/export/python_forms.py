"""How Python spells each operator and function, for arguments that are not null."""

from collections.abc import Sequence

from dtengine.feel import Kind

NUMBER, DURATION, MONTHS = Kind.NUMBER, Kind.DURATION, Kind.MONTHS
DATE, TIME, DATE_TIME = Kind.DATE, Kind.TIME, Kind.DATE_TIME

# What the helper `_kind` calls each kind.
TYPE_NAMES = {
    Kind.BOOLEAN: "bool",
    NUMBER: "number",
    Kind.TEXT: "str",
    DATE: "date",
    TIME: "time",
    DATE_TIME: "datetime",
    DURATION: "timedelta",
    MONTHS: "Months",
    Kind.LIST: "list",
    Kind.CONTEXT: "dict",
}
# Python's own `==` and `<` are right for these kinds. The others are ordered by a key.
PLAIN = (Kind.BOOLEAN, NUMBER, Kind.TEXT, DATE, DURATION)
_SORT_KEYS = {TIME: "_instant({})", DATE_TIME: "_instant({})", MONTHS: "{}.count"}
# A form that starts with one of these can give None.
PARTIAL = ("_or_none(", "_sum(", "_extreme(", "_scaled(", "_to_places(")

# By the function and the number of its arguments.
_FORMS = {
    ("+", 2): "{0} + {1}",
    ("-", 2): "{0} - {1}",
    ("*", 2): "{0} * {1}",
    ("-", 1): "-{0}",
    ("/", 2): "Fraction({0}) / {1}",
    ("**", 2): "_or_none(_power, {0}, {1})",
    ("modulo", 2): "{0} % {1}",
    ("not", 1): "not {0}",
    ("abs", 1): "abs({0})",
    ("floor", 1): "math.floor({0})",
    ("ceiling", 1): "math.ceil({0})",
    ("decimal", 2): "_to_places({0}, {1})",
    ("odd", 1): "{0} % 2 == 1",
    ("even", 1): "{0} % 2 == 0",
    ("count", 1): "len({0})",
    ("list contains", 2): "_key({1}) in _key({0})[1]",
    ("string length", 1): "len({0})",
    ("upper case", 1): "{0}.upper()",
    ("lower case", 1): "{0}.lower()",
    ("contains", 2): "{1} in {0}",
    ("starts with", 2): "{0}.startswith({1})",
    ("ends with", 2): "{0}.endswith({1})",
    (".weekday", 1): "{0}.isoweekday()",
} | {
    (f".{part}", 1): f"{{0}}.{part}"
    for part in ("year", "month", "day", "hour", "minute", "second")
}
# Simpler forms, for when the last argument is a constant such as 2.
BY_WHOLE_NUMBER = {"**": "Fraction({0}) ** {1}", "decimal": "round({0}, {1})"}

# By the function and the kinds of its arguments. These come before those above.
_TIME_FORMS: dict[tuple[str, *tuple[Kind, ...]], str] = {
    ("+", TIME, DURATION): "_add_to_time({0}, {1})",
    ("-", TIME, DURATION): "_add_to_time({0}, -{1})",
    ("+", DATE_TIME, DURATION): "_add_to_datetime({0}, {1})",
    ("-", DATE_TIME, DURATION): "_add_to_datetime({0}, -{1})",
    ("-", DATE, DURATION): "{0} + -{1}",  # a date rounds down
    ("-", TIME, TIME): "_between({0}, {1})",
    ("+", DURATION, DURATION): "_or_none(lambda a, b: a + b, {0}, {1})",
    ("-", DURATION, DURATION): "_or_none(lambda a, b: a - b, {0}, {1})",
    ("*", DURATION, NUMBER): "_scaled({0}, {1})",
    ("/", DURATION, NUMBER): "_scaled({0}, 1 / Fraction({1}))",
    ("/", DURATION, DURATION): "_or_none(Fraction, _microseconds({0}), _microseconds({1}))",
    ("+", MONTHS, MONTHS): "Months({0}.count + {1}.count)",
    ("-", MONTHS, MONTHS): "Months({0}.count - {1}.count)",
    ("-", MONTHS): "Months(-{0}.count)",
    ("abs", MONTHS): "Months(abs({0}.count))",
    ("*", MONTHS, NUMBER): "Months(math.trunc({0}.count * {1}))",
    ("/", MONTHS, NUMBER): "Months(math.trunc(Fraction({0}.count, {1})))",
    ("/", MONTHS, MONTHS): "_or_none(Fraction, {0}.count, {1}.count)",
}
for _day in (DATE, DATE_TIME):
    _TIME_FORMS["-", _day, DATE_TIME] = _TIME_FORMS["-", DATE_TIME, _day] = "_between({0}, {1})"
    _TIME_FORMS["+", _day, MONTHS] = "_add_months({0}, {1}.count)"
    _TIME_FORMS["-", _day, MONTHS] = "_add_months({0}, -{1}.count)"


def sort_key(source: str, kind: Kind) -> str:
    return _SORT_KEYS.get(kind, "{}").format(source)


def form_of(function: str, kinds: Sequence[Kind]) -> str | None:
    """Python source with `{0}` for the first argument. None if there is no such spelling."""
    if function in ("<", "<=", ">", ">="):
        return f"{sort_key('{0}', kinds[0])} {function} {sort_key('{1}', kinds[1])}"
    if function in ("min", "max", "sum"):
        arguments = ", ".join(f"{{{n}}}" for n in range(len(kinds)))
        items = "{0}" if kinds[0] is Kind.LIST else f"[{arguments}]"
        return aggregate(function, items, is_plain=kinds[0] in PLAIN)
    if form := _TIME_FORMS.get((function, *kinds)):
        return form
    if function in ("+", "*") and (form := _TIME_FORMS.get((function, *reversed(kinds)))):
        return form.format("{1}", "{0}")
    return _FORMS.get((function, len(kinds)))


def aggregate(function: str, items: str, is_plain: bool) -> str:
    """`is_plain` says that the items are of one plain kind, and that none is null."""
    if is_plain:
        return f"{function}({items})"
    return f"_sum({items})" if function == "sum" else f"_extreme({function}, {items})"

"""Terms as FEEL. A sheet does not hold its Java classes, so types are inferred from the cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from dtengine import feel
from dtengine.feel import Kind, Value
from dtengine.formats.drools import drl
from dtengine.formats.drools.drl import Constant, Field, JavaError, Operation, Term

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,50})(\.\d{1,50})?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_BRACKETS = {">=": "[", ">": "(", "<=": "]", "<": ")"}
_FORMS = {
    "!": "({0}) != true",  # Java has no third value
    "contains": "list contains({0}, {1})",
    "matches": 'matches({0}, "^(" + {1} + ")$")',
    "startsWith": "starts with({0}, {1})",
    "endsWith": "ends with({0}, {1})",
    "equalsIgnoreCase": "lower case({0}) = lower case({1})",
}


def short_names(fields: Iterable[Field]) -> dict[Field, str]:
    """A field goes by its own name, unless two facts have it."""
    distinct = dict.fromkeys(fields)
    counts = Counter(field.path or field.fact for field in distinct)
    return {f: f.path if counts[f.path] == 1 else f"{f.fact}.{f.path}".strip(".") for f in distinct}


def value_of(constant: Constant, kind: Kind) -> Value:
    """Drools converts a quoted constant to the type of the field that it is compared with."""
    text = constant.text
    if constant == drl.NULL:
        return None
    if kind is Kind.TEXT:
        return text
    if kind is Kind.NUMBER and _NUMBER.fullmatch(text):
        return feel.read_value(text, kind)
    if kind is Kind.BOOLEAN and text.lower() in ("true", "false"):
        return text.lower() == "true"
    with suppress(ValueError):
        if kind is Kind.DATE and (day := re.fullmatch(r"(\d\d?)-(\w{3})-(\d{4})", text)):
            return date(int(day[3]), _MONTHS.index(day[2].lower()) + 1, int(day[1]))
        if kind is Kind.DATE and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
    raise JavaError


def kind_of(constant: Constant) -> Kind:
    for kind in (Kind.NUMBER, Kind.BOOLEAN, Kind.DATE):
        with suppress(JavaError):
            value_of(constant, kind)
            return kind
    return Kind.TEXT


def comparison(term: Term) -> tuple[Field, str, Constant] | None:
    """If the term compares a field with a constant, those two and the sign."""
    match term:
        case Operation(sign, (Field() as field, Constant() as constant)) if sign in _FLIPPED:
            return field, sign, constant
        case Operation(sign, (Constant() as constant, Field() as field)) if sign in _FLIPPED:
            return field, _FLIPPED[sign], constant
    return None


class Translator:
    def __init__(self, terms: list[Term], hints: list[Term], declared: dict[Field, Kind]) -> None:
        """`hints` are not translated, but they show types."""
        parts = [part for term in terms for part in drl.walk(term)]
        self.names = short_names(part for part in parts if isinstance(part, Field))
        self.compared: dict[Field, list[tuple[str, Constant]]] = defaultdict(list)
        for field, sign, constant in filter(None, map(comparison, dict.fromkeys(parts))):
            self.compared[field].append((sign, constant))
        self.kinds = {f: kind for f in self.names if (kind := declared.get(f) or self._shown(f))}
        parts += (part for term in hints for part in drl.walk(term))
        operations = [part for part in dict.fromkeys(parts) if isinstance(part, Operation)]
        for field, kind in (found for each in operations * 2 for found in self._implied(each)):
            self.kinds.setdefault(field, kind)
        self.kinds = {field: self.kinds.get(field, Kind.TEXT) for field in self.names}

    def _shown(self, field: Field) -> Kind | None:
        """One word among the values makes them all text, unless some value cannot be text."""
        found = [(sign, c) for sign, c in self.compared[field] if c != drl.NULL]
        sure = [kind_of(c) for sign, c in found if c.form == "plain" or sign not in ("==", "!=")]
        kinds = {kind_of(constant) for _sign, constant in found}
        if kind := next((kind for kind in sure if kind is not Kind.TEXT), None):
            return kind
        if len(kinds) == 1:
            return None if sure else kinds.pop()
        return Kind.TEXT if kinds else None

    def _implied(self, operation: Operation) -> Iterator[tuple[Field, Kind]]:
        operator, operands = operation
        known = [*filter(None, map(self._kind, operands))]
        kind = self._kind(operation) if operator in "+-*/" else next(iter(known), None)
        if operator in drl.ON_TEXT:
            kind = Kind.TEXT
        elif operator == "contains":
            kind, operands = Kind.LIST, operands[:1]
        elif operator in ("<", "<=", ">", ">="):
            kind = kind or Kind.NUMBER
        yield from ((each, kind) for each in operands if kind and isinstance(each, Field))

    def _kind(self, term: Term) -> Kind | None:
        match term:
            case Field():
                return self.kinds.get(term)
            case Constant(_text, form):
                plain = form == "plain" and term != drl.NULL
                return kind_of(term) if plain else Kind.TEXT if form == "quoted" else None
            case Operation("+", operands) if Kind.TEXT in map(self._kind, operands):
                return Kind.TEXT
        return Kind.NUMBER if term.operator in "+-*/" else Kind.BOOLEAN

    def is_nullable(self, field: Field) -> bool:
        return any(constant == drl.NULL for _sign, constant in self.compared[field])

    def expression(self, term: Term, subject: Field | None = None) -> str:
        """`subject` is written as `?`."""
        if isinstance(term, Field):
            return "?" if term == subject else feel.name_text(self.names[term])
        if isinstance(term, Constant):
            return feel.literal(value_of(term, self._kind(term) or Kind.TEXT))
        operator, operands = term
        if found := comparison(term):
            field, sign, constant = found
            left, sign = self.expression(field, subject), sign.replace("==", "=")
            return f"{left} {sign} {self._literal(field, constant)}"
        if operator == "/" and not re.search(r"\d\.\d", self.expression(operands[1])):
            raise JavaError  # between whole numbers, Java drops the remainder
        has_named = any(isinstance(each, Constant) and each.form == "named" for each in operands)
        if has_named and operator != "contains":
            raise JavaError  # its value is in a Java class
        pairs = ((each, self.expression(each, subject)) for each in operands)
        texts = [f"({text})" if isinstance(each, Operation) else text for each, text in pairs]
        if operator in _FORMS:
            return _FORMS[operator].format(*texts)
        return f" {({'&&': 'and', '||': 'or', '==': '='}).get(operator, operator)} ".join(texts)

    def _literal(self, field: Field, constant: Constant) -> str:
        return feel.literal(value_of(constant, self.kinds[field]))

    def test(self, term: Term, subject: Field) -> str:
        """The term as a cell in the subject's column."""
        options = [self._option(part, subject) for part in drl.parts("||", term)]
        if all(options) and not (options[1:] and any(o.startswith("not(") for o in options)):
            return ", ".join(options)
        return self.expression(term, subject)

    def _option(self, term: Term, subject: Field) -> str:
        """Empty if it is more than a value, a range or a list of excluded values."""
        found = [comparison(part) for part in drl.parts("&&", term)]
        tests = [(f[1], self._literal(subject, f[2])) for f in found if f and f[0] == subject]
        values = [value for _sign, value in tests]
        if len(tests) < len(found):
            return ""
        if all(sign == "!=" for sign, _value in tests):
            takes_null = self.is_nullable(subject) and "null" not in values  # `not(...)` does not
            return "" if takes_null else f"not({', '.join(values)})"
        match sorted(tests, reverse=True):
            case [(sign, value)]:
                return value if sign == "==" else f"{sign} {value}"
            case [(">" | ">=" as above, low), ("<" | "<=" as below, high)]:
                return f"{_BRACKETS[above]}{low}..{high}{_BRACKETS[below]}"
        return ""

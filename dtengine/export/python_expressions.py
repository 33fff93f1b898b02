"""Expressions and tests as Python. Null is None, and is checked for only where it can occur."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from dtengine import feel
from dtengine.export.python_forms import (
    BY_WHOLE_NUMBER,
    PARTIAL,
    PLAIN,
    TYPE_NAMES,
    form_of,
    sort_key,
)
from dtengine.export.python_source import constant, tidied, unwritable
from dtengine.feel import (
    ANYTHING,
    NULL,
    SUBJECT,
    Apply,
    Expr,
    Kind,
    Literal,
    Test,
    Type,
    may_be_on_times,
    tree,
)
from dtengine.feel.functions import PROPERTIES, UNKNOWN, signatures
from dtengine.model import Domain


class Code(NamedTuple):
    """An expression in Python."""

    text: str  # always right, and may give None
    kind: Kind
    nulls: tuple[str, ...]  # conditions, to be tried in order; if one holds, the value is null
    value: str  # right only once none of them has held

    @property
    def is_true(self) -> str:
        if self.kind not in (Kind.BOOLEAN, Kind.ANY):
            return "False"
        return f"({self.text} is True)" if self.nulls or self.kind is Kind.ANY else self.text


Names = Mapping[str, Code]


def variable(name: str, kind: Kind, nullable: bool) -> Code:
    return Code(name, kind, (f"{name} is None",) * nullable, name)


def _guarded(value: str, kind: Kind, nulls: Sequence[str] = ()) -> Code:
    nulls, value = tuple(dict.fromkeys(nulls)), f"({value})"
    return Code(
        f"(None if {' or '.join(nulls)} else {value})" if nulls else value, kind, nulls, value
    )


class Translator:
    """Translates the expressions of one file."""

    def __init__(self) -> None:
        self._helpers: dict[str, str] = {}  # the names of those that it had to write, by source
        self._parts = count(1)

    @property
    def helpers(self) -> dict[str, str]:
        return {name: f"def {name}{source}" for source, name in self._helpers.items()}

    def _helper(self, prefix: str, lines: Sequence[str]) -> str:
        name = f"_{prefix}{len(self._helpers) + 1}"
        return self._helpers.setdefault("\n    ".join(lines), name)

    def expression(self, expr: Expr, names: Names) -> Code:
        match expr:
            case Literal(value):
                return variable(constant(value), expr.kind, nullable=value is None)
            case tree.Name(name) if expr.kind not in (Kind.RANGE, Kind.FUNCTION):
                return names[name]
            case tree.In(value, test):
                subject = self.expression(value, names)
                passed = self.passes(subject, test, names)
                if not expr.three_valued or _only_lists_values(test):
                    return _guarded(passed, expr.kind)
                failed = self._fails(subject, test, names)
                return self._optional(f"{passed} or (False if {failed} else None)", expr.kind)
            case Apply(_, arguments):
                parts = [self.expression(argument, names) for argument in arguments]
                code = self._taking_null(expr, parts) or self._call(expr, parts)
                if expr.in_dmn and expr.function == "-" and may_be_on_times(expr):
                    differ = f"_zones_differ({', '.join(part.text for part in parts)})"
                    code = self._optional(f"None if {differ} else {code.text}", expr.kind)
                text, value = f"_rounded({code.text})", f"_rounded({code.value})"
                rounds = expr.in_dmn and expr.kind in (Kind.NUMBER, Kind.ANY)
                return code._replace(text=text, value=value) if rounds else code
            case tree.Mistake(Apply(_, arguments)) if {*map(type, arguments)} == {Literal}:
                return self.expression(Literal(feel.evaluate(expr, {})), names)
            case tree.Mistake(inner):
                return self._optional(self.expression(inner, names).text, expr.kind)
            case tree.Typed(inner, asks=False) if expr.kind in TYPE_NAMES:
                text = _converted(self.expression(inner, names).text, expr.kind)
                return self._optional(f"_if_fits({self._conforms(expr.type)}, {text})", expr.kind)
        raise unwritable(expr)

    def _conforms(self, type: Type) -> str:
        # Only DMN narrows a type, and always to a domain.
        domain = getattr(type.allows, "domain", Domain(type.kind))
        return self.fits(replace(domain, shape=type, nullable=True))

    def fits(self, domain: Domain) -> str:
        """The name of a helper that says whether the domain allows a value."""
        x, shape = variable("x", domain.kind, nullable=False), domain.shape
        tests = [f"_kind(x) == {TYPE_NAMES.get(domain.kind)!r}"] * (domain.kind is not Kind.ANY)
        tests += ["x % 1 == 0"] * domain.whole
        tests += (self.passes(x, t, {}) for t in (domain.test, domain.condition) if t != ANYTHING)
        tests += (f"{key!r} in x and {self._conforms(t)}(x[{key!r}])" for key, t in shape.parts)
        tests += [f"all(map({self._conforms(shape.item)}, x))"] if shape.item else []
        start = "x is None or" if domain.nullable else "x is not None and"
        answer = tidied(f"{start} ({' and '.join(tests) or True})")
        return self._helper("fits", ["(x):", f"return {answer}"])

    def _optional(self, text: str, kind: Kind) -> Code:
        """For what may give None. The check keeps the value, so that it is written only once."""
        name = f"_part{next(self._parts)}"
        return Code(f"({text})", kind, (f"({name} := {text}) is None",), name)

    def _taking_null(self, expr: Apply, parts: list[Code]) -> Code | None:
        """The operations that can have a value though an operand is null."""
        function, texts = expr.function, [part.text for part in parts]
        is_two_valued = all(part.kind is Kind.BOOLEAN and not part.nulls for part in parts)
        match function:
            case "and" | "or" if is_two_valued:
                return _guarded(f" {function} ".join(texts), expr.kind)
            case "and" | "or":
                return self._optional(f"_{function}({', '.join(texts)})", expr.kind)
            case "if":
                text = f"{texts[1]} if {parts[0].is_true} else {texts[2]}"
                may_be_null = parts[1].nulls or parts[2].nulls
                return (self._optional if may_be_null else _guarded)(text, expr.kind)
            case "=" | "!=" if NULL in expr.arguments:
                other = texts[expr.arguments[0] == NULL]
                return _guarded(f"{other} is {'not' * (function == '!=')} None", expr.kind)
            case "=" | "!=" if parts[0].kind is parts[1].kind and parts[0].kind in PLAIN:
                return _guarded(f" {'==' if function == '=' else '!='} ".join(texts), expr.kind)
            case "=" | "!=":
                pair = ", ".join(texts)
                text = f"_equal(*_in_milliseconds({pair}))" if expr.in_dmn else f"_equal({pair})"
                return self._optional(text if function == "=" else f"_not({text})", expr.kind)
            case "is defined":
                return _guarded(f"{texts[0]} is not None", expr.kind)
            case ".":
                (key,) = feel.constants(tree.Equals(expr.arguments[1]))
                if key in PROPERTIES and parts[0].kind is not Kind.CONTEXT:
                    texts.append(self._dispatcher(replace(expr, function=f".{key}"), [Kind.ANY]))
                return self._optional(f"_entry({', '.join(texts)})", expr.kind)
            case "[]":
                return _guarded(f"[{', '.join(texts)}]", expr.kind)
        return None

    def _call(self, expr: Apply, parts: list[Code]) -> Code:
        """Any other operation gives null for null."""
        function, kinds = expr.function, [part.kind for part in parts]
        if function == "list contains":  # which can also look for null
            parts[1], kinds[1] = variable(parts[1].text, Kind.ANY, False), Kind.TEXT
        if set(kinds) & set(UNKNOWN) or not any(s.fits(kinds) for s in signatures(function)):
            texts = ", ".join(part.text for part in parts)
            return self._optional(f"{self._dispatcher(expr, kinds)}({texts})", expr.kind)
        nulls, last = [null for part in parts for null in part.nulls], expr.arguments[-1:]
        fixed = last[0].value if last and isinstance(last[0], Literal) else None
        form = form_of(function, kinds)
        if function in BY_WHOLE_NUMBER and type(fixed) is int and 0 <= fixed < 100:
            form = BY_WHOLE_NUMBER[function]
        if not form:
            raise unwritable(expr)
        if function in ("/", "modulo") and kinds[1] is Kind.NUMBER and not fixed:
            nulls.append(f"{parts[1].value} == 0")
        code = _guarded(form.format(*(part.value for part in parts)), expr.kind, nulls)
        return self._optional(code.text, expr.kind) if form.startswith(PARTIAL) else code

    def _dispatcher(self, expr: Apply, kinds: Sequence[Kind]) -> str:
        """The name of a helper that chooses a form at run time, for values of no declared type."""
        arguments = [f"x{number}" for number in range(1, len(kinds) + 1)]
        lines = [f"({', '.join(arguments)}):", f'"""`{expr.function}`, on values of any kind."""']
        every = [s for s in signatures(expr.function) if s.fits([Kind.ANY] * len(kinds), UNKNOWN)]
        kinds = [*kinds]
        for at, name in enumerate(arguments if any(any(s.names) for s in every) else ()):
            # A function, unlike an operator, takes a value for a list of one, and the reverse.
            taken = [s.taking(len(kinds))[at] for s in every]
            if kinds[at] not in taken and (len(set(taken)) == 1 or Kind.LIST not in taken):
                lines += [f"{name} = {_converted(name, taken[0])}"] * (taken[0] is not Kind.ANY)
                kinds[at] = Kind.ANY
        for takes in (s.taking(len(kinds)) for s in every if s.fits(kinds, UNKNOWN)):
            if not (form := form_of(expr.function, takes)):
                raise unwritable(expr)
            tests = [
                f"_kind({name}) == {TYPE_NAMES[kind]!r}"
                for name, kind in zip(arguments, takes, strict=True)
                if kind is not Kind.ANY
            ]
            tests += ["x2 != 0"] * (expr.function in ("/", "modulo"))
            lines += [f"if {' and '.join(tests)}:", f"    return {form.format(*arguments)}"]
        return self._helper("apply", [*lines, "return None"])

    def passes(self, subject: Code, test: Test, names: Names) -> str:
        """A condition that gives True or False, and never None."""
        match test:
            case tree.Anything():
                return "True"
            case tree.Equals(wanted):
                return self._equals(subject, wanted, names)
            case tree.Interval():
                return self._within(subject, test, names)
            case tree.OneOf(options):
                if values := self._values(subject, test, names):
                    return f"({subject.text} in {values})"
                return f"({' or '.join(self.passes(subject, o, names) for o in options)})"
            case tree.Not(tree.Equals(Literal(None))):
                return f"({subject.text} is not None)"
            case tree.Not(negated, three_valued=True):
                return self._fails(subject, negated, names)
            case tree.Not(negated):
                is_there = f"{subject.text} is not None and " * bool(subject.nulls)
                return f"({is_there}{self._misses(subject, negated, names)})"
            case tree.Predicate(claim):
                return self.expression(claim, {**names, SUBJECT: subject}).is_true
            case tree.Unsupported():
                raise unwritable(test)

    def _equals(self, subject: Code, wanted: Expr, names: Names) -> str:
        other = self.expression(wanted, names)
        if wanted == NULL:
            return f"({subject.text} is None)"
        if isinstance(wanted, Literal) and wanted.kind is Kind.BOOLEAN:
            if subject.nulls or subject.kind is not Kind.BOOLEAN:
                return f"({subject.text} is {wanted.value})"
            return f"({'not ' * (not wanted.value)}{subject.text})"
        if isinstance(wanted, Literal) and wanted.kind is Kind.LIST and subject.kind in PLAIN:
            return f"({subject.text} in {other.text})"
        if other.kind in (Kind.LIST, Kind.ANY):
            return f"_matches({subject.text}, {other.text})"
        if subject.kind is other.kind and subject.kind in PLAIN:
            return f"({subject.text} == {other.text})"
        return f"(_key({subject.text}) == _key({other.text}))"

    def _within(self, subject: Code, test: tree.Interval, names: Names) -> str:
        ends = [(sign, self.expression(end, names)) for sign, end in test.comparisons()]
        parts = [subject, *(end for _sign, end in ends)]
        if subject.kind not in feel.ORDERED or any(p.kind is not subject.kind for p in parts):
            return f"({' and '.join(self._compared(subject, *end) for end in ends)})"
        *low, (sign, last) = [(sign, sort_key(end.value, end.kind)) for sign, end in ends]
        start = "".join(f"{key} {above.replace('>', '<')} " for above, key in low)  # `2 <= x < 5`
        chain = f"{start}{sort_key(subject.value, subject.kind)} {sign} {last}"
        return f"({_unless([null for part in parts for null in part.nulls], chain)})"

    def _compared(self, subject: Code, sign: str, end: Code) -> str:
        name = self._dispatcher(Apply(sign, (), Kind.BOOLEAN), [subject.kind, end.kind])
        return f"({name}({subject.text}, {end.text}) is True)"

    def _fails(self, subject: Code, test: Test, names: Names) -> str:
        """Where a test of DMN's is false. `null < 3` neither passes nor fails."""
        match test:
            case tree.Interval(low, high):
                below = [tree.Interval(None, low, includes_high=not test.includes_low)] * bool(low)
                above = [tree.Interval(high, None, not test.includes_high)] * bool(high)
                return self.passes(subject, feel.one_of([*below, *above]), names)
            case tree.OneOf(options) if not _only_lists_values(test):
                return f"({' and '.join(self._fails(subject, o, names) for o in options)})"
            case tree.Not(negated, three_valued=True):
                return self.passes(subject, negated, names)
            case tree.Predicate(claim):
                return f"({self.expression(claim, {**names, SUBJECT: subject}).text} is False)"
        return self._misses(subject, test, names)

    def _misses(self, subject: Code, test: Test, names: Names) -> str:
        """Where the subject does not pass."""
        if not (values := self._values(subject, test, names)):
            return f"(not {self.passes(subject, test, names)})"
        is_one = isinstance(test, tree.Equals)
        return f"({subject.text} {f'!= {values[1:-2]}' if is_one else f'not in {values}'})"

    def _values(self, subject: Code, test: Test, names: Names) -> str | None:
        """`red, green` as a tuple, where Python's `==` is right for them."""
        values = []
        for option in feel.options(test):
            if not isinstance(option, tree.Equals):
                return None
            values.append(self.expression(option.value, names))
        if subject.kind not in PLAIN or {v.kind for v in values} - {subject.kind, Kind.NULL}:
            return None
        return f"({', '.join(value.text for value in values)},)"


def _only_lists_values(test: Test) -> bool:
    return all(isinstance(option, tree.Equals) for option in feel.options(test))


def _converted(source: str, kind: Kind) -> str:
    return f"_converted({TYPE_NAMES.get(kind)!r}, {source})"


def _unless(nulls: Sequence[str], condition: str) -> str:
    """The condition, where none of `nulls` holds."""
    opposites = (
        null.removesuffix("None") + "not None" if null.endswith(" is None") else f"not ({null})"
        for null in dict.fromkeys(nulls)
    )
    return " and ".join([*opposites, condition])

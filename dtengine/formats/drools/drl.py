"""Parsing the plain part of DRL and Java: fields, constants, comparisons, logic and sums."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dtengine import limits
from dtengine.formats.common import QUOTED, TokenParser


class Field(NamedTuple):
    fact: str
    path: str = ""  # empty for the fact itself


class Constant(NamedTuple):
    text: str
    form: str  # "quoted", "plain" as in `3` or `true`, or "named" as in `Status.GOLD`


class Operation(NamedTuple):
    operator: str
    operands: tuple["Term", ...]


Term = Field | Constant | Operation
TRUE, NULL = Constant("true", "plain"), Constant("null", "plain")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
ON_TEXT = ("matches", "startsWith", "endsWith", "equalsIgnoreCase")

_TOKEN = re.compile(
    QUOTED + r"""|'(?:[^'\\]|\\.)*+'|\d+(?:\.\d+)?\w*|str\[\w+\]|[\w$]+|[=!<>]=|&&|\|\||\S"""
)
_CURLY_QUOTES = str.maketrans("“”‘’", "\"\"''")  # a spreadsheet types these by itself
_NAME = re.compile(r"(?!\d|\$\d)[\w$]+")
# From the loosest operators to the tightest. Comparisons are in the middle.
_LEVELS: list[tuple[str, ...]] = [("||",), ("&&",), (), ("+", "-"), ("*", "/")]
_SUMS = 3  # the first level below comparisons
_TESTS = (*COMPARISONS, "in", "not", "matches", "contains", "str[startsWith]", "str[endsWith]")


class JavaError(Exception):
    """The code is more than we translate."""


@dataclass
class Bindings:
    """What the names in one table stand for."""

    facts: dict[str, list[str]] = field(default_factory=dict)  # the names bound to each type
    variables: dict[str, Term] = field(default_factory=dict)
    patterns: set[str] = field(default_factory=set)  # each type as it is written, with `exists`
    # What a rule's actions have changed so far: fields, or whole facts. None is an unknown value.
    changed: dict[Field, Term | None] = field(default_factory=dict)

    def now(self, field: Field) -> Term:
        term = self.changed.get(field, self.changed.get(Field(field.fact), field))
        if term is None or len([*walk(term)]) > limits.NESTING.most // 2:
            raise JavaError
        return term

    def fact(self, type: str, name: str) -> str:
        """A fact is called by its type. Only a second name for one type means another fact."""
        names = self.facts.setdefault(type, [])
        if name and name not in names:
            names.append(name)
        fact = name.lstrip("$") if name in names[1:] else type
        self.variables |= {name: Field(fact)} if name else {}
        return fact


def walk(term: Term) -> Iterator[Term]:
    yield term
    for operand in term.operands if isinstance(term, Operation) else ():
        yield from walk(operand)


def fields(term: Term) -> list[Field]:
    return [part for part in walk(term) if isinstance(part, Field)]


def joined(operator: str, terms: list[Term]) -> Term:
    flat = tuple(part for term in terms for part in parts(operator, term))
    return flat[0] if len(flat) == 1 else Operation(operator, flat) if flat else TRUE


def negated(term: Term) -> Term:
    if isinstance(term, Field):
        return Operation("==", (term, Constant("false", "plain")))
    if isinstance(term, Operation) and term.operator == "==":
        return Operation("!=", term.operands)
    return Operation("!", (term,))


def parts(operator: str, term: Term) -> tuple[Term, ...]:
    return term.operands if isinstance(term, Operation) and term.operator == operator else (term,)


def property_name(name: str) -> str:
    """As in JavaBeans: `Age` is `age`, and `URL` stays."""
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]


def read_patterns(text: str, bindings: Bindings) -> list[Term]:
    """What must all be true for the patterns to match."""
    parser, found = _Parser(text, bindings), []
    while parser.peek():
        found += parser.pattern()
        parser.take("and", ",", ";")
    return [part for term in found for part in parts("&&", term) if part != TRUE]


def read_value(text: str, bindings: Bindings) -> Term:
    parser = _Parser(text, bindings)
    term = parser.expression()
    parser.expect("")
    return term


def _truth(term: Term) -> Term:
    return Operation("==", (term, TRUE)) if isinstance(term, Field) else term


class _Parser(TokenParser):
    def __init__(self, text: str, bindings: Bindings) -> None:
        if not re.search("[\"']", text):
            text = text.translate(_CURLY_QUOTES)
        super().__init__(_TOKEN.findall(text))
        self.bindings = bindings
        self.fact = ""  # of the pattern that is being read
        self.subject: Term | None = None  # for the second half of `age > 30 && < 40`
        self.depth = 0

    def unexpected(self) -> JavaError:
        return JavaError()

    def name(self) -> str:
        if not _NAME.fullmatch(self.peek()):
            raise JavaError
        return self.advance()

    def qualified(self, name: str) -> str:
        while self.take("."):
            name += f".{self.name()}"
        return name

    def binding(self) -> str:
        name = self.name() if self.peek(1) == ":" else ""
        self.take(":")
        return name

    def pattern(self) -> list[Term]:
        exists = self.take("exists")
        name, self.fact = self.binding(), ""
        if not (self.take("/") or name or (self.peek(1) == "(" and not self.peek()[0].islower())):
            return [_truth(self.expression())]
        type = self.qualified(self.name())
        self.bindings.patterns.add(f"{exists} {type}")
        self.fact, found = self.bindings.fact(type.rpartition(".")[2], name), []
        self.expect("(")
        while not self.take(")"):
            if variable := self.binding():
                start = self.at
                self.bindings.variables[variable] = self.expression(_SUMS)
                if self.take(",") or self.peek() == ")":
                    continue
                self.at = start  # as in `$a: age > 3`, it is also compared
            found.append(_truth(self.expression()))
            if self.peek() != ")":
                self.expect(",")
        return found

    def expression(self, level: int = 0) -> Term:
        if level == len(_LEVELS):
            return self.operand()
        if not _LEVELS[level]:
            return self.comparison()
        terms = [self.expression(level + 1)]
        while operator := self.take(*_LEVELS[level]):
            terms.append(self.expression(level + 1))
            if level >= _SUMS:
                self.deepen()
                terms = [Operation(operator, tuple(terms))]
        return joined(_LEVELS[level][0], [*map(_truth, terms)]) if terms[1:] else terms[0]

    def deepen(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING.most // 2:
            raise JavaError

    def comparison(self) -> Term:
        subject = self.subject if self.subject and self.peek() in _TESTS else self.expression(_SUMS)
        if not (operator := self.take(*_TESTS)):
            return subject
        self.subject = subject
        is_negated = operator == "not"
        operator = self.expect("in", "matches", "contains") if is_negated else operator
        if operator == "in":
            sign, join = ("!=", "&&") if is_negated else ("==", "||")
            values = self.arguments() or [NULL]
            return joined(join, [Operation(sign, (subject, value)) for value in values])
        name = operator.removeprefix("str[").rstrip("]")
        term = Operation(name, (subject, self.expression(_SUMS)))
        return negated(term) if is_negated else term

    def arguments(self) -> list[Term]:
        self.expect("(")
        found = [] if self.peek() == ")" else [self.expression()]
        while self.take(","):
            found.append(self.expression())
        self.expect(")")
        return found

    def operand(self) -> Term:
        self.deepen()
        term = self.atom()
        while step := self.take(".", "["):
            if step == "[":
                term = self.member(term, "get", [self.expression()])
                self.expect("]")
            else:
                name = self.name()
                term = self.member(term, name, self.arguments() if self.peek() == "(" else None)
        self.depth -= 1
        return term

    def atom(self) -> Term:
        token = self.peek()
        if self.take("!"):
            return negated(self.operand())
        if number := re.fullmatch(r"(\d+(\.\d+)?)[LlDdFfB]?", self.peek(token == "-")):
            text = self.take("-") + number[1]
            self.advance()
            return Constant(text, "plain")
        if len(token) > 1 and token[0] in "\"'":
            return Constant(re.sub(r"\\([\\\"'])", r"\1", self.advance()[1:-1]), "quoted")
        if token == "(" or self.take("eval"):
            match self.arguments():
                case [term]:
                    return term
            raise JavaError
        self.take("new")
        return self.named(self.name())

    def named(self, name: str) -> Term:
        if name.lower() in ("true", "false", "null"):
            return Constant(name.lower(), "plain")
        if name == "BigDecimal" and (self.peek() == "(" or self.peek(1) == "valueOf"):
            if self.take("."):
                self.expect("valueOf")
            match self.arguments():
                case [Constant(text, _form)]:
                    return Constant(text, "plain")
            raise JavaError
        if name in self.bindings.variables:
            return self.bindings.variables[name]
        if self.peek() == "(":
            return self.member(Field(self.fact), name, self.arguments())
        is_static = name[0].isupper() and self.peek() == "."
        if is_static or (name.isupper() and self.peek() not in _TESTS):
            name = self.qualified(name)
            if not name.rpartition(".")[2].isupper():
                raise JavaError
            return Constant(name, "named")
        if self.fact and name[0] != "$":
            return Field(self.fact, "" if name == "this" else property_name(name))
        if self.peek() != ".":
            raise JavaError
        return Field(name.lstrip("$"))  # a global, or a fact that no pattern here binds

    def member(self, whole: Term, name: str, arguments: list[Term] | None) -> Term:
        if arguments and not arguments[1:] and name in ("equals", "contains", *ON_TEXT):
            return Operation("==" if name == "equals" else name, (whole, *arguments))
        match arguments:
            case [] if getter := re.fullmatch(r"(?:get|is)([^a-z].*)|(size|length)", name):
                name = property_name(getter[1] or getter[2])
            case [Constant(key, "quoted")] if name == "get" and key.isidentifier():
                name = key
            case list():
                raise JavaError
        if not isinstance(whole, Field) or not whole.fact or whole.path.count(".") > 10:
            raise JavaError
        return self.bindings.now(Field(whole.fact, f"{whole.path}.{name}".lstrip(".")))

"""Tokens to syntax, by precedence climbing. The parser knows no names and no types.

test       = "-" | option ("," option)*
option     = "not" "(" test ")" | expression ".." expression | expression
expression = operand (operator operand | "in" option | "between" operand "and" operand)*
operand    = "-" operand | comparison expression | if | loop | function | atom postfix*
atom       = value | name | range | "(" expression ")" | "[" ... "]" | "{" ... "}"
postfix    = "." name | "[" expression "]" | "(" arguments ")"
range      = ("[" | "(" | "]") expression ".." expression ("]" | ")" | "[")
loop       = ("for" | "some" | "every") name "in" option ... ("return" | "satisfies") expression
"""

from collections.abc import Callable
from functools import lru_cache

from dtengine import limits
from dtengine.feel import syntax
from dtengine.feel.lexer import KEYWORDS, unexpected, unquote
from dtengine.feel.numbers import number
from dtengine.feel.syntax import COMPARING, Node
from dtengine.feel.token_stream import WORDS, TokenStream
from dtengine.position import Span

_CONSTANTS = {"true": True, "false": False, "null": None}
_ENDS_OPTION = (",", ")", "end")
_SIGNS = ("<", "<=", ">", ">=", "=", "!=")
# A `[` before one of these closes a range, as in `[1..2[`, and does not open a filter.
_AFTER_RANGE = (*_ENDS_OPTION, "]", "}", ".", "=", "!=", "and", "or", "then", "else", "body")


def parse_expression(text: str, long_names: tuple[str, ...] = ()) -> Node:
    """Gives Options where there are commas, so that the binder can explain `2,5`."""
    parser = _Parser(text, long_names)
    node = parser.options(parser.expression)
    parser.expect("end")
    return node


@lru_cache(maxsize=4096)  # columns repeat each other's cells, and DMN binds each more than once
def parse_test(text: str, long_names: tuple[str, ...] = ()) -> Node:
    parser = _Parser(text, long_names)
    if parser.kinds == ["-", "end"]:
        return syntax.Options((), None, Span(0, len(text)))
    node = parser.test()
    parser.expect("end")
    return node


class _Parser(TokenStream):
    """Each rule of the grammar is a method. `first` is the token at which a node starts."""

    def options(self, option: Callable[[], Node]) -> Node:
        """One option, or several with commas between them."""
        first, found, like_decimal = self.at, [option()], None
        while self.take(","):
            before, after = self.tokens[self.at - 2], self.tokens[self.at]
            if before.kind == after.kind == "number" and before.end + 1 == after.start:
                like_decimal = like_decimal or Span(before.start, after.end)
            found.append(option())
        if len(found) == 1:
            return found[0]
        return syntax.Options(tuple(found), like_decimal, self.since(first))

    def test(self) -> Node:
        self.descend()
        node = self.options(self.option)
        self.depth -= 1
        return node

    def bracketed_test(self) -> Node:
        self.expect("(")
        node = self.test()
        self.expect(")")
        return node

    def option(self, precedence: int = 0) -> Node:
        first = self.at
        if self.next == "not" and self.bracket_ahead(first + 1)[1] in _ENDS_OPTION:
            self.expect("not")
            return syntax.Negation(self.bracketed_test(), self.since(first))
        node = self.expression(precedence)
        if self.take(".."):
            return syntax.Range(node, self.expression(COMPARING), "..", self.since(first))
        return node

    def expression(self, precedence: int = 0) -> Node:
        """Takes only the operators that hold tighter than `precedence`."""
        first, depth = self.at, self.depth
        self.descend()
        left = self.operand()
        while syntax.PRECEDENCE.get(operator := self.next, 0) > precedence:
            self.descend()  # a long chain makes as deep a tree as brackets do
            self.expect(operator)
            left = syntax.Operation(operator, (left, *self.right_side(operator)), self.since(first))
        self.depth = depth
        return left

    def right_side(self, operator: str) -> list[Node]:
        precedence = syntax.PRECEDENCE[operator]
        if operator == "in":
            is_list = self.next == "(" and not self.bracket_ahead(self.at)[0]
            return [self.bracketed_test() if is_list else self.option(precedence)]
        if operator == "instance of":
            self.expect("of")
            return [self.type()]
        operands = [self.expression(precedence)]
        if operator == "between":
            self.expect("and")
            operands.append(self.expression(precedence))
        while operator in ("and", "or") and self.take(operator):
            operands.append(self.expression(precedence))
        return operands

    def operand(self) -> Node:
        first = self.at
        if self.next == "-" or (self.next == "not" and self.kinds[first + 1] != "("):
            prefix = self.advance().kind  # `not` is loose, as in `not n = 7`
            precedence = syntax.PRECEDENCE["and"] if prefix == "not" else syntax.TIGHTEST
            return syntax.Operation(prefix, (self.expression(precedence),), self.since(first))
        if self.next == "+" and self.kinds[first + 1] == "number":
            self.advance()
        if sign := self.take(*_SIGNS):
            return syntax.Comparison(sign.kind, self.expression(COMPARING), self.since(first))
        if self.next == "if":
            return self.conditional()
        if self.next == "loop":
            return self.loop()
        if self.tokens[first].text == "function" and self.kinds[first + 1] == "(":
            return self.function()
        node = self.name() if self.next in WORDS else self.atom()
        while self.next in (".", "(", "[") and (longer := self.postfix(node, first)):
            node = longer
        return node

    def postfix(self, node: Node, first: int) -> Node | None:
        if self.next == "[" and self.kinds[self.at + 1] in _AFTER_RANGE:
            return None
        self.descend()
        if self.take("."):
            key = syntax.Constant(self.words(), self.since(first))
            if isinstance(node, syntax.Identifier):  # `(a).b` is `a.b`
                return syntax.Identifier((*node.parts, key.value), self.since(first))
            return syntax.Operation(".", (node, key), self.since(first))
        if self.take("["):
            condition = self.expression()
            self.expect("]")
            return syntax.Operation("filter", (node, condition), self.since(first))
        self.expect("(")
        if not self.is_key_ahead():
            return syntax.Call(node, self.several(self.expression, ")"), (), self.since(first))
        names, arguments = zip(*self.several(self.entry, ")"), strict=True)
        return syntax.Call(node, arguments, names, self.since(first))

    def function(self) -> Node:
        def parameter() -> tuple[str, syntax.TypeName | None]:
            return self.words(), self.type() if self.take(":") else None

        first = self.at
        self.expect("word")
        self.expect("(")
        parameters = self.several(parameter, ")")
        is_external = self.tokens[self.at].text == "external" and self.kinds[self.at + 1] == "{"
        if is_external:
            self.advance()
        return syntax.Function(parameters, self.expression(), is_external, self.since(first))

    def conditional(self) -> Node:
        """`if`, and every `else if` after it: conditions and values in turn, then a value."""
        first, depth = self.at, self.depth
        operands: list[Node] = []
        while self.take("if"):
            if len(operands) < 2 * syntax.MOST_NESTED_IFS:
                self.descend()
            for keyword in ("then", "else"):
                operands.append(self.expression())
                self.expect(keyword)
        operands.append(self.expression())
        self.depth = depth
        return syntax.Operation("if", tuple(operands), self.since(first))

    def loop(self) -> Node:
        def variable() -> tuple[str, Node]:
            name = self.words()
            self.expect("in")
            return name, self.option()

        first, keyword = self.at, self.expect("loop").text
        variables = self.several(variable, "body")
        return syntax.Loop(keyword, variables, self.expression(), self.since(first))

    def atom(self) -> Node:
        first, token = self.at, self.advance()
        span = Span(token.start, token.end)
        match token.kind:
            case "number":
                return syntax.Constant(number(token.text), span)
            case "text":
                return syntax.Constant(unquote(token.text), span)
            case "true" | "false" | "null":
                return syntax.Constant(_CONSTANTS[token.kind], span)
            case "date":
                reader, text = syntax.Identifier(("date",), span), syntax.Constant(token.text, span)
                return syntax.Call(reader, (text,), (), span)
            case "@":
                text = syntax.Constant(unquote(self.expect("text").text), span)
                return syntax.Operation("@", (text,), self.since(first))
            case "not" | "and" | "or" if self.next == "(":  # DMN 1.1's names for `all` and `any`
                name = {"and": "all", "or": "any"}.get(token.kind, token.kind)
                return syntax.Identifier((name,), span)
            case "?":
                return syntax.Subject(span)
            case "(" | "[" | "]":
                return self.bracketed(token.kind, first)
            case "{":
                return syntax.Context(self.several(self.entry, "}"), self.since(first))
        raise unexpected(self.text, span)

    def bracketed(self, opening: str, first: int) -> Node:
        """A range, a list, or an expression in brackets."""
        if opening == "[" and self.next == "]" and self.kinds[self.at + 1] != "number":
            self.advance()
            return syntax.Operation("[]", (), self.since(first))
        items = [self.expression()]
        if self.next == ".." or opening == "]":
            self.expect("..")
            high, closing = self.expression(COMPARING), self.expect("]", ")", "[").kind
            brackets = ("[" if opening == "[" else "(") + ".." + ("]" if closing == "]" else ")")
            return syntax.Range(items[0], high, brackets, self.since(first))
        if opening == "(":
            self.expect(")")
            return items[0]
        while self.take(","):
            items.append(self.expression())
        self.expect("]")
        return syntax.Operation("[]", tuple(items), self.since(first))

    def entry(self) -> tuple[str, Node]:
        key = unquote(self.advance().text) if self.next == "text" else self.words()
        self.expect(":")
        return key, self.expression()

    def words(self) -> str:
        """Where a name must stand, a keyword can start it, as in `{in stock: 1}`."""
        words = [self.expect(*WORDS, *KEYWORDS).text.strip("`")]
        while word := self.take("word"):
            words.append(word.text)
        return " ".join(words)

    def name(self) -> syntax.Identifier:
        first, parts = self.at, [self.words()]
        while self.take("."):
            parts.append(self.words())
            limits.NESTING.enforce(len(parts))
        return syntax.Identifier(tuple(parts), self.since(first))

    def type(self) -> syntax.TypeName:
        def part() -> tuple[str, syntax.TypeName]:
            key = self.words() if self.is_key_ahead() else ""
            self.take(":")
            return key, self.type()

        self.descend()
        first, name = self.at, ".".join(self.name().parts)
        inside: list[tuple[str, syntax.TypeName]] = []
        if name in ("list", "range", "context", "function") and self.take("<"):
            inside += self.several(part, ">")
        if name == "function" and (inside or self.take("!=")):  # the lexer reads `<>` as that
            self.expect("-")
            self.expect(">")
            inside.append(part())
        self.depth -= 1
        return syntax.TypeName(name, tuple(inside), self.since(first))

    def bracket_ahead(self, start: int) -> tuple[bool, str]:
        """For the bracket at `start`: whether it holds `..`, and what comes after its end."""
        depth, is_range = 0, False
        for at in range(start, len(self.tokens) - 1):
            before, kind, after = self.kinds[at - 1], self.kinds[at], self.kinds[at + 1]
            if kind == "]" and before in ("(", ","):  # as in ]1..2]
                kind = "("
            elif kind == "[" and after in _AFTER_RANGE and after != "]":  # as in [1..2[
                kind = ")"
            is_range |= kind == ".." and depth == 1
            depth += (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))
            if depth == 0:
                return is_range, after
        return is_range, "end"

    def is_key_ahead(self) -> bool:
        """Whether a name and a colon come next, as in `f(scale: 2)`."""
        at = self.at
        while self.kinds[at] in WORDS:
            at += 1
        return at > self.at and self.kinds[at] == ":"

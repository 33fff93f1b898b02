"""The parser's place in a list of tokens."""

from collections.abc import Callable
from typing import TypeVar

from dtengine import limits
from dtengine.feel.lexer import LOOPS, Token, tokenize, unexpected
from dtengine.position import Span

Item = TypeVar("Item")

WORDS = ("word", "name")


class TokenStream:
    """`next` is the kind of the token at `at`. `depth` counts how deep the syntax is nested."""

    def __init__(self, text: str, long_names: tuple[str, ...]) -> None:
        self.text, self.tokens = text, tokenize(text, long_names)
        self.kinds = [token.kind for token in self.tokens]
        self.at = self.depth = 0
        if "word" in self.kinds:
            self._mark_keywords()
        self.next = self.kinds[0]

    def _mark_keywords(self) -> None:
        """`some` and `return` are keywords only together, so `return date` is still a name."""
        loops: list[int] = []
        for at, (kind, word, _start, _end) in enumerate(self.tokens):
            if kind != "word":
                continue
            if word in LOOPS and self.kinds[at - 1] != "word" and self.kinds[at + 1] in WORDS:
                loops.append(at)
            elif loops and word == LOOPS[self.tokens[loops[-1]].text]:
                self.kinds[loops.pop()], self.kinds[at] = "loop", "body"
            elif word == "instance" and self.tokens[at + 1].text == "of" and at:
                self.kinds[at : at + 2] = "instance of", "of"

    def take(self, *kinds: str) -> Token | None:
        """The next token, if it is of one of these kinds."""
        return self.advance() if self.next in kinds else None

    def advance(self) -> Token:
        self.at += 1
        if self.next != "end":
            self.next = self.kinds[self.at]
        return self.tokens[self.at - 1]

    def expect(self, *kinds: str) -> Token:
        if self.next in kinds:
            return self.advance()
        raise unexpected(self.text, Span(self.tokens[self.at].start, self.tokens[self.at].end))

    def since(self, first: int) -> Span:
        """The span from that token to the last one taken."""
        return Span(self.tokens[first].start, self.tokens[self.at - 1].end)

    def descend(self) -> None:
        self.depth += 1
        limits.NESTING.enforce(self.depth)

    def several(self, item: Callable[[], Item], closing: str) -> tuple[Item, ...]:
        """Items with commas between them, up to the closing token."""
        items: list[Item] = []
        while not self.take(closing):
            if items:
                self.expect(",")
            items.append(item())
        return tuple(items)

"""What the parsers of other tools' languages share: those of DRL, JUEL and ZEN."""

from collections.abc import Sequence


class TokenParser:
    """Reads tokens from left to right. Past the last one, each token is an empty text."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else ""

    def advance(self) -> str:
        self.at += 1
        return self.peek(-1)

    def take(self, *wanted: str) -> str:
        """The next token if it is one of these; else an empty text, and the token stays."""
        return self.advance() if self.peek() in wanted else ""

    def expect(self, *wanted: str) -> str:
        if self.peek() not in wanted:
            raise self.unexpected()
        return self.advance()

    def unexpected(self) -> Exception:
        """The error for the next token."""
        return ValueError(self.peek())

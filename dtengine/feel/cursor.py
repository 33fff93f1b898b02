"""Moving over an expression's tokens. The grammar is in `parser`."""

from collections.abc import Callable
from typing import TypeVar

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel.lexer import Token, tokens, unexpected
from dtengine.feel.scope import Scope
from dtengine.i18n import _

Item = TypeVar("Item")

ENDS_OPTION = (",", ")", "end")


class Cursor:
    def __init__(self, text: str, scope: Scope) -> None:
        self.text, self.scope = text, scope
        self.tokens = tokens(text, scope)
        self.kinds = [token.kind for token in self.tokens]
        self.next = self.kinds[0]
        self.at = self.depth = 0

    def take(self, *kinds: str) -> Token | None:
        if self.next not in kinds:
            return None
        self.at += 1
        self.next = self.kinds[self.at] if self.at < len(self.kinds) else "end"
        return self.tokens[self.at - 1]

    def expect(self, *kinds: str) -> Token:
        token = self.take(*kinds)
        if token is None:
            raise unexpected(self.tokens[self.at].text, self.text)
        return token

    def take_comma(self) -> bool:
        if not self.take(","):
            return False
        before, comma, after = self.tokens[self.at - 2 : self.at + 1]
        tight = before.start + len(before.text) == comma.start == after.start - 1
        if tight and before.kind == after.kind == "number" and not self.scope.dialect.tight_lists:
            message = _(
                "`{a},{b}` could be one number or two; write `{a}.{b}` or `{a}, {b}`",
                a=before.text,
                b=after.text,
            )
            raise TableError(message)
        return True

    def descend(self) -> None:
        self.depth += 1
        limits.NESTING.enforce(self.depth)

    def several(self, item: Callable[[], Item], closing: str) -> list[Item]:
        items: list[Item] = []
        while not self.take(closing):
            if items:
                self.expect(",")
            items.append(item())
        return items

    def bracket_ahead(self, start: int) -> tuple[bool, str]:
        """For the bracket at `start`: whether it holds `..`, and what comes after its end."""
        depth, is_range = 0, False
        for at in range(start, len(self.tokens) - 1):
            before, kind, after = self.kinds[at - 1], self.kinds[at], self.kinds[at + 1]
            if kind == "]" and before in ("(", ","):  # as in ]1..2]
                kind = "("
            elif kind == "[" and after in ENDS_OPTION:  # as in [1..2[
                kind = ")"
            is_range |= kind == ".." and depth == 1
            depth += (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))
            if depth == 0:
                return is_range, after
        return is_range, "end"

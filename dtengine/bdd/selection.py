"""Which scenarios run: `--tags` and `-k`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.text import excerpt, normalize

OPT_OUT = "no_dtengine"  # the tag of a scenario that is only for a suite's own steps


@dataclass(frozen=True)
class Selection:
    """As in Cucumber, all the tag expressions must hold, and any one of the names will do."""

    tags: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    def check(self) -> None:
        for expression in self.tags:
            _tag_test(expression)

    def includes(self, name: str, tags: Collection[str] = ()) -> bool:
        """The `tags` have no `@`. An expression may have them either way."""
        spellings = [*tags, *(f"@{tag}" for tag in tags)]
        return (
            all(_tag_test(expression)(spellings) for expression in self.tags)
            and any(normalize(part) in normalize(name) for part in self.names or [""])
            and OPT_OUT not in tags
        )


@cache
def _tag_test(expression: str) -> Callable[[list[str]], bool]:
    from cucumber_tag_expressions import TagExpressionError, parse  # type: ignore[import-untyped]

    try:
        test: Callable[[list[str]], bool] = parse(expression).evaluate
        str(test)  # this visits every level, so it finds nesting that is too deep to work out
    except (TagExpressionError, RecursionError):
        message = _(
            "`{text}` is not a tag expression; write it as in `@fast and not (@slow or @draft)`",
            text=excerpt(expression),
        )
        raise DtengineError(message) from None
    return test

"""The values that a proof leaves out, because the solver does not model them."""

from collections.abc import Iterable, Iterator

from dtengine.feel import Apply, Expr, Kind, walk
from dtengine.i18n import _
from dtengine.model import Domain


def solver_limits(exprs: Iterable[Expr], domains: Iterable[Domain]) -> Iterator[str]:
    """For a proof about these expressions, on inputs with these domains."""
    calls = {
        (x.function, x.kind) for e in exprs for x in walk(e) if isinstance(x, Apply) and x.in_dmn
    }
    if calls & {(sign, Kind.NUMBER) for sign in "+-*"}:
        yield _("numbers that need more than 34 digits were left out of the check")
    if any(domain.kind is Kind.TIME for domain in domains):
        yield _("times with a zone were left out of the check")  # they can lie outside the day
    if ("-", Kind.DURATION) in calls:
        yield _("times that are subtracted are taken to both have a zone, or both have none")


def taken_as_free(names: Iterable[str]) -> str:
    return _("decided elsewhere, and checked here as free inputs: {names}", names=", ".join(names))

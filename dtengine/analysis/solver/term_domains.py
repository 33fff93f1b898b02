"""The values that an opaque term can take, null among them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import Undecided, results
from dtengine.analysis.solver.ranges import in_its_range
from dtengine.analysis.solver.solver import Solver
from dtengine.feel import FALSE, NULL, Apply, Equals, Expr, In, Kind, Literal, Name, tree
from dtengine.feel.functions import UNKNOWN
from dtengine.model import Domain, is_total, never_null

# These have a value where their last argument compares with 0 in this way.
_NEEDS = {"sqrt": ">=", "log": ">", "/": "!=", "modulo": "!="}


def narrowed(term: Expr, domain: Domain) -> Domain:
    if domain.test is not feel.ANYTHING:
        return domain
    if (known := results(term)) and all(each.kind is domain.kind for each in known):
        return replace(domain, test=feel.one_of([*map(Equals, known)]))
    return in_its_range(term, domain)


class NullProver(NamedTuple):
    solver: Solver
    trusts_types: bool  # untyped inputs, and the items of lists, have values of the right kinds

    def never_null(self, expr: Expr) -> bool:
        """False means "not proved". A value of a kind that nobody expects counts as null."""
        domains, is_typed = self.solver.domains, expr.kind is not Kind.ANY
        if self.trusts_types and isinstance(expr, Name | tree.Variable | tree.Entry):
            return not (isinstance(expr, Name) and is_typed and domains[expr.name].nullable)
        if is_typed and (never_null(expr, domains) or self._always(feel.differs(expr, NULL))):
            return True
        parts = self._needs(expr)
        return parts is not None and all(
            (self.trusts_types or part.kind is not Kind.ANY) and self.never_null(part)
            for part in parts
        )

    def _needs(self, expr: Expr) -> Sequence[Expr] | None:
        """It has a value wherever these parts have. None if that is not enough."""
        match expr:
            case Apply("if", (_, yes, no)):
                return None if len({yes.kind, no.kind}.difference(UNKNOWN)) > 1 else (yes, no)
            case Apply(function, (*_, last)) if function in _NEEDS and last.kind is Kind.NUMBER:
                is_safe = self._always(feel.apply(_NEEDS[function], last, Literal(0)))
                return expr.arguments if is_safe else None
            case Apply(function, arguments) if is_total(expr) or function == ".":
                return arguments if function != "." or self.trusts_types else None
            case tree.Loop(keyword, variables):
                sources = [values for _variable, values in variables]
                return sources if keyword == "for" else [*sources, expr.body]
            case tree.Filter(items) if expr.kind is Kind.LIST:
                return [items]
            case In(subject, test) if not feel.has_part(test, feel.Predicate):
                return [subject, *feel.operands(test, only_ends=True)]
            case tree.Typed(asks=True):
                return []
        return None

    def _always(self, condition: Expr) -> bool:
        is_in_loop = feel.has_part(condition, tree.Variable, tree.Entry)
        with suppress(Undecided):
            if not is_in_loop and self.solver.understands(condition):
                fails = condition, feel.OneOf((Equals(FALSE), Equals(NULL)))
                inputs = self.solver.inputs_of(condition)
                return self.solver.solve([fails], inputs, needs_example=False) is None
        return False

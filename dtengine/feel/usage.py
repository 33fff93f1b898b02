"""The kinds that an input with no declared type can have, going by what is done with it."""

from collections.abc import Iterable, Iterator

from dtengine.feel import queries, tree
from dtengine.feel.functions import PROPERTIES, UNKNOWN, forms
from dtengine.feel.tree import Expr, Test
from dtengine.feel.values import Kind


def kinds_used(parts: Iterable[Expr | Test]) -> dict[str, list[Kind]]:
    """For each such input, the kinds that suit all its uses, the likeliest first."""
    found: dict[str, list[Kind]] = {}
    for node in (node for part in parts for node in tree.walk(part)):
        for operand, kinds in _wanted(node):
            is_known = kinds and not set(kinds).intersection(UNKNOWN)
            if isinstance(operand, tree.Name) and operand.kind is Kind.ANY and is_known:
                before = found.get(operand.name, kinds)
                found[operand.name] = [*dict.fromkeys(k for k in before if k in kinds)] or before
    return found


def _wanted(node: Expr | Test) -> Iterator[tuple[Expr, list[Kind]]]:
    match node:
        case tree.Apply("=" | "!=", (one, other)):
            yield from ((one, [other.kind]), (other, [one.kind]))
        case tree.Apply("and" | "or", operands):
            yield from ((operand, [Kind.BOOLEAN]) for operand in operands)
        case tree.Apply("if", (tree.In(asked, tree.Equals(tree.NULL)), default, value)) if (
            asked == value
        ):
            yield value, [default.kind]
        case tree.Apply("if" | "if_chain", operands):
            yield from ((operand, [Kind.BOOLEAN]) for operand in operands[:-1:2])
        case tree.Apply(".", (whole, tree.Literal(key))) if key not in PROPERTIES:
            yield whole, [Kind.CONTEXT, Kind.LIST]
        case tree.Apply(function, operands):
            fitting = forms(function, [operand.kind for operand in operands], UNKNOWN)
            for at, operand in enumerate(operands):
                yield operand, [form.taking(len(operands))[at] for form in fitting]
        case tree.In(subject, test):
            yield subject, [operand.kind for operand in queries.operands(test)]
            yield from ((operand, [subject.kind]) for operand in queries.operands(test))
        case tree.Loop(_, variables):
            yield from ((values, [Kind.LIST]) for _variable, values in variables)
        case tree.Filter(items):
            yield items, [Kind.LIST]

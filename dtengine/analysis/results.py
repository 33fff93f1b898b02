"""The values that an expression can give, where its branches, functions and tables list them."""

from dtengine.feel import Apply, Expr, Kind, Literal, tree
from dtengine.model import TableCall

_MOST_VISITED = 500


def results(expr: Expr) -> list[Literal] | None:
    """Besides these it may give null. None if they are not known."""
    pending, found = [expr], []
    for visited, each in enumerate(pending):
        if isinstance(each, Literal):
            found.append(each)
        elif (branches := _branches(each)) and visited < _MOST_VISITED:
            pending += branches
        else:
            return None
    return [literal for literal in dict.fromkeys(found) if literal.value is not None]


def _branches(expr: Expr) -> list[Expr]:
    match expr:
        case Apply("if" | "if_chain", arms):
            return [*arms[1::2], arms[-1]]
        case tree.Typed(value, type, asks=False) if type.kind in (value.kind, Kind.ANY):
            return [value]
        case tree.Invoke(tree.Defined(_, function)):
            return [function.body]
        case tree.Invoke(Literal(function)) if isinstance(getattr(function, "run", 0), TableCall):
            table = function.run.table
            if (
                len(table.outputs) == 1
                and not table.hit.returns_many
                and table.value_kind is Kind.ANY
            ):
                return [action.expr(*table.outputs) for action in table.actions()]
    return []

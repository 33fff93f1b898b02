"""What actions can give, and constraints on that: two differ, or one is outside its domain."""

from collections.abc import Iterable

from dtengine import feel
from dtengine.feel import ANYTHING, FALSE, NULL, TRUE, Apply, Expr, In, Kind, Literal, Name, tree
from dtengine.model import Action, Domain, Table, TableCall, never_null

Outcome = tuple[Expr, ...]  # an action's expression for each of the table's outputs

_MOST_VISITED = 500


def outcome_of(table: Table, action: Action) -> Outcome:
    return tuple(action.expr(name) for name in table.outputs)


def is_fixed(outcome: Iterable[Expr]) -> bool:
    return all(isinstance(expr, Literal) for expr in outcome)


def disagree(one: Outcome, other: Outcome) -> Expr:
    return feel.any_of(map(feel.differs, one, other))


def is_untyped(expr: Expr, domain: Domain) -> bool:
    """Whether the output asks only for a type, and the expression's type is unknown."""
    return expr.kind is Kind.ANY and domain.kind is not Kind.ANY and domain.test is ANYTHING


def outside_domain(table: Table, expr: Expr, domain: Domain) -> Expr:
    """True where an action's expression gives a value that is not in the output's domain."""
    if isinstance(expr, Literal):
        meant = expr == NULL and not table.grid
        return FALSE if meant or domain.allows(expr.value) else TRUE
    if domain.kind is Kind.ANY or is_untyped(expr, domain):
        return FALSE
    if isinstance(expr, Apply) and expr.function == "if":
        branches = expr.arguments[1:]
        if all(b != NULL and outside_domain(table, b, domain) == FALSE for b in branches):
            return FALSE
    if domain.nullable and (known := results(expr)) and all(x.value in domain for x in known):
        return FALSE
    is_null = feel.apply("=", expr, NULL)
    if expr.kind not in (domain.kind, Kind.ANY):
        return feel.apply("not", is_null) if domain.nullable else TRUE
    faults = [] if domain.test is ANYTHING else [feel.apply("not", In(expr, domain.test))]
    if domain.whole and expr.kind is Kind.NUMBER and not _never_a_fraction(expr, table):
        faults.append(feel.differs(expr, feel.apply("floor", expr)))
    if never_null(expr, table.inputs):
        return feel.any_of(faults)
    if domain.nullable:
        has_value = feel.apply("not", is_null)
        return feel.apply("and", has_value, feel.any_of(faults)) if faults else FALSE
    return feel.any_of([is_null, *faults])


def _never_a_fraction(expr: Expr, table: Table) -> bool:
    """A quick proof, which spares the solver. False means "not proved"."""
    match expr:
        case Literal(value):
            return type(value) is int
        case Name(name):
            return table.inputs[name].whole
        case Apply("floor" | "ceiling", (_,)):
            return True
        case Apply("+" | "-" | "*", arguments):
            return all(_never_a_fraction(part, table) for part in arguments)
    return False


def results(expr: Expr) -> list[Literal] | None:
    """The values besides null that its branches, functions and tables list; None if unknown."""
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
            is_single = len(table.outputs) == 1 and not table.hit.returns_many
            if is_single and table.value_kind is Kind.ANY:
                return [action.expr(*table.outputs) for action in table.actions()]
    return []

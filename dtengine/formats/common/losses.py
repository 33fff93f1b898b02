"""What a table loses when it is written in another format. `convert` warns of each loss."""

from collections.abc import Iterator, Sequence

from dtengine import feel
from dtengine.feel import NATIVE, Expr, Kind, Test, may_be_on_times, tree
from dtengine.formats.common.domains import source_in
from dtengine.i18n import _
from dtengine.model import Table, TableCall
from dtengine.standard_feel import is_rounded
from dtengine.text import excerpt

# Camunda's functions, apart from those that `standard_feel` rewrites.
_CAMUNDAS = {"get or else", "assert", "put", "put all", "duplicate values", "partition", "extract"}
_CAMUNDAS |= {"trim", "is blank", "to base64", "from base64", "to json", "from json", "uuid"}
_CAMUNDAS |= {"last day of month", "random number"}


def native_losses(tables: Sequence[Table]) -> Iterator[str]:
    """What another tool's table loses in any format but DMN."""
    for table in tables:
        if table.dialect != NATIVE:
            yield from (f"{table.name}: {loss}" for loss in dict.fromkeys(_dmn_losses(table)))
        else:  # a Drools sheet can have Java in it
            java = (part.text for part in table.nodes() if isinstance(part, feel.Unsupported))
            yield from (f"{table.name}: {_not_understood(text)}" for text in dict.fromkeys(java))


def _not_understood(text: str) -> str:
    return _("`{text}` is not understood; mend it, or the file will not load", text=excerpt(text))


def _dmn_losses(table: Table) -> Iterator[str]:
    if table.dialect.takes_request:
        yield _("in ZEN an absent input, or no match, gives null; in this format each is an error")
    else:
        yield _("in DMN an absent input, or no match, gives null; in this format each is an error")
    for name in (name for name in table.requires if not source_in(table.inputs[name].text)):
        yield _("`{name}` becomes an input, apart from the decision that gives it", name=name)
    yield from unwritten(table)
    parts = table.nodes()
    negations = [part for part in parts if isinstance(part, feel.Not)]
    has_nulls = any(domain.nullable for domain in table.inputs.values())
    if has_nulls and any(each.takes_null and not feel.names_null(each) for each in negations):
        yield _("in DMN null passes `not(...)`; in this format it does not")
    domains = [*table.inputs.values(), *table.outputs.values()]
    unread = [str(domain) for domain in domains if domain.kind in (Kind.FUNCTION, Kind.RANGE)]
    unread += (part.text for part in parts if isinstance(part, feel.Unsupported))
    # `1 / 0` is null in any format, but `"a" + 1` and `date("soon")` are errors in ours.
    unread += (p.text for p in parts if isinstance(p, feel.Mistake) and p.kind is not Kind.NUMBER)
    yield from map(_not_understood, unread)
    for part in parts:
        if isinstance(part, feel.In | feel.Not) and _can_be_null(part, table):
            yield _("in DMN `in` and `not(...)` can be null; in this format they cannot")
        elif isinstance(part, feel.Predicate) and table.dialect.true_matches_all:
            yield _("in Camunda a cell that is true matches any value; in this format it may not")
    if table.dialect.dmn_arithmetic and any(map(is_rounded, parts)):
        yield _("DMN rounds each step to 34 digits; this format divides exactly")
    if any(map(is_on_times, parts)):
        yield _("`=` and `-` on times differ in DMN, for parts of a millisecond and mixed zones")


def _can_be_null(part: feel.In | feel.Not, table: Table) -> bool:
    """Where it matters: null fails `not(< 3)` in both."""
    if isinstance(part, feel.Not) and feel.is_constant(part):
        is_untyped = any(condition.kind is Kind.ANY for condition in table.conditions)
        return is_untyped and not part.takes_null
    return not feel.Not(part.test, three_valued=True).takes_null


def unwritten(table: Table) -> Iterator[str]:
    """What only a table's own DMN file has. No writer keeps it, not even DMN's."""
    parts, dialect = table.nodes(), table.dialect
    for name in filter(None, map(_defined_name, parts)):
        yield _("the function `{name}` is not written, so its calls will not run", name=name)
    if table.value_kind is not Kind.ANY or any(map(_converts, parts)):
        yield _("values are no longer converted to their declared types")
    domains = [*table.inputs.items(), *table.outputs.items()]
    for name, domain in domains:
        if not domain.is_plain:
            yield _("`{name}` keeps its type, but not its structure or its condition", name=name)
    if dialect.lists_only_suggest and any(d.test != feel.ANYTHING for _name, d in domains):
        yield _("Camunda takes values that its lists leave out; in the new file each is an error")
    if dialect.collects_filled and table.hit.returns_many:
        yield _("Camunda 7 skips empty outputs, and never gives null for a list; the new file may")


def _defined_name(part: Expr | Test) -> str:
    """The name of a function that the file defines, or of a table that is called as one."""
    match part:
        case tree.Defined(name) | feel.Literal(feel.Function(name, _, TableCall())):
            return name
    return ""


def _converts(part: Expr | Test) -> bool:
    match part:
        case (
            tree.Typed(asks=False) | tree.Filter(only_booleans=True) | tree.Loop(only_booleans=True)
        ):
            return True
    return isinstance(part, tree.Lambda) and any(type.allows for _name, type in part.parameters)


def is_standard(expr: feel.Apply) -> bool:
    """Whether other DMN tools have the function, once it is rewritten."""
    match expr.function, [argument.kind for argument in expr.arguments]:
        case ("string join", [_, _, _, _]) | ("get value", [_, Kind.LIST]):
            return False
        case "date and time", [_, Kind.TEXT]:
            return False
    return expr.function not in _CAMUNDAS


def is_on_times(part: Expr | Test) -> bool:
    """Whether it is known to compare or subtract times."""
    if not isinstance(part, feel.Apply) or not may_be_on_times(part):
        return False
    return any(argument.kind is not Kind.ANY for argument in part.arguments)

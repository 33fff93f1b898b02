"""Inputs that another table gives, declared as in `risk: from rating`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.feel import ANYTHING, NULL, Kind, Literal, literal
from dtengine.formats.common.document import RawTable, Text
from dtengine.formats.common.domains import TYPES, listed_domain, source_in, with_text
from dtengine.i18n import _
from dtengine.model import Domain, HitPolicy, Requirement, Table, never_null, with_feeders
from dtengine.text import normalize, with_suggestion


def sources(raw: RawTable) -> Iterator[tuple[str, Text]]:
    """Each fed input's name, with the table that it is declared to come from."""
    for name, (text, position) in raw.inputs:
        if source := source_in(text):
            yield " ".join(name.split()), Text(source, position.find(source))


def requirements(raw: RawTable, feeders: Mapping[str, Table]) -> dict[str, Requirement]:
    found = {}
    for name, source in sources(raw):
        with located(source.position):
            limits.NESTING.enforce(feeders[name].depth)
            found[name] = _requirement(name, feeders[name])
    return found


def _requirement(name: str, feeder: Table) -> Requirement:
    """The feeder's only output, or else its output of that name."""
    if len(feeder.outputs) == 1:
        return Requirement(feeder)
    alike = [output for output in feeder.outputs if normalize(output) == normalize(name)]
    if name in alike or len(alike) == 1:
        return Requirement(feeder, (name if name in alike else alike[0],))
    message = _("`{table}` has no output `{name}`", table=feeder.name, name=name)
    raise TableError(with_suggestion(message, name, feeder.outputs))


def fed_domain(required: Requirement) -> Domain:
    """A domain with every value that the feeder can give."""
    feeder = required.source
    output = required.path[0] if required.path else next(iter(feeder.outputs))
    domain = _domain_of_outcomes(feeder, output)
    is_null = domain.nullable
    if feeder.value_kind is not Kind.ANY:  # DMN converts the value to its declared type
        domain = Domain(Kind.ANY if required.path else feeder.value_kind)
    elif feeder.hit.returns_lists:
        domain, is_null = Domain(Kind.LIST), False
    elif feeder.hit.returns_many:
        # `otherwise` and the missing rows give their outcome as it is, in place of a total.
        falls_back = bool(feeder.otherwise) or any(row.action for row in feeder.missing)
        if feeder.hit is HitPolicy.COUNT and not falls_back:
            domain, is_null = TYPES["integer"], False
        elif feeder.hit in (HitPolicy.COUNT, HitPolicy.SUM):
            domain = Domain(Kind.NUMBER if domain.kind is Kind.NUMBER else Kind.ANY)
        has_total = bool(feeder.otherwise) and domain.kind is Kind.NUMBER
        is_null |= feeder.hit is not HitPolicy.COUNT and not has_total
    is_null |= feeder.dialect.null_without_match or domain.kind is Kind.ANY
    domain = replace(domain, nullable=is_null)
    if domain.listed and not domain.whole:
        listed = ", ".join(map(literal, domain.listed))
        return replace(domain, text=f"[{listed}], null" if is_null else f"[{listed}]")
    return with_text(domain)


def _domain_of_outcomes(feeder: Table, output: str) -> Domain:
    """As it is declared. Where that leaves the kind or the words open, the outcomes show them."""
    domain = feeder.enforced(feeder.outputs[output])
    outcomes = [action.expr(output) for action in feeder.actions()]
    given = [each for each in outcomes if each != NULL]
    may_compute_null = domain.nullable and not all(never_null(e, feeder.inputs) for e in given)
    kind = feeder.output_kind(output)
    words = [each.value for each in given if isinstance(each, Literal) and each.kind is Kind.TEXT]
    if kind is Kind.TEXT and domain.test == ANYTHING and 0 < len(words) == len(given):
        domain = listed_domain(words)
    is_null = may_compute_null or NULL in outcomes
    return Domain(kind, domain.test, domain.whole, is_null)


def joined(table: Table, raw: RawTable) -> Table:
    """In `price: from discount`, a caller's `price` is for the feeder, if it has such an input."""
    with located(next(sources(raw))[1].position):
        free = free_inputs(table)
    requires = {name: r._replace(hides=name in free) for name, r in table.requires.items()}
    return replace(table, requires=requires, sources={n: s.text for n, s in sources(raw)})


def free_inputs(table: Table) -> dict[str, Table]:
    """The model's inputs, each with a table that reads it. A name must mean one thing to all."""
    tables = with_feeders(table)
    free: dict[str, Table] = {}
    for each in tables:
        for name in (name for name in each.inputs if name not in each.requires):
            _require_one_type(name, free.setdefault(name, each), each)
            if free[name].inputs[name].kind is Kind.ANY:
                free[name] = each
    for name in (name for name in table.requires if name in free):
        _require_one_type(name, table, free[name])
    for each in tables[1:]:
        for name in (n for n, r in each.requires.items() if n in free and not r.hides):
            message = _(
                "`{name}` is an input of `{table}`, but `{other}` takes it from `{feeder}`;"
                " declare it alike in both, or rename one",
                name=name,
                table=free[name].name,
                other=each.name,
                feeder=each.requires[name].source.name,
            )
            raise TableError(message)
    return free


def _require_one_type(name: str, first: Table, second: Table) -> None:
    kinds = first.inputs[name].kind, second.inputs[name].kind
    if Kind.ANY not in kinds and kinds[0] is not kinds[1]:
        message = _(
            "`{name}` is of type {kind} in `{table}`, but of type {other_kind} in `{other}`",
            name=name,
            kind=kinds[0],
            table=first.name,
            other_kind=kinds[1],
            other=second.name,
        )
        raise TableError(message)

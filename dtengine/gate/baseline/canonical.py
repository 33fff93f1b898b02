"""One spelling for a table's parts, whatever their layout, their order and the file's format."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from dtengine import feel
from dtengine.analysis import below, is_fixed, members, with_every_null
from dtengine.analysis.space import Regions
from dtengine.feel import ANYTHING, NULL, Equals, Expr, Function, Literal, Not, Test, Type, tree
from dtengine.model import (
    UNDECLARED,
    Action,
    Cell,
    Domain,
    HitPolicy,
    Table,
    TableCall,
    domain_for,
    rank,
    with_feeders,
)

Row = tuple[tuple[str, str], ...]  # each column and its cell, sorted, without those that are `-`
Declaration = tuple[str, str]  # an input's type and source; and its values, as a cell

_DIALECTS = {feel.NATIVE: "native", feel.DMN: "DMN"}
_DIALECTS |= {feel.CAMUNDA_7: "Camunda 7", feel.CAMUNDA_8: "Camunda 8"}
_DIALECTS |= {feel.ZEN: "ZEN", feel.ZEN_FIRST: "ZEN, first hit"}
_IS_NULL = Equals(NULL)
_ORDER_MATTERS = (HitPolicy.FIRST, HitPolicy.COLLECT, HitPolicy.RULE_ORDER)
_RANKED = (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER)


def cell_text(test: Test) -> str:
    return feel.unparse_test(_sorted(test))


def _sorted(test: Test) -> Test:
    if isinstance(test, Not):
        return replace(test, test=_sorted(test.test))
    options = dict.fromkeys(feel.options(test))
    return feel.one_of(sorted(options, key=feel.unparse_test)) if len(options) > 1 else test


def column_texts(table: Table) -> list[str]:
    return numbered(feel.unparse(condition.expr) for condition in table.conditions)


def numbered(names: Iterable[str]) -> list[str]:
    """The second with the same name becomes `name #2`."""
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(f"{name} #{seen[name]}" if seen[name] > 1 else name)
    return unique


def row_text(columns: Sequence[str], cells: Iterable[Cell]) -> Row:
    pairs = zip(columns, cells, strict=True)
    return tuple(sorted((c, cell_text(cell.test)) for c, cell in pairs if cell.test != ANYTHING))


def outcome_text(table: Table, action: Action | None) -> str:
    names = sorted(table.outputs) if action else []
    return "; ".join(f"{name} = {feel.unparse(action.expr(name))}" for name in names if action)


def dialect_text(table: Table) -> str:
    text = _DIALECTS[table.dialect]
    grid = table.grid
    return f"{text}, {len(grid.states)} states, {grid.neighbourhood}" if grid else text


def declaration(domain: Domain) -> Declaration:
    kind = "integer" if domain.whole else str(domain.type)
    if domain.condition != ANYTHING:
        kind += f" where {cell_text(domain.condition)}"
    test, takes_null = domain.test, feel.passes(None, domain.test, {})
    if domain.nullable and not takes_null:
        test = feel.one_of([*feel.options(test), _IS_NULL])
    elif takes_null and not domain.nullable:
        kind, test = (kind, Not(_IS_NULL)) if test == ANYTHING else (f"{kind}, not null", test)
    return kind, cell_text(test)


def declarations(table: Table) -> dict[str, Declaration]:
    """What the meaning of the cells depends on: inputs, their feeders, and the functions called."""
    found = _own_declarations(table)
    for name, (source, path, _hides, _prefix) in table.requires.items():
        kind, values = found.get(feel.name_text(name), ("", "-"))
        fed = f"{kind} from {'.'.join([source.name, *path])} {digest(source)}"
        found[feel.name_text(name)] = fed, values
    return dict(sorted(found.items()))


def _own_declarations(table: Table) -> dict[str, Declaration]:
    columns = zip(column_texts(table), table.conditions, strict=True)
    found = {text: declaration(column.declared or UNDECLARED) for text, column in columns}
    found |= {feel.name_text(name): declaration(domain) for name, domain in table.inputs.items()}
    bodies: dict[str, set[str]] = {}  # two tables in boxes may have one name
    for function in _functions(table.nodes()):
        bodies.setdefault(feel.unparse(function), set()).add(_hash(_definitions(function)))
    return found | {f"{name}()": (" ".join(sorted(bodies[name])), "-") for name in bodies}


def digest(table: Table) -> str:
    """Tables with the same digest decide the same, and so do the decisions that feed them."""
    return _hash([_own_digest(table), *sorted(map(_own_digest, with_feeders(table)))])


@lru_cache(maxsize=1024)
def _own_digest(table: Table) -> str:
    columns, is_ranked = column_texts(table), table.hit in _RANKED
    rows = [
        (row.section, turn, row_text(columns, row.cells), outcome_text(table, row.action))
        for row, turn in zip(table.rows, _turns(table), strict=True)
    ]
    outputs = [
        (name, declaration(domain), [feel.literal(v) for v in domain.listed if is_ranked])
        for name, domain in table.outputs.items()
    ]
    return _hash(
        [
            (table.name, dialect_text(table), table.hit, table.value_kind),
            sorted(_own_declarations(table).items()),
            sorted((name, each.source.name, *each[1:]) for name, each in table.requires.items()),
            outputs if is_ranked else sorted(outputs),
            sorted(columns),
            sorted(rows),
            outcome_text(table, table.otherwise),
            _conversions(table.nodes()),
        ]
    )


def _turns(table: Table) -> list[int]:
    """For each row, the longest chain of rules that it cannot pass without a change of meaning."""
    turns = [0] * len(table.rows)
    if table.hit not in (*_ORDER_MATTERS, *_RANKED) or len(table.rules) < 2:
        return turns
    regions = Regions.of(with_every_null(table))
    if table.hit in _RANKED and all(map(is_fixed, regions.by_outcome)):
        ranks = {rank(table, rule, {}) for rule in table.rules}
        if len(ranks) == len(regions.by_outcome):
            return turns
    by_turn: dict[int, int] = {}
    for at in members(regions.rules):
        rivals = regions.rules & below(at) & ~regions.by_outcome[regions.outcomes[at]]
        rivals = regions.search.index.touching(regions.boxes[at], rivals)
        turns[at] = next((turn + 1 for turn in reversed(by_turn) if by_turn[turn] & rivals), 0)
        by_turn[turns[at]] = by_turn.get(turns[at], 0) | 1 << at
    return turns


def _functions(nodes: Iterable[Expr | Test]) -> list[Expr]:
    """The functions among the nodes. Their text is only a name, so it hides a change."""
    named = {id(node): node for node in nodes if isinstance(node, tree.Defined | Literal)}
    return [node for node in named.values() if isinstance(node, tree.Defined) or _called(node)]


def _called(node: Expr) -> Table | None:
    match node:
        case Literal(Function(run=TableCall() as call)):
            return call.table
    return None


def _definitions(function: Expr) -> list[object]:
    """What the function does, and each that it calls."""
    found: list[object] = []
    pending, seen = [function], {id(function)}
    for each in pending:
        if table := _called(each):
            found.append(digest(table))
        elif isinstance(each, tree.Defined):
            nodes = feel.walk(each.function)
            found.append((each.name, feel.unparse(each.function), _conversions(nodes)))
            pending += (inner for inner in _functions(nodes) if id(inner) not in seen)
            seen.update(map(id, pending))
    return found


def _conversions(nodes: Iterable[Expr | Test]) -> list[tuple[str, str]]:
    """The types of values and of parameters. An expression's text leaves these out."""
    found = set()
    for node in nodes:
        if isinstance(node, tree.Typed):
            found.add((feel.unparse(node), _type_text(node.type)))
        elif isinstance(node, tree.Lambda):
            found |= {(variable.name, _type_text(type)) for variable, type in node.parameters}
    return sorted(found)


def _type_text(type: Type) -> str:
    """With its allowed values, and those of all that is inside it."""
    domain, inside = domain_for(type), [type.item, *(part for _key, part in type.parts)]
    allowed = declaration(domain), feel.unparse_test(domain.condition)
    return f"{type} {allowed} {[_type_text(part) for part in inside if part]}"


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]

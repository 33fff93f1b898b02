"""What a sheet says and its table does not. `diff` never calls sheets equal that differ in it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from dtengine.formats.drools import drl
from dtengine.formats.drools.binder import Binder
from dtengine.formats.drools.drl import Term
from dtengine.formats.drools.firing import priority
from dtengine.formats.drools.layout import KEYWORDS
from dtengine.formats.drools.rules import GROUPS, SheetRule

_HARMLESS = {"NAME", "DESCRIPTION", "METADATA", "NOTES", "ENABLED"}
# The table shows what these do among its own rules, but they also bear on other tables.
_ORDERING = {"PRIORITY", "ACTIVATION-GROUP", *GROUPS}


def left_out(
    binder: Binder, bindings: drl.Bindings, classes: dict[Term, set[str]]
) -> dict[str, list[object]]:
    """Each thing is filed under the name by which the sheet's author knows it."""
    rules, found = binder.rules, defaultdict[str, list[object]](list)
    for name, values in _of_each_rule(binder, bindings):
        by_rule = {(_identity(rule), value) for rule, value in zip(rules, values, strict=True)}
        shared = {value for _rule, value in by_rule}
        # A value that all rules share is kept once, so that rows can be split and merged.
        found[name].append({pair for pair in by_rule if pair[1]} if len(shared) > 1 else shared)
    for key in _ORDERING:
        found[key].append({rule.attributes.get(key) for rule in rules})
    for role, names in (("input", binder.translator.names), ("output", binder.fields)):
        for field, name in names.items():
            found[name].append((role, field, classes[field]))
    for name in binder.calls:  # in the table, code looks like text
        found[name].append({p.code for r in rules for p in r.calls.get(name, ()) if p.is_code})
    found["CONDITION"].append(bindings.patterns)
    return dict(found)


def _of_each_rule(
    binder: Binder, bindings: drl.Bindings
) -> Iterator[tuple[str, Iterable[Hashable]]]:
    rules, agenda = binder.rules, binder.agenda
    for key in KEYWORDS - _HARMLESS - _ORDERING:
        yield key, [rule.attributes.get(key) for rule in rules]
    for name in bindings.variables:
        yield name, [rule.names.variables[name] for rule in rules]
    for field, name in binder.fields.items():  # in the table, a field that is not set is null too
        yield name, [field in rule.sets and rule.sets[field].term == drl.NULL for rule in rules]
    yield "CONDITION", [frozenset(part.term for part in rule.joins) for rule in rules]
    yield "update", [frozenset(r.names.variables.get(n, n) for n in r.updates) for r in rules]
    yield "PRIORITY", [priority(rule) is None and rule.attributes["PRIORITY"] for rule in rules]
    # Code that is not run may depend on what runs before it, in its own rule or in another.
    yield "ACTION", [tuple(r.steps) if r.steps[1:] and _has_code(r) else () for r in rules]
    is_mixed = any(map(_has_code, rules)) and len({s for r in rules for s in r.steps}) > 1
    levels = {rule: agenda.priority[rule] for rule in rules if is_mixed and agenda.overlaps(rule)}
    ranks = {level: rank for rank, level in enumerate(sorted({*levels.values()}))}
    yield "PRIORITY", [ranks[levels[rule]] if rule in levels else 0 for rule in rules]


def _identity(rule: SheetRule) -> Hashable:
    """What tells a rule from the others, wherever its row is."""
    parts = [*rule.parts(), *(part for parts in rule.calls.values() for part in parts)]
    return frozenset(part.term or part.code for part in parts), tuple(rule.steps)


def _has_code(rule: SheetRule) -> bool:
    return bool(rule.calls) or any(part.term is None for part in rule.parts())

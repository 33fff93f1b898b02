"""Deciding a block of inputs, with the decisions that feed the table."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, partial, reduce

import numpy as np

from dtengine.analysis import is_fixed
from dtengine.feel import Apply, Function, Kind, Literal, Value
from dtengine.feel.functions import part_of
from dtengine.model import (
    Answer,
    Domain,
    HitPolicy,
    Requirement,
    Table,
    TableCall,
    accepted_inputs,
    fed_value,
    model_inputs,
    rank,
    validate_inputs,
    with_feeders,
)
from dtengine.runtime.vector.block import UNSURE, Block
from dtengine.runtime.vector.columns import Array, Coded, Column, coded, without
from dtengine.runtime.vector.matching import Matcher
from dtengine.runtime.vector.outcomes import Answers, Outcomes, domain_cuts

_ABSENT = object()


class VectorDecider:
    """Like `Decider`, for columns. A row with a fault gets only the number of its kind."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, model_inputs(table)
        self.is_random = _is_random(table)
        tables = with_feeders(table)
        has_imports = any(r.prefix for each in tables for r in each.requires.values())
        self._goes_by_row = self.is_random or has_imports or any(each.grid for each in tables)
        self._parts = cache(_parts)

    def reads(self, name: str) -> bool:
        return name in self.names or bool(_related(name, self.names))

    def is_null_if_absent(self, name: str) -> bool:
        """If null is refused, so is an absent input."""
        accepting = [t for t in with_feeders(self.table) if name in accepted_inputs(t)]
        is_input = all(name in t.inputs and name not in t.requires for t in accepting)
        return is_input and not _related(name, self.names)

    def decide(self, given: Mapping[str, Column], size: int) -> tuple[Answers, Array]:
        """The answers, and for each row its place in `FAULTS`, or `UNSURE`."""
        block = Block(given, np.zeros(size, np.uint8))
        if self._goes_by_row or not size:
            outputs = dict.fromkeys(self.table.outputs, block.nulls())
            return Answers({**outputs}, block.nulls), block.faults + UNSURE

        @cache
        def answers(table: Table) -> Answers:
            fed = {}
            for name, required in table.requires.items():
                # Whether these stand in for the fed value is left to `with_fed_inputs`.
                if _related(name, given) or (name in given and table is not self.table):
                    block.fail(np.full(size, UNSURE))
                if required.hides or name not in given:
                    fed[name] = _fed(required, answers(required.source), block)
            validated = replace(block, inputs=_validated(table, block.having(fed)))
            matcher, outcomes = self._parts(table)
            return outcomes.answers(matcher.matches(validated), validated)

        return answers(self.table), block.faults


def _parts(table: Table) -> tuple[Matcher, Outcomes]:
    """Where the outcomes are fixed, `priority` is `first` with the rules in order of rank."""
    if table.hit is HitPolicy.PRIORITY and is_fixed(table.action_exprs()):
        rules = sorted(table.rules, key=lambda rule: rank(table, rule, {}))
        table = replace(
            table, hit=HitPolicy.FIRST, rows=(*rules, *table.impossible, *table.missing)
        )
    return Matcher(table), Outcomes(table)


def _related(name: str, others: Collection[str]) -> list[str]:
    """`a.b` can be given inside `a`, and `a` by its entries."""
    return [x for x in others if x.startswith(f"{name}.") or name.startswith(f"{x}.")]


def _is_random(table: Table) -> bool:
    """Whether two rows with the same inputs can get different answers."""
    for node in (node for each in with_feeders(table) for node in each.nodes()):
        match node:
            case Apply("random number" | "uuid"):
                return True
            case Literal(Function(run=TableCall(called))) if _is_random(called):
                return True
    return False


def fed_output(required: Requirement) -> str | None:
    """The feeder's output, if the fed value is simply that."""
    source, path = required.source, required.path
    is_changed = source.hit.returns_many and source.dialect.collects_filled
    if is_changed or source.hit.returns_lists or source.value_kind not in (Kind.ANY, Kind.NUMBER):
        return None
    names = [name for name in source.outputs if path == (name,) * (len(source.outputs) > 1)]
    return names[0] if names else None


def _fed(required: Requirement, answers: Answers, block: Block) -> Column:
    source, path, names = required.source, required.path, [*answers.outputs]
    if (name := fed_output(required)) and not isinstance(answers.outputs[name], Coded):
        return answers.outputs[name]

    def value(rules: tuple[int, ...], *values: Value) -> Value:
        answer = Answer(dict(zip(names, values, strict=True)), rules)
        return reduce(part_of, path, fed_value(source, answer))

    rules = answers.rules() if source.dialect.collects_filled else block.nulls()
    return block.mapped(value, rules, *answers.outputs.values())


def _validated(table: Table, block: Block) -> dict[str, Column]:
    inputs: dict[str, Column] = {}
    for name, domain in accepted_inputs(table).items():
        names = [name] if name in block.inputs else _related(name, block.inputs)
        if not names and name not in table.inputs:
            continue
        alone = replace(table, inputs={name: domain} if name in table.inputs else {})
        validate = partial(_valid_value, alone, name, domain, names)
        columns = [block.inputs[each] for each in names]
        if names == [name] and _is_kept_as_given(columns[0], domain):
            found = block.mapped(validate, coded(columns[0], domain_cuts(domain)), is_final=True)
            is_refused = None in found.distinct
            inputs[name] = without(columns[0], found.array(_is_null)) if is_refused else columns[0]
            continue
        found = block.mapped(validate, *columns, is_final=True)
        if not any(value is _ABSENT for value in found.distinct):
            inputs[name] = found
        else:  # a column's own value, which only some rows may have
            block.fail(found.array(lambda value: 0 if value is _ABSENT else UNSURE, np.uint8))
    return inputs


def _is_kept_as_given(column: Column, domain: Domain) -> bool:
    """Whether validating can only refuse a value, and never change it."""
    return not isinstance(column, Coded) or (
        domain.type.kind in (Kind.TEXT, Kind.ANY) and column.is_text()
    )


def _valid_value(table: Table, name: str, domain: Domain, names: list[str], *given: Value) -> Value:
    found = validate_inputs(table, dict(zip(names, given, strict=True)), {name: domain})
    return found.get(name, _ABSENT)


def _is_null(value: Value) -> bool:
    return value is None

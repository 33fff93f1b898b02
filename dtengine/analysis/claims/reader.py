"""Reading a claim, and finding the decisions that it is about."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from dtengine import feel
from dtengine.analysis import inferred_domains
from dtengine.errors import TableError
from dtengine.feel import Expr, Kind, Name, Scope
from dtengine.i18n import _
from dtengine.model import HitPolicy, Table, with_feeders
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion

Named = TypeVar("Named")

_RELATIONS = {
    "rises": "rises with|increases with|sobe com|aumenta com|sube con|aumenta con",
    "falls": "falls with|decreases with|desce com|cai com|diminui com|baja con|disminuye con",
    "ignores": "ignores|ignora",
}
_WORDS = "|".join(f"(?P<{name}>{words})" for name, words in _RELATIONS.items())
_RELATION = re.compile(rf'"(?:\\.|[^"\\])*"|`[^`]*`| (?:{_WORDS}) ', re.IGNORECASE)
_CAN_RISE = {Kind.BOOLEAN, Kind.ANY, *feel.ORDERED} - {Kind.TEXT}


class Claim(NamedTuple):
    text: str
    expr: Expr
    relation: str = ""  # with none, the expression must be true
    input: str = ""  # what varies, while all else is equal


def names_for(
    table: Table, inputs: Mapping[str, Named], outputs: Mapping[str, Named]
) -> dict[str, Named]:
    """What a claim can name. A lone output also goes by the name of its decision."""
    whole = {table.name: next(iter(outputs.values()))} if len(outputs) == 1 else {}
    both = inputs.keys() & outputs.keys()
    return {
        **whole,
        **inputs,
        **outputs,
        **{f"input.{name}": inputs[name] for name in both},
        **{f"output.{name}": outputs[name] for name in both},
    }


def read_claim(text: str, table: Table) -> Claim:
    text = text.strip()
    try:
        return _read(text, table)
    except TableError as error:
        message = _("the claim `{claim}`: {error}", claim=excerpt(text), error=error.message)
        raise TableError(message, Position(table.position.file)) from None


def claims_by_table(tables: Sequence[Table], claims: Iterable[str]) -> dict[Table, list[str]]:
    """A claim is about each table that has all its names, and gives one of them.

    If none gives one, it is about those that have them as inputs. Raises if no table has them.
    """
    found: dict[Table, list[str]] = {}
    for text in claims:
        read: dict[Table, Claim] = {}
        errors: dict[Table, TableError] = {}
        for table in tables:
            try:
                read[table] = read_claim(text, table)
            except TableError as error:
                errors[table] = error
        giving = [table for table, claim in read.items() if _names_output(claim, table)]
        meant = [table for table in errors if _mentions_output(text, table)]
        if not giving and (meant or not read):
            none = TableError(_("there is no table for the claim `{claim}`", claim=excerpt(text)))
            raise errors[max(meant or errors, key=lambda t: t.depth)] if errors else none
        for table in giving or read:
            found.setdefault(table, []).append(text)
    return found


def _names_output(claim: Claim, table: Table) -> bool:
    inputs, outputs = dict.fromkeys(_input_kinds(table), False), dict.fromkeys(table.outputs, True)
    return any(map(names_for(table, inputs, outputs).get, feel.names(claim.expr)))


def _mentions_output(text: str, table: Table) -> bool:
    words = (re.escape(normalize(name)) for name in (table.name, *table.outputs))
    return bool(re.search(rf"(?<!\w)({'|'.join(words)})(?!\w)", normalize(text)))


def _read(text: str, table: Table) -> Claim:
    inputs = _input_kinds(table)
    outputs = {name: _output_kind(table, name) for name in table.outputs}
    scope = _scope(table, names_for(table, inputs, outputs))
    found = next((match for match in _RELATION.finditer(text) if match.lastgroup), None)
    expr = feel.read_expression(text[: found.start()] if found else text, scope)
    if not feel.names(expr):
        raise TableError(_("it names no input and no output"))
    if not found or not found.lastgroup:
        if both := [name for name in feel.names(expr) if name in inputs and name in outputs]:
            message = _("write `input.{name}` or `output.{name}`, as it is both", name=both[0])
            raise TableError(message)
        return Claim(text, feel.require(expr, Kind.BOOLEAN))
    varied = _input_named(text[found.end() :].strip(), inputs)
    for name, kind in ((feel.unparse(expr), expr.kind), (varied.name, varied.kind)):
        if found.lastgroup != "ignores" and kind not in _CAN_RISE:
            message = _(
                "`{name}` is of type {kind}, which cannot rise or fall", name=name, kind=kind
            )
            raise TableError(message)
    return Claim(text, expr, found.lastgroup, varied.name)


def _scope(table: Table, kinds: Mapping[str, Kind]) -> Scope:
    """A claim is typed by hand, so an unknown name or a mix of types is an error in any dialect."""
    domains = (d for t in with_feeders(table) for d in (*t.inputs.values(), *t.outputs.values()))
    words = {
        value: value for domain in domains for value in domain.listed if isinstance(value, str)
    }
    dialect = replace(
        table.dialect, exact_names=False, undeclared_inputs=False, mixed_types_are_null=False
    )
    return Scope(kinds, table.grid.numbers if table.grid else words, dialect)


def _input_named(word: str, inputs: Mapping[str, Kind]) -> Name:
    """In DMN it may be a structure of which only parts are read."""
    wholes = {name.partition(".")[0]: Kind.CONTEXT for name in inputs}
    found = Scope({**wholes, **inputs}).meaning(word.strip("`").removeprefix("input."))
    if not isinstance(found, Name):
        message = _("the table has no input `{name}`", name=excerpt(word))
        raise TableError(with_suggestion(message, word, inputs))
    return found


def _input_kinds(table: Table) -> dict[str, Kind]:
    kinds = {name: domain.kind for name, domain in table.unread.items()}
    for each in reversed(with_feeders(table)):
        for name, domain in {**each.inputs, **inferred_domains(each)}.items():
            kinds[name] = kinds.get(name, Kind.ANY) if domain.kind is Kind.ANY else domain.kind
    return kinds


def _output_kind(table: Table, name: str) -> Kind:
    if table.hit.returns_lists:
        return Kind.LIST
    if table.hit in (HitPolicy.SUM, HitPolicy.COUNT):
        return Kind.NUMBER
    kinds = {action.expr(name).kind for action in table.actions()} - {Kind.NULL}
    is_shown = table.outputs[name].kind is Kind.ANY and len(kinds) == 1
    return kinds.pop() if is_shown else table.outputs[name].kind

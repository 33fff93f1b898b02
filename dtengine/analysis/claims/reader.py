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
_ROLES = ("input", "fed", "output")
_CAN_RISE = {Kind.BOOLEAN, Kind.ANY, *feel.ORDERED} - {Kind.TEXT}


class _NoSuchName(TableError):
    """The claim may be about another table."""


class _ClaimScope(Scope):
    def unknown(self, word: str) -> TableError:
        return _NoSuchName(super().unknown(word).message)


class Claim(NamedTuple):
    text: str
    expr: Expr
    relation: str = ""  # with none, the expression must be true
    input: str = ""  # what varies, while all else is equal

    @property
    def given(self) -> list[str]:
        """The names that it reads, as a caller would give them."""
        return [name.removeprefix("input.") for name in feel.names(self.expr)]


def names_for(
    table: Table, given: Mapping[str, Named], fed: Mapping[str, Named], outputs: Mapping[str, Named]
) -> dict[str, Named]:
    """What a claim can name. An output also goes by the name of its decision."""
    found = {table.name: next(iter(outputs.values()))} if len(outputs) == 1 else {}
    found |= {f"{table.name}.{name}": value for name, value in outputs.items()}
    for role, values in zip(_ROLES, (given, fed, outputs), strict=True):
        found |= {**values, **{f"{role}.{name}": value for name, value in values.items()}}
    return found


def read_claim(text: str, table: Table) -> Claim:
    text = text.strip()
    try:
        return _read(text, table)
    except TableError as error:
        message = _("the claim `{claim}`: {error}", claim=excerpt(text), error=error.message)
        family = _NoSuchName if isinstance(error, _NoSuchName) else TableError
        raise family(message, Position(table.position.file)) from None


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
        if wrong := [errors[table] for table in meant if type(errors[table]) is not _NoSuchName]:
            raise wrong[0]  # another table that can take it must not hide this one
        if not giving and (meant or not read):
            none = TableError(_("there is no table for the claim `{claim}`", claim=excerpt(text)))
            raise errors[max(meant or errors, key=lambda t: t.depth)] if errors else none
        for table in giving or read:
            found.setdefault(table, []).append(text)
    return found


def _names_output(claim: Claim, table: Table) -> bool:
    given, fed = (dict.fromkeys(kinds, False) for kinds in _input_kinds(table))
    names = names_for(table, given, fed, dict.fromkeys(table.outputs, True))
    return any(map(names.get, feel.names(claim.expr)))


def _mentions_output(text: str, table: Table) -> bool:
    words = (re.escape(normalize(name)) for name in (table.name, *table.outputs))
    return bool(re.search(rf"(?<!\w)({'|'.join(words)})(?!\w)", normalize(text)))


def _read(text: str, table: Table) -> Claim:
    given, fed = _input_kinds(table)
    outputs = {name: _output_kind(table, name) for name in table.outputs}
    kinds = names_for(table, given, fed, outputs)
    found = next((match for match in _RELATION.finditer(text) if match.lastgroup), None)
    expr = feel.read_expression(text[: found.start()] if found else text, _scope(table, kinds))
    if not feel.names(expr):
        raise TableError(_("it names no input and no output"))
    _refuse_unknown_parts(expr, kinds)
    for name in feel.names(expr):
        meanings = [f"`{role}.{name}`" for role in _ROLES if f"{role}.{name}" in kinds]
        if meanings[1:] and not (found and name in outputs):  # what rises is surely the output
            message = _(
                "`{name}` has two meanings; write one of {names}",
                name=name,
                names=", ".join(meanings),
            )
            raise TableError(message)
    if not found or not found.lastgroup:
        return Claim(text, feel.require(expr, Kind.BOOLEAN))
    varied = _input_named(text[found.end() :].strip(), fed | given)
    for name, kind in ((feel.unparse(expr), expr.kind), (varied.name, varied.kind)):
        if found.lastgroup != "ignores" and kind not in _CAN_RISE:
            message = _(
                "`{name}` is of type {kind}, which cannot rise or fall", name=name, kind=kind
            )
            raise TableError(message)
    return Claim(text, expr, found.lastgroup, varied.name)


def _refuse_unknown_parts(expr: Expr, kinds: Mapping[str, Kind]) -> None:
    """A part that a structure lacks is null, so a misspelt one could make a claim true."""
    for node in feel.walk(expr):
        match node:
            case feel.Apply(".", (Name(whole, Kind.CONTEXT), feel.Literal(key))):
                if parts := [name for name in kinds if name.startswith(f"{whole}.")]:
                    message = _("the table has no input `{name}`", name=excerpt(f"{whole}.{key}"))
                    raise _NoSuchName(with_suggestion(message, f"{whole}.{key}", parts))


def _scope(table: Table, kinds: Mapping[str, Kind]) -> Scope:
    """A claim is typed by hand, so an unknown name or a mix of types is an error in any dialect."""
    domains = (d for t in with_feeders(table) for d in (*t.inputs.values(), *t.outputs.values()))
    words = {
        value: value for domain in domains for value in domain.listed if isinstance(value, str)
    }
    dialect = replace(
        table.dialect, exact_names=False, undeclared_inputs=False, mixed_types_are_null=False
    )
    return _ClaimScope(kinds, table.grid.numbers if table.grid else words, dialect)


def _input_named(word: str, inputs: Mapping[str, Kind]) -> Name:
    """In DMN it may be a structure of which only parts are read."""
    wholes = {name.partition(".")[0]: Kind.CONTEXT for name in inputs}
    found = Scope({**wholes, **inputs}).meaning(word.strip("`").removeprefix("input."))
    if not isinstance(found, Name):
        message = _("the table has no input `{name}`", name=excerpt(word))
        raise _NoSuchName(with_suggestion(message, word, inputs))
    return found


def _input_kinds(table: Table) -> tuple[dict[str, Kind], dict[str, Kind]]:
    """Those that a caller gives, and those that are fed."""
    given, fed = {name: domain.kind for name, domain in table.unread.items()}, dict[str, Kind]()
    for each in reversed(with_feeders(table)):
        for name, domain in {**each.inputs, **inferred_domains(each)}.items():
            kinds = fed if name in each.requires else given
            kinds[name] = kinds.get(name, Kind.ANY) if domain.kind is Kind.ANY else domain.kind
    return given, fed


def _output_kind(table: Table, name: str) -> Kind:
    if table.hit.returns_lists:
        return Kind.LIST
    if table.hit in (HitPolicy.SUM, HitPolicy.COUNT):
        return Kind.NUMBER
    return table.output_kind(name)

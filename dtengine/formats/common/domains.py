"""Reading and writing a domain: `integer`, `number > 0`, `0..8` or `[red, green]`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from dtengine import feel
from dtengine.errors import TableError
from dtengine.feel import ANYTHING, Equals, Kind, Literal, Scope, Test, Value
from dtengine.formats.common.rows import masked, refuse_open_quote, split_outside
from dtengine.i18n import _
from dtengine.model import Domain
from dtengine.text import excerpt, with_suggestion

_KINDS = (kind for kind in Kind if kind not in (Kind.NULL, Kind.RANGE, Kind.FUNCTION))
TYPES = {kind.value: Domain(kind, nullable=kind is Kind.ANY) for kind in _KINDS}
TYPES["integer"] = Domain(Kind.NUMBER, whole=True)
TYPES |= {"string": TYPES["text"], "int": TYPES["integer"], "bool": TYPES["boolean"]}

_TYPE = re.compile(rf"({'|'.join(sorted(TYPES, key=len, reverse=True))})(?![\w,])(.*)", re.I | re.S)
_OR_NULL = re.compile(r"(?:,|\sor)\s*null$", re.I)
_WHOLE_RANGE = re.compile(r"-?\d+\s*\.\.\s*-?\d+")
_VALUE = re.compile(r'".*"|-?[\d.]+|\d{4}-\d\d-\d\d|true|false|null|[a-z ]+\(".*"\)', re.I)
_FROM = re.compile(r'from\s+(?:"(.+)"|`(.+)`|(.+))', re.I)


def source_in(text: str) -> str:
    """The TABLE in `from TABLE`. There is none in a list of words, such as `from home, abroad`."""
    found = _FROM.fullmatch(text.strip())
    if not found:
        return ""
    try:
        read_domain(text)
    except TableError:
        return found[1] or found[2] or found[3]
    return ""


def read_domain(text: str) -> Domain:
    text = " ".join(text.strip().split("\n"))
    body, nulls = _OR_NULL.subn("", text)
    domain = _domain(body.strip())
    if not feel.is_constant(domain.test):
        raise TableError(_("a domain takes only fixed values, unlike `{text}`", text=excerpt(text)))
    return replace(
        domain, nullable=domain.nullable or nulls > 0 or feel.names_null(domain.test), text=text
    )


def _domain(text: str) -> Domain:
    if typed := _TYPE.fullmatch(text):
        domain, rest = TYPES[typed[1].lower()], typed[2].strip()
        return replace(domain, test=_test(rest, domain.kind) if rest else ANYTHING)
    if _WHOLE_RANGE.fullmatch(text):
        return Domain(Kind.NUMBER, _test(text, Kind.NUMBER), whole=True)
    is_range = re.search(r"\.\.", re.sub(r'"[^"]*"', "", text)) or text.startswith(("<", ">"))
    if is_range:
        kind = feel.kind_of(next(iter(feel.constants(_test(text, Kind.ANY))), ""))
        return Domain(kind, _test(text, kind))
    if text.startswith("[") and text.endswith("]"):
        return listed_domain([_item(item) for item in split_outside(text[1:-1], ",")])
    if "," in masked(text):
        return listed_domain([_item(item) for item in split_outside(text, ",")])
    message = _(
        "`{text}` is not a domain, such as `integer`, `number > 0`, `0..8` or `[red, green]`",
        text=excerpt(text),
    )
    raise TableError(with_suggestion(message, text, TYPES))


def listed_domain(values: list[Value]) -> Domain:
    kinds = {feel.kind_of(value) for value in values} - {Kind.NULL}
    if len(kinds) != 1:
        raise TableError(_("the values in a list must be of one type; put text in quotes"))
    distinct = {feel.hash_key(value): Equals(Literal(value)) for value in values}
    return Domain(kinds.pop(), feel.one_of([*distinct.values()]))


def _test(text: str, kind: Kind) -> Test:
    return feel.read_test(text, Scope(), kind)


def _item(text: str) -> Value:
    if not text:
        raise TableError(_("this list has an empty value"))
    if not _VALUE.fullmatch(text):
        refuse_open_quote(text)
        return text
    value = feel.read_expression(text, Scope())
    return value.value if isinstance(value, Literal) else text


def with_text(domain: Domain) -> Domain:
    """With the declaration that it would have in one of our own formats."""
    text = "integer" if domain.whole else str(domain.kind)
    if domain.test != ANYTHING:
        text += f" {feel.unparse_test(domain.test)}"
    return replace(domain, text=with_null(text, domain))


def with_null(text: str, domain: Domain) -> str:
    """The domain's text, with `, null` added if the domain allows null and the text does not."""
    says_null = text.endswith("null") or feel.names_null(domain.test) or domain.kind is Kind.ANY
    return f"{text}, null" if domain.nullable and not says_null else text


def listed_words(domains: Iterable[Domain]) -> dict[str, Value]:
    """The texts that the domains list. An expression may write them without quotes."""
    return {value: value for d in domains for value in d.listed if isinstance(value, str)}

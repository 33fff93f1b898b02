"""The ways in which a plain table's inputs may go to a function's parameters, likeliest first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from dtengine.feel import Kind
from dtengine.i18n import N_, _
from dtengine.judge.adapters.remote_function import Parameter
from dtengine.judge.answers import name_key
from dtengine.judge.cases import Cases
from dtengine.model import Domain

_MOST_PERMUTED = 4  # more inputs are given only in their likeliest order
_FLAG = re.compile(r"^(is|has)(_| |(?=[A-Z]))")
_NEGATIONS = ("un", "non", "not", "no", "in", "im", "dis", "des", "nao", "sem", "sin")

Source = str | list[str] | dict[str, Any]  # an input's name, a list of them, or a record of sources


class Arrangement(NamedTuple):
    sources: Mapping[str, Source]  # by parameter
    notes: Sequence[str] = ()
    is_guess: bool = False  # whether inputs go by place, to parameters that do not name them
    # If only such a way gives right answers, the code may have just the opposite mistake.
    is_doubtful: bool = False  # whether it swaps inputs that look alike, or negates one
    negated: str = ""
    untaken: Sequence[str] = ()

    @property
    def has_record(self) -> bool:
        return any(isinstance(source, dict) for source in self.sources.values())


def arrangements(parameters: Sequence[Parameter], cases: Cases) -> Iterator[Arrangement]:
    record = as_record([*cases.every_domain])
    named = _by_name(parameters, cases, record)
    taken = [*_names(named)]
    rest = [each for each in parameters if each.name not in named and each.name[0] != "*"]
    unfilled, stars = [each for each in rest if each.is_required], {p.name for p in parameters}
    wants_record = len(unfilled) == 1 and re.search("dict|mapping", unfilled[0].annotation.lower())
    # A function takes the model's own inputs, or else the values that other tables give.
    choices = [
        [n for n in names if n not in taken] for names in (cases.needs(taken), cases.table.inputs)
    ]
    choices = choices[: 1 + (choices[0] != choices[1])]
    if not unfilled and not all(choices):
        yield Arrangement(named)
        return
    for unused in choices:
        if len(unfilled) <= len(unused) <= len(rest) and not wants_record:
            filled = sorted(rest, key=lambda each: not each.is_required)[: len(unused)]
            yield from _in_order(named, filled, unused, cases.every_domain)
    unused = choices[0]
    wholes = []
    if any(map(_is_flag, unfilled)):
        return
    is_alone = len(unfilled) == len(unused) == 1 and _suits(
        unfilled[0], unused[0], cases.every_domain
    )
    if 0 < len(unfilled) < len(unused) or is_alone:
        wholes.append(Arrangement(named | {each.name: record for each in unfilled}))
    if len(unfilled) == 1 < len(unused):
        are_alike = len({cases.every_domain[name] for name in unused}) == 1  # as dice are
        as_list = Arrangement(named | {unfilled[0].name: unused}, [_order_note(unused)])
        wholes.insert(0 if are_alike and not wants_record else 1, as_list)
    yield from wholes
    if "**" in stars and not unfilled:
        yield Arrangement(named | {"**": {name: name for name in unused}})
    if "*" in stars and len(unused) > len(unfilled):
        first = dict(zip((each.name for each in unfilled), unused, strict=False))
        yield Arrangement(named | first | {"*": unused[len(first) :]}, [_order_note(unused)])
    if not unfilled:
        message = N_("the function does not take the input `{name}`")
        yield Arrangement(named, [_(message, name=name) for name in unused], untaken=unused)


def as_record(names: Sequence[str]) -> dict[str, Any]:
    """The input `a.b` is there under that name, and also as the field `b` of `a`."""
    parts = [name.partition(".") for name in names if "." in name]
    record: dict[str, Any] = {name: name for name in names}
    for whole, _dot, part in parts:
        if isinstance(inner := record.setdefault(whole, {}), dict):
            inner[part] = f"{whole}.{part}"
    return record


def _by_name(
    parameters: Sequence[Parameter], cases: Cases, record: dict[str, Any]
) -> dict[str, Source]:
    """A parameter may name an input, a structure, or just the last part of a dotted name."""
    lasts = [name_key(name.rpartition(".")[2]) for name in cases.every_domain]
    sources: dict[str, Source] = {
        last: name
        for last, name in zip(lasts, cases.every_domain, strict=True)
        if lasts.count(last) == 1
    }
    sources |= {name_key(name): source for name, source in record.items()}
    return {p.name: sources[name_key(p.name)] for p in parameters if name_key(p.name) in sources}


def _names(source: Source | Mapping[str, Source]) -> Iterator[str]:
    if isinstance(source, str):
        yield source
    else:
        for each in source.values() if isinstance(source, Mapping) else source:
            yield from _names(each)


def _in_order(
    named: dict[str, Source],
    filled: Sequence[Parameter],
    unused: Sequence[str],
    domains: Mapping[str, Domain],
) -> Iterator[Arrangement]:
    """First the order in which the names are most alike, or else the table's own order."""
    names = [each.name for each in filled]
    orders = [*permutations(unused)] if len(unused) <= _MOST_PERMUTED else [_greedy(names, unused)]
    seen = set()
    for order in sorted(orders, key=lambda order: -sum(map(_are_alike, names, order))):
        given = dict(zip(names, order, strict=True))
        if not all(_suits(each, given[each.name], domains) for each in filled):
            continue
        looks = tuple((domains[n].kind, frozenset(map(repr, domains[n].listed))) for n in order)
        unlike = [name for parameter, name in given.items() if not _are_alike(parameter, name)]
        notes = [_order_note(order)] * (len(order) > 1)
        yield (way := Arrangement(named | given, notes, len(unlike) > 1, looks in seen))
        seen.add(looks)
        flags = (name for name in unlike if domains[name].kind is Kind.BOOLEAN)  # `guest`, `member`
        yield from (way._replace(is_doubtful=True, negated=name) for name in flags)


def _suits(parameter: Parameter, name: str, domains: Mapping[str, Domain]) -> bool:
    ours, theirs = (name_key(_FLAG.sub("", each)) for each in (parameter.name, name))
    is_opposite = any(ours == no + theirs or theirs == no + ours for no in _NEGATIONS)
    is_of_other_type = _is_flag(parameter) and domains[name].kind not in (Kind.BOOLEAN, Kind.ANY)
    return not is_opposite and not is_of_other_type


def _is_flag(parameter: Parameter) -> bool:
    return bool(
        _FLAG.match(parameter.name) or re.fullmatch(r"<class 'bool'>|\??bool", parameter.annotation)
    )


def _greedy(parameters: Sequence[str], inputs: Sequence[str]) -> tuple[str, ...]:
    left = [*inputs]
    alike: dict[str, str] = {}
    for parameter in parameters:
        if len(found := [name for name in left if _are_alike(parameter, name)]) == 1:
            alike[parameter] = left.pop(left.index(found[0]))
    return tuple(alike.get(parameter) or left.pop(0) for parameter in parameters)


def _are_alike(parameter: str, name: str) -> bool:
    """As `weight_kg` and `w` are like `weight`."""
    short, long = sorted(map(name_key, (parameter, name)), key=len)
    return long.startswith(short) or (len(short) > 2 and short in long)


def _order_note(names: Sequence[str]) -> str:
    return _("the inputs are given in this order: {names}", names=", ".join(names))

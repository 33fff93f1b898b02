"""Reading what stands above the columns: the version, the hit policy, the states."""

import re
from collections.abc import Mapping
from typing import TypeVar

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.feel import is_bare
from dtengine.formats.common.actions import UNCHANGED
from dtengine.formats.common.document import FORMAT_VERSION, RawState, RawTable, Text
from dtengine.formats.common.domains import read_domain
from dtengine.i18n import LANGUAGES, _
from dtengine.model import CELL, COIN, NEIGHBOURS, Domain, GridSpec, HitPolicy, Neighbourhood, State
from dtengine.text import excerpt, nearest, normalize, with_suggestion

Choice = TypeVar("Choice")

HITS = {hit.value: hit for hit in HitPolicy} | {
    hit.removeprefix("collect "): hit for hit in HitPolicy
}
NEIGHBOURHOODS = {shape.value: shape for shape in Neighbourhood}

_POLICIES = "|".join(sorted(HITS, key=len, reverse=True)).replace(" ", "[ _-]")
# What a setting's name and value look like when its author did not know how to spell it.
_STRAY_SETTINGS = (
    ("hit", rf"(?i)(?:h[it]+s?(?:[ _-]?policy)?|policy|pol[ií]tica)\s*[:= ]\s*({_POLICIES})\.?"),
    ("hit", r"(?i)(?:hit[ _-]?policy|hit)\s*[:=]\s*(\w+)(?: \w+| \(.*\))?"),
    ("otherwise", r"(?i)(?:otherwise|sen[aã]o|caso contr[aá]rio|si no)\s*[:=](?!>)\s*(.*[^.])"),
    (
        "otherwise",
        r"(?i)(?:otherwise|else|default|sen[aã]o|caso contr[aá]rio|si no)"
        r"(?:\s*(?:[-=]>|[:=→])\s*|\s+)(\S*[^\s.]|\w+\s*=.*[^.]|\".*\")",
    ),
    ("neighbourhood", r"(?i)neighbou?rhood\s*[:= ]\s*(moore|von[ _-]neumann)"),
    ("states", r"(?i)states\s*[:= ]\s*(\w+[\s:=]+\S(?: \S+)?,.+)"),
    ("language", rf"(?i)language\s*[:= ]\s*({'|'.join(LANGUAGES)})"),
    ("format", r"(?i)format\s*[:= ]\s*(\d+)"),
    ("name", r"name\s*[:=]\s*+(?!text$|string$|\[)(.+)"),
    ("input", r"inputs?:\s*(\w+: .+)"),
    ("output", r"outputs?:\s*(\w+(?:: .+)?)"),
)


def stray_setting(line: str) -> tuple[str, str]:
    """The setting and the value that a line of prose seems to give; else two empty texts."""
    for key, pattern in _STRAY_SETTINGS if len(line) < 200 else ():
        if found := re.fullmatch(pattern, line):
            value = _nearest_policy(found[1]) if key == "hit" else found[1]
            return (key, value) if value else ("", "")
    return "", ""


def _nearest_policy(word: str) -> str | None:
    initials = {hit[0]: hit.value for hit in reversed(HitPolicy)}  # as DMN draws them
    return initials.get(word.lower()) or nearest(word, HITS, 0.75)


def check_version(version: Text | None) -> None:
    """Readers call this first: a later format may have words that this one does not know."""
    if version and version.text.strip() != str(FORMAT_VERSION):
        message = _(
            "this is format {version}, and this dtengine reads format {known}; if the file is"
            " newer, upgrade dtengine",
            version=excerpt(version.text),
            known=FORMAT_VERSION,
        )
        raise TableError(message, version.position)


def chosen(
    settings: Mapping[str, Text], setting: str, choices: Mapping[str, Choice], default: Choice
) -> Choice:
    if setting not in settings:
        return default
    text, position = settings[setting]
    word = normalize(text.replace("_", " ").replace("-", " "))
    if word not in choices:
        message = _(
            "`{text}` is not a value of `{setting}`, which takes: {choices}",
            text=excerpt(text),
            setting=setting,
            choices=", ".join(dict.fromkeys(map(str, choices.values()))),
        )
        raise TableError(with_suggestion(message, word, choices), position)
    return choices[word]


def declared(
    declarations: list[tuple[str, Text]], fed: Mapping[str, Domain] | None = None
) -> dict[str, Domain]:
    """`fed` has the domains of the inputs that are declared with `from`."""
    domains: dict[str, Domain] = {}
    for word, (text, position) in declarations:
        with located(position):
            name = " ".join(word.split())
            if not name or "`" in name:
                raise TableError(_("`{name}` cannot be a name", name=excerpt(name)))
            if name in domains:
                raise TableError(_("`{name}` is declared twice", name=name))
            limits.COLUMNS.enforce(len(domains) + 1)
            domains[name] = fed[name] if fed and name in fed else read_domain(text)
    return domains


def declared_grid(raw: RawTable, implied: GridSpec | None) -> GridSpec | None:
    shape = chosen(raw.settings, "neighbourhood", NEIGHBOURHOODS, Neighbourhood.MOORE)
    if not raw.states and not implied:
        if "neighbourhood" in raw.settings:
            message = _("a neighbourhood is for grid tables, and this table has no states")
            raise TableError(message, raw.settings["neighbourhood"].position)
        return None
    if raw.inputs or raw.outputs:
        message = _("a grid table's inputs and output are implied, and cannot be declared")
        raise TableError(message, (raw.inputs or raw.outputs)[0][1].position)
    states: list[State] = []
    for state in raw.states:
        with located(state.position):
            states.append(_state(state, states))
    if len(states) == 1:
        raise TableError(_("a grid table needs at least two states"), raw.states[0].position)
    return GridSpec(implied.states if implied and not states else tuple(states), shape)


def _state(state: RawState, earlier: list[State]) -> State:
    name, symbol = " ".join(state.name.split()), state.symbol
    limits.STATES.enforce(len(earlier) + 1)
    reserved = (CELL, NEIGHBOURS, COIN, *UNCHANGED)
    if not is_bare(name.replace("-", "_")) or "." in name or normalize(name) in reserved:
        raise TableError(_("`{name}` cannot be a state's name", name=excerpt(name)))
    if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
        raise TableError(
            _("the state `{name}` needs one visible character as its symbol", name=name)
        )
    if any(normalize(name) == normalize(other.name) or symbol == other.symbol for other in earlier):
        raise TableError(_("the state `{name}` repeats another's name or symbol", name=name))
    return State(name, symbol, state.colour.strip())

"""Rule strings as tables: `B36/S23`, `23/3`, and Generations such as `B2/S/C3` or `345/2/4`."""

import re
from string import ascii_uppercase

from dtengine import limits
from dtengine.errors import TableError
from dtengine.formats.common import RawColumn, RawRow, RawState, RawTable, Text
from dtengine.i18n import N_, _
from dtengine.model import Section
from dtengine.position import Position
from dtengine.text import excerpt

_STATES = r"(?:/?[CG](?P<states>\d{1,9})|/(?P<bare>\d{1,9}))?(?P<cross>V?)"
_SPELLINGS = [
    re.compile(start + _STATES, re.IGNORECASE)
    for start in (
        r"B(?P<birth>\d*)/?S(?P<survival>\d*)",
        r"S(?P<survival>\d*)/?B(?P<birth>\d*)",
        r"(?P<survival>\d*)/(?P<birth>\d*)",  # survival comes first in this spelling
    )
]
_DYING_SYMBOLS = ascii_uppercase.replace("O", "").replace("X", "") + "abcdef"

OTHER_TOPOLOGY = N_(
    "the topology in `{rule}` is not supported; a grid's edges are dead, wrap or grow"
)
_UNSUPPORTED = {
    r"(?:[BS\d/][^:]*/[^:]*|[BS]\d[^:]*|\w+):[PTKCS]\d[\d,*+-]*": OTHER_TOPOLOGY,
    r"R\d+,C\d+,.*": N_("`{rule}` is a Larger than Life rule, and those are not supported"),
    r"[BS]?\d*/[BS]?\d*(?:/[CG]?\d+)?H|B\d*S\d*H": N_(
        "`{rule}` is a hexagonal rule, and those are not supported"
    ),
    r"(?=.*\d-?[aceijknqrtwyz])[BS]?(?:\d[-aceijknqrtwyz]*)*+(?:[/_]?[BS]|/)"
    r"(?:\d[-aceijknqrtwyz]*)*+(?:/[CG]?\d+)?|MAP[A-Z\d+/]{6,}=*(?<=.{25})": N_(
        "`{rule}` is a non-totalistic rule, and those are not supported: a table counts neighbours"
    ),
    r"W\d{1,3}": N_("`{rule}` is a one-dimensional rule, and those are not supported"),
}


def refuse_unsupported(text: str) -> None:
    """Raises if this is a rule string of a family that no table can state."""
    for form, message in _UNSUPPORTED.items():
        if re.fullmatch(form, text.replace(" ", "")[:1000], re.IGNORECASE):
            raise TableError(_(message, rule=excerpt(text)))


def read(text: str) -> RawTable | None:
    """The table that a rule string stands for; None if the text is not one."""
    found = next(filter(None, (form.fullmatch(text.replace(" ", "")) for form in _SPELLINGS)), None)
    if not found:
        refuse_unsupported(text)
        return None
    where = Position(text)
    states = int(found["states"] or found["bare"] or 2)
    limits.STATES.enforce(states, where)
    most = "4" if found["cross"] else "8"
    if states < 2 or max(found["birth"] + found["survival"] + "0") > most:
        message = _("a rule has at least 2 states, and counts at most {most} neighbours", most=most)
        raise TableError(message, where)

    names = ["dead", "alive", *(f"dying{n}" for n in range(1, states - 1))]
    raw = RawTable(where, {"name": Text(text, where), "hit": Text("unique", where)})
    if found["cross"]:
        raw.settings["neighbourhood"] = Text("von neumann", where)
    raw.states = [
        RawState(*pair, "", where) for pair in zip(names, ".*" + _DYING_SYMBOLS, strict=False)
    ]
    counted = "neighbours" if states == 2 else "neighbours.alive"
    raw.columns = [RawColumn("", "cell", where), RawColumn("", counted, where)]

    def add(state: str, cell: str, then: str) -> None:
        raw.rows.append(RawRow(Section.RULES, where, [state, cell], f"cell = {then}"))

    after = [*names[1:], "dead"]
    for state, counts, fails in (
        ("dead", found["birth"], "dead"),
        ("alive", found["survival"], after[1]),
    ):
        listed = ", ".join(sorted(set(counts)))
        if counts:
            add(state, listed, "alive")
        if len(set(counts)) <= int(most):
            add(state, f"not({listed})" if counts else "-", fails)
    for state, then in zip(names[2:], after[2:], strict=True):
        add(state, "-", then)
    return raw

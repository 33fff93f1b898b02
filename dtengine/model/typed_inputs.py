"""Reading inputs as people type them, on a command line or in a scenario."""

import re
from collections.abc import Mapping
from contextlib import suppress

from dtengine.errors import DtengineError
from dtengine.feel import Kind, Unsupported, kinds_used, read_moment, read_value
from dtengine.i18n import _
from dtengine.model.domain import Domain
from dtengine.model.grid import CELL
from dtengine.model.inputs import model_inputs
from dtengine.model.table import Table, with_feeders
from dtengine.text import excerpt, normalize, with_suggestion


def read_inputs(
    table: Table, typed: Mapping[str, str], inferred: Mapping[str, Kind] | None = None
) -> dict[str, object]:
    """`inferred` has the likely types of the untyped inputs."""
    domains = model_inputs(table)
    aliases = table.grid.aliases if table.grid else {}
    spellings = {word: name for word, name in aliases.items() if name in domains}
    spellings |= {normalize(name): name for name in domains}
    given: dict[str, object] = {}
    for word, text in typed.items():
        name = word if word in domains else spellings.get(normalize(word))
        if name is None and may_be_read(word, table):
            continue  # deciding says why that text cannot be run
        if name is None:
            message = _("the table has no input `{name}`", name=excerpt(word))
            raise DtengineError(with_suggestion(message, word, domains))
        states = table.grid.numbers if table.grid and name == CELL else {}
        text = aliases.get(normalize(text), text) if states else text
        likely = (inferred or {}).get(name, Kind.ANY)
        given[name] = read_typed(text, domains[name], states, likely)
        if domains[name].kind is likely is Kind.ANY and given[name] == text:
            given[name] = _as_used(text, name, table)
    return given


def may_be_read(word: str, table: Table) -> bool:
    """Whether a part that is not understood may read this name. `<NAME>` is for a whole node."""
    return any(
        node.text == f"<{each.name}>" or word in re.findall(r"\w+", node.text)
        for each in with_feeders(table)
        for node in each.nodes()
        if isinstance(node, Unsupported)
    )


def _as_used(text: str, name: str, table: Table) -> object:
    """`2001-02-03` is a date for an untyped input, unless the model can take it as text."""
    used = kinds_used(part for each in with_feeders(table) for part in each.parts())
    with suppress(ValueError, OverflowError):
        if Kind.TEXT not in used.get(name, [Kind.TEXT]):
            return read_moment(text)
    return text


def read_typed(
    text: str, domain: Domain, states: Mapping[str, int], likely: Kind = Kind.ANY
) -> object:
    """Text that is not a value of the domain stays text, which `validate_inputs` refuses.

    An untyped input is of the `likely` type, if the text can be that.
    """
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1]
        if domain.kind in (Kind.TEXT, Kind.ANY):
            return text
    elif text == "null":
        return None
    named = {**{value: value for value in domain.listed if isinstance(value, str)}, **states}
    alike = [name for name in named if normalize(name) == normalize(text)]
    if text in named or len(alike) == 1:
        return named[text if text in named else alike[0]]
    for kind in (likely, Kind.ANY) if domain.kind is Kind.ANY else (domain.kind,):
        with suppress(ValueError):
            return read_value(text, kind)
    return text

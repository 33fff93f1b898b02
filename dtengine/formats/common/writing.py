"""What every native writer puts above the rows."""

from collections.abc import Iterator, Sequence

from dtengine.feel import NATIVE, Name, Not, Unsupported, names_null, unparse, walk
from dtengine.formats.common.document import FORMAT_VERSION
from dtengine.formats.common.questions import language_of
from dtengine.formats.common.rows import action_text
from dtengine.i18n import _
from dtengine.model import Condition, HitPolicy, Neighbourhood, Section, Table
from dtengine.text import excerpt


def settings(table: Table) -> dict[str, str]:
    """The settings that differ from their defaults, and the format and the name."""
    found = {"format": str(FORMAT_VERSION), "name": table.name}
    if {table.language, language_of([c.question for c in table.conditions])} != {"en"}:
        found["language"] = table.language
    if table.hit is not HitPolicy.ANY:
        found["hit"] = table.hit.value
    if table.grid and table.grid.neighbourhood is not Neighbourhood.MOORE:
        found["neighbourhood"] = table.grid.neighbourhood.value
    if table.otherwise:
        found["otherwise"] = action_text(table.otherwise)
    return found


def declarations(table: Table) -> dict[str, dict[str, str]]:
    """The declared `inputs` and `outputs`, with their domains' text."""
    if table.grid:
        return {}
    parts = {"inputs": table.inputs, "outputs": table.outputs}
    found = {
        part: {n: d.text for n, d in domains.items() if d.text} for part, domains in parts.items()
    }
    return {part: domains for part, domains in found.items() if domains}


def columns_are_inputs(table: Table) -> bool:
    """Whether `conditions` can be left out."""
    bare = [c.expr.name for c in table.conditions if isinstance(c.expr, Name) and not c.question]
    return not table.grid and len(bare) == len(table.conditions) and bare == list(table.inputs)


def expression_text(condition: Condition) -> str:
    """As it was typed, unless it could be taken for a question, or spans lines."""
    plain = "?" not in condition.text and "\n" not in condition.text
    return condition.text if plain else unparse(condition.expr)


def sections(table: Table) -> list[Section]:
    """In the file's order, which gives the rows their numbers."""
    return list(dict.fromkeys(row.section for row in table.rows))


def dmn_losses(tables: Sequence[Table]) -> Iterator[str]:
    """What a table that came from DMN loses in any other format."""
    for table in tables:
        if table.dialect != NATIVE:
            yield from (f"{table.name}: {loss}" for loss in _dmn_losses(table))


def _dmn_losses(table: Table) -> Iterator[str]:
    yield _("in DMN an absent input, or no match, gives null; in this format each is an error")
    for name in table.requires:
        yield _("`{name}` becomes an input, apart from the decision that gives it", name=name)
    parts = [part for whole in table.parts() for part in walk(whole)]
    negations = (part for part in parts if isinstance(part, Not) and part.takes_null)
    has_nulls = any(domain.nullable for domain in table.inputs.values())
    if has_nulls and not all(map(names_null, negations)):
        yield _("in DMN null passes `not(...)`; in this format it does not")
    for text in dict.fromkeys(part.text for part in parts if isinstance(part, Unsupported)):
        yield _(
            "`{text}` is not understood; mend it, or the file will not load", text=excerpt(text)
        )

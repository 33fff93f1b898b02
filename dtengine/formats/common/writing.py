"""What every native writer puts above the rows."""

from dtengine.feel import NATIVE, Name, unparse
from dtengine.formats.common.document import FORMAT_VERSION
from dtengine.formats.common.questions import language_of
from dtengine.formats.common.rows import action_text
from dtengine.model import Condition, HitPolicy, Neighbourhood, Section, Table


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


def expression_text(table: Table, condition: Condition) -> str:
    """As it was typed, unless it could be taken for a question, spans lines, or may be JUEL."""
    plain = "?" not in condition.text and "\n" not in condition.text and table.dialect == NATIVE
    return condition.text if plain else unparse(condition.expr)


def sections(table: Table) -> list[Section]:
    """In the file's order, which gives the rows their numbers."""
    return list(dict.fromkeys(row.section for row in table.rows))

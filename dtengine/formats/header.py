"""What every native writer puts above the rows."""

from dtengine.expr.printer import unparse
from dtengine.expr.tree import Name
from dtengine.formats.draft import FORMAT_VERSION
from dtengine.formats.questions import language_of
from dtengine.formats.rows import action_text
from dtengine.model.table import Condition, Hit, Section, Table
from dtengine.model.world import Neighbourhood


def settings(table: Table) -> dict[str, str]:
    """The settings, but for those that are as they would be if unsaid."""
    found = {"format": str(FORMAT_VERSION), "name": table.name}
    if {table.language, language_of([c.question for c in table.conditions])} != {"en"}:
        found["language"] = table.language
    if table.hit is not Hit.ANY:
        found["hit"] = table.hit.value
    if table.world and table.world.neighbourhood is not Neighbourhood.MOORE:
        found["neighbourhood"] = table.world.neighbourhood.value
    if table.otherwise:
        found["otherwise"] = action_text(table.otherwise)
    return found


def declarations(table: Table) -> dict[str, dict[str, str]]:
    """The declared `inputs` and `outputs`, with their domains' text."""
    if table.world:
        return {}
    parts = {"inputs": table.inputs, "outputs": table.outputs}
    found = {
        part: {n: d.text for n, d in domains.items() if d.text} for part, domains in parts.items()
    }
    return {part: domains for part, domains in found.items() if domains}


def columns_are_inputs(table: Table) -> bool:
    """Whether `conditions` can go unsaid."""
    bare = [c.expr.name for c in table.conditions if isinstance(c.expr, Name) and not c.question]
    return not table.world and len(bare) == len(table.conditions) and bare == list(table.inputs)


def expression_text(condition: Condition) -> str:
    """As it was typed, unless it could be taken for a question, or spans lines."""
    plain = "?" not in condition.text and "\n" not in condition.text
    return condition.text if plain else unparse(condition.expr)


def sections(table: Table) -> list[Section]:
    """In the file's order, which gives the rows their numbers."""
    return list(dict.fromkeys(row.section for row in table.rows))

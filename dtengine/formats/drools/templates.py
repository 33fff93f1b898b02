"""Putting a cell into its column's template, which gives a piece of DRL, the language of Drools."""

import re

from dtengine import limits
from dtengine.formats.common import QUOTED
from dtengine.formats.drools.layout import Column

_FORALL = re.compile(r"forall\(([^{}()]*)\)\{([^{}]+)\}")
_ENDS_IN_OPERATOR = re.compile(r"([=<>]|\b(contains|matches|memberOf|str\[\w+\]))$")
_FIELD = re.compile(r"""(?:[\w$.:\s]|\(\)|\[[^\[\]]*\])+""")
_PIECE = re.compile(QUOTED + r"|\\,|.", re.DOTALL)


def condition(column: Column, cell: str) -> str:
    template, pattern = column.template, re.sub(r" ?\( ?\)$", "", column.pattern)
    if not pattern:
        return _filled(template, cell)
    if not _has_parameter(template) and pattern != "eval":
        if _ENDS_IN_OPERATOR.search(template):
            template += ' "$param"'
        elif _FIELD.fullmatch(template):
            template += ' == "$param"'
        elif cell.lower() == "false":  # any other cell is a mark, such as X
            template = f"!({template})"
    return f"{pattern}({_filled(template, cell)})"


def statements(column: Column, cell: str) -> list[str]:
    target = f"{column.pattern}." if column.pattern else ""
    return split(target + _filled(column.template, cell), ";")


def split(text: str, separators: str) -> list[str]:
    """The parts between the separators that are outside quotes and brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece in [*separators] and depth <= 0:
            parts.append("")
        else:
            parts[-1] += "," if piece == "\\," else piece
    return [part.strip() for part in parts]


def _has_parameter(template: str) -> bool:
    return "$param" in template or "$1" in template or bool(_FORALL.search(template))


def _filled(template: str, cell: str) -> str:
    limits.EXPRESSION_LENGTH.enforce(len(template) + template.count("$") * len(cell))
    if _FORALL.search(template):
        values = split(cell, ",")
        limits.EXPRESSION_LENGTH.enforce(len(template) * len(values))
        return _FORALL.sub(
            lambda found: f" {found[1]} ".join(found[2].replace("$", v) for v in values), template
        )
    if "$1" in template:
        numbered = {f"${number}": value for number, value in enumerate(split(cell, ","), 1)}
        return re.sub(r"\$\d+", lambda found: numbered.get(found[0], found[0]), template)
    return template.replace('"$param"', _quoted(cell)).replace("$param", cell)


def _quoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell if is_quoted else '"' + re.sub(r'(?<!\\)"', r'\\"', cell) + '"'

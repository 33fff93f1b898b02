"""Telling dojo text, even broken, from the other text files that a repository holds."""

import re

_YES_NO = r"(?:[01YNSTFV]|yes|no|sim|n.o|s[ií]|true|false)"
_CELL = rf'(?:{_YES_NO}|[-–]|[<>!]=? ?[-\w.]++|[\[(]?-?[\d.]++[\])]?|"[^"\n]*+")'
_ACTION = r"[*•] ++(?:[^\W\d][^*\n]*+|[^\W\d]\w*+ ?=.++|\".++|-?[\d.]++(?: ++--.*+)?)$"
_ROW = rf"(?:[ |]*+(?:{_CELL}[ |,]++)++{_ACTION}|[\w |-]+ \* (?:[^\W\d]\w*+ = [^;\n]++|\w++)$)"
_ANY_ROW = r"""[-–\w<>"\[(|][^*\n]*? [*•] \S"""
_SIGNS = (
    r"@(?:hit \w|otherwise \S|rules$|states \w++ |(?:in|out)put [\w ]++:)",
    r"[^|\n]*\?.*+\n++(?:\| ?)++[^|\n]*\?[^|\n]*+$",  # two steps of a staircase
    rf"{_ROW}\n{_ROW}",
    rf"[^|\n]*\?.*+\n++(?:\|.*+\n++)*+(?:{_ROW}|{_YES_NO} .*+\n{_YES_NO}(?: |$))",
    rf"\|[^|\n]++\n++{_ROW}",
    rf"[\w ]++: (?:\[.*\]$|-?\d++\.\.|integer|number|boolean).*+\n++(?:.++\n++){{0,9}}?{_ANY_ROW}",
)
_SIGN = re.compile("|".join(f"^{sign}" for sign in _SIGNS), re.MULTILINE)


def shows_table(text: str) -> bool:
    lines = (" ".join(line[:500].split()) for line in text.replace("│", "|").split("\n"))
    return bool(_SIGN.search("\n".join(lines)))

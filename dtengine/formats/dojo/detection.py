"""Telling dojo text, even broken, from the other text files that a repository holds."""

import re

_YES_NO = r"(?:[01YNSTFV]|yes|no|sim|n.o|s[ií]|true|false)"
_CELL = rf'(?:{_YES_NO}|[-–]|[<>!]=? ?[-\w.]++|[\[(]?-?[\d.]++[\])]?|"[^"\n]*+")'
_ACTION = r"[*•] ++(?:[^\W\d][^*\n]*+|[^\W\d]\w*+ ?=.++|\".++|-?[\d.]++(?: ++--.*+)?)$"
_PLAIN_ACTION = r"\* (?:[^\W\d]\w*+ = [^;\n]++|\w++)$"
_ROW = rf"(?:[ |]*+(?:{_CELL}[ |,]++)++{_ACTION}|[\w-]++(?: \| [\w-]++)*+ {_PLAIN_ACTION})"
_ROW_OF_WORDS = rf"(?:{_ROW}|[\w |-]+ {_PLAIN_ACTION})"
_ANY_ROW = r"""[-–\w<>"\[(|][^*\n]*? [*•] \S"""
_SIGNS = (
    r"@(?:hit \w|otherwise \S|rules$|states \w++ |(?:in|out)put [\w ]++:)",
    r"[^|\n]*\?.*+\n++(?:\| ?)++[^|\n]*\?[^|\n]*+$",  # two steps of a staircase
    rf"{_ROW}\n{_ROW}",
    # Rows under a question, under a step, or a few lines under a declaration:
    rf"[^|\n]*\?.*+\n++(?:\|.*+\n++)*+(?:{_ROW_OF_WORDS}|{_YES_NO} .*+\n{_YES_NO}(?: |$))",
    rf"\|[^|\n]++\n++{_ROW_OF_WORDS}",
    rf"[\w ]++: (?:\[.*\]$|-?\d++\.\.|integer|number|boolean).*+\n++(?:.++\n++){{0,9}}?{_ANY_ROW}",
)
_SIGN = re.compile("|".join(f"^{sign}" for sign in _SIGNS), re.MULTILINE)


def looks_like_table(text: str) -> bool:
    lines = (" ".join(line[:500].split()) for line in text.replace("│", "|").split("\n"))
    return bool(_SIGN.search("\n".join(lines)))

"""Names in standard FEEL, which has no backticks."""

import re
from collections.abc import Collection, Iterable

from dtengine.feel import KEYWORDS

# Words, with a space or one of FEEL's extra symbols between them.
_NAME = re.compile(r"[^\W\d][\w?]*(?:(?: ?[-/'\u2019+*] ?| )[\w?]+)*")
_FIRST_WORD = re.compile(r"\w+")
# The standard reserves more words than our own FEEL does.
_RESERVED = {*KEYWORDS, "for", "some", "every", "return", "satisfies"}
_RESERVED |= {"instance", "of", "function", "external"}
_OPERATOR = re.compile(r" (?:[-/+*]|and|or) ")


def legal_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, one that FEEL can spell. Most stay as they are."""
    given = dict.fromkeys(names)
    paths: dict[str, str] = {}  # `a` as well as `a.b`, so that the parts of `a` stay together
    taken = {name.rsplit(".", n)[0] for name in given for n in range(name.count(".") + 1)}
    for name in given:
        old = new = ""
        for word in name.split("."):
            old, prefix = f"{old}.{word}", f"{new}." if new else ""
            if old not in paths:
                paths[old] = prefix + word
                if not _is_legal(word, given):
                    paths[old] = _unused(prefix + _respelled(word), taken)
                    taken.add(paths[old])
            new = paths[old]
    return {name: paths[f".{name}"] for name in given}


def _is_legal(word: str, others: Collection[str]) -> bool:
    first = _FIRST_WORD.match(word)
    if not (first and _NAME.fullmatch(word)) or first[0] in _RESERVED or word.lower() in KEYWORDS:
        return False
    # Beside the name `a`, the name `a - 1` would hide that subtraction.
    operands = _OPERATOR.split(word)
    return len(operands) == 1 or not all(o in others or o[0].isdigit() for o in operands)


def _respelled(word: str) -> str:
    name = "_".join(re.findall(r"\w+", word)) or "value"
    return name if _is_legal(name, ()) else f"_{name}"


def _unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name

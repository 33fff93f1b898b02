"""Telling a table in YAML, even a broken one, from the other YAML that a repository holds.

Many other files have `rules` or `inputs`, so the keys count only together. The text is searched,
since it may not be valid YAML.
"""

import re
from collections.abc import Collection

from dtengine.text import nearest

_KEY = re.compile(r"""(?m)(^[ \t]*+|[{,][ \t]*+)["']?([^\W\d][\w -]{0,30}+)["']?[ \t]*+:(?!\w)""")
_ROWS = re.compile(r"(?m)^([ \t]*+)(\w++) *+: *+[|>].*+\n\s*+[^\s*][^*\n]*? \* [^\s*]")
_THEN = re.compile(r"""(?i)\b(?:when|then)["']?:""")
_TRANSLATED = {"regras": "rules", "reglas": "rules", "entradas": "inputs", "saidas": "outputs"}
_TRANSLATED |= {"salidas": "outputs", "condicoes": "conditions", "hit policy": "hit"}
_SECTIONS = {"rules", "impossible", "missing"}
_ONLY_OURS = {"conditions", "hit", "otherwise"}
_RULES_KEY = re.compile(
    r"""(?im)(?:^|[{,])[ \t]*["']?(?:rules|impossible|missing|conditions|otherwise)["']?[ \t]*:"""
)


def has_rules_key(text: str) -> bool:
    """This is enough for a file that someone named. In a folder, it is not."""
    return bool(_RULES_KEY.search(text))


def looks_like_table(text: str, known: Collection[str]) -> bool:
    def meant(key: str) -> str | None:
        word = nearest(key, [*known, *_TRANSLATED], 0.75)
        return _TRANSLATED.get(word or "", word)

    keys = [*map(meant, _top_keys(text))]
    ours, unknown = {key for key in keys if key}, keys.count(None)
    parts = ours & {*_SECTIONS, *_ONLY_OURS, "inputs", "outputs", "states"}
    for indent, key in _ROWS.findall(text):
        if meant(key) in _SECTIONS or (parts and not indent):
            return True
    has_rows = len({word.lower() for word in _THEN.findall(text)}) > 1
    if ours & _SECTIONS and unknown <= len(ours):
        is_block = not unknown and re.search(r": *+\|\s*+\* ", text)
        return len(parts) > 1 or (has_rows and not unknown) or bool(is_block)
    if has_rows and parts & {"inputs", "conditions"}:
        return unknown <= len(ours)
    return bool(parts & _ONLY_OURS) and (not unknown or (len(parts) > 1 and unknown < len(ours)))


def _top_keys(text: str) -> set[str]:
    """Those that stand as far left as the first. In flow style, which has no margin, all count."""
    found = _KEY.findall(re.sub(r"(?m)^[ \t]*+#.*+", "", text))
    if found and "{" in found[0][0]:
        return {key for _before, key in found if key.lower() in (*_SECTIONS, *_ONLY_OURS, "inputs")}
    return {key for before, key in found if before in ("", found[0][0])}

"""Fills in the templates of a programming language.

`{{name}}` stands for a piece of the language's file, or for data. A piece may be repeated for
`each` input or output. The sections `plain`, `several` (outputs), `grid`, `kinds`, `frameworks`
and `nt` (Windows) replace pieces where they apply. Data is never read as a template.
"""

import json
import re
import sys
import tomllib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dtengine.feel import as_text, to_python
from dtengine.text import normalize

LANGUAGES = ("python", "javascript", "ruby", "php", "c", "java", "go")

_DEFAULTS = {
    "true": "true",
    "false": "false",
    "null": "null",
    "case": "snake",
    "quote": '"',
    "array": "",
    "owner": "",
    "build": "",
    "body": "{{checks}}",
    "actual": "{{call}}",
    "check": "{{equal}}",
}
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
# Words of any of the languages, and the names in our own templates.
_RESERVED = re.compile(
    "abstract|and|array|as|assert|async|await|begin|bool|boolean|break|byte|case|catch|chan|char"
    "|class|const|continue|def|default|defer|del|delete|do|double|echo|elif|else|end|enum|except"
    "|export|extends|false|final|finally|float|for|from|func|function|global|go|goto|if|import|in"
    "|int|interface|is|judge|lambda|let|list|long|main|map|match|math|module|new|next|nil|none|not"
    "|null|or|package|pass|print|private|public|raise|range|register|return|select|self|short"
    "|static|string|struct|super|switch|test|then|this|throw|true|try|type|union|unless|until|var"
    "|void|when|while|with|yield|given|result"
)

Pieces = Mapping[str, Any]


class Item(NamedTuple):
    """An input or an output."""

    kind: str
    data: Mapping[str, str]


class Templates(NamedTuple):
    pieces: Pieces
    data: Mapping[str, str] = {}
    items: Mapping[str, Sequence[Item]] = {}

    def using(self, *sections: Pieces, **data: str) -> "Templates":
        pieces = {key: piece for each in (self.pieces, *sections) for key, piece in each.items()}
        return Templates(pieces, {**self.data, **data}, self.items)

    def fill(self, text: str) -> str:
        """A piece of several lines is indented as the line in which it stands."""

        def filled(line: str) -> str:
            margin = line[: len(line) - len(line.lstrip())]
            text = _PLACEHOLDER.sub(lambda found: self.piece(found[1]), line)
            return re.sub(r"\n(?=.)", f"\n{margin}", text)

        return "\n".join(map(filled, text.split("\n")))

    def piece(self, name: str) -> str:
        if name in self.data:
            return self.data[name]
        if isinstance(piece := self.pieces[name], str):
            return self.fill(piece)
        parts = (self._for(item).fill(piece["text"]) for item in self.items[piece["each"]])
        return str(piece.get("between", "")).join(parts)

    def _for(self, item: Item) -> "Templates":
        rounding = {"check": "{{close}}"} if item.kind == "number" else {}
        return self.using(rounding, self.pieces.get("kinds", {}).get(item.kind, {}), **item.data)

    def literal(self, value: Any) -> str:
        if value is None or isinstance(value, bool):
            return self.piece(json.dumps(value))
        if isinstance(value, int | float | Decimal | Fraction):
            return str(value if isinstance(value, int) else float(to_python(value)))
        if isinstance(value, list):
            return self.using(items=", ".join(map(self.literal, value))).piece("list")
        if self.piece("quote") == '"':
            return json.dumps(as_text(value), ensure_ascii=False)
        return "'{}'".format(re.sub(r"['\\]", r"\\\g<0>", as_text(value)))  # these expand nothing

    def name(self, words: str) -> str:
        first, *rest = (name := identifier(words)).split("_")
        is_camel = self.piece("case") == "camel" and not name.endswith("_")
        return first + "".join(map(str.capitalize, rest)) if is_camel else name


@cache
def templates_for(language: str) -> Templates:
    text = Path(__file__).with_name("languages").joinpath(f"{language}.toml").read_text("utf-8")
    return Templates(_DEFAULTS | tomllib.loads(text))


def identifier(words: str) -> str:
    """A name that all the languages accept. Spanish programmers write `año` as `anio`."""
    spaced = normalize(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).replace("ñ", "ni"))
    name = "_".join(re.findall(r"[a-z0-9]+", spaced)) or "x"
    return f"n{name}" if name[0].isdigit() else name + "_" * bool(_RESERVED.fullmatch(name))


def file_stem(kata: str) -> str:
    """Python must be able to import it, and Go must not take it for a test."""
    stem = identifier(kata)
    is_taken = stem in sys.stdlib_module_names or stem.endswith(("_", "_test"))
    return f"{stem.rstrip('_')}_kata" if is_taken else stem

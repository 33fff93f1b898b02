"""The keywords, numbers, negations and state names of each language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from dtengine.text import normalize


@cache
def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


VOCABULARY = read_toml(Path(__file__).with_suffix(".toml"))


@cache
def number_words(language: str) -> dict[str, int]:
    spellings = enumerate(VOCABULARY["numbers"][language])
    return {normalize(word): number for number, words in spellings for word in words.split()}


def negations_in(text: str) -> set[str]:
    words = normalize(text).replace("n't", " not").split()
    return set(words) & set(map(normalize, VOCABULARY["negations"]))

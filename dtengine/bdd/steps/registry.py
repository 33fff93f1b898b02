"""Loads the step definitions, and finds those that a step matches."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

from dtengine.bdd.phrases import ENDINGS, Phrase, Sentence, parse_phrase, read_toml
from dtengine.i18n import LANGUAGES

TOPICS = ("tables", "cells", "grids", "cycles", "decisions", "game")  # the first wins a tie
KINDS = ("given", "when", "then")


class Definition(NamedTuple):
    kind: str
    phrase: Phrase
    topic: str
    name: str

    @property
    def function(self) -> Callable[..., None]:
        """A topic is imported on first use, because some need numpy."""
        module = import_module(f"{__package__}.{self.topic}")
        return cast(Callable[..., None], getattr(module, self.name))


class StepMatch(NamedTuple):
    definition: Definition
    slots: dict[str, object]
    free_words: int  # how many went into slots that take any word


@cache
def step_definitions(language: str) -> list[Definition]:
    shared: dict[str, Phrase] = {}
    found = []
    for topic in ("words", *TOPICS):
        data = read_toml(Path(__file__).with_name(f"{topic}.toml"))
        for name, text in data.get("words", {}).get(language, {}).items():
            shared[name] = parse_phrase(text, shared)
        found += [
            Definition(kind, parse_phrase(text, shared), topic, name)
            for kind in KINDS
            for name, phrases in data.get(kind, {}).items()
            for text in phrases[language]
        ]
    return found


@lru_cache(maxsize=4096)
def match_step(kind: str, text: str, language: str) -> list[StepMatch]:
    """Every match, with the most literal first, and then those in the feature's own language.

    So `the cell is dead` matches the step for a cell before it matches `{name} is {value}`.
    """
    found = [
        (match.free_words, code != language, StepMatch(definition, match.slots, match.free_words))
        for code in LANGUAGES
        for sentence in (Sentence(t, code) for t in dict.fromkeys((text.rstrip(ENDINGS), text)))
        for definition in step_definitions(code)
        if definition.kind == kind
        for match in sentence.matches(definition.phrase)
    ]
    return [match for *_rank, match in sorted(found, key=lambda each: each[:2])]

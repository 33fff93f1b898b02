"""A phrase gives the many wordings of one step in one line.

    (a|b c)        either                 {name}          any text, as it was typed
    [a|b c]        either, or nothing     {name:word}     one word, or a quoted text
    <name>         a shared phrase        {name:number}   digits, or a number's name
    {name=value}   matches no word, and sets the slot to a constant

A slot whose name ends in `+` can be filled many times, and gives a list. Case and accents do not
matter. A step matches a phrase only if all of its words do.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dtengine.bdd.phrases.vocabulary import number_words
from dtengine.text import normalize

_WORD = re.compile(r'"[^"]*"(?!\w)|“[^”]*”|«[^»]*»|[,=]|(?<=\d)x(?=\d)|\d+(?=x\d)|[^\s,=]+')
_TOKEN = re.compile(r"\{[^}]*\}|<[\w-]+>|[][()|,=]|[^][()|,=\s]+")
_NUMBER = re.compile(r"[0-9]{1,18}")
normalized = cache(normalize)


class Slot(NamedTuple):
    name: str
    kind: str  # text, word, number or constant
    value: str = ""


@dataclass(frozen=True)
class Choice:
    options: tuple["Phrase", ...]


Phrase = tuple[str | Slot | Choice, ...]


def parse_phrase(text: str, shared: Mapping[str, Phrase]) -> Phrase:
    return (_choice(iter(_TOKEN.findall(text)), shared),)


def _choice(tokens: Iterator[str], shared: Mapping[str, Phrase]) -> Choice:
    options: list[Phrase] = [()]
    for token in tokens:
        if token in (")", "]"):
            return Choice((*options, ()) if token == "]" else tuple(options))
        if token == "|":
            options.append(())
        elif token in ("(", "["):
            options[-1] += (_choice(tokens, shared),)
        elif token.startswith("<"):
            options[-1] += shared[token[1:-1]]
        else:
            options[-1] += (_slot(token[1:-1]) if token.startswith("{") else token,)
    return Choice(tuple(options))


def _slot(text: str) -> Slot:
    name, equals, value = text.partition("=")
    if equals:
        return Slot(name, "constant", value)
    name, _colon, kind = text.partition(":")
    return Slot(name, kind or "text")


class PhraseMatch(NamedTuple):
    """One way in which a phrase matches the first `length` words of a sentence."""

    length: int = 0
    filled: tuple[tuple[str, str | int], ...] = ()
    free_words: int = 0  # how many words went into slots that accept any word

    @property
    def slots(self) -> dict[str, object]:
        names = (name for name, _value in self.filled if name.endswith("+"))
        lists = {name[:-1]: [v for n, v in self.filled if n == name] for name in names}
        return {**{n: value for n, value in self.filled if not n.endswith("+")}, **lists}


class Sentence:
    """The text of a step, split into words."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self.spans = [found.span() for found in _WORD.finditer(text)]
        self.words = [normalize(text[start:stop]) for start, stop in self.spans]

    def matches(self, phrase: Phrase) -> list[PhraseMatch]:
        return [m for m in self._extend(phrase, [PhraseMatch()]) if m.length == len(self.words)]

    def typed(self, start: int, stop: int) -> str:
        return self.text[self.spans[start][0] : self.spans[stop - 1][1]]

    def number(self, at: int) -> int | None:
        word = self.words[at]
        return int(word) if _NUMBER.fullmatch(word) else number_words(self.language).get(word)

    def _extend(self, phrase: Phrase, matches: list[PhraseMatch]) -> list[PhraseMatch]:
        for part in phrase:
            if not matches:
                break
            if isinstance(part, Choice):
                matches = [m for option in part.options for m in self._extend(option, matches)]
            else:
                matches = [longer for match in matches for longer in self._match_next(part, match)]
        return matches

    def _match_next(self, part: str | Slot, match: PhraseMatch) -> Iterator[PhraseMatch]:
        at, filled, free_words = match
        if isinstance(part, Slot) and part.kind == "constant":
            yield PhraseMatch(at, (*filled, (part.name, part.value)), free_words)
        elif at == len(self.words):
            return
        elif isinstance(part, str):
            if self.words[at] == normalized(part):
                yield PhraseMatch(at + 1, filled, free_words)
        elif part.kind == "number":
            if (number := self.number(at)) is not None:
                yield PhraseMatch(at + 1, (*filled, (part.name, number)), free_words)
        else:
            for stop in range(at + 1, (at + 1 if part.kind == "word" else len(self.words)) + 1):
                slot = (part.name, self.typed(at, stop))
                yield PhraseMatch(stop, (*filled, slot), free_words + stop - at)

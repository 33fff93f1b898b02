"""Phrases: the many wordings of one step, written as one line of data.

    (a|b c)        either                 {name}          any text, as it was typed
    [a|b c]        either, or nothing     {name:word}     one word, or a quoted text
    <name>         a shared phrase        {name:number}   digits, or a number's name
    {name=value}   no word: it sets the slot, to say what the words beside it mean

A slot whose name ends in `+` can be filled many times, and gives a list. Words are compared with no
regard for case or accents. A step matches only if all of its words do.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dtengine.text import normalize

_WORD = re.compile(r'"[^"]*"(?!\w)|“[^”]*”|«[^»]*»|[,=]|(?<=\d)x(?=\d)|\d+(?=x\d)|[^\s,=]+')
_PIECE = re.compile(r"\{[^}]*\}|<[\w-]+>|[][()|,=]|[^][()|,=\s]+")
_NUMBER = re.compile(r"[0-9]{1,18}")


class Slot(NamedTuple):
    name: str
    kind: str  # text, word, number or constant
    value: str = ""


@dataclass(frozen=True)
class Choice:
    options: tuple["Phrase", ...]


Phrase = tuple[str | Slot | Choice, ...]
Filled = tuple[tuple[str, str | int], ...]


class Reading(NamedTuple):
    """How far a phrase has got through a sentence."""

    at: int = 0
    filled: Filled = ()
    loose: int = 0  # the words that went into slots of any text

    @property
    def arguments(self) -> dict[str, object]:
        names = (name for name, _value in self.filled if name.endswith("+"))
        lists = {name[:-1]: [v for n, v in self.filled if n == name] for name in names}
        return {**{n: value for n, value in self.filled if not n.endswith("+")}, **lists}


def parse(text: str, shared: Mapping[str, Phrase]) -> Phrase:
    return (_choice(iter(_PIECE.findall(text)), shared),)


def _choice(pieces: Iterator[str], shared: Mapping[str, Phrase]) -> Choice:
    options: list[Phrase] = [()]
    for piece in pieces:
        if piece in (")", "]"):
            return Choice((*options, ()) if piece == "]" else tuple(options))
        if piece == "|":
            options.append(())
        elif piece in ("(", "["):
            options[-1] += (_choice(pieces, shared),)
        elif piece.startswith("<"):
            options[-1] += shared[piece[1:-1]]
        else:
            options[-1] += (_slot(piece[1:-1]) if piece.startswith("{") else piece,)
    return Choice(tuple(options))


def _slot(text: str) -> Slot:
    name, equals, value = text.partition("=")
    if equals:
        return Slot(name, "constant", value)
    name, _colon, kind = text.partition(":")
    return Slot(name, kind or "text")


folded = cache(normalize)


class Sentence:
    """A step's text, cut into words. `numbers` are the names of 0, 1, 2... in its language."""

    def __init__(self, text: str, numbers: Mapping[str, int]) -> None:
        self.text, self.numbers = text, numbers
        self.spans = [found.span() for found in _WORD.finditer(text)]
        self.words = [normalize(text[start:stop]) for start, stop in self.spans]

    def readings(self, phrase: Phrase) -> list[Reading]:
        return [r for r in self._through(phrase, [Reading()]) if r.at == len(self.words)]

    def typed(self, start: int, stop: int) -> str:
        return self.text[self.spans[start][0] : self.spans[stop - 1][1]]

    def number(self, at: int) -> int | None:
        word = self.words[at]
        return int(word) if _NUMBER.fullmatch(word) else self.numbers.get(word)

    def _through(self, phrase: Phrase, readings: Sequence[Reading]) -> Sequence[Reading]:
        for part in phrase:
            if not readings:
                break
            if isinstance(part, Choice):
                readings = [r for option in part.options for r in self._through(option, readings)]
            else:
                readings = [after for reading in readings for after in self._past(part, reading)]
        return readings

    def _past(self, part: str | Slot, reading: Reading) -> Iterator[Reading]:
        at, filled, loose = reading
        if isinstance(part, Slot) and part.kind == "constant":
            yield Reading(at, (*filled, (part.name, part.value)), loose)
        elif at == len(self.words):
            return
        elif isinstance(part, str):
            if self.words[at] == folded(part):
                yield Reading(at + 1, filled, loose)
        elif part.kind == "number":
            if (number := self.number(at)) is not None:
                yield Reading(at + 1, (*filled, (part.name, number)), loose)
        else:
            for stop in range(at + 1, (at + 1 if part.kind == "word" else len(self.words)) + 1):
                yield Reading(stop, (*filled, (part.name, self.typed(at, stop))), loose + stop - at)

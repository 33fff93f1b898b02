"""The wording of a phrase that is fewest edits away from a sentence."""

from collections.abc import Collection
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from dtengine.bdd.phrases.notation import Choice, Phrase, Sentence, Slot, folded
from dtengine.text import nearest

_DROP, _ADD, _BLANK, _FILL = 1.0, 1.0, 1.5, 0.1


class Guess(NamedTuple):
    cost: float
    words: tuple[str, ...] = ()

    def then(self, cost: float, *words: str) -> "Guess":
        return Guess(self.cost + cost, (*self.words, *words))

    def __str__(self) -> str:
        return " ".join(self.words).replace(" ,", ",")


class Guesser:
    """Levenshtein's table, a row at a time: the best guess for each beginning of the sentence.

    `names` are the words that make sense in a slot, such as the table's states.
    """

    def __init__(self, sentence: Sentence, names: Collection[str]) -> None:
        self.sentence, self.names = sentence, names
        self._name_like = cache(lambda word: nearest(word, names, cutoff=0.7))

    def nearest(self, phrase: Phrase) -> Guess:
        dropped = [Guess(_DROP * count) for count in range(len(self.sentence.words) + 1)]
        return self._through(phrase, dropped)[-1]

    def _through(self, phrase: Phrase, row: list[Guess]) -> list[Guess]:
        for part in phrase:
            if isinstance(part, Choice):
                rows = [self._through(option, row) for option in part.options]
                row = [min(guesses, key=_cost) for guesses in zip(*rows, strict=True)]
            elif isinstance(part, str) or part.kind != "constant":
                row = self._past(part, row)
        return row

    def _past(self, part: str | Slot, row: list[Guess]) -> list[Guess]:
        added = (_ADD, part) if isinstance(part, str) else (_BLANK, f"<{part.name.rstrip('+')}>")
        after = [row[0].then(*added)]
        for at in range(len(self.sentence.words)):
            ways = (
                row[at].then(*self._use(part, at)),
                row[at + 1].then(*added),
                after[at].then(_DROP),
            )
            after.append(min(ways, key=_cost))
        return after

    def _use(self, part: str | Slot, at: int) -> tuple[float, str]:
        word = self.sentence.words[at]
        if isinstance(part, str):
            return _unlikeness(word, folded(part)), part
        typed = self.sentence.typed(at, at + 1)
        if part.kind == "number":
            fits = self.sentence.number(at) is not None
        else:
            fits = word.startswith('"') or word[0].isdigit() or typed in self.names
        if fits:
            return _FILL, typed
        if part.kind != "number" and (name := self._name_like(word)):
            return _FILL + _unlikeness(word, folded(name)), name
        return _BLANK, f"<{part.name.rstrip('+')}>"


def _cost(guess: Guess) -> float:
    return guess.cost


@lru_cache(maxsize=2**16)
def _unlikeness(one: str, other: str) -> float:
    """Little for a slip of the finger; for another word, a bit more than leaving one out."""
    if one == other:
        return 0
    likeness = SequenceMatcher(None, one, other).ratio() if set(one[:2]) & set(other[:2]) else 0
    return 1 - likeness if likeness > 0.7 else 1.2

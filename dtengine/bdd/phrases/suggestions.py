"""Finds the wording of a phrase that is most like a sentence, as difflib compares them."""

from collections import Counter
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import cache, partial
from typing import NamedTuple

from dtengine.bdd.phrases.notation import Choice, Phrase, Sentence, Slot, normalized
from dtengine.text import nearest

Words = tuple[str, ...]
_LONGEST = 40  # words; no phrase is longer
_EMPTY_SLOT, _REPLACED = 0.5, 1.2  # costs; a word that is missing or extra costs 1


class _Edits(NamedTuple):
    unpaired: int  # words that are missing or extra
    replaced: int
    reached: int  # the place in the sentence after the last word that agrees


class Suggester:
    """`names` are the words that make sense in a slot, such as the table's states."""

    def __init__(self, sentence: Sentence, names: Collection[str]) -> None:
        words = sentence.words[:_LONGEST]
        typed = [sentence.typed(at, at + 1) for at in range(len(words))]
        self._numbers = [word for at, word in enumerate(typed) if sentence.number(at) is not None]
        values = (
            w if w[0] in '"0123456789' or w in names else nearest(w, names, 0.7) for w in typed
        )
        self._values = list(filter(None, values))
        self._as_typed = cache(lambda word: nearest(word, words, 0.7) or "")
        self._word_cost = cache(self._spelling_cost)
        self._edits = cache(partial(_edits, typed=words))

    def suggest(self, phrase: Phrase) -> tuple[float, str]:
        """How far the nearest wording is from the sentence, and that wording."""
        words = min(self._extend(phrase, [()]), key=self._distance)
        return self._distance(words), " ".join(words).replace(" ,", ",")

    def _extend(self, phrase: Phrase, starts: list[Words]) -> list[Words]:
        for part in phrase:
            if isinstance(part, str):
                starts = [(*start, part) for start in starts]
            elif isinstance(part, Choice):
                starts = self._best(w for each in part.options for w in self._extend(each, starts))
            elif part.kind != "constant":
                starts = self._best(w for start in starts for w in self._fill(part, start))
        return starts

    def _fill(self, slot: Slot, start: Words) -> list[Words]:
        """A word of the sentence fills at most one slot."""
        unused = Counter(self._numbers if slot.kind == "number" else self._values) - Counter(start)
        return [(*start, word) for word in (*unused, f"<{slot.name.rstrip('+')}>")]

    def _best(self, starts: Iterable[Words]) -> list[Words]:
        """A phrase has too many wordings to try. Keep one for each place in the sentence."""
        best: dict[int, Words] = {}
        for words in sorted(starts, key=partial(self._distance, replacing=2)):
            best.setdefault(self._edits(tuple(map(self._as_typed, words))).reached, words)
        return list(best.values())

    def _distance(self, words: Words, replacing: float = _REPLACED) -> float:
        edits = self._edits(tuple(map(self._as_typed, words)))
        return edits.unpaired + edits.replaced * replacing + sum(map(self._word_cost, words))

    def _spelling_cost(self, word: str) -> float:
        if typed := self._as_typed(word):
            return 1 - SequenceMatcher(None, normalized(word), typed).ratio()
        return _EMPTY_SLOT if word.startswith("<") else 0


def _edits(known: Words, typed: list[str]) -> _Edits:
    opcodes = SequenceMatcher(None, known, typed).get_opcodes()
    sizes = [(b - a, d - c) for tag, a, b, c, d in opcodes if tag != "equal"]
    reached = max((d for tag, *_places, d in opcodes if tag == "equal"), default=0)
    return _Edits(sum(abs(one - other) for one, other in sizes), sum(map(min, sizes)), reached)

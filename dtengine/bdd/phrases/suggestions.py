"""Finds the wording of a phrase that is most like a sentence, as difflib compares them."""

from collections.abc import Collection
from difflib import SequenceMatcher
from functools import cache, partial

from dtengine.bdd.phrases.notation import Choice, Phrase, Sentence, Slot, normalized
from dtengine.text import nearest

Words = tuple[str, ...]
_KEPT = 6  # a phrase has too many wordings to try, so each choice keeps only the best few
_LONGEST = 40  # words; no phrase is longer
_EMPTY_SLOT, _REPLACED = 0.5, 1.2  # costs; a word that is missing or extra costs 1


class Suggester:
    """`names` are the words that make sense in a slot, such as the table's states."""

    def __init__(self, sentence: Sentence, names: Collection[str]) -> None:
        words = sentence.words[:_LONGEST]
        typed = [sentence.typed(at, at + 1) for at in range(len(words))]
        self._numbers = [word for at, word in enumerate(typed) if sentence.number(at) is not None]
        self._values = [word for word in typed if word[0] == '"' or word[0].isdigit()]
        self._values += filter(None, (w if w in names else nearest(w, names, 0.7) for w in typed))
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
            elif isinstance(part, Choice) or part.kind != "constant":
                options = part.options if isinstance(part, Choice) else self._fillings(part)
                longer = (words for option in options for words in self._extend(option, starts))
                distinct: dict[Words, Words] = {}
                for words in sorted(longer, key=lambda words: self._distance(words, True)):
                    distinct.setdefault(tuple(map(self._as_typed, words)), words)
                starts = list(distinct.values())[:_KEPT]
        return starts

    def _fillings(self, slot: Slot) -> tuple[Phrase, ...]:
        fitting = self._numbers if slot.kind == "number" else self._values
        return tuple((word,) for word in (*fitting, f"<{slot.name.rstrip('+')}>"))

    def _distance(self, words: Words, is_start: bool = False) -> float:
        """In the start of a wording, a wrong word does not yet replace one of the sentence."""
        unpaired, replaced = self._edits(tuple(map(self._as_typed, words)))
        return (
            unpaired + replaced * (2 if is_start else _REPLACED) + sum(map(self._word_cost, words))
        )

    def _spelling_cost(self, word: str) -> float:
        if typed := self._as_typed(word):
            return 1 - SequenceMatcher(None, normalized(word), typed).ratio()
        return _EMPTY_SLOT if word.startswith("<") else 0


def _edits(known: Words, typed: list[str]) -> tuple[int, int]:
    """How many words are missing or extra, and how many are replaced."""
    opcodes = SequenceMatcher(None, known, typed).get_opcodes()
    sizes = [(b - a, d - c) for tag, a, b, c, d in opcodes if tag != "equal"]
    return sum(abs(one - other) for one, other in sizes), sum(map(min, sizes))

"""Matches the text of a step to a phrase, or suggests a near one. Start at `notation`."""

from dtengine.bdd.phrases.notation import Phrase, Sentence, parse
from dtengine.bdd.phrases.suggestions import Guesser
from dtengine.bdd.phrases.vocabulary import phrases

"""Matches the text of a step to a phrase, or suggests a near one. Start at `notation`."""

from dtengine.bdd.phrases.notation import Phrase, Sentence, parse_phrase
from dtengine.bdd.phrases.suggestions import Suggester
from dtengine.bdd.phrases.vocabulary import VOCABULARY, negations_in, read_toml

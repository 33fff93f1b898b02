"""Matches the text of a step to a phrase, or suggests a near one. Start at `notation`.

`phrasebook` has a team's own wordings, which stand for our steps.
"""

from dtengine.bdd.phrases.notation import Phrase, Sentence, parse_phrase
from dtengine.bdd.phrases.phrasebook import (
    ENDINGS,
    PHRASES_FILE,
    Phrasebook,
    phrase_files,
    phrase_line,
    read_phrases,
)
from dtengine.bdd.phrases.suggestions import Suggester
from dtengine.bdd.phrases.vocabulary import VOCABULARY, negations_in, read_toml

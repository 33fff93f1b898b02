"""The steps that we know, and which of them a line of a feature means.

Each subject is a module in `steps/`, and a TOML file of the same name. There, `[given.NAME]`,
`[when.NAME]` and `[then.NAME]` hold the phrases (see `wording`) of the function NAME, in each
language. The function takes the `Stage`, then its phrase's slots by name, and `drawing` if a data
table or a doc string goes with it. It raises `StepFailure` if what the step says is not so, and
`NotUnderstood`, before it changes anything, if a slot holds nothing that it knows.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, lru_cache
from importlib import import_module
from inspect import Parameter, signature
from typing import NamedTuple

from dtengine import limits
from dtengine.bdd.phrases import Guesser, Phrase, Sentence, parse, phrases
from dtengine.bdd.support import Context, NotUnderstood, Step, StepFailure
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.text import excerpt, normalize

SUBJECTS = ("tables", "cells", "grids", "cycles", "decisions", "game")
KINDS = ("given", "when", "then")


class Definition(NamedTuple):
    kind: str
    phrase: Phrase
    subject: str
    name: str


class Meaning(NamedTuple):
    definition: Definition
    arguments: dict[str, object]


def perform(context: Context, step: Step) -> None:
    """Words outrank slots: `the cell is dead` is a cell's step before it is `{name} is {value}`."""
    limits.STEP_WORDS.enforce(len(Sentence(step.text, {}).words), family=DtengineError)
    context.line, doubts = step.line, []
    for definition, arguments in meanings(step.kind, step.text, context.language):
        function, drawing = _function(definition.subject, definition.name)
        try:
            function(context, **arguments, **_drawing(step, drawing))
        except NotUnderstood as doubt:
            doubts.append(doubt.message)
        else:
            if step.kind != "given" or step.is_background:  # a scenario may vary its background
                context.untested.clear()
            return
    raise _unknown(context, step, next(filter(None, doubts), ""))


@lru_cache(maxsize=4096)
def meanings(kind: str, text: str, language: str) -> list[Meaning]:
    """All that a step could mean, the most literal first. Its feature's language has the edge."""
    found = [
        (reading.loose, code != language, Meaning(definition, reading.arguments))
        for code in LANGUAGES
        for sentence in _sentences(text, code)
        for definition in definitions(code)
        if definition.kind == kind
        for reading in sentence.readings(definition.phrase)
    ]
    return [meaning for *_rank, meaning in sorted(found, key=lambda each: each[:2])]


def nearest(kind: str, text: str, language: str, names: Collection[str] = ()) -> tuple[str, str]:
    """The kind and the text of the known step that is most like this one."""
    guesser = Guesser(next(_sentences(text, language)), names)
    guesses = ((d.kind, guesser.nearest(d.phrase)) for d in definitions(language))
    found, guess = min(guesses, key=lambda each: each[1].cost + (each[0] != kind) * 0.9)
    return found, str(guess)


@cache
def definitions(language: str) -> list[Definition]:
    shared: dict[str, Phrase] = {}
    found = []
    for subject in ("words", *SUBJECTS):
        data = phrases(subject)
        for name, text in data.get("words", {}).get(language, {}).items():
            shared[name] = parse(text, shared)
        found += [
            Definition(kind, parse(text, shared), subject, name)
            for kind in KINDS
            for name, wordings in data.get(kind, {}).items()
            for text in wordings[language]
        ]
    return found


@cache
def _numbers(language: str) -> dict[str, int]:
    spellings = enumerate(phrases("words")["numbers"][language])
    return {normalize(word): number for number, words in spellings for word in words.split()}


def _sentences(text: str, language: str) -> Iterator[Sentence]:
    """A step may end in a colon or a full stop, unless that is part of a value."""
    for each in dict.fromkeys((text.rstrip(":. "), text)):
        yield Sentence(each, _numbers(language))


@cache
def _function(subject: str, name: str) -> tuple[Callable[..., None], Parameter | None]:
    function = getattr(import_module(f"dtengine.bdd.steps.{subject}"), name)
    return function, signature(function).parameters.get("drawing")


def _drawing(step: Step, wanted: Parameter | None) -> dict[str, object]:
    if step.drawing is not None and not wanted:
        raise NotUnderstood(_("this step would not read the table or doc string under it"))
    if step.drawing is None and wanted and wanted.default is Parameter.empty:
        raise NotUnderstood(_("this step needs a data table or a doc string under it"))
    return {} if step.drawing is None else {"drawing": step.drawing}


def _unknown(context: Context, step: Step, doubt: str) -> StepFailure:
    kind, text = nearest(step.kind, step.text, context.language, context.names())
    keywords = phrases("words")["keywords"][context.language]
    said, known = normalize(step.text.rstrip(":. ")), normalize(text)
    if (kind, known) == (step.kind, said):
        return StepFailure(doubt)
    if known == said:
        doubt = _("this step belongs after `{keyword}`", keyword=keywords[kind])
    elif _negations(said) - _negations(known):
        doubt = _("a step must say what is so, and this one says what is not")
    hint = _("the nearest known step: {step}", step=f"{keywords[kind]} {text}")
    return StepFailure(doubt or _("no step is known as `{text}`", text=excerpt(step.text)), hint)


def _negations(text: str) -> set[str]:
    words = text.replace("n't", " not").split()
    return set(words) & set(map(normalize, phrases("words")["negations"]))

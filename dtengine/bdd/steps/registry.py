"""Loads the step definitions, finds the one that a step matches, and runs it."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from inspect import Parameter, signature
from pathlib import Path
from typing import NamedTuple, cast

from dtengine import limits
from dtengine.bdd.phrases import (
    VOCABULARY,
    Phrase,
    Sentence,
    Suggester,
    negations_in,
    parse_phrase,
    read_toml,
)
from dtengine.bdd.support import Context, NotUnderstood, Step, StepFailure, known_names
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.text import excerpt, normalize

TOPICS = ("tables", "cells", "grids", "cycles", "decisions", "game")  # the first wins a tie
KINDS = ("given", "when", "then")
_ENDINGS = ":. "  # a step may end in these, unless they are part of a value
_OTHER_KIND = 0.9  # to suggest another keyword costs a little less than another word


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
        (match.free_words, code != language, StepMatch(definition, match.slots))
        for code in LANGUAGES
        for sentence in (Sentence(t, code) for t in dict.fromkeys((text.rstrip(_ENDINGS), text)))
        for definition in step_definitions(code)
        if definition.kind == kind
        for match in sentence.matches(definition.phrase)
    ]
    return [match for *_rank, match in sorted(found, key=lambda each: each[:2])]


def run_step(context: Context, step: Step) -> None:
    limits.STEP_WORDS.enforce(len(Sentence(step.text, "en").words), family=DtengineError)
    context.line, reason = step.line, ""
    for definition, slots in match_step(step.kind, step.text, context.language):
        try:
            definition.function(context, **slots, **_argument(step, definition.function))
        except NotUnderstood as error:
            reason = reason or error.message
        else:
            if step.kind != "given" or step.is_background:  # a scenario may vary its background
                context.untested.clear()
            return
    raise _unknown_step(context, step, reason)


_signature = cache(signature)


def _argument(step: Step, function: Callable[..., None]) -> dict[str, object]:
    parameter = _signature(function).parameters.get("argument")
    if step.argument is not None and not parameter:
        raise NotUnderstood(_("this step would not read the table or doc string under it"))
    if step.argument is None and parameter and parameter.default is Parameter.empty:
        raise NotUnderstood(_("this step needs a data table or a doc string under it"))
    return {} if step.argument is None else {"argument": step.argument}


def _unknown_step(context: Context, step: Step, reason: str) -> StepFailure:
    typed = step.text.rstrip(_ENDINGS)
    suggester = Suggester(Sentence(typed, context.language), known_names(context))
    suggestions = (
        (d.kind, *suggester.suggest(d.phrase)) for d in step_definitions(context.language)
    )
    kind, _distance, text = min(suggestions, key=lambda s: s[1] + (s[0] != step.kind) * _OTHER_KIND)
    keyword = VOCABULARY["keywords"][context.language][kind]
    if normalize(text) == normalize(typed):
        if kind == step.kind:
            return StepFailure(reason)
        reason = _("this step belongs after `{keyword}`", keyword=keyword)
    elif negations_in(typed) - negations_in(text):
        reason = _("a step must say what is so, and this one says what is not")
    hint = _("the nearest known step: {step}", step=f"{keyword} {text}")
    return StepFailure(reason or _("no step is known as `{text}`", text=excerpt(step.text)), hint)

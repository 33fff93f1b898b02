"""Runs one step of a feature: one of ours, or those that a team's phrase stands for."""

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature

from gherkin.dialect import DIALECTS

from dtengine import limits
from dtengine.bdd.phrases import Sentence
from dtengine.bdd.steps.registry import KINDS, match_step
from dtengine.bdd.steps.unknown import unknown_step
from dtengine.bdd.support import Context, NotUnderstood, Step, StepFailure
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, N_, _
from dtengine.position import Position

_UNREAD = N_("this step would not read the table or doc string under it")
_KIND_OF_KEYWORD = {
    keyword.strip(): kind
    for code in LANGUAGES
    for kind in KINDS
    for keyword in DIALECTS[code][kind]  # type: ignore[literal-required]
    if keyword != "* "
}


def run_step(context: Context, step: Step) -> None:
    _limit_words(step.text)
    if (parts := context.phrasebook.expand(step.text)) is None:
        _run(context, step, [step.kind] if step.kind else _next_kinds(context))
        return
    argument, before = step.argument, len(context.kinds)
    for at, (text, phrase) in enumerate(parts):
        _limit_words(text)
        keyword, _space, rest = text.partition(" ")
        if keyword in _KIND_OF_KEYWORD:
            text, kinds = rest, [_KIND_OF_KEYWORD[keyword]]
        else:
            kinds = [*KINDS] if not at and step.kind in ("given", "when") else _next_kinds(context)
        part = step._replace(kind=kinds[0], text=text, argument=argument)
        if _run(context, part, kinds, phrase):
            argument = None
    if argument is not None:
        raise StepFailure(_(_UNREAD))
    if step.kind == "then" and "then" not in context.kinds[before:]:
        raise StepFailure(_("this phrase stands for no step that checks anything"))


def _limit_words(text: str) -> None:
    limits.STEP_WORDS.enforce(len(Sentence(text, "en").words), family=DtengineError)


def _next_kinds(context: Context) -> list[str]:
    """A step with no keyword is of the last step's kind if it can be, or else of the next."""
    at = KINDS.index(context.kinds[-1]) if context.kinds else 0
    return [*KINDS[at:], *KINDS[:at]]


def _run(
    context: Context, step: Step, kinds: Sequence[str], phrase: Position | None = None
) -> bool:
    """Whether it read the step's argument. In a `phrase`, that may be for a later step."""
    reason, matches = "", (m for k in kinds for m in match_step(k, step.text, context.language))
    for definition, slots, _free_words in sorted(matches, key=lambda match: match.free_words):
        context.begin_step(step)
        reads = _reads_argument(definition.function)
        try:
            if reads and step.argument is None:
                raise NotUnderstood(_("this step needs a data table or a doc string under it"))
            if not reads and step.argument is not None and not phrase:
                raise NotUnderstood(_(_UNREAD))
            definition.function(context, **slots, **({"argument": step.argument} if reads else {}))
        except NotUnderstood as error:
            reason = reason or error.message
        else:
            context.end_step(definition.kind)
            return reads
    raise unknown_step(context, step, kinds, reason, phrase)


@cache
def _reads_argument(function: Callable[..., None]) -> bool:
    return "argument" in signature(function).parameters

"""The failure of a step that nothing defines: the nearest known step, and how to teach it."""

import re
from collections.abc import Mapping, Sequence

from dtengine.bdd.phrases import (
    ENDINGS,
    PHRASES_FILE,
    VOCABULARY,
    Sentence,
    Suggester,
    negations_in,
    phrase_files,
    phrase_line,
)
from dtengine.bdd.steps.registry import Definition, step_definitions
from dtengine.bdd.support import Context, Step, StepFailure, display_path, known_names
from dtengine.i18n import _
from dtengine.model import with_feeders
from dtengine.position import Position
from dtengine.text import excerpt, nearest, normalize

_OTHER_KIND = 0.9  # to suggest another keyword costs a little less than another word
_FAR = 2  # words; a step that differs by this many may well mean something else
_MOST_BLANKS = 5
_VALUE = r'"[^"]*"|-?\d+(?:[.,]\d+)?'


def unknown_step(
    context: Context, step: Step, kinds: Sequence[str], reason: str, phrase: Position | None
) -> StepFailure:
    """`reason` is why a step that matched made no sense. `phrase` is where the step came from."""
    typed = step.text.rstrip(ENDINGS)
    suggester = Suggester(Sentence(typed, context.language), known_names(context))
    suggestions = ((d.kind, *suggester.suggest(d.phrase)) for d in _usable_steps(context))
    kind, distance, text = min(suggestions, key=lambda s: s[1] + (s[0] not in kinds) * _OTHER_KIND)
    keyword = VOCABULARY["keywords"][context.language][kind]
    is_same = normalize(text) == normalize(typed)
    is_negated = negations_in(typed) - negations_in(text)
    lines = [_("the nearest known step: {step}", step=f"{keyword} {text}")]
    if is_same and kind in kinds:
        lines = []
    elif is_same:
        reason = _("this step belongs after `{keyword}`", keyword=keyword)
    elif is_negated:
        reason = _("a step must say what is so, and this one says what is not")
    if phrase:
        lines.append(
            _("`{text}` comes from the phrase at {place}", text=excerpt(typed), place=phrase)
        )
    elif not is_same:
        lines += _how_to_teach(context, step, None if is_negated or distance >= _FAR else text)
    return StepFailure(reason or _("no step is known as `{text}`", text=excerpt(step.text)), *lines)


def _is_plain(context: Context) -> bool:
    return bool(context.tables) and not context.table.grid


def _usable_steps(context: Context) -> list[Definition]:
    """Once a plain table is named, a step about cells or grids would be no help."""
    definitions, is_plain = step_definitions(context.language), _is_plain(context)
    return [d for d in definitions if not is_plain or d.topic in ("tables", "decisions")]


def _how_to_teach(context: Context, step: Step, meaning: str | None) -> list[str]:
    wording, slots = _with_slots(step)
    steps = [_in_slots(meaning, slots)] if meaning else _blank_steps(context, step)
    files = [*phrase_files(context.file.parent), context.file.parent / PHRASES_FILE]
    lines = [
        _(
            "to teach this wording, add it to {file}, with the steps that it stands for:",
            file=display_path(files[0]),
        ),
        f"  {phrase_line(wording, steps)}",
    ]
    known = (phrase.text for file in context.phrasebook.files for phrase in file)
    if near := nearest(wording, known, cutoff=0.75):
        lines.insert(0, _("the nearest phrase of your own: {step}", step=near))
    return lines


def _blank_steps(context: Context, step: Step) -> list[str]:
    """We do not guess what the words mean. A step with a blank fails until that is filled in."""
    kind, words = step.kind, VOCABULARY["blank_steps"][context.language]
    if not kind:
        return ["..."]
    if (table := context.table).grid:
        return [words["drawn" if step.argument else "grid"][kind]]
    if kind == "when":
        return [words["decide"]]
    inputs = (
        name for each in with_feeders(table) for name in each.inputs if name not in each.requires
    )
    names = [*dict.fromkeys(inputs if kind == "given" else table.outputs)][:_MOST_BLANKS]
    decide = [words["decide"]] if kind == "then" and "when" not in context.kinds else []
    return [*decide, *(words["value"].format(name=name) for name in names)]


def _with_slots(step: Step) -> tuple[str, dict[str, str]]:
    """The step with a slot for each number, quoted text and example; and the value in each slot."""
    columns = {value: name for name, value in step.examples.items() if value}
    values = "|".join([*map(re.escape, sorted(columns, key=len, reverse=True)), _VALUE])
    slots: dict[str, str] = {}

    def slot_for(found: re.Match[str]) -> str:
        name = "_".join(re.findall(r"[^\W\d_]+", columns.get(found[0].strip('"'), ""))) or "x"
        slot = f"{{{name}{len(slots) + 1}}}" if f"{{{name}}}" in slots else f"{{{name}}}"
        is_quoted_number = re.fullmatch(r'"-?[\d.,]+"', found[0])  # a step takes it without quotes
        slots[slot] = found[0]
        return f'"{slot}"' if is_quoted_number else slot

    return re.sub(rf"(?<!\w)(?:{values})(?!\w)", slot_for, step.text.rstrip(ENDINGS)), slots


def _in_slots(text: str, slots: Mapping[str, str]) -> str:
    for slot, value in slots.items():
        text = re.sub(rf"(?<!\S){re.escape(value)}(?![^\s,])", slot, text, count=1)
    return text

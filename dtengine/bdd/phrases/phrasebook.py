"""A team's own wordings. Each line of `phrases.toml` gives the steps that one stands for.

"the customer pays {p}" = ["the table decides", "price is {p}"]
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.gate import parse_toml
from dtengine.i18n import _
from dtengine.position import NOWHERE, Position
from dtengine.text import excerpt, normalize, with_suggestion

PHRASES_FILE = "phrases.toml"
ENDINGS = ":. "  # a step may end in these, unless they are part of a value
_SLOT = re.compile(r"\{([^\W\d]\w*)\}")
_KEY = re.compile(r"""[ \t[]*("(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)[ \t]*[].=]""")
_UNREAD = "_"  # a slot for words that mean nothing to the table


@dataclass(frozen=True, eq=False)
class TeamPhrase:
    text: str
    steps: Sequence[str]
    position: Position

    def match(self, step: str) -> dict[str, str] | None:
        """The text in each slot. A slot ends at the first place where the next words follow."""
        typed, (first, *parts) = _tidy(step), _SLOT.split(_tidy(self.text))
        folded, at, slots = _folded(typed), len(first), {}
        if not folded.startswith(_folded(first)):
            return None
        for n in range(0, len(parts), 2):
            words, is_last = _folded(parts[n + 1]), n + 2 == len(parts)
            ends = (
                end
                for end in range(at + 1, len(typed) + 1)
                if folded.startswith(words, end)
                and (not is_last or end + len(words) == len(typed))
                and (is_last or typed.count('"', at, end) % 2 == 0)  # not inside a quoted text
            )
            if (end := next(ends, None)) is None:
                return None
            slots[parts[n]], at = typed[at:end].strip(), end + len(words)
        return slots if at == len(typed) else None


class Part(NamedTuple):
    """One of the steps that a phrase stands for."""

    text: str
    position: Position  # of the phrase


@dataclass(frozen=True)
class Phrasebook:
    files: Sequence[Sequence[TeamPhrase]] = ()  # the nearest first

    def expand(self, step: str) -> list[Part] | None:
        """The steps that this one stands for, or None if it is not in the team's words."""
        if not self.find(step):
            return None
        parts: list[Part] = []
        pending: list[tuple[Part, tuple[TeamPhrase, ...]]] = [(Part(step, NOWHERE), ())]
        for _turn in range(limits.PHRASE_STEPS.most + 1):
            part, around = pending.pop()
            limits.PHRASES_LENGTH.enforce(len(part.text), part.position, DtengineError)
            # Like a shell's alias, a phrase does not apply inside itself. So there are no loops.
            if found := self.find(part.text, around):
                phrase, slots = found
                inner = (Part(_filled(text, slots), phrase.position) for text in phrase.steps[::-1])
                pending += ((each, (*around, phrase)) for each in inner)
            else:
                parts.append(part)
            if not pending:
                return parts
        raise DtengineError(limits.PHRASE_STEPS.message, part.position)

    def find(
        self, step: str, but: Sequence[TeamPhrase] = ()
    ) -> tuple[TeamPhrase, dict[str, str]] | None:
        """The phrase that leaves the least to its slots. In a tie, the nearer file wins."""
        found = sorted(
            (-len(_SLOT.sub("", _tidy(phrase.text))), distance, at, slots)
            for distance, phrases in enumerate(self.files)
            for at, phrase in enumerate(phrases)
            if phrase not in but and (slots := phrase.match(step)) is not None
        )
        best = [self.files[f[1]][f[2]] for f in found if f[:2] == found[0][:2]]
        if best[1:]:
            message = _(
                "this phrase and the one on line {line} both match `{text}`",
                line=best[0].position.line,
                text=excerpt(step),
            )
            raise DtengineError(message, best[1].position)
        return (best[0], found[0][3]) if best else None


def phrase_files(folder: Path) -> list[Path]:
    """Those in the folder and above it, the nearest first."""
    folder = folder.resolve()
    paths = (each / PHRASES_FILE for each in (folder, *folder.parents))
    return [path for path in paths if os.path.isfile(path)]


def read_phrases(file: str) -> list[TeamPhrase]:
    text = read_text(file)
    limits.PHRASES_LENGTH.enforce(len(text), Position(file), DtengineError)
    phrases, errors, values, lines = [], [], parse_toml(text, file), _key_lines(text)
    for key, value in values.items():
        steps = [value] if isinstance(value, str) else value
        position = Position(file, lines.get(key))
        phrases.append(TeamPhrase(key, steps, position))
        errors += [DtengineError(message, position) for message in _mistakes(key, steps)]
    if errors:
        errors[0].others = errors[1:10]
        raise errors[0]
    return phrases


def phrase_line(wording: str, steps: Sequence[str]) -> str:
    """A line for `phrases.toml`. JSON's strings and lists are TOML's too."""
    return " = ".join(json.dumps(part, ensure_ascii=False) for part in (wording, steps))


def _mistakes(wording: str, steps: object) -> Iterator[str]:
    if not isinstance(steps, list) or not all(isinstance(s, str) and s.strip() for s in steps):
        example = phrase_line("the customer pays {p}", ["the table decides", "price is {p}"])
        yield _("a phrase has the wrong form; write it as in `{example}`", example=example)
        return
    slots, used = _SLOT.findall(wording), _SLOT.findall(" ".join(steps))
    if not _SLOT.sub("", wording).strip(ENDINGS) or "}{" in wording:
        yield _("a phrase needs words of its own, and something between every two slots")
    for name in dict.fromkeys([*slots, *used]):
        slot = f"{{{name}}}"
        if name not in slots or (name == _UNREAD and name in used):
            message = _("the phrase has no slot `{slot}`", slot=slot)
            yield with_suggestion(message, slot, (f"{{{each}}}" for each in slots if each != name))
        elif name != _UNREAD and slots.count(name) > 1:
            yield _("the phrase has the slot `{slot}` twice", slot=slot)
        elif name != _UNREAD and name not in used:
            yield _("no step reads `{slot}`; if it does not matter, write `{{_}}`", slot=slot)


def _filled(step: str, slots: Mapping[str, str]) -> str:
    return _SLOT.sub(lambda slot: slots[slot[1]], step)


@lru_cache(maxsize=20_000)  # each phrase is tried on each step
def _tidy(text: str) -> str:
    """With single spaces, but for those inside quotes."""
    text = unicodedata.normalize("NFC", text).strip().rstrip(ENDINGS)
    return re.sub(r'("[^"]*")|\s+', lambda found: found[1] or " ", text)


@lru_cache(maxsize=20_000)
def _folded(text: str) -> str:
    """With no regard for case or accents, and each character in the place that it had."""
    return text.lower() if text.isascii() else "".join(normalize(c)[:1] or c for c in text)


def _key_lines(text: str) -> dict[str, int]:
    """`tomllib` keeps no positions, so each line's key is read again, alone."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if found := _KEY.match(line):
            with suppress(DtengineError):  # the line is inside a long string
                (key,) = parse_toml(f"{found[1]} = 0", "")
                lines.setdefault(key, number)
    return lines

"""Questions, and among them the Life kata's, which need no expression.

`questions.json` is frozen with the format: a new phrase would change what stored tables mean.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from dtengine.feel import unquote
from dtengine.formats.common.document import RawColumn
from dtengine.formats.common.rows import QUOTED, masked
from dtengine.i18n import LANGUAGES
from dtengine.model import NEIGHBOURS, GridSpec, State
from dtengine.position import Position
from dtengine.text import normalize

KATA = GridSpec((State("dead", "."), State("alive", "*")))


def read_column(text: str, position: Position) -> RawColumn:
    """`Divisible by 4?  year % 4 = 0`, or either half alone."""
    end = masked(text).rfind("?") + 1
    question, expression = text[:end].strip(), text[end:].strip()
    if quoted := re.fullmatch(rf"({QUOTED})\s*\?", question):
        question = unquote(quoted[1])
    if not question and expression_for(expression):
        question, expression = f"{expression}?", ""
    return RawColumn(question, expression, _position(position, text[:end].strip(), expression))


def _position(position: Position, question: str, expression: str) -> Position:
    """That of the expression, or if there is none, of the question."""
    return position.after(question).find(expression) if expression else position.find(question)


def input_name(question: str) -> str:
    return " ".join(question.replace("¿", "").replace("?", "").split())


def expression_for(question: str) -> str | None:
    return next(filter(None, (_meaning(question, code) for code in LANGUAGES)), None)


def language_of(questions: Sequence[str]) -> str:
    """The language that the questions show, as far as the phrase list can tell."""
    if any("¿" in question for question in questions):
        return "es"
    return max(LANGUAGES, key=lambda code: sum(bool(_meaning(q, code)) for q in questions if q))


@cache
def _phrases() -> dict[str, Any]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_bytes()))


def _meaning(question: str, language: str) -> str | None:
    phrases, asked = _phrases()[language], normalize(input_name(question))
    for expression, pattern in phrases["states"].items():
        if re.fullmatch(pattern, asked):
            return str(expression)
    if not (framed := re.fullmatch(f"{phrases['before']}(.+?){phrases['after']}", asked)):
        return None
    digits = {
        word: str(n) for n, words in enumerate(phrases["numbers"]) for word in words.split("|")
    }
    for words in (framed[1].split(), [digits.get(word, word) for word in framed[1].split()]):
        counts = [word for word in words if word.isdecimal()]
        shape = " ".join("N" if word.isdecimal() else word for word in words)
        for sign, pattern in phrases["counts"].items():
            if re.fullmatch(pattern, shape):
                amount = f"({', '.join(counts)})" if sign == "in" else counts[0]
                return f"{NEIGHBOURS} {sign} {amount}"
    return None

"""Parses a feature file. It accepts the usual quirks of editors, and explains syntax errors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

from gherkin.dialect import DIALECTS
from gherkin.errors import CompositeParserException
from gherkin.parser import Parser

from dtengine import limits
from dtengine.bdd.phrases import Phrasebook
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion

Node = dict[str, Any]  # a part of the tree that Gherkin's parser makes

STEP_KEYWORDS = ("given", "when", "then", "and", "but")
HEADINGS = ("feature", "rule", "background", "scenario", "scenarioOutline", "examples")
CONTINUING = ("Conjunction", "Unknown")  # the keyword types of `And`, `But` and `*`
_LANGUAGE = re.compile(
    r"^[ \t]*#[ \t]*language[ \t]*:[ \t]*(\S+)[ \t]*$", re.MULTILINE | re.IGNORECASE
)
_QUOTED_OR_HARD_SPACE = re.compile('("[^"\n]*")|\N{NO-BREAK SPACE}')  # pasted from a web page
_PREAMBLE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")


@dataclass(frozen=True)
class FeatureFile:
    name: str
    lines: list[str]
    document: Node
    phrasebook: Phrasebook

    @property
    def feature(self) -> Node:
        return cast(Node, self.document["feature"])

    @property
    def language(self) -> str:
        return str(self.feature["language"])

    def parts(self, kind: str) -> list[Node]:
        """Every `scenario`, `background` or `rule`."""
        return list(_parts(self.feature, kind))


def line_of(node: Node) -> int:
    return int(node["location"]["line"])


def cells(row: Node) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def data_rows(step: Node) -> list[Node]:
    return list(step.get("dataTable", {}).get("rows", ()))


def step_texts(steps: list[Node]) -> Iterator[tuple[int, str]]:
    """The text of each step, of each cell under it and of its doc string, with the line."""
    for step in steps:
        yield line_of(step), step["text"]
        yield from ((line_of(row), cell) for row in data_rows(step) for cell in cells(row))
        if "docString" in step:
            yield line_of(step["docString"]), step["docString"]["content"]


def keywords(language: str, kinds: tuple[str, ...]) -> list[str]:
    dialect: dict[str, Any] = dict(DIALECTS[language])
    return [word.strip() for kind in kinds for word in dialect[kind] if word != "* "]


def read_feature(text: str, name: str, phrasebook: Phrasebook = Phrasebook()) -> FeatureFile:  # noqa: B008 (it is frozen)
    limits.FEATURE_LENGTH.enforce(len(text), Position(name), DtengineError)
    limits.FEATURE_LINES.enforce(text.count("\n"), Position(name), DtengineError)
    text = _QUOTED_OR_HARD_SPACE.sub(lambda found: found[1] or " ", text)
    text, language = _with_known_language(text, name)
    lines = text.split("\n")
    try:
        document: Node = dict(Parser().parse(text))
    except CompositeParserException as errors:
        line = min(errors.errors[0].location["line"], len(lines))
        message = _explain(str(errors.errors[0]), lines[line - 1].strip(), language)
        raise DtengineError(message, Position(name, line)) from None
    if not document.get("feature"):
        raise DtengineError(_("there is no scenario in this file"), Position(name))
    file = FeatureFile(name, lines, document, phrasebook)
    _make_names_unique(file.parts("scenario"))
    _continue_backgrounds(file.feature, None)
    return file


def _parts(node: Node, kind: str) -> Iterator[Node]:
    for child in node["children"]:
        if kind in child:
            yield child[kind]
        if "rule" in child:
            yield from _parts(child["rule"], kind)


def _with_known_language(text: str, name: str) -> tuple[str, str]:
    """Gherkin knows `pt`, but not `pt-BR`."""
    preamble = _PREAMBLE.match(text)
    found = _LANGUAGE.search(text, 0, preamble.end() if preamble else 0)
    if not found:
        return text, "en"
    code = found[1] if found[1] in DIALECTS else re.split("[-_]", found[1].lower())[0]
    if code not in DIALECTS:
        message = _("Gherkin has no language `{code}`; write en, pt or es", code=excerpt(found[1]))
        raise DtengineError(message, Position(name, text.count("\n", 0, found.start()) + 1))
    return f"{text[: found.start()]}# language: {code}{text[found.end() :]}", code


def _make_names_unique(scenarios: list[Node]) -> None:
    """pytest-bdd keeps scenarios by name, and would drop all but the last of each."""
    taken = set()
    for scenario in scenarios:
        while scenario["name"] in taken:
            scenario["name"] = f"{scenario['name']} ({line_of(scenario)})".strip()
        taken.add(scenario["name"])


def _continue_backgrounds(node: Node, before: str | None) -> None:
    """pytest-bdd needs a kind for the first step. `And` and `*` take the background's last."""
    for child in node["children"]:
        if "rule" in child:
            _continue_backgrounds(child["rule"], before)
            continue
        steps = (child.get("background") or child["scenario"])["steps"]
        if (
            steps
            and steps[0]["keywordType"] in CONTINUING
            and (before or steps[0]["keyword"] == "* ")
        ):
            steps[0]["keywordType"] = before or "Context"
        if "background" in child:
            kinds = (step["keywordType"] for step in reversed(steps))
            before = next((k for k in kinds if k not in CONTINUING), before)


def _explain(complaint: str, text: str, language: str) -> str:
    """Our message for the complaint of Gherkin's parser about this line of text."""
    if "inconsistent cell count" in complaint:
        return _(
            "this row has more or fewer cells than the first; each row starts and ends with `|`"
        )
    if "unexpected end of file" in complaint:
        return _("the file ends too soon: a doc string is not closed, or a tag has no scenario")
    if text.startswith("@"):
        return _("a tag is one word, on a line above a feature, a scenario or examples")
    heading = text.partition(":")[0]
    for code in (language, *LANGUAGES):
        if normalize(heading) in map(normalize, keywords(code, ("feature",))) and code != language:
            return _(
                "to write `{word}`, begin the file with `# language: {code}`",
                word=heading,
                code=code,
            )
        if heading in keywords(code, ("feature",)):
            return _("a file holds one feature, and it comes first")
    known = [*keywords(language, STEP_KEYWORDS), *(f"{w}:" for w in keywords(language, HEADINGS))]
    message = _("Gherkin cannot read `{text}` here", text=excerpt(text))
    word = f"{heading}:" if ":" in text.rstrip(":") else text.partition(" ")[0]
    return message if word in known else with_suggestion(message, word, known)

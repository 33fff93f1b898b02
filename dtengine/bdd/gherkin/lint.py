"""Finds features that Gherkin accepts, but that could pass without testing what they say."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from dtengine.bdd.gherkin.reader import (
    CONTINUING,
    HEADINGS,
    STEP_KEYWORDS,
    FeatureFile,
    Node,
    cells,
    keywords,
    line_of,
)
from dtengine.bdd.steps import KINDS, match_step
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.position import Position
from dtengine.text import excerpt, nearest, normalize, with_suggestion

Problem = tuple[int, str]  # a line and a message

_PLACEHOLDER = re.compile(r"<(\w[^<>\n]*)>")
_SCENARIO_HEADINGS = ("background", "scenario", "scenarioOutline")
_LONGEST_STEP = 200


def lint(file: FeatureFile) -> dict[int, Problem]:
    """The first problem of each scenario, by the scenario's line. Raises for the whole file."""
    problems = [*_scenarios_in_prose(file), *_bad_first_steps(file)]
    for background in file.parts("background"):
        problems += [*_steps_in_prose(file, background), *_unclosed_rows(file, background)]
    if not file.parts("scenario"):
        problems.append((line_of(file.feature), _("there is no scenario in this file")))
    if errors := [DtengineError(text, Position(file.name, line)) for line, text in problems[:10]]:
        errors[0].others = errors[1:]
        raise errors[0]
    checks = (_steps_in_prose, _no_then, _bad_examples, _unfilled, _unused_examples, _unclosed_rows)
    return {
        line_of(scenario): problem
        for scenario in file.parts("scenario")
        if (problem := next((p for check in checks for p in check(file, scenario)), None))
    }


def _prose(file: FeatureFile, node: Node) -> Iterator[tuple[int, str]]:
    """The lines under a heading that Gherkin reads as a description, with their numbers."""
    line = line_of(node)
    for text in filter(None, map(str.strip, node["description"].split("\n"))):
        line = next(n for n in range(line, len(file.lines)) if file.lines[n].strip() == text) + 1
        yield line, text


def _scenarios_in_prose(file: FeatureFile) -> Iterator[Problem]:
    """After a misspelt `Scenario:`, Gherkin reads all the steps as the feature's description."""
    language = file.language
    for node in (file.feature, *file.parts("rule")):
        lines = list(_prose(file, node))
        last_then = max((n for n, text in lines if _starts(text, language, ("then",))), default=0)
        for line, text in lines:
            if (
                (_starts(text, language, ("given", "when")) and line < last_then)
                or _starts(text, language, _SCENARIO_HEADINGS, ":")
                or _looks_like_step(text, language)
            ):
                message = _(
                    "`{text}` would be read as prose, and never run;"
                    " start a scenario with `{keyword}:`",
                    text=excerpt(text, 40),
                    keyword=keywords(language, ("scenario",))[-1],
                )
                yield line, message
                break


def _steps_in_prose(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Gherkin reads all that comes before a scenario's first step as its description."""
    for node in (scenario, *scenario.get("examples", ())):
        for line, text in _prose(file, node):
            if (
                text.startswith(("|", '"""'))
                or _starts(text, file.language, KINDS)
                or _starts(text, file.language, HEADINGS, ":")
                or _looks_like_step(text, file.language)
            ):
                message = _(
                    "`{text}` would be read as prose, and never run;"
                    " in this file a step starts with one of: {keywords}",
                    text=excerpt(text, 40),
                    keywords=", ".join(keywords(file.language, STEP_KEYWORDS)),
                )
                yield line, message
                break


def _starts(text: str, language: str, kinds: tuple[str, ...], ends: str = " :") -> bool:
    """Whether the line starts with such a keyword, in any letter case or likely language."""
    return normalize(text).replace(" :", ":").startswith(_prefixes(language, kinds, ends))


@cache
def _prefixes(language: str, kinds: tuple[str, ...], ends: str) -> tuple[str, ...]:
    words = (word for code in (language, *LANGUAGES) for word in keywords(code, kinds))
    return tuple(normalize(word) + end for word in words for end in ends)


def _looks_like_step(text: str, language: str) -> bool:
    """Whether the line is a `Given` or `When` step whose keyword is missing or misspelt."""
    if len(text) > _LONGEST_STEP:
        return False
    first, _space, rest = text.partition(" ")
    matches = [*match_step("given", text, language)] if '"' in text else []
    if nearest(first, keywords(language, ("given", "when", "and")), cutoff=0.65):
        matches += match_step("given", rest, language) + match_step("when", rest, language)
    return any("name" not in match.slots for match in matches)  # prose can match `{name} is ...`


def _bad_first_steps(file: FeatureFile) -> Iterator[Problem]:
    known = ", ".join(keywords(file.language, KINDS))
    message = _("the first step must start with one of: {keywords}", keywords=known)
    for node in (*file.parts("background"), *file.parts("scenario")):
        if node["steps"] and node["steps"][0]["keywordType"] in CONTINUING:
            yield next(_steps_in_prose(file, node), (line_of(node["steps"][0]), message))


def _no_then(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    if not scenario["steps"]:
        yield line_of(scenario), _("this scenario has no steps")
    elif not any(step["keywordType"] == "Outcome" for step in scenario["steps"]):
        then = keywords(file.language, ("then",))[0]
        yield (
            line_of(scenario),
            _("this scenario has no `{then}`, so it asserts nothing", then=then),
        )


def _bad_examples(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    if not scenario["examples"] and scenario["keyword"] in keywords(
        file.language, ("scenarioOutline",)
    ):
        yield line_of(scenario), _("this outline has no examples")
    for examples in scenario["examples"]:
        if not examples["tableBody"]:
            message = _("these examples need a row of names, and rows of values under it")
            yield line_of(examples), message
            continue
        names = cells(examples["tableHeader"])
        for name in (name for name in names if names.count(name) > 1):
            message = _("the examples have two columns named `{name}`", name=excerpt(name))
            yield line_of(examples["tableHeader"]), message


def _unfilled(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Placeholders that have no column in the examples."""
    headers = [cells(examples["tableHeader"]) for examples in scenario["examples"]]
    for line, text in _step_texts(scenario["steps"]):
        for name, names in product(_PLACEHOLDER.findall(text), headers):
            if name not in names:
                message = _("the examples have no column for `<{name}>`", name=excerpt(name))
                yield line, with_suggestion(message, name, names)


def _unused_examples(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Without a placeholder, every row of examples runs the same steps, and counts as a test."""
    steps = [step for node in (*file.parts("background"), scenario) for step in node["steps"]]
    texts = [text for _line, text in _step_texts(steps)]
    texts += [step["docString"]["content"] for step in steps if "docString" in step]
    if scenario["examples"] and not any("<" in text for text in texts):
        examples = scenario["examples"][0]
        message = _(
            "no step reads these examples; write `<{name}>` where a value belongs",
            name=excerpt("".join(cells(examples["tableHeader"])[:1])),
        )
        yield line_of(examples), message


def _unclosed_rows(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Gherkin drops what follows the last bar of a row. Only a comment may stand there."""
    rows = [row for step in scenario["steps"] for row in _data_rows(step)]
    for examples in scenario.get("examples", ()):
        rows += [examples["tableHeader"], *examples["tableBody"]]
    for line in map(line_of, rows):
        rest = file.lines[line - 1].rpartition("|")[2].strip()
        if rest and not (rest.startswith("#") and len(rest) > 1):
            yield line, _("`{text}` would be dropped: end the row with `|`", text=excerpt(rest))


def _step_texts(steps: list[Node]) -> Iterator[tuple[int, str]]:
    """The text of each step and of each cell in its data table, with the line."""
    for step in steps:
        yield line_of(step), step["text"]
        yield from ((line_of(row), cell) for row in _data_rows(step) for cell in cells(row))


def _data_rows(step: Node) -> list[Node]:
    return list(step.get("dataTable", {}).get("rows", ()))

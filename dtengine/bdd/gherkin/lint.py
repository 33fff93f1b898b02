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
    data_rows,
    keywords,
    line_of,
    step_texts,
)
from dtengine.bdd.steps import KINDS, match_step
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.position import Position
from dtengine.text import excerpt, nearest, normalize, with_suggestion

Problem = tuple[int, str]  # a line and a message

_PLACEHOLDER = re.compile(r"<(\w[^<>\n]*)>")
_PLACEHOLDER_IN_A_TABLE = re.compile(r"<([^\W\d]\w*)>")  # unlike the cells `<2 | >3`
_SCENARIO_HEADINGS = ("background", "scenario", "scenarioOutline")
_LONGEST_STEP = 200


def lint(file: FeatureFile) -> dict[int, Problem]:
    """The first problem of each scenario, by the scenario's line. Raises for the whole file."""
    problems = [*_scenarios_in_prose(file), *_bad_first_steps(file)]
    for background in file.parts("background"):
        checks = (_steps_in_prose, _unclosed_rows, _two_arguments)
        problems += (problem for check in checks for problem in check(file, background))
    if not file.parts("scenario"):
        problems.append((line_of(file.feature), _("there is no scenario in this file")))
    if errors := [DtengineError(text, Position(file.name, line)) for line, text in problems[:10]]:
        errors[0].others = errors[1:]
        raise errors[0]
    return {
        line_of(scenario): problem
        for scenario in file.parts("scenario")
        if (problem := next(_problems(file, scenario), None))
    }


def _problems(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    checks = (_steps_in_prose, _no_steps, _bad_examples, _unfilled, _unused_examples)
    for check in (*checks, _unclosed_rows, _two_arguments):
        yield from check(file, scenario)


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
                or _looks_like_step(text, file)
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
                or _looks_like_step(text, file)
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


def _looks_like_step(text: str, file: FeatureFile) -> bool:
    """Whether the line is a `Given` or `When` step whose keyword is missing or misspelt."""
    if len(text) > _LONGEST_STEP:
        return False
    (first, _space, rest), language = text.partition(" "), file.language
    if first == "*":  # a list in prose may well describe a cell, but hardly an action
        return bool(match_step("when", rest, language))
    matches = [*match_step("given", text, language)] if '"' in text else []
    if nearest(first, keywords(language, ("given", "when", "and")), cutoff=0.65):
        if file.phrasebook.find(rest):
            return True
        matches += match_step("given", rest, language) + match_step("when", rest, language)
    # Prose can match `{name} is {value}`, so for that the keyword must be nearly right.
    is_typo = nearest(first, keywords(language, ("given",)), cutoff=0.8)
    return any(is_typo or "name" not in match.slots for match in matches)


def _bad_first_steps(file: FeatureFile) -> Iterator[Problem]:
    known = ", ".join(keywords(file.language, KINDS))
    message = _("the first step must start with one of: {keywords}", keywords=known)
    for node in (*file.parts("background"), *file.parts("scenario")):
        if node["steps"] and node["steps"][0]["keywordType"] in CONTINUING:
            yield next(_steps_in_prose(file, node), (line_of(node["steps"][0]), message))


def _no_steps(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    if not scenario["steps"]:
        yield line_of(scenario), _("this scenario has no steps")


def _two_arguments(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    for step in scenario["steps"]:
        if "dataTable" in step and "docString" in step:
            yield line_of(step), _("a step reads a data table or a doc string, and not both")


def _bad_examples(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    is_outline = scenario["keyword"] in keywords(file.language, ("scenarioOutline",))
    if is_outline and not scenario["examples"]:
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
    doc_strings = {line_of(step["docString"]) for step in scenario["steps"] if "docString" in step}
    for line, text in step_texts(scenario["steps"]):
        if line in doc_strings and re.search("</|/>", text):  # XML or HTML
            continue
        pattern = _PLACEHOLDER_IN_A_TABLE if line in doc_strings else _PLACEHOLDER
        for name, names in product(pattern.findall(text), headers):
            if name not in names:
                message = _("the examples have no column for `<{name}>`", name=excerpt(name))
                yield line, with_suggestion(message, name, names)


def _unused_examples(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Without a placeholder, every row of examples runs the same steps, and counts as a test."""
    steps = [step for node in (*file.parts("background"), scenario) for step in node["steps"]]
    texts = [text for _line, text in step_texts(steps)]
    for examples in scenario["examples"]:
        names = cells(examples["tableHeader"])
        if not any(f"<{name}>" in text for name in names for text in texts):
            message = _(
                "no step reads these examples; write `<{name}>` where a value belongs",
                name=excerpt("".join(names[:1])),
            )
            yield line_of(examples), message


def _unclosed_rows(file: FeatureFile, scenario: Node) -> Iterator[Problem]:
    """Gherkin drops what follows the last bar of a row. Only a comment may stand there."""
    rows = [row for step in scenario["steps"] for row in data_rows(step)]
    for examples in scenario.get("examples", ()):
        rows += [examples["tableHeader"], *examples["tableBody"]]
    for line in map(line_of, rows):
        rest = file.lines[line - 1].rpartition("|")[2].strip()
        if rest and not (rest.startswith("#") and len(rest) > 1):
            yield line, _("`{text}` would be dropped: end the row with `|`", text=excerpt(rest))

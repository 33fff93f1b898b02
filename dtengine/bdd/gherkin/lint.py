"""The ways in which a feature can pass without meaning anything. Gherkin lets them all through."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from dtengine.bdd.gherkin.reader import (
    HEADINGS,
    STEP_KEYWORDS,
    FeatureFile,
    Node,
    cells,
    keywords,
    line_of,
)
from dtengine.bdd.steps import registry as library
from dtengine.errors import DtengineError
from dtengine.i18n import LANGUAGES, _
from dtengine.text import excerpt, nearest, normalize, with_suggestion

_PLACEHOLDER = re.compile(r"<(\w[^<>\n]*)>")
_SCENARIO = ("background", "scenario", "scenarioOutline")
_LONGEST_STEP = 200
_OPENING = ("Context", "Action", "Outcome")


class Vetted(NamedTuple):
    fault: DtengineError | None  # why the scenario cannot be trusted
    lines: dict[tuple[tuple[str, str], ...], int]  # for each row of its examples


def vet(file: FeatureFile) -> dict[int, Vetted]:
    """Each scenario, by its line. Raises if the file as a whole cannot be trusted."""
    faults = [*_lost_scenarios(file), *_unopened(file)]
    for background in file.parts("background"):
        faults += [*_lost_steps(file, background), *_lost_cells(file, background)]
    if not file.parts("scenario"):
        faults.append(file.fault(_("there is no scenario in this file"), line_of(file.feature)))
    if faults:
        faults[0].others = faults[1:10]
        raise faults[0]
    return {line_of(scenario): _vetted(file, scenario) for scenario in file.parts("scenario")}


def _vetted(file: FeatureFile, scenario: Node) -> Vetted:
    guards = (_lost_steps, _asserts_nothing, _bad_examples, _unfilled, _unread, _lost_cells)
    fault = next((fault for guard in guards for fault in guard(file, scenario)), None)
    return Vetted(fault, {tuple(row.items()): line for line, row in example_rows(scenario)})


def example_rows(scenario: Node) -> list[tuple[int, dict[str, str]]]:
    """Each row of an outline's examples, with its line."""
    return [
        (line_of(row), dict(zip(cells(examples["tableHeader"]), cells(row), strict=True)))
        for examples in scenario["examples"]
        for row in examples["tableBody"]
    ]


def _description(file: FeatureFile, node: Node) -> Iterator[tuple[int, str]]:
    """The lines under a heading that Gherkin took for prose."""
    line = line_of(node)
    for text in filter(None, map(str.strip, node["description"].split("\n"))):
        line = next(n for n in range(line, len(file.lines)) if file.lines[n].strip() == text) + 1
        yield line, text


def _lost_scenarios(file: FeatureFile) -> Iterator[DtengineError]:
    """Under a feature's heading, a misspelt `Scenario:` makes prose of all its steps."""
    language = file.feature["language"]
    for node in (file.feature, *file.parts("rule")):
        lines = list(_description(file, node))
        thens = [n for n, text in lines if _opens(text, language, ("then",))]
        for line, text in lines:
            starts_steps = _opens(text, language, ("given", "when")) and thens and thens[-1] > line
            if starts_steps or _opens(text, language, _SCENARIO, ":") or _is_step(text, language):
                message = _(
                    "`{text}` would be read as prose, and never run;"
                    " start a scenario with `{keyword}:`",
                    text=excerpt(text, 40),
                    keyword=keywords(language, ("scenario",))[-1],
                )
                yield file.fault(message, line)
                break


def _lost_steps(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    """Until its first step, whatever is under a scenario's heading is prose."""
    language = file.feature["language"]
    for node in (scenario, *scenario.get("examples", ())):
        for line, text in _description(file, node):
            if (
                text.startswith(("|", '"""'))
                or _opens(text, language, library.KINDS)
                or _opens(text, language, HEADINGS, ":")
                or _is_step(text, language)
            ):
                message = _(
                    "`{text}` would be read as prose, and never run;"
                    " in this file a step starts with one of: {keywords}",
                    text=excerpt(text, 40),
                    keywords=", ".join(keywords(language, STEP_KEYWORDS)),
                )
                yield file.fault(message, line)
                break


def _opens(text: str, language: str, kinds: tuple[str, ...], ends: str = " :") -> bool:
    """Whether the line starts with such a keyword, in any letter case or likely language."""
    return normalize(text).replace(" :", ":").startswith(_openings(language, kinds, ends))


@cache
def _openings(language: str, kinds: tuple[str, ...], ends: str) -> tuple[str, ...]:
    words = (word for code in (language, *LANGUAGES) for word in keywords(code, kinds))
    return tuple(normalize(word) + end for word in words for end in ends)


def _is_step(text: str, language: str) -> bool:
    """Whether the line would set a scenario up, if its keyword were there and spelt right."""
    if len(text) > _LONGEST_STEP:
        return False
    first, _space, rest = text.partition(" ")
    is_misspelt = nearest(first, keywords(language, ("given", "when", "and")), cutoff=0.65)
    meanings = [
        m
        for kind in ("given", "when")
        for m in library.meanings(kind, rest, language)
        if is_misspelt
    ]
    meanings += library.meanings("given", text, language) if '"' in text else []
    return any("name" not in each.arguments for each in meanings)  # any prose can have an `is`


def _unopened(file: FeatureFile) -> Iterator[DtengineError]:
    for node in (*file.parts("background"), *file.parts("scenario")):
        if node["steps"] and (first := node["steps"][0])["keywordType"] not in _OPENING:
            yield next(_lost_steps(file, node), None) or file.fault(
                _(
                    "the first step must start with one of: {keywords}",
                    keywords=", ".join(keywords(file.feature["language"], STEP_KEYWORDS[:3])),
                ),
                line_of(first),
            )


def _asserts_nothing(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    if not scenario["steps"]:
        yield file.fault(_("this scenario has no steps"), line_of(scenario))
    elif not any(step["keywordType"] == "Outcome" for step in scenario["steps"]):
        then = keywords(file.feature["language"], ("then",))[0]
        message = _("this scenario has no `{then}`, so it asserts nothing", then=then)
        yield file.fault(message, line_of(scenario))


def _bad_examples(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    for examples in scenario["examples"]:
        if not examples["tableBody"]:
            yield file.fault(
                _("these examples need a row of names, and rows of values under it"),
                line_of(examples),
            )
            continue
        names = cells(examples["tableHeader"])
        for name in (name for name in names if names.count(name) > 1):
            message = _("the examples have two columns named `{name}`", name=excerpt(name))
            yield file.fault(message, line_of(examples["tableHeader"]))


def _unfilled(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    headers = [cells(examples["tableHeader"]) for examples in scenario["examples"]]
    if not headers and scenario["keyword"] in keywords(
        file.feature["language"], ("scenarioOutline",)
    ):
        yield file.fault(_("this outline has no examples"), line_of(scenario))
    for step in scenario["steps"]:
        rows = step.get("dataTable", {}).get("rows", ())
        for line, text in [
            (line_of(step), step["text"]),
            *((line_of(r), c) for r in rows for c in cells(r)),
        ]:
            for name, names in product(_PLACEHOLDER.findall(text), headers):
                if name not in names:
                    message = _("the examples have no column for `<{name}>`", name=excerpt(name))
                    yield file.fault(with_suggestion(message, name, names), line)


def _unread(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    """With no placeholder, each row of examples passes for a case and runs the very same steps."""
    steps = [step for node in (*file.parts("background"), scenario) for step in node["steps"]]
    if any("<" in text for step in steps for text in _texts(step)):
        return
    for examples in scenario["examples"]:
        message = _(
            "no step reads these examples; write `<{name}>` where a value belongs",
            name=excerpt("".join(cells(examples["tableHeader"])[:1])),
        )
        yield file.fault(message, line_of(examples))


def _texts(step: Node) -> Iterator[str]:
    yield step["text"]
    yield step.get("docString", {}).get("content", "")
    yield from (cell for row in step.get("dataTable", {}).get("rows", ()) for cell in cells(row))


def _lost_cells(file: FeatureFile, scenario: Node) -> Iterator[DtengineError]:
    """Gherkin drops whatever follows a row's last bar. We let a comment stand there."""
    rows = [row for step in scenario["steps"] for row in step.get("dataTable", {}).get("rows", ())]
    for examples in scenario.get("examples", ()):
        rows += [examples["tableHeader"], *examples["tableBody"]]
    for row in rows:
        rest = file.lines[line_of(row) - 1].rpartition("|")[2].strip()
        if rest and not (rest.startswith("#") and len(rest) > 1):
            message = _("`{text}` would be dropped: end the row with `|`", text=excerpt(rest))
            yield file.fault(message, line_of(row))

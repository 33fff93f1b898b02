"""The scenarios of a feature as they run: each with its background, and one for each example."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dtengine.bdd.gherkin.reader import FeatureFile, Node, cells, data_rows, line_of, step_texts
from dtengine.bdd.support import Step, StepArgument

_KINDS = {"Context": "given", "Action": "when", "Outcome": "then"}


@dataclass(frozen=True)
class Scenario:
    name: str
    line: int  # of its row of examples, if it has one
    heading: int  # the line of `Scenario:`
    steps: Sequence[Step]
    tags: Sequence[str] = ()
    row: Mapping[str, str] = field(default_factory=dict)
    unread: Sequence[str] = ()  # the columns of `row` that no step reads

    @property
    def title(self) -> str:
        return f"{self.name} [{', '.join(self.row.values())}]".strip() if self.row else self.name

    @property
    def titles(self) -> str:
        """All the ways in which a user may know it."""
        return f"{self.title} | {filled(self.name, self.row)}"


def scenarios_in(file: FeatureFile) -> list[Scenario]:
    return list(_scenarios(file.feature, [], []))


def filled(text: str, row: Mapping[str, str]) -> str:
    """Only a column's name is a placeholder, so `n < <limit>` has one, and a value has none."""
    placeholders = "|".join(re.escape(f"<{name}>") for name in row)
    return re.sub(placeholders, lambda found: row[found[0][1:-1]], text) if row else text


def _scenarios(node: Node, background: list[Node], tags: list[str]) -> Iterator[Scenario]:
    tags = [*tags, *_tags(node)]
    for child in node["children"]:
        if "background" in child:
            background = [*background, *child["background"]["steps"]]
        elif "rule" in child:
            yield from _scenarios(child["rule"], background, tags)
        else:
            yield from _rows(child["scenario"], background, [*tags, *_tags(child["scenario"])])


def _rows(scenario: Node, background: list[Node], tags: list[str]) -> Iterator[Scenario]:
    name, heading, steps = scenario["name"], line_of(scenario), [*background, *scenario["steps"]]
    if not any(examples["tableBody"] for examples in scenario["examples"]):
        yield Scenario(name, heading, heading, [*_steps(steps, heading, {})], tags)
    text = "\n".join(text for _line, text in step_texts(steps))
    for examples in scenario["examples"]:
        for values in examples["tableBody"]:
            row = dict(zip(cells(examples["tableHeader"]), cells(values), strict=True))
            unread = [column for column in row if f"<{column}>" not in text]
            ready, every_tag = [*_steps(steps, heading, row)], [*tags, *_tags(examples)]
            yield Scenario(name, line_of(values), heading, ready, every_tag, row, unread)


def _steps(steps: list[Node], heading: int, row: Mapping[str, str]) -> Iterator[Step]:
    kind = ""
    for step in steps:
        keyword, line = step["keyword"].strip(), line_of(step)
        kind = "" if keyword == "*" else _KINDS.get(step["keywordType"], kind)
        used = {name: value for name, value in row.items() if f"<{name}>" in step["text"]}
        text = filled(step["text"], row)
        yield Step(kind, keyword, text, line, _argument(step, row), line < heading, used)


def _argument(step: Node, row: Mapping[str, str]) -> StepArgument | None:
    if "docString" in step:
        return filled(step["docString"]["content"], row)
    return [[filled(cell, row) for cell in cells(each)] for each in data_rows(step)] or None


def _tags(node: Node) -> list[str]:
    return [tag["name"].lstrip("@") for tag in node["tags"]]

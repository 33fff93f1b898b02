"""Writes a feature that covers a whole table, with a block of examples for each rule."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from dtengine import limits
from dtengine.analysis import SCALARS, Report
from dtengine.analysis.testgen import Case, Suite
from dtengine.bdd.gherkin.outlines import CellOutline, InputsOutline, Outline, data_table
from dtengine.bdd.phrases import read_toml
from dtengine.bdd.reports.coverage import OTHERWISE, deciding_rules
from dtengine.feel import kind_of, sort_key
from dtengine.text import printable


def feature_text(
    suite: Suite,
    report: Report | None,
    language: str,
    source: str | None,
    otherwise: str | None = None,
) -> str:
    """With no `source`, the feature names no table, and `test --table` must give it.

    With no `report`, it has no scenario about the table itself.
    """
    table, words = suite.table, read_toml(Path(__file__).with_suffix(".toml"))[language]
    blocks = [[f"{words['feature']}: {_one_line(table.name)}"]]
    if language != "en":
        blocks[0].insert(0, f"# language: {language}")
    if source:
        step = words["table"].format(source=source)
        step += " " + words["otherwise"].format(action=otherwise) if otherwise else ""
        blocks.append([f"  {words['background']}:", f"    {step}"])
    facts = [words[fact] for fact in ("complete", "consistent") if getattr(report, fact, None)]
    if report and facts and not any(code == "undecided" for code, _severity in report.counts):
        keywords = (words["then"], words["and"])
        steps = (f"    {keyword} {fact}" for keyword, fact in zip(keywords, facts, strict=False))
        blocks.append([f"  {words['scenario']}: {words['itself']}", *steps])
    outline = CellOutline(table, words) if table.grid else InputsOutline(table, words)
    for kind in words["titles"]:
        alike: dict[tuple[str, ...], list[Case]] = {}  # an outline's examples have the same columns
        for case in (case for case in suite.cases if outline.kind(case) == kind):
            alike.setdefault(tuple(case.given), []).append(case)
        for cases in alike.values():
            blocks += _blocks(outline, kind, cases)
    text = "\n\n".join("\n".join(block) for block in blocks) + "\n"
    limits.FEATURE_LENGTH.enforce(len(text), table.position)  # a longer one could not be run
    limits.FEATURE_LINES.enforce(text.count("\n"), table.position)
    return text


def _blocks(outline: Outline, kind: str, cases: list[Case]) -> Iterator[list[str]]:
    table, words = outline.table, outline.words
    steps = (f"    {step}" for step in outline.steps(kind, cases))
    yield [f"  {words['outline']}: {words['titles'][kind]}", *steps]

    def rows_of(case: Case) -> tuple[bool, tuple[int, ...]]:
        rows = deciding_rules(table, case.verdict)
        return rows in ((), (OTHERWISE,)), rows

    for (_is_last, rules), group in groupby(sorted(cases, key=rows_of), rows_of):
        rows = [outline.row(case) for case in sorted(group, key=_order)]
        lines = data_table([[*rows[0]], *dict.fromkeys(tuple(row.values()) for row in rows)])
        title = _title(outline, rules)
        yield [f"    {words['examples']}: {title}", *(f"      {line}" for line in lines)]


def _order(case: Case) -> list[tuple[str, object]]:
    return [(kind_of(v), sort_key(v) if kind_of(v) in SCALARS else "") for v in case.given.values()]


def _title(outline: Outline, rules: Sequence[int]) -> str:
    if not rules or rules[0] == OTHERWISE:
        return "otherwise" if rules else str(outline.words["no-row"])
    title = outline.words["rows" if rules[1:] else "row"].format(rows=", ".join(map(str, rules)))
    notes = dict.fromkeys(filter(None, (outline.table.rows[n - 1].note for n in rules)))
    return _one_line(f"{title} ({'; '.join(notes)})" if notes else title)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))

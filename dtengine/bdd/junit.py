"""A run as JUnit XML, which CI servers read."""

import re
from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dtengine.bdd.printing import coverage_text, failure_text, shortfall_text
from dtengine.bdd.results import Outcome, Run
from dtengine.text import printable


def junit_xml(run: Run) -> bytes:
    """One suite for each file. A file that was refused is an error, and all else a failure."""
    every = [*run.outcomes, *([] if run.is_covered else [_shortfall(run)])]
    root = Element("testsuites", _totals(every), name="dtengine")
    for file, group in groupby(every, key=lambda outcome: outcome.file):
        outcomes = list(group)
        suite = SubElement(root, "testsuite", _totals(outcomes), name=_text(file))
        suite.extend(map(_case, outcomes))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _shortfall(run: Run) -> Outcome:
    """Too little coverage fails the run, so the report must not be all green."""
    tables = tuple(map(coverage_text, run.coverage))
    return Outcome("coverage", None, "--fail-under", False, shortfall_text(run), tables)


def _totals(outcomes: Sequence[Outcome]) -> dict[str, str]:
    errors = sum(outcome.blame == "file" for outcome in outcomes)
    return {
        "tests": str(len(outcomes)),
        "failures": str(sum(not outcome.passed for outcome in outcomes) - errors),
        "errors": str(errors),
        "skipped": "0",
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }


def _case(outcome: Outcome) -> Element:
    file, line = _text(outcome.file), outcome.start or outcome.line or 1
    name = _text(outcome.name) or f"{file}:{line}"
    case = Element(
        "testcase",
        classname=file,
        name=name,
        file=file,
        line=str(line),
        time=f"{outcome.seconds:.3f}",
    )
    if not outcome.passed:
        tag = "error" if outcome.blame == "file" else "failure"
        SubElement(case, tag, message=_text(outcome.message)).text = _text(failure_text(outcome))
    return case


def _text(text: str) -> str:
    """XML cannot hold control characters, nor these two."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))

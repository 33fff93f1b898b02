"""Writes a run as JUnit XML, which CI servers read."""

import re
from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dtengine.bdd.reports.text import coverage_text, failure_text, shortfall_text
from dtengine.bdd.results import Run, ScenarioResult
from dtengine.text import printable


def junit_xml(run: Run) -> bytes:
    """One suite for each file. A refused file is an error, and any other fault a failure."""
    every = [*run.results, *([] if run.is_covered else [_shortfall(run)])]
    root = Element("testsuites", _totals(every), name="dtengine")
    for file, group in groupby(every, key=lambda result: result.file):
        results = list(group)
        suite = SubElement(root, "testsuite", _totals(results), name=_text(file))
        suite.extend(map(_case, results))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _shortfall(run: Run) -> ScenarioResult:
    """Too little coverage fails the run, so the report must not be all green."""
    tables = tuple(map(coverage_text, run.coverage))
    return ScenarioResult("coverage", None, "--fail-under", False, shortfall_text(run), tables)


def _totals(results: Sequence[ScenarioResult]) -> dict[str, str]:
    errors = sum(result.blame == "file" for result in results)
    return {
        "tests": str(len(results)),
        "failures": str(sum(not result.passed for result in results) - errors),
        "errors": str(errors),
        "skipped": "0",
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _case(result: ScenarioResult) -> Element:
    file, line = _text(result.file), result.start or result.line or 1
    name = _text(result.name) or f"{file}:{line}"
    case = Element("testcase", classname=file, name=name, file=file, line=str(line))
    case.set("time", f"{result.seconds:.3f}")
    if not result.passed:
        tag = "error" if result.blame == "file" else "failure"
        SubElement(case, tag, message=_text(result.message)).text = _text(failure_text(result))
    return case


def _text(text: str) -> str:
    """XML cannot hold control characters or these two code points."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))

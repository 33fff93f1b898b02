"""Writes a run as JUnit XML, which CI servers read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dtengine.bdd.reports.text import coverage_text, failure_text, shortfall_text
from dtengine.bdd.results import LeftOut, Run, ScenarioResult
from dtengine.text import printable

Case = ScenarioResult | LeftOut


def junit_xml(run: Run) -> bytes:
    """One suite for each file. A refused file is an error, and any other fault a failure."""
    every: list[Case] = [*run.results, *run.left_out]
    if not run.is_covered:
        every.append(_shortfall(run))
    root, by_file = Element("testsuites", _totals(every), name="dtengine"), defaultdict(list)
    for case in every:
        by_file[case.file].append(case)
    for file, cases in by_file.items():
        SubElement(root, "testsuite", _totals(cases), name=_text(file)).extend(map(_case, cases))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _shortfall(run: Run) -> ScenarioResult:
    """Too little coverage fails the run, so the report must not be all green."""
    tables = tuple(map(coverage_text, run.coverage))
    return ScenarioResult("coverage", None, "--fail-under", False, shortfall_text(run), tables)


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    results = [case for case in cases if isinstance(case, ScenarioResult)]
    errors = sum(result.blame == "file" for result in results)
    return {
        "tests": str(len(cases)),
        "failures": str(sum(not result.passed for result in results) - errors),
        "errors": str(errors),
        "skipped": str(len(cases) - len(results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _case(result: Case) -> Element:
    start = result.start if isinstance(result, ScenarioResult) else None
    file, line = _text(result.file), start or result.line or 1
    name = _text(result.name) or f"{file}:{line}"
    case = Element("testcase", classname=file, name=name, file=file, line=str(line))
    if isinstance(result, LeftOut):
        SubElement(case, "skipped")
        return case
    case.set("time", f"{result.seconds:.3f}")
    if not result.passed:
        tag = "error" if result.blame == "file" else "failure"
        SubElement(case, tag, message=_text(result.message)).text = _text(failure_text(result))
    return case


def _text(text: str) -> str:
    """XML cannot hold control characters or these two code points."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))

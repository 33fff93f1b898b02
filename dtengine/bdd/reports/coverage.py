"""Measures coverage. A rule or a case is covered when a `Then` step checks its result."""

from collections.abc import Iterable

from dtengine.analysis import Verdict
from dtengine.analysis.testgen import Assertion, Case, MutationCoverage, generate_cases
from dtengine.bdd.results import Coverage
from dtengine.errors import DtengineError
from dtengine.feel import hash_key
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report import example_text, rule_line
from dtengine.report.differences import verdict_text

_QUICK_CELLS = 600
OTHERWISE = 0  # stands for `otherwise` in a list of row numbers


def measure_coverage(
    table: Table, assertions: Iterable[Assertion], only_if_quick: bool = False
) -> Coverage:
    if only_if_quick and len(table.rows) * len(table.conditions) > _QUICK_CELLS:
        doubt = _("for a table this large, it is worked out only under --coverage")
        return Coverage(table.name, 0, 0, (), (), doubt)
    try:
        found = generate_cases(table)
    except DtengineError as error:
        return Coverage(table.name, 0, 0, (), (), doubt=error.message)
    tested = MutationCoverage(table, _merged(assertions))
    rules = {number for case in found.cases for number in deciding_rules(table, case.verdict)}
    covered = {number for each in tested.runs for number in deciding_rules(table, each.verdict)}
    return Coverage(
        table.name,
        rules=len(rules),
        cases=len(found.cases),
        uncovered_rules=tuple(_rule_text(table, number) for number in sorted(rules - covered)),
        uncovered_cases=tuple(_case_text(table, case) for case in found.uncovered(tested)),
        doubt="" if found.are_all else _("the table may have more cases than could be found"),
    )


def deciding_rules(table: Table, verdict: Verdict) -> tuple[int, ...]:
    is_otherwise = table.otherwise and not verdict.rules and verdict.fault in (None, "domain")
    return (OTHERWISE,) if is_otherwise else verdict.rules


def _merged(assertions: Iterable[Assertion]) -> Iterable[Assertion]:
    """Each input once, with all the outputs that any step checked."""
    found: dict[object, Assertion] = {}
    for inputs, outputs in assertions:
        key = hash_key(dict(inputs))
        found[key] = Assertion(inputs, outputs | found[key].outputs if key in found else outputs)
    return found.values()


def _rule_text(table: Table, number: int) -> str:
    if table.otherwise and number == OTHERWISE:
        return f"otherwise: {table.otherwise.text}"
    label, cells, tail = rule_line(table.rows[number - 1])
    between = " " if all(condition.is_yes_no for condition in table.conditions) else " | "
    return f"{label}: {between.join(cells)} {tail}"


def _case_text(table: Table, case: Case) -> str:
    return f"{example_text(table, case.given)}: {verdict_text(table, case.verdict)}"

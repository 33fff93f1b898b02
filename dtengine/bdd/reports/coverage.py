"""Which of a table's rules and cases a run's scenarios pin, in words."""

from collections.abc import Iterable

from dtengine.analysis.diff import Verdict
from dtengine.analysis.testgen import Assertion, Case, MutationCoverage, generate_cases
from dtengine.bdd.results import Coverage
from dtengine.errors import DtengineError
from dtengine.feel import hash_key
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report import example_text, rule_line
from dtengine.report.differences import verdict_text

QUICK_CELLS = 600
OTHERWISE = 0  # among row numbers


def coverage_of(table: Table, assertions: Iterable[Assertion], if_quick: bool = False) -> Coverage:
    if if_quick and len(table.rows) * len(table.conditions) > QUICK_CELLS:
        doubt = _("for a table this large, it is worked out only under --coverage")
        return Coverage(table.name, 0, 0, (), (), doubt)
    try:
        found = generate_cases(table)
    except DtengineError as error:
        return Coverage(table.name, 0, 0, (), (), doubt=error.message)
    placed = MutationCoverage(table, _merged(assertions))
    rules = {number for case in found.cases for number in deciding(table, case.verdict)}
    pinned = {number for each in placed.runs for number in deciding(table, each.verdict)}
    return Coverage(
        table.name,
        rules=len(rules),
        cases=len(found.cases),
        uncovered_rules=tuple(_rule_text(table, number) for number in sorted(rules - pinned)),
        uncovered_cases=tuple(_case_text(table, case) for case in found.uncovered(placed)),
        doubt="" if found.are_all else _("the table may have more cases than could be found"),
    )


def deciding(table: Table, verdict: Verdict) -> tuple[int, ...]:
    is_otherwise = table.otherwise and not verdict.rules and verdict.fault in (None, "domain")
    return (OTHERWISE,) if is_otherwise else verdict.rules


def _merged(assertions: Iterable[Assertion]) -> Iterable[Assertion]:
    """Each input once, with all the outputs that any step looked at."""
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
    return f"{example_text(table, case.inputs)}: {verdict_text(table, case.verdict)}"

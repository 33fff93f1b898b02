"""Checks that a pack can be played: its references are clean, and meet their stages' goals."""

from collections.abc import Iterable
from functools import cache

from dtengine.analysis import FaultyTableError
from dtengine.analysis.checks import check
from dtengine.analysis.rewrite import complete
from dtengine.dojo.packs import Pack, Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.submission import Submission
from dtengine.dojo.table_goals import TABLE_GOALS
from dtengine.errors import DtengineError
from dtengine.feel import Apply
from dtengine.feel.functions import VARYING
from dtengine.i18n import N_, _
from dtengine.model import Table


def require_clean(table: Table) -> None:
    report = check(table)
    if report.count("error"):
        raise FaultyTableError(_("a kata needs a table that is proved clean"), report)
    for node in table.nodes():
        if isinstance(node, Apply) and node.function in VARYING:
            text = N_("a kata cannot use `{name}`, since the right answer would keep changing")
            raise DtengineError(_(text, name=node.function), table.position)


@cache
def check_pack(pack: Pack) -> None:
    if pack.is_shipped:  # our tests check these, so a session need not wait for it
        return
    for name in pack.tables:
        require_clean(pack.reference_table(name))
    for stage in pack.stages:
        if problem := first_problem(pack, finished_table(pack, stage.table), [stage]):
            message = _(
                "the reference itself does not pass this stage: {problem}", problem=problem.message
            )
            raise DtengineError(message, stage.position)


def finished_table(pack: Pack, name: str) -> Table:
    """A reference need not list all its impossible rows."""
    reference = pack.reference_table(name)
    lists_them = any(stage.table == name for stage in pack.stages_with("impossible"))
    return complete(reference).table if lists_them else reference


def first_problem(pack: Pack, table: Table, stages: Iterable[Stage]) -> Problem | None:
    for stage in stages:
        submission = Submission(table, pack.reference_table(stage.table))
        for goal in (TABLE_GOALS[name] for name in stage.until if name in TABLE_GOALS):
            if problem := goal(submission, stage):
                return problem
    return None

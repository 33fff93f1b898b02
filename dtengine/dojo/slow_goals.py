"""The two goals that need a child process: the scenarios pass, and the code is right."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from dtengine.bdd import ScenarioResult, Settings
from dtengine.bdd.runner import files_under, is_feature, run_features
from dtengine.dojo.folder import Folder
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.submission import Submission, reference_table
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _
from dtengine.judge import Failure, NoAnswer, WrongGrid, WrongOutputs
from dtengine.judge.judge import Judge
from dtengine.judge.verdict_text import evidence, headline
from dtengine.model import decide
from dtengine.position import Position
from dtengine.report import draw, rule_line

_BUDGET = 1  # seconds for the inputs beyond the samples, since a room is waiting
_TOOL_FOLDERS = ("node_modules", "venv", "__pycache__")

Results = dict[tuple[str, str], Problem | None]  # by stage and goal


def run_scenarios(folder: Folder, stages: Sequence[Stage]) -> Results:
    settings = Settings(table=stages[0].table, coverage=False, folder=folder.path)
    try:
        features = sorted(filter(is_feature, files_under(folder.path)))
        owners = {p: _owner(folder, p) for p in features if is_source_file(p, folder.path)}
        paths = [str(p.relative_to(folder.path)) for p, owner in owners.items() if owner in stages]
        scenarios = run_features(paths, settings).results if paths else ()
    except DtengineError as error:
        return {(stage.name, "scenarios"): Problem.of(error) for stage in stages}
    results: Results = {}
    for stage in stages:
        own = [s for s in scenarios if owners.get(folder.path / s.file, stages[0]) is stage]
        results[stage.name, "scenarios"] = _first_failure(folder, stage, own)
    return results


def is_source_file(path: Path, folder: Path) -> bool:
    """False outside the folder, for an editor's temporary files, and for files that tools make."""
    if folder not in path.parents:
        return False
    names = path.relative_to(folder).parts
    return not any(name.startswith((".", "#")) or name in _TOOL_FOLDERS for name in names)


def _owner(folder: Folder, feature: Path) -> Stage:
    """A feature belongs to the last stage whose table it names."""
    stages = folder.pack.stages_with("scenarios")
    with suppress(DtengineError):  # the run will say what is wrong with it
        text = read_text(feature)
        return next((stage for stage in reversed(stages) if stage.table in text), stages[0])
    return stages[0]


def _first_failure(folder: Folder, stage: Stage, scenarios: list[ScenarioResult]) -> Problem | None:
    if not scenarios:
        return Problem(_("no scenario tests {table}", table=stage.table))
    for failed in (scenario for scenario in scenarios if not scenario.passed):
        where = Position(str(folder.path / failed.file), failed.line)
        advice = _("The table is proved right, so it is the scenario that must change.")
        return Problem(failed.message, where, failed.details, (advice,))
    return None


@cache
def _judge(reference: Path) -> Judge:
    return Judge(reference_table(reference), budget=_BUDGET)


def judge_code(folder: Folder, stage: Stage, submission: Submission | None) -> Problem | None:
    judge, solution = _judge(folder.pack.reference(stage.table)), folder.solution
    where = Position(str(folder.path / solution.file) if solution.file else str(solution))
    try:
        verdict = judge.verdict(solution)
    except DtengineError as error:
        return Problem(error.message, error.position)
    if not (failure := verdict.failure):
        return Problem(verdict.undecided, where, is_undecided=True) if verdict.undecided else None
    return Problem(
        headline(judge.table, failure),
        failure.error.position if isinstance(failure, NoAnswer) else where,
        tuple(evidence(judge.table, failure)),
        (*_broken_rule(failure, submission), *filter(None, [verdict.call])),
    )


def _broken_rule(failure: Failure, submission: Submission | None) -> list[str]:
    """The rule that the code breaks, as the group wrote it in its own table."""
    if submission and isinstance(failure, WrongGrid | WrongOutputs):
        table = submission.table
        if isinstance(failure, WrongOutputs):
            inputs = failure.given
        elif table.grid:  # the group may have its own names for the states
            inputs = failure.cell.inputs(table.grid)
        with suppress(DtengineError):
            if rows := [rule_line(table.rows[n - 1]) for n in decide(table, inputs).rules]:
                return [_("The code breaks this rule of yours:"), *draw(table, rows)]
    return []

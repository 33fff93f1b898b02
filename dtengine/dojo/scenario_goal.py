"""The goal that the folder's scenarios pass: on the tables, and then on the code too."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dtengine.bdd import Run, ScenarioResult, Settings
from dtengine.bdd.runner import files_under, is_feature, run_features
from dtengine.dojo.folder import Folder, is_source_file
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem, Results
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _
from dtengine.position import Position


def run_scenarios(folder: Folder, stages: Sequence[Stage], coded: Stage | None = None) -> Results:
    """With `coded`, they run on the group's code too, unless they are for another table."""
    own = [stage for stage in stages if coded and stage.table == coded.table]
    others = [stage for stage in stages if stage not in own]
    results = _run(folder, others, None) if others else {}
    return results | _run(folder, own, coded) if own else results


def _run(folder: Folder, stages: Sequence[Stage], coded: Stage | None) -> Results:
    code = replace(folder.solution, folder=Path()) if coded else None
    settings = Settings(stages[0].table, solution=code, coverage=False, folder=folder.path)
    try:
        features = sorted(filter(is_feature, files_under(folder.path)))
        owners = {p: _owner(folder, p) for p in features if is_source_file(p, folder.path)}
        paths = [str(p.relative_to(folder.path)) for p, owner in owners.items() if owner in stages]
        run = run_features(paths, settings) if paths else Run(())
    except DtengineError as error:
        if coded:
            problem = Problem(error.message, error.position)
            return {(coded.name, "code"): problem} | _run(folder, stages, None)
        return {(stage.name, "scenarios"): Problem.of(error) for stage in stages}
    message = _("this scenario is left out by its tag, and a dojo runs them all")
    scenarios = [*run.results, *(ScenarioResult(*each, False, message) for each in run.left_out)]
    results: Results = {}
    for stage in stages:
        own = [s for s in scenarios if owners.get(folder.path / s.file, stages[0]) is stage]
        results[stage.name, "scenarios"] = _on_the_table(folder, stage, own)
    if coded and (failed := next((each for each in scenarios if each.blame == "code"), None)):
        advice = _("The table passes this scenario, so it is the code that must change.")
        results[coded.name, "code"] = _problem(folder, failed, advice)
    return results


def _owner(folder: Folder, feature: Path) -> Stage:
    """A feature belongs to the last stage whose table it names."""
    stages = folder.pack.stages_with("scenarios")
    with suppress(DtengineError):  # the run will say what is wrong with it
        text = read_text(feature)
        return next((stage for stage in reversed(stages) if stage.table in text), stages[0])
    return stages[0]


def _on_the_table(folder: Folder, stage: Stage, scenarios: list[ScenarioResult]) -> Problem | None:
    if not scenarios:
        return Problem(_("no scenario tests {table}", table=stage.table))
    for failed in (each for each in scenarios if not each.passed and each.blame != "code"):
        advice = _("The table is proved right, so it is the scenario that must change.")
        return _problem(folder, failed, advice)
    return None


def _problem(folder: Folder, failed: ScenarioResult, advice: str) -> Problem:
    where = Position(str(folder.path / failed.file), failed.line)
    return Problem(failed.message, where, failed.details, (advice,))

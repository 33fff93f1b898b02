"""Grades a folder from its files alone: finds the first stage with a goal that is not met."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import lru_cache

from dtengine.dojo.folder import Folder
from dtengine.dojo.packs import Pack, Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.slow_goals import Results, judge_code, run_scenarios
from dtengine.dojo.submission import Submission, load_submission
from dtengine.dojo.table_goals import TABLE_GOALS
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import language


@dataclass(frozen=True)
class Grade:
    pack: Pack
    number: int  # of the stage, from 1
    problem: Problem | None
    is_final: bool  # if not, scenarios and code are still running
    checks: Mapping[str, bool | None] = field(default_factory=dict)  # None while one is running

    @property
    def stage(self) -> Stage:
        return self.pack.stages[self.number - 1]

    @property
    def is_green(self) -> bool:
        return self.is_final and not self.problem


def grade_folder(folder: Folder) -> Grade:
    grader = Grader(folder)
    return grader.grade(grader.run_slow_goals(), is_final=True)


class Grader:
    """Grades one save. It checks the tables at once. `run_slow_goals` may run in any thread."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.stages = folder, folder.pack.stages
        self.results: Results = {}
        self.tables: dict[str, Submission] = {}
        for stage, goal in self._goals():
            if goal in TABLE_GOALS:
                self.results[stage.name, goal] = self._check_table(stage, goal)
                if self.results[stage.name, goal]:
                    break

    def run_slow_goals(self) -> Results:
        """Runs the scenarios and the code at the same time."""
        first, *later = self.folder.pack.stages_with("scenarios")
        ready = [first, *filter(self._is_ready, later)]
        with ThreadPoolExecutor(1) as pool:
            scenarios = pool.submit(copy_context().run, run_scenarios, self.folder, ready)
            code: Results = {
                (stage.name, "code"): judge_code(self.folder, stage, self.tables.get(stage.table))
                for stage in self.folder.pack.stages_with("code")
            }
            return code | scenarios.result()

    def grade(self, slow_results: Results, is_final: bool) -> Grade:
        """Unless `is_final`, the results are from an earlier save, and only give the stage."""
        known = self.results | {key: p for key, p in slow_results.items() if is_final or not p}
        unmet = ((s, goal) for s, goal in self._goals() if known.get((s.name, goal), True))
        stage, goal = next(unmet, (self.stages[-1], ""))
        problem = known.get((stage.name, goal))
        problem = problem and problem.within(self.folder.path)
        failed = {kind for (_stage, kind), found in slow_results.items() if found}
        slow = {kind: kind not in failed if is_final else None for kind in ("scenarios", "code")}
        checks = {"table": goal not in TABLE_GOALS} | slow
        assert problem or not goal or not is_final, "a goal that was not tried is not met"
        return Grade(self.folder.pack, self.stages.index(stage) + 1, problem, is_final, checks)

    def _goals(self) -> Iterator[tuple[Stage, str]]:
        return ((stage, goal) for stage in self.stages for goal in stage.until)

    def _check_table(self, stage: Stage, goal: str) -> Problem | None:
        try:
            content = read_bytes(self.folder.path / stage.table)
            reference = self.folder.pack.reference(stage.table)
            self.tables[stage.table] = submission = load_submission(content, stage.table, reference)
            return _check_goal(goal, submission, stage, language())
        except DtengineError as error:
            return Problem.of(error)

    def _is_ready(self, stage: Stage) -> bool:
        """Whether the table has met the goals that come before the stage's scenarios."""
        before = stage.until[: stage.until.index("scenarios")]
        return not any(self.results.get((stage.name, g), True) for g in before if g in TABLE_GOALS)


@lru_cache(maxsize=64)
def _check_goal(goal: str, submission: Submission, stage: Stage, _language: str) -> Problem | None:
    """Cached, because most saves leave most tables as they were."""
    return TABLE_GOALS[goal](submission, stage)

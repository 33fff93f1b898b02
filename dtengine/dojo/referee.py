"""How far a folder has come, from its files alone: the first stage with a goal that is not met."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import lru_cache

from dtengine.dojo.attempt import Attempt, attempt_in
from dtengine.dojo.folder import Folder
from dtengine.dojo.goals import TABLE_GOALS
from dtengine.dojo.packs import Pack, Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.runs import Results, judge_code, run_scenarios
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import language

Light = bool | None  # None while it is not known


@dataclass(frozen=True)
class Standing:
    pack: Pack
    number: int  # of the stage, from 1
    problem: Problem | None
    is_final: bool  # if not, scenarios and code are still running
    lights: Mapping[str, Light] = field(default_factory=dict)  # table, scenarios, code

    @property
    def stage(self) -> Stage:
        return self.pack.stages[self.number - 1]

    @property
    def is_green(self) -> bool:
        return self.is_final and not self.problem


def standing_of(folder: Folder) -> Standing:
    review = Review(folder)
    return review.standing(review.run(), is_final=True)


class Review:
    """Of one save. The tables are checked at once; `run` does the slow part, in any thread."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.stages = folder, folder.pack.stages
        self.results: Results = {}
        self.tables: dict[str, Attempt] = {}
        for stage, goal in self._goals():
            if goal in TABLE_GOALS:
                self.results[stage.name, goal] = self._meet(stage, goal)
                if self.results[stage.name, goal]:
                    break

    def run(self) -> Results:
        with ThreadPoolExecutor(1) as pool:
            scenarios = pool.submit(copy_context().run, run_scenarios, self.folder, self._tested())
            return {**self._judged(), **scenarios.result()}

    def standing(self, ran: Results, is_final: bool) -> Standing:
        """Unless `is_final`, `ran` is of an earlier save: it gives the stage, but no verdict."""
        known = self.results | {key: p for key, p in ran.items() if is_final or not p}
        unmet = (pair for pair in self._goals() if known.get((pair[0].name, pair[1]), True))
        stage, goal = next(unmet, (self.stages[-1], ""))
        problem = known.get((stage.name, goal))
        problem = problem and problem.within(self.folder.path)
        lights = {"table": goal not in TABLE_GOALS} | {
            kind: not any(p for (_name, of), p in ran.items() if of == kind) if is_final else None
            for kind in ("scenarios", "code")
        }
        assert problem or not goal or not is_final, "a goal that was not tried is not met"
        return Standing(self.folder.pack, self.stages.index(stage) + 1, problem, is_final, lights)

    def _goals(self) -> Iterator[tuple[Stage, str]]:
        return ((stage, goal) for stage in self.stages for goal in stage.until)

    def _meet(self, stage: Stage, goal: str) -> Problem | None:
        try:
            content = read_bytes(self.folder.path / stage.table)
            reference = self.folder.pack.reference(stage.table)
            self.tables[stage.table] = attempt = attempt_in(content, stage.table, reference)
            return _met(goal, attempt, stage, language())
        except DtengineError as error:
            return Problem.of(error)

    def _tested(self) -> list[Stage]:
        """The first stage with scenarios, and any later one whose table is ready for them."""
        first, *later = (stage for stage in self.stages if "scenarios" in stage.until)
        return [first, *filter(self._is_ready, later)]

    def _is_ready(self, stage: Stage) -> bool:
        before = stage.until[: stage.until.index("scenarios")]
        return not any(self.results.get((stage.name, g), True) for g in before if g in TABLE_GOALS)

    def _judged(self) -> Results:
        return {
            (stage.name, "code"): judge_code(self.folder, stage, self.tables.get(stage.table))
            for stage in self.stages
            if "code" in stage.until
        }


@lru_cache(maxsize=64)
def _met(goal: str, attempt: Attempt, stage: Stage, _language: str) -> Problem | None:
    """Most saves leave most tables as they were."""
    return TABLE_GOALS[goal](attempt, stage)

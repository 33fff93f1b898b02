"""Grades a folder from its files alone: finds the first stage with a goal that is not met."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Event

from dtengine.dojo.code import commands
from dtengine.dojo.code_goal import judge_code
from dtengine.dojo.folder import Folder
from dtengine.dojo.packs import Pack, Stage
from dtengine.dojo.problem import Problem, Results
from dtengine.dojo.scenario_goal import run_scenarios
from dtengine.dojo.submission import Submission, load_submission
from dtengine.dojo.table_goals import TABLE_GOALS
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.i18n import _, language

_COMMAND_TIMEOUTS = 10  # the group's commands may take this many times the timeout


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
        self.cancelled = Event()  # set when a later save has replaced this one
        self.tables: dict[str, Submission] = {}
        for stage, goal in self._goals():
            if goal in TABLE_GOALS:
                self.results[stage.name, goal] = self._check_table(stage, goal)
                if self.results[stage.name, goal]:
                    break

    def run_slow_goals(self, on_tests: Callable[[], None] = lambda: None) -> Results:
        """The result of the group's tests goes into `results` at once, since they wait for it."""
        folder, coded = self.folder, self.folder.pack.code_stage

        def run_tests() -> None:
            if folder.tests:
                self.results[coded.name, "tests"] = built or self._run(folder.tests, False)
                on_tests()

        built = self._run(folder.build, True) if folder.build else None
        with ThreadPoolExecutor(1) as pool, self._cancelling_on_error():
            tests = pool.submit(copy_context().run, run_tests)
            if folder.solution.command:  # the tests may build it
                tests.result()
            code = built or judge_code(folder, coded, self.tables.get(coded.table))
            results: Results = {(coded.name, "code"): code}
            stages = folder.pack.stages_with("scenarios")
            if stages and not self.cancelled.is_set():
                ready = [stages[0], *filter(self._is_ready, stages[1:])]
                results |= run_scenarios(folder, ready, None if code else coded)
            tests.result()
        return results | {key: p for key, p in self.results.items() if key[1] == "tests"}

    def grade(self, slow_results: Results, is_final: bool) -> Grade:
        """Unless `is_final`, the results are from an earlier save, and only give the stage."""
        fresh = self.results | (slow_results if is_final else {})
        known = {key: None for key, problem in slow_results.items() if not problem} | fresh
        unmet = ((s, goal) for s, goal in self._goals() if known.get((s.name, goal), True))
        stage, goal = next(unmet, (self.stages[-1], ""))
        problem = known.get((stage.name, goal))
        assert problem or not goal or not is_final, "a goal that was not tried is not met"
        if problem and goal in ("tests", "code") and self.folder.tests:
            problem = _code_problem(
                known.get((stage.name, "tests")), known.get((stage.name, "code"))
            )
        checks: dict[str, bool | None] = {"table": goal not in TABLE_GOALS}
        for kind in dict.fromkeys(kind for _s, kind in self._goals() if kind not in TABLE_GOALS):
            found = [each for (_stage, other), each in fresh.items() if other == kind]
            checks[kind] = not any(found) if found else None
        problem = problem and problem.within(self.folder.path)
        return Grade(self.folder.pack, self.stages.index(stage) + 1, problem, is_final, checks)

    @contextmanager
    def _cancelling_on_error(self) -> Iterator[None]:
        """Ctrl-C must not wait for a test that hangs."""
        try:
            yield
        except BaseException:
            self.cancelled.set()
            raise

    def _goals(self) -> Iterator[tuple[Stage, str]]:
        for stage in self.stages:
            for goal in stage.until:
                yield from [(stage, "tests")] * (goal == "code" and bool(self.folder.tests))
                yield stage, goal

    def _run(self, command: str, is_build: bool) -> Problem | None:
        seconds = _COMMAND_TIMEOUTS * self.folder.solution.seconds
        return commands.run(command, self.folder.path, seconds, self.cancelled, is_build)

    def _check_table(self, stage: Stage, goal: str) -> Problem | None:
        try:
            content = read_bytes(self.folder.path / stage.table)
            reference = self.folder.pack.reference_table(stage.table)
            self.tables[stage.table] = submission = load_submission(content, stage.table, reference)
            return _check_goal(goal, submission, stage, language())
        except DtengineError as error:
            return Problem.of(error)

    def _is_ready(self, stage: Stage) -> bool:
        """Whether the table has met the goals that come before the stage's scenarios."""
        before = stage.until[: stage.until.index("scenarios")]
        return not any(self.results.get((stage.name, g), True) for g in before if g in TABLE_GOALS)


def _code_problem(tests: Problem | None, code: Problem | None) -> Problem | None:
    """The judge's case is shown only as the answer, so that the group can think of it first."""
    if tests and code:
        return tests._replace(answer=_as_answer(code), next_test=code.next_test)
    if not code or not code.next_test:
        return tests or code
    message = _("your tests pass, but the judge knows a case that the code gets wrong")
    return Problem(message, answer=_as_answer(code), next_test=code.next_test, tests_pass=True)


def _as_answer(problem: Problem) -> tuple[str, ...]:
    return problem.message, *problem.details, *problem.answer


@lru_cache(maxsize=64)
def _check_goal(goal: str, submission: Submission, stage: Stage, _language: str) -> Problem | None:
    """Cached, because most saves leave most tables as they were."""
    return TABLE_GOALS[goal](submission, stage)

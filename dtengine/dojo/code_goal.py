"""The goal that the judge passes the group's code. If it does not, it offers the next test."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from dtengine.dojo.code.templates import LANGUAGES, templates_for
from dtengine.dojo.folder import Folder, is_source_file
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.starter import source_code
from dtengine.dojo.submission import Submission
from dtengine.errors import DtengineError
from dtengine.files import read_text, walk
from dtengine.i18n import _
from dtengine.judge import Failure, NoAnswer, Verdict, WrongGrid, WrongOutputs
from dtengine.judge.cases import cases_of
from dtengine.judge.judge import Judge
from dtengine.judge.verdict_text import evidence, headline
from dtengine.model import Table, decide
from dtengine.position import Position
from dtengine.report import draw, example_text, rule_line

_BUDGET = 5  # seconds for trying every input, since a group is waiting


@cache
def _judge(reference: Table) -> Judge:
    return Judge(reference, budget=_BUDGET)


def judge_code(folder: Folder, stage: Stage, submission: Submission | None) -> Problem | None:
    judge, solution = _judge(folder.pack.reference_table(stage.table)), folder.solution
    where = Position(str(folder.path / solution.file) if solution.file else "")
    try:
        verdict = judge.verdict(solution)
    except DtengineError as error:
        return Problem(error.message, error.position)
    if not (failure := verdict.failure):
        return Problem(verdict.undecided, where, is_undecided=True) if verdict.undecided else None
    call = "" if solution.command and folder.tests else verdict.call
    return Problem(
        headline(judge.table, failure),
        failure.error.position if isinstance(failure, NoAnswer) else where,
        details=tuple(evidence(judge.table, failure)),
        answer=(*_broken_rule(failure, submission), *filter(None, [call])),
        next_test=_next_test(folder, judge.table, verdict) if folder.tests else (),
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


def _next_test(folder: Folder, table: Table, verdict: Verdict) -> tuple[str, ...]:
    """Empty if we do not know the group's language, or what its function should return."""
    failure, (language, files) = verdict.failure, _programming_language(folder)
    if not files:
        return ()
    source, taken = source_code(folder.pack, language, folder.tests), "".join(map(_text, files))
    # The starter's test gives dates as text, and the judge cannot see that in unfinished code.
    is_starter = source.has_times and folder.solution.function == source.templates.piece("function")
    call = "" if folder.solution.command or is_starter else verdict.call
    if isinstance(failure, WrongGrid) and verdict.expected is not None:
        title = example_text(table, failure.transition.inputs)
        return tuple(
            source.grid_test(failure.given, verdict.expected, title, call, taken).split("\n")
        )
    if isinstance(failure, WrongOutputs | NoAnswer) and isinstance(failure.given, dict):
        (case,) = cases_of(table).decided([failure.given])
        return tuple(source.plain_test(case, call, taken).split("\n"))
    return ()


def _programming_language(folder: Folder) -> tuple[str, list[Path]]:
    """That of the solution's file, or else the one in which the group has most files."""
    files = [p for p in walk(folder.path, lambda _error: None) if is_source_file(p, folder.path)]
    suffixes = {name: templates_for(name).pieces["suffixes"] for name in LANGUAGES}
    own = {name: [path for path in files if path.suffix in suffixes[name]] for name in LANGUAGES}
    named = Path(folder.solution.file).suffix
    language = max(LANGUAGES, key=lambda name: (named in suffixes[name], len(own[name])))
    return language, own[language]


def _text(path: Path) -> str:
    with suppress(DtengineError):
        return read_text(path)
    return ""

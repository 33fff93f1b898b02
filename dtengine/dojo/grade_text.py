"""A grade in words. The screen, `--once` and the log all use these."""

import textwrap
from collections.abc import Iterable
from enum import IntEnum

from dtengine.dojo.grading import Grade
from dtengine.dojo.problem import Problem
from dtengine.i18n import N_, _

_CHECKS = {
    "table": N_("table"),
    "scenarios": N_("scenarios"),
    "tests": N_("tests"),
    "code": N_("code"),
}
_MARKS = {True: "✔", False: "✘", None: "…"}


class Help(IntEnum):
    NONE = 0
    HINT = 1
    ANSWER = 2


def colour_word(grade: Grade) -> str:
    if grade.problem:
        return _("UNDECIDED") if grade.problem.is_undecided else _("RED")
    return _("GREEN") if grade.is_green else _("CHECKING")


def stage_line(grade: Grade) -> str:
    total = len(grade.pack.stages)
    if grade.is_green:
        return _("All {total} stages are done", total=total)
    title = grade.stage.text("title")
    return _("Stage {n} of {total}: {title}", n=grade.number, total=total, title=title)


def check_texts(grade: Grade) -> dict[str, bool | None]:
    return {f"{_MARKS[on]} {_(_CHECKS[name])}": on for name, on in grade.checks.items()}


def task_text(grade: Grade) -> str:
    if grade.is_green:
        return _("Refactor while it stays green, then hold the retrospective.")
    return grade.stage.text("task")


def hint_text(grade: Grade) -> str:
    hint = grade.stage.text("hint")
    return _("Hint: {hint}", hint=hint) if hint else _("This stage has no hint.")


def next_test_lines(problem: Problem) -> list[str]:
    return [_("The next test to write:"), *indented(problem.next_test)] if problem.next_test else []


def problem_line(problem: Problem) -> str:
    return ": ".join(filter(None, (str(problem.position), problem.message)))


def answer_lines(grade: Grade) -> list[str]:
    """The problem's answer, or else the stage's."""
    own = grade.problem.answer if grade.problem else ()
    lines = own or grade.stage.text("answer").splitlines()
    if not lines:
        return [_("There is no ready answer to this one.")]
    return [_("Answer:"), *indented(lines)]


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}".rstrip() for line in lines]


def grade_text(grade: Grade, help: Help = Help.NONE) -> str:
    """Plain text, for a CI log or a pipe."""
    blocks = [[f"{colour_word(grade)}  {stage_line(grade)}", "   ".join(check_texts(grade))]]
    problem = grade.problem
    if not (problem and problem.is_unreadable):  # else the stage is not known, nor is its task
        blocks.append(textwrap.wrap(task_text(grade), 78))
    if problem:
        blocks.append([problem_line(problem), *indented(problem.details)])
        blocks += [textwrap.wrap(hint_text(grade), 78), next_test_lines(problem)] * bool(help)
        blocks += [answer_lines(grade)] * (help is Help.ANSWER)
    return "\n\n".join(map("\n".join, filter(None, blocks)))

"""A standing in words: the same for the screen, for `--once` and for the log."""

import textwrap
from collections.abc import Iterable
from enum import IntEnum

from dtengine.dojo.problem import Problem
from dtengine.dojo.referee import Standing
from dtengine.i18n import N_, _

_LIGHTS = {"table": N_("table"), "scenarios": N_("scenarios"), "code": N_("code")}
_MARKS = {True: "✔", False: "✘", None: "…"}


class Help(IntEnum):
    NONE = 0
    HINT = 1
    ANSWER = 2


def colour_word(standing: Standing) -> str:
    if standing.problem:
        return _("UNDECIDED") if standing.problem.is_undecided else _("RED")
    return _("GREEN") if standing.is_green else _("CHECKING")


def stage_line(standing: Standing) -> str:
    total = len(standing.pack.stages)
    if standing.is_green:
        return _("All {total} stages are done", total=total)
    title = standing.stage.text("title")
    return _("Stage {n} of {total}: {title}", n=standing.number, total=total, title=title)


def light_texts(standing: Standing) -> dict[str, bool | None]:
    return {f"{_MARKS[on]} {_(_LIGHTS[name])}": on for name, on in standing.lights.items()}


def task_text(standing: Standing) -> str:
    if standing.is_green:
        return _("Refactor while it stays green, then hold the retrospective.")
    return standing.stage.text("task")


def hint_text(standing: Standing) -> str:
    return _("Hint: {hint}", hint=standing.stage.text("hint"))


def problem_line(problem: Problem) -> str:
    return ": ".join(filter(None, (str(problem.position), problem.message)))


def answer_lines(standing: Standing) -> list[str]:
    """The stage's own answer serves where none can be worked out for the problem."""
    worked_out = standing.problem.answer if standing.problem else ()
    lines = worked_out or standing.stage.text("answer").splitlines()
    return (
        [_("Answer:"), *indented(lines)] if lines else [_("There is no ready answer to this one.")]
    )


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}".rstrip() for line in lines]


def standing_text(standing: Standing, help: Help = Help.NONE) -> str:
    """Plain text, for a log of CI or a pipe."""
    blocks = [
        [f"{colour_word(standing)}  {stage_line(standing)}", "   ".join(light_texts(standing))],
        textwrap.wrap(task_text(standing), 78),
    ]
    if problem := standing.problem:
        blocks.append([problem_line(problem), *indented(problem.details)])
        blocks += [textwrap.wrap(hint_text(standing), 78), answer_lines(standing)][:help]
    return "\n\n".join(map("\n".join, blocks))

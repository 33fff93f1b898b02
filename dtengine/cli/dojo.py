from pathlib import Path

import click

from dtengine.cli.common.options import subcommand
from dtengine.cli.common.output import Status, echo, echo_err
from dtengine.cli.common.overwriting import protect
from dtengine.dojo import Turns
from dtengine.dojo.folder import LOG, SETTINGS, open_folder, stored_language
from dtengine.dojo.grade_text import Help, grade_text
from dtengine.dojo.grading import Grade, grade_folder
from dtengine.i18n import _, language, speak
from dtengine.judge.adapters import exit_on_signals


@subcommand("dojo", "", "tuesday --minutes 7 --people A,B,C", "--once --hint")
@click.argument("path", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--once", is_flag=True, help="Print the verdict and exit: 0 if it is green.")
@click.option("--hint", is_flag=True, help="Show the stage's hint.")
@click.option("--answer", is_flag=True, help="Show the hint, and the answer.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, 99),
    default=5,
    show_default=True,
    help="The length of a turn; 0 for no timer.",
)
@click.option("--people", default="", metavar="NAME,NAME...", help="Who takes turns, or how many.")
@exit_on_signals()
def command(
    path: Path, once: bool, hint: bool, answer: bool, minutes: float, people: str
) -> Status:
    """Run a session in a folder that `dtengine new` made.

    Keys: h for the hint and then the answer, n for the next turn, p to pause, q to quit.
    """
    speak(click.get_current_context().meta["lang"] or stored_language(path) or language())
    folder, help = open_folder(path), Help.ANSWER if answer else Help(hint)
    if once:
        echo(grade_text(grade := grade_folder(folder), help))
        return _status(grade)
    from dtengine.dojo.display import display
    from dtengine.dojo.session import Session

    names = (
        SETTINGS,
        *folder.pack.starter_files(),
        *folder.pack.tables,
        folder.solution.file,
        *folder.solution.command,
    )
    protect((path / name for name in names), path / LOG)
    session = Session(folder, Turns(_names(people), minutes * 60 if minutes > 0 else 0), help)
    try:
        display(session)
    finally:
        if not session.log_error:
            echo_err(_("The log for the retrospective is in {file}", file=session.log.path))
    if session.log_error:
        raise session.log_error
    return Status.OK


def _status(grade: Grade) -> Status:
    if grade.problem and grade.problem.is_undecided:
        return Status.UNDECIDED
    return Status.OK if grade.is_green else Status.FAULT


def _names(people: str) -> list[str]:
    if people.isdecimal() and len(people) < 4:
        return [str(number + 1) for number in range(int(people))]
    names = people.replace(";", ",").split("," if "," in people or ";" in people else None)
    return [" ".join(name.split()) for name in names if name.strip()]

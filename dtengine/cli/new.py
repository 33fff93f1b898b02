import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import click

from dtengine.cli.common.options import load_table, reading_options, subcommand
from dtengine.cli.common.output import echo, echo_err, write_output
from dtengine.dojo import Pack, derived, load_pack
from dtengine.dojo.code import LANGUAGES
from dtengine.dojo.pack_check import check_pack
from dtengine.dojo.pack_reader import no_such_kata, pack_folder
from dtengine.dojo.packs import STATEMENT
from dtengine.dojo.starter import create, pack_from_table, starter_files, untranslated
from dtengine.files import read_text
from dtengine.formats import shipped_tables
from dtengine.i18n import _, language
from dtengine.judge import shell


@subcommand(
    "new",
    "life tuesday",
    "life terca --lang pt --code javascript",
    "fizzbuzz monday --start code --code c",
    "our-table.dt next-week",
    "life --guide",
)
@click.argument("source", metavar="KATA")
@click.argument("folder", metavar="DIR", required=False, type=click.Path(path_type=Path))
@click.option(
    "--code",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="python",
    help="The programming language of the starter code.",
)
@click.option("--start", default="", metavar="STAGE", help="Fill in the stages before this one.")
@click.option("--guide", is_flag=True, help="Print the facilitator's guide, which has spoilers.")
@reading_options
def command(
    source: str, folder: Path | None, code: str, start: str, guide: bool, otherwise: str | None
) -> None:
    """Make the starter folder for a kata.

    KATA is one that `dtengine list` names, the folder of a pack, or any clean table.
    """
    with _open_pack(source, otherwise) as pack:
        if guide == bool(folder):
            raise click.UsageError(_("give either a folder to make, or --guide"))
        if folder:
            _make(pack, source, folder, starter_files(pack, code, start.lower()))
            return
        check_pack(pack)
        if (path := pack.guide()) and path.stem != language():
            echo_err(_("note: this guide is only in English"))
        write_output(read_text(path) if path else derived.guide(pack), None)


def _open_pack(source: str, otherwise: str | None) -> AbstractContextManager[Pack]:
    if pack_folder(source):
        return nullcontext(load_pack(source))
    is_word = source.replace("-", "").replace(" ", "").isalpha()
    if is_word and source.lower() not in shipped_tables() and not Path(source).exists():
        raise no_such_kata(source)
    return pack_from_table(load_table(source, otherwise))


def _make(pack: Pack, source: str, folder: Path, files: dict[str, str]) -> None:
    create(folder, files)
    if english := untranslated(pack):
        echo_err(_("note: these files are only in English: {files}", files=", ".join(english)))
    echo(f"{folder}: {', '.join(sorted(name for name in files if name[0] != '.'))}")
    if STATEMENT not in pack.starter_files():
        echo(_("First write the statement in {file}.", file=folder / STATEMENT))
    # The PowerShell that comes with Windows has no `&&`.
    form = "dtengine dojo {}" if os.name == "nt" else "cd {} && dtengine dojo"
    start = form.format(shell.join([str(folder)]))
    echo(_("Read README.md aloud, then start the session: {command}", command=start))
    guide = shell.join(["dtengine", "new", source, "--guide"])
    guide += "" if language() == "en" else f" --lang {language()}"
    echo(_("For the facilitator: {command}", command=guide))

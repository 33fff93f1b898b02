import shlex
from pathlib import Path

import click

from dtengine.cli.common.options import subcommand
from dtengine.cli.common.output import echo, echo_err, write_output
from dtengine.dojo import Pack, load_pack
from dtengine.dojo.starter import CODE_LANGUAGES, create, starter_files, untranslated
from dtengine.files import read_text
from dtengine.i18n import _, language


@subcommand("new", "life tuesday", "life terca --lang pt --code javascript", "life --guide")
@click.argument("kata", metavar="KATA")
@click.argument("folder", metavar="DIR", required=False, type=click.Path(path_type=Path))
@click.option(
    "--code",
    type=click.Choice(list(CODE_LANGUAGES), case_sensitive=False),
    default="python",
    help="The programming language of the starter code.",
)
@click.option("--guide", is_flag=True, help="Print the facilitator's guide, which has spoilers.")
def command(kata: str, folder: Path | None, code: str, guide: bool) -> None:
    """Make a folder in which a kata starts red. `dtengine list` names the katas."""
    pack = load_pack(kata)
    if guide == bool(folder):
        raise click.UsageError(_("give either a folder to make, or --guide"))
    if folder:
        _make(pack, folder, code)
        return
    if pack.guide().stem != language():
        echo_err(_("note: this guide is only in English"))
    write_output(read_text(pack.guide()), None)


def _make(pack: Pack, folder: Path, code: str) -> None:
    files = starter_files(pack, CODE_LANGUAGES[code])
    create(folder, files)
    if english := untranslated(pack):
        echo_err(_("note: these files are only in English: {files}", files=", ".join(english)))
    lang = "" if language() == "en" else f" --lang {language()}"
    echo(f"{folder}: {', '.join(sorted(files))}")
    start = f"cd {shlex.quote(str(folder))} && dtengine dojo{lang}"
    echo(_("Read README.md aloud, then start the session: {command}", command=start))
    echo(_("For the facilitator: {command}", command=f"dtengine new {pack.name} --guide{lang}"))

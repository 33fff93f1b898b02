"""Makes the folder in which a group starts a kata."""

import os
import textwrap
from pathlib import Path
from string import Template
from typing import NamedTuple

from dtengine.dojo.folder import SETTINGS
from dtengine.dojo.packs import Pack
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.formats import load
from dtengine.i18n import _, language
from dtengine.model import Table
from dtengine.position import Position

_TEMPLATES = Path(__file__).with_name("starters")


class CodeLanguage(NamedTuple):
    suffix: str
    comment: str
    solution: str  # as dojo.yaml names it


CODE_LANGUAGES = {
    "python": CodeLanguage("py", "#", "{file}:{function}"),
    "javascript": CodeLanguage("js", "//", "node {file}"),
    "ruby": CodeLanguage("rb", "#", "ruby {file}"),
}


def starter_files(pack: Pack, code: CodeLanguage) -> dict[str, str]:
    file = f"{pack.name.replace('-', '_')}.{code.suffix}"
    solution = code.solution.format(file=file, function=pack.function)
    return {
        **{name: read_text(path) for name, path in pack.starter_files().items()},
        file: _starter_code(pack, code),
        SETTINGS: f"format: 1\nkata: {pack.name}\nsolution: {solution}\n",
    }


def untranslated(pack: Pack) -> list[str]:
    return [name for name, path in pack.starter_files().items() if path.parent.name != language()]


def create(folder: Path, files: dict[str, str]) -> None:
    """Writes all of the files or none. It never overwrites a file."""
    if taken := ", ".join(name for name in files if os.path.lexists(folder / name)):
        message = _("nothing was written, since these are there already: {files}", files=taken)
        raise DtengineError(message, Position(str(folder)))
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with (folder / name).open("x", encoding="utf-8") as file:
                written.append(folder / name)
                file.write(content)
        written.clear()
    except OSError as error:
        message = _("cannot be written: {cause}", cause=error.strerror)
        raise DtengineError(message, Position(str(folder))) from None
    finally:
        for path in written:
            path.unlink()


def _starter_code(pack: Pack, code: CodeLanguage) -> str:
    def comment(text: str) -> str:
        margin = f"{code.comment} "
        return textwrap.fill(text, 80, initial_indent=margin, subsequent_indent=margin)

    table = load(pack.reference(pack.stages_with("code")[0].table))
    template = _TEMPLATES / f"{'grid' if table.grid else 'plain'}.{code.suffix}.txt"
    return Template(read_text(template)).substitute(
        about=comment(_task_comment(table)),
        plumbing=comment(_("The judge talks to the program through the lines below.")),
        function=pack.function,
        inputs=", ".join(table.inputs),
        arguments=", ".join(f'given["{name}"]' for name in table.inputs),
    )


def _task_comment(table: Table) -> str:
    if table.grid:
        return _(
            "The grid is a list of rows, with 1 for a live cell and 0 for a dead one. Return the"
            " next generation as a new grid of the same size."
        )
    outputs = ", ".join(f"{name} ({domain})" for name, domain in table.outputs.items())
    if len(table.outputs) == 1:
        return _("Return {outputs}.", outputs=outputs)
    return _("Return a list of these, in this order: {outputs}.", outputs=outputs)

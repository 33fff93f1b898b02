"""Opens the group's folder. Its `dojo.yaml` names the kata, the solution and the group's tests."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dtengine.dojo.pack_check import check_pack
from dtengine.dojo.pack_reader import load_pack
from dtengine.dojo.packs import Pack
from dtengine.dojo.yaml_nodes import Node, read_yaml
from dtengine.errors import DtengineError, located
from dtengine.i18n import LANGUAGES, _
from dtengine.judge import DEFAULT_TIMEOUT, Shape, Solution, shell
from dtengine.position import Position
from dtengine.text import nearest, with_guess

SETTINGS, LOG = "dojo.yaml", "dojo-log.md"
_REQUIRED = ("kata", "solution")
_KNOWN = (*_REQUIRED, "language", "start", "build", "tests", "shape", "timeout")
_TOOL_FOLDERS = ("node_modules", "venv", "vendor", "__pycache__", "build", "target")


@dataclass(frozen=True)
class Folder:
    path: Path
    pack: Pack
    solution: Solution
    build: str = ""  # commands for the shell
    tests: str = ""


def open_folder(path: Path) -> Folder:
    file = path / SETTINGS
    if not file.exists():
        raise DtengineError(_no_folder(path), Position(str(path)))
    root = read_yaml(file)
    settings = root.settings(_KNOWN)
    if missing := [name for name in _REQUIRED if name not in settings]:
        raise root.error(_("`{name}` is not set", name=missing[0]))
    texts = {name: node.text() for name, node in settings.items()}
    language = settings["language"].choice(LANGUAGES) if "language" in settings else ""
    with located(settings["kata"].position, DtengineError):
        pack = load_pack(texts["kata"], language, path)
    check_pack(pack)
    if "start" in settings:
        pack = pack.starting_at(settings["start"].choice([stage.name for stage in pack.stages]))
    shape = settings["shape"].choice([*Shape]) if "shape" in settings else None
    seconds = _seconds(settings.get("timeout"))
    with located(settings["solution"].position, DtengineError):
        solution = Solution.parse(texts["solution"], shape, seconds, path)
    return Folder(path, pack, solution, texts.get("build", ""), texts.get("tests", ""))


def stored_language(path: Path) -> str | None:
    """It is needed before the folder is opened, since errors are in that language too."""
    with suppress(DtengineError, KeyError):
        return read_yaml(path / SETTINGS).entries()["language"].choice(LANGUAGES)
    return None


def is_source_file(path: Path, folder: Path) -> bool:
    """False outside the folder, for an editor's temporary files, and for files that tools make."""
    if folder not in path.parents:
        return False
    names = path.relative_to(folder).parts
    return not any(name.startswith((".", "#")) or name in _TOOL_FOLDERS for name in names)


def _no_folder(path: Path) -> str:
    """Suggests a dojo's folder inside this one, or beside it if this one is not there."""
    message = _("there is no {file} here; `dtengine new KATA DIR` makes a folder", file=SETTINGS)
    around = path if path.exists() else path.parent
    names = [file.parent.name for file in around.glob(f"*/{SETTINGS}")]
    if guess := names[0] if len(names) == 1 else nearest(path.name, names):
        command = shell.join(["dtengine", "dojo", str(around / guess)])
        return with_guess(message, command)
    return message


def _seconds(given: Node | None) -> float:
    if given is None:
        return DEFAULT_TIMEOUT
    if not (given.text().replace(".", "", 1).isdecimal() and 0 < float(given.text()) <= 3600):
        raise given.error(_("the timeout must be a number of seconds, up to 3600"))
    return float(given.text())

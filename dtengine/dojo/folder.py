"""Opens the group's folder. Its `dojo.yaml` names the kata and the solution."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from dtengine.dojo.packs import Pack, load_pack
from dtengine.errors import DtengineError, located
from dtengine.files import read_text
from dtengine.formats.common import Text, check_version
from dtengine.i18n import N_, _
from dtengine.judge import DEFAULT_TIMEOUT, Shape, Solution
from dtengine.position import Position
from dtengine.text import with_suggestion

SETTINGS, LOG = "dojo.yaml", "dojo-log.md"
_REQUIRED = ("kata", "solution")
_KNOWN = (*_REQUIRED, "format", "shape", "timeout")


@dataclass(frozen=True)
class Folder:
    path: Path
    pack: Pack
    solution: Solution


def open_folder(path: Path) -> Folder:
    file = path / SETTINGS
    if not file.exists():
        message = N_("there is no {file} here; `dtengine new KATA DIR` makes a folder")
        raise DtengineError(_(message, file=SETTINGS), Position(str(path)))
    settings = _settings(file)
    with located(settings["kata"].position, DtengineError):
        pack = load_pack(settings["kata"].text)
    shape, seconds = _shape(settings.get("shape")), _seconds(settings.get("timeout"))
    with located(settings["solution"].position, DtengineError):
        return Folder(path, pack, Solution.parse(settings["solution"].text, shape, seconds, path))


def _settings(file: Path) -> dict[str, Text]:
    settings: dict[str, Text] = {}
    for name, value in _entries(file):
        if name in settings:
            raise DtengineError(_("`{name}` is declared twice", name=name), value.position)
        settings[name] = value
    check_version(settings.get("format"))
    if unknown := [name for name in settings if name not in _KNOWN]:
        message = _("there is no setting `{name}`", name=(name := unknown[0]))
        raise DtengineError(with_suggestion(message, name, _KNOWN), settings[name].position)
    if missing := [name for name in _REQUIRED if name not in settings]:
        raise DtengineError(_("`{name}` is not set", name=missing[0]), Position(str(file)))
    return settings


def _entries(file: Path) -> list[tuple[str, Text]]:
    message = _("write each setting on a line, as `name: value`")
    try:
        root = yaml.compose(read_text(file), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise DtengineError(message, Position(str(file), mark and mark.line + 1)) from None
    pairs: list[Any] = root.value if isinstance(root, yaml.MappingNode) else [(root, None)]
    if not all(isinstance(node, yaml.ScalarNode) for pair in pairs for node in pair):
        raise DtengineError(message, Position(str(file)))
    return [(k.value, Text(v.value, Position(str(file), k.start_mark.line + 1))) for k, v in pairs]


def _shape(given: Text | None) -> str | None:
    if given and given.text not in list(Shape):
        message = _("the shape must be one of {shapes}", shapes=", ".join(Shape))
        raise DtengineError(message, given.position)
    return given.text if given else None


def _seconds(given: Text | None) -> float:
    if given is None:
        return DEFAULT_TIMEOUT
    if not (given.text.replace(".", "", 1).isdecimal() and 0 < float(given.text) <= 3600):
        message = _("the timeout must be a number of seconds, up to 3600")
        raise DtengineError(message, given.position)
    return float(given.text)

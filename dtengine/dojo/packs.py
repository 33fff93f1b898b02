"""Reads kata packs. A pack is a folder of data, which docs/dojo.md describes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dtengine.errors import DtengineError
from dtengine.i18n import _, language
from dtengine.text import normalize, with_suggestion

KATAS = Path(__file__).with_name("katas")

Translations = Mapping[str, str]  # one text, by language


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    table: str  # the group's file; the pack's reference has the same name
    until: tuple[str, ...]  # the goals that end it
    texts: Mapping[str, Translations]  # title, task, hint, and perhaps answer
    most_rows: int = 0  # for the goal `small`

    def text(self, part: str) -> str:
        translations = self.texts.get(part, {})
        return translations.get(language(), "").replace("{table}", self.table).strip()


@dataclass(frozen=True)
class Pack:
    name: str
    titles: Translations
    function: str  # the name that the starter code defines
    stages: tuple[Stage, ...]

    @property
    def title(self) -> str:
        return self.titles[language()]

    def stages_with(self, goal: str) -> list[Stage]:
        return [stage for stage in self.stages if goal in stage.until]

    def reference(self, table: str) -> Path:
        return KATAS / self.name / "reference" / table

    def starter_files(self) -> dict[str, Path]:
        """By name. The English file is used where the current language has none."""
        folders = (KATAS / self.name / code for code in ("en", language()))
        return {path.name: path for folder in folders for path in sorted(folder.glob("*.*"))}

    def guide(self) -> Path:
        guides = (KATAS / self.name / "guide" / f"{code}.md" for code in (language(), "en"))
        return next(path for path in guides if path.exists())


def katas() -> dict[str, str]:
    """Each kata's name, and its title in the current language."""
    return {name: load_pack(name).title for name in _names()}


@cache
def load_pack(wanted: str) -> Pack:
    name = normalize(wanted).replace("_", "-").replace(" ", "-")
    if name not in (names := _names()):
        message = _("there is no kata `{name}` among {katas}", name=wanted, katas=", ".join(names))
        raise DtengineError(with_suggestion(message, name, names))
    data = _data(KATAS / name / "kata.yaml")
    stages = tuple(_stage(name, own) for own in data["stages"])
    return Pack(name, data["title"], data["function"], stages)


def _stage(kata: str, own: dict[str, Any]) -> Stage:
    """A stage inherits from the stage of the same name in `stages.yaml`."""
    data = _data(KATAS / "stages.yaml").get(own["name"], {}) | own
    texts = {part: data[part] for part in ("title", "task", "hint", "answer") if part in data}
    table = data.get("table", f"{kata}.dt")
    return Stage(data["name"], table, tuple(data["until"]), texts, data.get("most_rows", 0))


def _names() -> list[str]:
    return sorted(path.parent.name for path in KATAS.glob("*/kata.yaml"))


@cache
def _data(path: Path) -> dict[str, Any]:
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    return dict(yaml.load(path.read_bytes(), loader))

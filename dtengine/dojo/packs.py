"""A kata's pack. It is a folder of data, which docs/dojo.md describes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from dtengine.dojo.references import load_reference
from dtengine.files import read_text
from dtengine.formats import by_suffix
from dtengine.i18n import language
from dtengine.model import Table
from dtengine.position import NOWHERE, Position

KATAS = Path(__file__).with_name("katas")
SETTINGS, STATEMENT = "kata.yaml", "README.md"
GOALS = ("questions", "rules", "whiteboard", "impossible", "equal", "small", "scenarios", "code")

Translations = Mapping[str, str]  # one text, by language


def translated(texts: Translations) -> str:
    return (texts.get(language()) or texts.get("en") or next(iter(texts.values()), "")).strip()


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    table: str  # the group's file; the pack's reference has the same name
    until: tuple[str, ...]  # the goals that end it
    texts: Mapping[str, Translations]  # title, task, hint, and perhaps answer
    most_rows: int = 0  # for the goal `small`
    position: Position = NOWHERE

    def text(self, part: str) -> str:
        return translated(self.texts.get(part, {})).replace("{table}", self.table)


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    folder: Path
    language: str  # of its files, since a reference may have its own names in each
    titles: Translations
    function: str  # the name that the starter code defines
    stages: tuple[Stage, ...] = ()
    lessons: Translations | None = None

    @property
    def title(self) -> str:
        """Unless the pack gives one, it is the statement's heading."""
        page = None if self.titles else self.starter_files().get(STATEMENT)
        heading = page and re.search(r"^# +(.+)", read_text(page), re.MULTILINE)
        return heading[1].strip() if heading else translated(self.titles) or self.name

    @property
    def is_shipped(self) -> bool:
        return self.folder.parent == KATAS

    @property
    def tables(self) -> list[str]:
        return [*dict.fromkeys(stage.table for stage in self.stages)]

    @property
    def code_stage(self) -> Stage:
        (stage,) = self.stages_with("code")
        return stage

    def stages_with(self, goal: str) -> list[Stage]:
        return [stage for stage in self.stages if goal in stage.until]

    @cache  # noqa: B019 (packs last as long as the program)
    def references(self) -> dict[str, Path]:
        """By the name of the group's file, which is dojo text whatever the reference's format."""
        folders = (
            self.folder,
            self.folder / "reference",
            self.folder / "reference" / self.language,
        )
        files = (path for folder in folders for path in sorted(folder.glob("[!.]*.*")))
        tables = [p for p in files if p.name not in (SETTINGS, STATEMENT) and by_suffix(p.name)]
        tables = [path for path in tables if path.suffix not in (".md", ".txt")] or tables  # notes
        return {f"{path.stem}.dt": path for path in tables}

    def reference(self, table: str) -> Path:
        return self.references()[table]

    def reference_table(self, table: str) -> Table:
        return load_reference(self.reference(table))

    def starter_files(self) -> dict[str, Path]:
        """Those that the pack has itself. The English one is used where its language has none."""
        folders = (self.folder / code for code in ("en", self.language))
        files = (
            *self.folder.glob(STATEMENT),
            *self.folder.glob("*.feature"),
            *(p for f in folders for p in sorted(f.glob("*.*"))),
        )
        return {path.name: path for path in files if path.is_file() and path.name[0] != "."}

    def guide(self) -> Path | None:
        guides = (self.folder / "guide" / f"{code}.md" for code in (self.language, "en"))
        return next((path for path in guides if path.exists()), None)

    @cache  # noqa: B019
    def starting_at(self, name: str) -> "Pack":
        """Code cannot be filled in, so its stage comes last if it came before this one."""
        done = self.stages[: [stage.name for stage in self.stages].index(name)]
        stages = sorted(self.stages, key=lambda stage: stage in done and "code" in stage.until)
        return replace(self, stages=tuple(stages))

"""Finds a pack, and reads its `kata.yaml`. What that leaves out comes from the reference table."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from dtengine.dojo.packs import GOALS, KATAS, SETTINGS, Pack, Stage, Translations
from dtengine.dojo.references import given_columns, has_free_questions
from dtengine.dojo.yaml_nodes import Node, read_yaml
from dtengine.errors import DtengineError
from dtengine.feel import Kind
from dtengine.i18n import LANGUAGES, _, language
from dtengine.model import Table
from dtengine.position import Position
from dtengine.text import normalize, with_suggestion

_TEXTS = ("title", "task", "hint", "answer")
_PACK_KEYS = ("name", "title", "lesson", "function", "hints", "stages")
_STAGE_KEYS = ("name", "table", "until", "most_rows", *_TEXTS)


def katas() -> dict[str, str]:
    """Each shipped kata's name, and its title in the current language."""
    return {name: load_pack(name).title for name in _shipped()}


def pack_folder(source: str, start: Path = Path()) -> Path | None:
    """A shipped kata's name comes before a folder of that name, which is written `./name`."""
    name = normalize(source).replace("_", "-").replace(" ", "-")
    if name in _shipped():
        return KATAS / name
    return start / source if source and os.path.isdir(start / source) else None


def load_pack(source: str, code: str = "", start: Path = Path()) -> Pack:
    """`code` is the language of its files; by default the current one."""
    if folder := pack_folder(source, start):
        return _read(folder, folder.resolve(), _changed(folder), code or language())
    raise no_such_kata(source)


def no_such_kata(source: str) -> DtengineError:
    names = _shipped()
    message = _("there is no kata `{name}` among {katas}", name=source, katas=", ".join(names))
    return DtengineError(with_suggestion(message, source, names))


def _shipped() -> list[str]:
    return sorted(path.name for path in KATAS.iterdir() if path.is_dir())


def _changed(folder: Path) -> tuple[int, ...]:
    files = (*folder.glob("*.*"), *folder.glob("reference/**/*.*"))
    return tuple(path.stat().st_mtime_ns for path in files if path.exists())


@cache
def _read(folder: Path, whole_path: Path, _changed: tuple[int, ...], code: str) -> Pack:
    file = folder / SETTINGS
    root = read_yaml(file) if file.exists() else Node(None, Position(str(folder)))
    data = root.settings(_PACK_KEYS) if root.node else {}
    name = data["name"].text() if "name" in data else whole_path.name
    titles, lessons = (
        _translations(data[key]) if key in data else {} for key in ("title", "lesson")
    )
    pack = Pack(name, folder, code, titles, "", lessons=lessons)
    tables = [*pack.references()]
    if not tables or (tables[1:] and f"{name}.dt" not in tables and "stages" not in data):
        message = _(
            "a pack needs one table, in its folder or in `reference/`; this has {n}", n=len(tables)
        )
        raise root.error(message)
    main = f"{name}.dt" if f"{name}.dt" in tables else tables[0]
    reference = pack.reference_table(main)
    listed = data["stages"].items() if "stages" in data else _usual_stages(reference, root)
    stages = [_stage(node, pack, main) for node in listed]
    hints = data["hints"].entries([stage.name for stage in stages]) if "hints" in data else {}
    stages = [
        replace(s, texts={**s.texts, "hint": _translations(hints[s.name])})
        if s.name in hints
        else s
        for s in stages
    ]
    _check_stages(stages, data.get("stages", root))
    usual = "next_generation" if reference.grid else Path(main).stem
    function = data["function"].text() if "function" in data else usual
    return replace(pack, function=function, stages=tuple(stages))


def _usual_stages(table: Table, root: Node) -> list[Node]:
    names = ["questions"] * (given_columns(table) < len(table.conditions)) + ["rules"]
    names += ["impossible"] * bool(table.impossible and not has_free_questions(table)) + ["code"]
    return [Node(yaml.ScalarNode("", name), root.position) for name in names]


def _stage(node: Node, pack: Pack, main: str) -> Stage:
    """It inherits from the stage of the same name in `stages.yaml`. Its name alone will do."""
    own = {"name": node} if isinstance(node.node, yaml.ScalarNode) else node.entries(_STAGE_KEYS)
    if "name" not in own:
        raise node.error(_("`{name}` is not set", name="name"))
    name = own["name"].text()
    table = own["table"].choice(pack.references()) if "table" in own else main
    columns = pack.reference_table(table).conditions
    has_tests = any(column.kind is not Kind.BOOLEAN for column in columns)
    shared = (_shared().get(each, {}) for each in (name, f"{name} with tests" * has_tests))
    data = {key: value for each in (*shared, own) for key, value in each.items()}
    for key in ("until", "title", "task"):
        if key not in data:
            message = _("`{name}` is not set", name=key)
            raise node.error(with_suggestion(message, name, _shared()))
    until = tuple(goal.choice(GOALS) for goal in data["until"].items())
    most_rows = data["most_rows"].text() if "most_rows" in data else "0"
    if not most_rows.isdecimal() or ("small" in until) != (most_rows != "0") or len(most_rows) > 9:
        message = _("the goal `small` and a number in `most_rows` need each other")
        raise data.get("most_rows", node).error(message)
    texts = {part: _translations(data[part]) for part in _TEXTS if part in data}
    return Stage(name, table, until, texts, int(most_rows), node.position)


def _check_stages(stages: list[Stage], node: Node) -> None:
    """The other goals go by samples, so only `equal` can end the work on a table."""
    for at, stage in enumerate(stages):
        if any(each.name == stage.name for each in stages[:at]):
            raise DtengineError(_("`{name}` is declared twice", name=stage.name), stage.position)
        if not any("equal" in each.until for each in stages if each.table == stage.table):
            message = _(
                "no stage proves {table} right; give one the goal `equal`", table=stage.table
            )
            raise DtengineError(message, stage.position)
    if not stages or sum("code" in stage.until for stage in stages) != 1:
        raise node.error(_("exactly one stage must have the goal `code`"))


def _translations(node: Node) -> Translations:
    """A plain text serves every language."""
    if isinstance(node.node, yaml.ScalarNode):
        return dict.fromkeys(LANGUAGES, node.text())
    return {code: each.text() for code, each in node.entries(LANGUAGES).items()}


@cache
def _shared() -> dict[str, dict[str, Node]]:
    return {
        name: node.entries() for name, node in read_yaml(KATAS / "stages.yaml").entries().items()
    }

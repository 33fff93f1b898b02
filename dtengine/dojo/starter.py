"""Makes the folder in which a group starts a kata."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from dtengine.bdd import Settings
from dtengine.bdd.runner import is_feature, run_features
from dtengine.dojo import derived
from dtengine.dojo.code.source_code import SourceCode
from dtengine.dojo.folder import SETTINGS
from dtengine.dojo.pack_check import check_pack, finished_table, require_clean
from dtengine.dojo.pack_reader import load_pack
from dtengine.dojo.packs import SETTINGS as PACK_SETTINGS
from dtengine.dojo.packs import STATEMENT, Pack
from dtengine.dojo.references import as_reference, table_text
from dtengine.dojo.yaml_nodes import one_of
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _, language
from dtengine.judge.cases import cases_of
from dtengine.judge.grid_oracle import GridOracle, counted_cells
from dtengine.judge.trials.sample_grids import sample_grids
from dtengine.model import Table
from dtengine.position import Position

OWN_PACK = ".kata"  # a copy of a pack that is not shipped; it is hidden, since it has the answers


@contextmanager
def pack_from_table(table: Table) -> Iterator[Pack]:
    require_clean(table)
    require_clean(reference := as_reference(table))
    name = "-".join("".join(c if c.isalnum() else " " for c in table.name.lower()).split())[:60]
    settings = _yaml({"name": name or "kata", "title": table.name})
    with TemporaryDirectory() as folder:
        text = table_text(reference, language())
        create(Path(folder), {f"{name or 'kata'}.dt": text, PACK_SETTINGS: settings})
        yield load_pack(folder)


def starter_files(pack: Pack, code: str = "python", start: str = "") -> dict[str, str]:
    check_pack(pack)
    names = [stage.name for stage in pack.stages]
    done = [*pack.stages[: names.index(one_of(start, names))]] if start else []
    files = {name: read_text(path) for name, path in pack.starter_files().items()}
    files[STATEMENT] = files.get(STATEMENT) or derived.statement(pack)
    if "dtengine dojo" not in files[STATEMENT]:
        files[STATEMENT] += derived.instructions(pack)
    if not pack.is_shipped:
        _check_features(pack, files)
    for name in pack.tables:
        if any(stage.table == name for stage in done):
            files[name] = derived.filled_table(pack, name, done)
        files[name] = files.get(name) or derived.starter_table(pack, name)
    for name in (stage.table for stage in pack.stages_with("scenarios")):
        if not any(file.endswith(".feature") and name in text for file, text in files.items()):
            files[f"{Path(name).stem}.feature"] = derived.feature(pack, name)
    source = source_code(pack, code)
    settings = {"format": 1, "kata": pack.name if pack.is_shipped else OWN_PACK}
    settings |= {"language": pack.language, **source.settings()}
    settings |= {"start": start} if pack.code_stage in done else {}
    return source.files(_first_test(source)) | files | _own_pack(pack) | {SETTINGS: _yaml(settings)}


def source_code(pack: Pack, code: str, tests: str = "") -> SourceCode:
    name = pack.code_stage.table
    table = pack.reference_table(name)
    return SourceCode(code, table, Path(name).stem, pack.function, tests)


def untranslated(pack: Pack) -> list[str]:
    files = pack.starter_files().items()
    return [name for name, path in files if pack.language != "en" == path.parent.name]


def create(folder: Path, files: dict[str, str]) -> None:
    """Writes all of the files or none. It never overwrites a file."""
    if taken := ", ".join(name for name in files if os.path.lexists(folder / name)):
        message = _("nothing was written, since these are there already: {files}", files=taken)
        raise DtengineError(message, Position(str(folder)))
    written: list[Path] = []
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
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


def _check_features(pack: Pack, files: Mapping[str, str]) -> None:
    """A feature that contradicts the reference would keep a group red for ever."""
    if not (features := {name: text for name, text in files.items() if is_feature(Path(name))}):
        return
    tables = {name: table_text(finished_table(pack, name), pack.language) for name in pack.tables}
    with TemporaryDirectory() as folder:
        create(Path(folder), features | tables)
        run = run_features(features, Settings(pack.tables[0], coverage=False, folder=Path(folder)))
    for failed in run.failures:
        raise DtengineError(
            failed.message, Position(str(pack.starter_files()[failed.file]), failed.line)
        )


def _own_pack(pack: Pack) -> dict[str, str]:
    """All that grading needs, so that the folder works when the pack has moved."""
    if pack.is_shipped:
        return {}
    file = pack.folder / PACK_SETTINGS
    own = yaml.load(read_text(file), yaml.BaseLoader) if file.exists() else None
    files = {
        PACK_SETTINGS: _yaml({"format": 1, "name": pack.name, "title": pack.title} | (own or {}))
    }
    for name in pack.tables:
        files[name] = table_text(pack.reference_table(name), pack.language)
    return {f"{OWN_PACK}/{name}": text for name, text in files.items()}


def _first_test(source: SourceCode) -> str:
    """The simplest case that the starter code gets wrong."""
    table = source.table
    if not table.grid:
        cases = cases_of(table).probes
        return source.plain_test(
            next((c for c in cases if any(c.decision.outputs.values())), cases[0])
        )
    oracle, found = GridOracle(table, "dead"), []
    for grid in sample_grids(table):
        allowed = [
            oracle.transitions(cell) for _at, cell in counted_cells(grid, table.grid, "dead")
        ]
        if all(len(each) == 1 for each in allowed):  # no coin decides
            states = iter([next(iter(each)) for each in allowed])
            found.append((grid, [[next(states) for _cell in row] for row in grid]))
            if found[-1][1] != [*map(list, grid)]:
                break
    grid, expected = found[-1] if found else (((0,),), [[0]])
    return source.grid_test(grid, expected, _("one generation"))


def _yaml(settings: Mapping[str, object]) -> str:
    return yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, width=1_000)

"""Loading tables: by path, shipped name or rule string, or as `FILE::NAME` and `FILE::2`."""

import os
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from dtengine import limits
from dtengine.errors import TableError, located
from dtengine.files import STDIN, display_name, read_bytes
from dtengine.formats import rulestring
from dtengine.formats.common import DISK, NO_FILES, Files, Text, bind_table
from dtengine.formats.common.blanks import reading_blanks
from dtengine.formats.linking import Linker
from dtengine.formats.registry import by_suffix, shipped_tables
from dtengine.i18n import _
from dtengine.model import Decision, Model, Table
from dtengine.position import Position
from dtengine.text import nearest, with_guess

Source = str | os.PathLike[str]


def load(source: Source, *, otherwise: str | None = None, blank: str | None = None) -> Table:
    """The one table that `source` names. `otherwise` overrides the table's own.

    `blank` is what an empty condition means in a sheet that does not say: "any" or "above".
    """
    with reading_blanks(blank):
        return only_table(load_model(os.fspath(source), otherwise), os.fspath(source))


def only_table(model: Model, source: str) -> Table:
    decision, *others = decisions = model.decisions
    if others and model.response:
        return model.response.require_table()
    if others:
        message = _(
            "this holds {count} tables ({names}); choose one, as in `{source}::1`",
            count=len(decisions),
            names=", ".join(each.name for each in decisions),
            source=source,
        )
        raise TableError(message, Position(source))
    return decision.require_table()


def load_all(
    source: Source, *, otherwise: str | None = None, blank: str | None = None
) -> list[Table]:
    """Every table that `source` names."""
    with reading_blanks(blank):
        model = load_model(os.fspath(source), otherwise)
    return [each.require_table() for each in model.decisions]


def loads(
    content: str | bytes, file: str = "", *, otherwise: str | None = None, blank: str | None = None
) -> list[Table]:
    """The tables in a file's content. `file` gives the format and positions; no file is read."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    with reading_blanks(blank):
        model = read_model(data, file, otherwise, NO_FILES)
    return [each.require_table() for each in model.decisions]


def load_model(source: str, otherwise: str | None = None) -> Model:
    """If `source` chooses a decision with `::`, the model has no other."""
    model, chosen = load_with_choice(source, otherwise)
    return replace(model, decisions=(chosen,), services=()) if chosen else model


def load_with_choice(source: str, otherwise: str | None) -> tuple[Model, Decision | None]:
    """The whole model, and the decision that `source` chooses with `::`, if it does."""
    path = STDIN if source.partition("::")[0] == STDIN else path_of(source)
    if path is None:
        return _rule_string_model(source, _as_setting(otherwise)), None
    choice = choice_in(source, path)
    with located(Position(file := display_name(path))):
        model = read_model(read_bytes(path), file, otherwise, choice=choice)
    return model, None if choice is None else model.find(choice)


def _rule_string_model(source: str, otherwise: Text | None) -> Model:
    if not (raw := rulestring.read(source)):
        raise _not_found(source)
    if otherwise:
        raw.settings["otherwise"] = otherwise
    return Model(source, (Decision(source, bind_table(raw)),))


def _not_found(source: str) -> TableError:
    """It suggests a table or a folder beside the missing one, or else a built-in table."""
    path = Path(source.partition("::")[0])
    known = {} if path.parent.name else {name: name for name in shipped_tables()}
    with suppress(OSError, ValueError):
        beside = islice(path.parent.iterdir(), limits.IMPORT_SEARCH.most)
        known |= {p.name: str(p) for p in beside if by_suffix(p.name) or p.is_dir()}
    message = _("there is no such file, and no built-in table has this name")
    if (guess := nearest(path.name, known)) and Path(known[guess]) != path:
        message = with_guess(message, known[guess])
    return TableError(message, Position(source))


def choice_in(source: str, path: str | Path) -> str | None:
    """What `source` has after `::`, unless that is a part of the file's name."""
    return source.rpartition("::")[2] if "::" in source and Path(source) != path else None


def read_model(
    data: bytes,
    file: str,
    otherwise: str | None = None,
    files: Files = DISK,
    choice: str | None = None,
) -> Model:
    """`files` has the other files that this one names. `otherwise` is for the chosen table."""
    linker = Linker(NO_FILES if file == display_name(STDIN) else files)
    return linker.model(data, file, _as_setting(otherwise), choice or "")


def _as_setting(otherwise: str | None) -> Text | None:
    return None if otherwise is None else Text(otherwise, Position("--otherwise"))


def path_of(source: str) -> Path | None:
    """The file that a source stands for, if any. A file here comes before a shipped name."""
    for name in (source, source.rpartition("::")[0]):
        if name and os.path.exists(name) and not os.path.isdir(name):
            return Path(name)
    return shipped_tables().get(source.partition("::")[0].lower())

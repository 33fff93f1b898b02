"""A team's settings: the nearest `dtengine.toml`, or `[tool.dtengine]` in `pyproject.toml`."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import as_utf8, decode, read_bytes, relative_path
from dtengine.formats import BLANKS, by_suffix
from dtengine.gate.codes import CODES
from dtengine.gate.paths import absolute, matcher, matching_files, real
from dtengine.i18n import LANGUAGES, _
from dtengine.position import Position, Span
from dtengine.records import record
from dtengine.text import excerpt, nearest, with_suggestion

OWN_FILE, SHARED_FILE = "dtengine.toml", "pyproject.toml"

# For each key, a value of the right shape, and how to write one.
_KEYS: dict[str, tuple[object, str]] = {
    "language": ("", '"pt"'),
    "strict": (True, "true"),
    "blank": ("", '"any"'),
    "baseline": ("", '"baseline.json"'),
    "exclude": ([""], '["drafts/**"]'),
    "ignore": ({"": [""]}, '{ "legacy/*.dmn" = ["redundant"] }'),
    "claims": ({"": [""]}, '{ "shipping.yaml" = ["price >= 0"] }'),
    "solutions": ({"": ""}, '{ shipping = "shop.pricing:price" }'),
}
_OUR_TABLE = re.compile(rb"""tool["'\s]*\.["'\s]*dtengine""")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")


@record
class Settings:
    """Paths and patterns are as the file has them, relative to its folder."""

    source: Position = field(default_factory=Position)  # the whole file, if there is one
    folder: Path = Path()
    language: str = ""
    strict: bool = False
    blank: str = ""
    baseline: str = ""
    exclude: Sequence[str] = ()
    ignore: Mapping[str, Sequence[str]] = field(default_factory=dict)
    claims: Mapping[str, Sequence[str]] = field(default_factory=dict)
    solutions: Mapping[str, str] = field(default_factory=dict)

    def path(self, name: str) -> Path:
        return _joined(self.folder, name)

    @property
    def baseline_file(self) -> str:
        return self.baseline and relative_path(self.path(self.baseline))

    def excludes(self, file: str | Path) -> bool:
        return any(map(matcher(file), map(self.path, self.exclude)))

    def ignored_codes(self, file: str) -> list[str]:
        return self._about(file, self.ignore)

    def claims_about(self, file: str) -> list[str]:
        return self._about(file, self.claims)

    def _about(self, file: str, lists: Mapping[str, Sequence[str]]) -> list[str]:
        matches = matcher(file)
        found = (items for pattern, items in lists.items() if matches(self.path(pattern)))
        return [*dict.fromkeys(item for items in found for item in items)]

    def place(self, *words: str) -> Position:
        """Where the last of these keys and values stands, each looked for after the one before."""
        text = _COMMENT.sub(lambda comment: " " * len(comment[0]), self.source.text)
        ours = re.search(_OUR_TABLE.pattern.decode(), text)
        at = ours.end() if ours and self.source.file.endswith(SHARED_FILE) else 0
        span = Span(at, at)
        for word in filter(None, words):
            whole = re.compile(rf"""(?i)(?<![\w-]){re.escape(word)}(?=["']|\s*[=.\]])""")
            if found := whole.search(text, span.end):
                span = Span(*found.span())
        return self.source.at(span)


class SettingsFinder:
    """Reads each settings file once."""

    def __init__(self) -> None:
        self.found: list[Settings] = []
        self._nearest: Callable[[Path], Settings | None] = cache(self._look_up)

    def here(self) -> Settings:
        """Those of the working directory."""
        try:
            folder = Path.cwd()
        except OSError:  # it was deleted
            return Settings()
        return self._nearest(folder) or Settings()

    def of(self, path: str | Path) -> Settings:
        """Those of a file or folder; if it has none, those of the working directory."""
        if not os.path.exists(path):
            return self.here()
        folder = absolute(path) if Path(path).is_dir() else absolute(path).parent
        return self._nearest(folder) or self._nearest(real(path)) or self.here()

    def excludes(self, file: str | Path) -> bool:
        """The working directory's settings count too, so that they can leave out a subproject."""
        return self.here().excludes(file) or self.of(file).excludes(file)

    def _look_up(self, folder: Path) -> Settings | None:
        for path in (folder / OWN_FILE, folder / SHARED_FILE):
            if os.path.isfile(path) and (settings := _read(path)):
                self.found.append(settings)
                return settings
        return self._nearest(folder.parent) if folder.parent != folder else None

    def unused_claims(self, without_tables: Collection[str]) -> list[DtengineError]:
        """An error for each key of `claims` that no run would ever prove."""
        errors, empty = [], set(map(real, without_tables))
        for settings in list(self.found):
            for key in settings.claims:
                files = [f for f in matching_files(settings.path(key)) if by_suffix(f.name)]
                files = [f for f in files if not settings.excludes(f) and real(f) not in empty]
                others = [
                    o for f in files if real((o := self.of(f)).folder) != real(settings.folder)
                ]
                if others or not files:
                    message = _unused(settings, key, others)
                    errors.append(DtengineError(message, settings.place("claims", key)))
        return errors


@lru_cache(maxsize=10_000)  # each pattern is tried on each file
def _joined(folder: Path, name: str) -> Path:
    return absolute(folder / name)


def blank_for(flag: str | None, file: str) -> str:
    """What an empty condition means in that file. The settings are read afresh, for `--watch`."""
    return flag or SettingsFinder().of(file).blank


def _unused(settings: Settings, key: str, others: Sequence[Settings]) -> str:
    if others:
        return _(
            "`{key}` names a file whose settings are in `{file}`; move its claims there",
            key=key,
            file=others[0].source.file,
        )
    message = _("`{key}` names no table that is checked, so its claims would be lost", key=key)
    files = (f for f in matching_files(settings.folder) if by_suffix(f.name))
    names = [file.relative_to(settings.folder).as_posix() for file in files]
    return message if key in names else with_suggestion(message, key, names)


def _read(path: Path) -> Settings | None:
    """None for a `pyproject.toml` that is only about other tools, even if it is broken."""
    data, is_shared = read_bytes(path), path.name == SHARED_FILE
    if is_shared and b"dtengine" not in as_utf8(data):
        return None
    file = relative_path(path)
    try:
        limits.SETTINGS_BYTES.enforce(len(data), Position(file), DtengineError)
        values = parse_toml(text := decode(data, file), file)
    except DtengineError:
        if is_shared and not _OUR_TABLE.search(as_utf8(data)):
            return None
        raise
    if is_shared:
        tools = values.get("tool")
        if not isinstance(tools, dict) or (values := tools.get("dtengine")) is None:
            return None
    blank = Settings(Position(file, 1, text=text), path.parent)
    if not isinstance(values, dict):
        raise DtengineError(_("write the settings under `[tool.dtengine]`"), blank.place())
    values |= {k: values[k].lower() for k in ("language", "blank") if type(values.get(k)) is str}
    if errors := [DtengineError(m, blank.place(*words)) for m, words in _mistakes(values)]:
        errors[0].others = errors[1:]
        raise errors[0]
    return Settings(blank.source, blank.folder, **values)


def parse_toml(text: str, file: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise DtengineError(limits.NESTING.message, Position(file)) from None
    except ValueError as error:
        place = _TOML_PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else len(text.splitlines())
        message = _("this is not valid TOML: {cause}", cause=_TOML_PLACE.sub("", str(error)))
        raise DtengineError(message, Position(file, line)) from None


def _mistakes(values: Mapping[str, Any]) -> Iterable[tuple[str, list[str]]]:
    """Each message, with the words that lead to its place."""
    for key, value in values.items():
        if key == "tool":
            yield _("only `pyproject.toml` has `[tool.dtengine]`; remove that line"), [key]
        elif key not in _KEYS:
            yield _unknown(_("`{word}` is not a setting", word=excerpt(key)), key, _KEYS), [key]
        elif not _has_shape(value, _KEYS[key][0]):
            yield _misshapen(key, value)
        elif key == "language" and value not in LANGUAGES:
            message = _("`{word}` is not a language that dtengine speaks", word=excerpt(value))
            yield _unknown(message, value[:2], LANGUAGES), [key, value]
        elif key == "blank" and value not in BLANKS:
            message = _("`blank` takes `any` or `above`, and not `{word}`", word=excerpt(value))
            yield message, [key, value]
        elif key == "ignore":
            for pattern, code in ((p, c) for p in value for c in value[p] if c not in CODES):
                message = _("`{word}` is not the code of a finding", word=excerpt(code))
                yield _unknown(message, code, CODES), [key, pattern, code]


def _misshapen(key: str, value: object) -> tuple[str, list[str]]:
    shape, example, words = _KEYS[key][0], f"{key} = {_KEYS[key][1]}", [key]
    if isinstance(value, dict) and isinstance(shape, dict):
        words += [name for name in value if not _has_shape(value[name], shape[""])][:1]
    message = _("`{key}` has the wrong form; write it as in `{example}`", key=key, example=example)
    return message, words


def _unknown(message: str, word: str, known: Collection[str]) -> str:
    if nearest(word, known):
        return with_suggestion(message, word, known)
    return _("{message}; the choices are {choices}", message=message, choices=", ".join(known))


def _has_shape(value: Any, shape: Any) -> bool:
    """No path, pattern or claim is empty, or has a null character."""
    if type(value) is not type(shape) or value == "" or (isinstance(value, str) and "\0" in value):
        return False
    if isinstance(shape, dict):
        return all(_has_shape(k, "") and _has_shape(v, shape[""]) for k, v in value.items())
    return not isinstance(shape, list) or all(_has_shape(each, shape[0]) for each in value)

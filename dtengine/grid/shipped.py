"""The patterns that come with dtengine."""

from pathlib import Path

from dtengine.files import read_text, shipped


def shipped_patterns() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped("tables") / "patterns").glob("*.*"))}


def pattern_description(path: Path) -> str:
    """The comment on the first line of the file."""
    return read_text(path).partition("\n")[0].removeprefix("#C").removeprefix("!").strip()

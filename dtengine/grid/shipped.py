"""The patterns that ship with us. Listing them needs no numpy."""

from pathlib import Path

from dtengine.files import read_text, shipped


def shipped_patterns() -> dict[str, Path]:
    return {path.stem: path for path in sorted((shipped("tables") / "patterns").glob("*.*"))}


def pattern_description(path: Path) -> str:
    """What a shipped pattern's first line says of it."""
    return read_text(path).partition("\n")[0].removeprefix("#C").removeprefix("!").strip()

"""The files of phrases in `steps/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def phrases(subject: str) -> dict[str, Any]:
    path = Path(__file__).parents[1] / "steps" / f"{subject}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))

"""The project's tasks, on any system: python tasks.py demo|test|lint|translations

Everything is installed into `.venv`, or into the folder that the variable VENV names.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parent
# For each task, the extras that it needs and its commands.
TASKS = {
    "demo": (
        [],
        [
            "dtengine check dojo28::3",
            "dtengine run dojo28::3 glider",
            "dtengine test features",
        ],
    ),
    "test": (["all", "test"], ["pytest -n auto --dist worksteal"]),
    "lint": (
        ["all", "test", "lint"],
        ["ruff check .", "ruff format --check .", "mypy", "lint-imports"],
    ),
    "translations": (["all", "test"], ["python -m tests.catalogues"]),
}


def install(folder: Path, programs: Path, extras: list[str]) -> None:
    """A stamp file for each extra saves the wait, until `pyproject.toml` changes."""
    stamps = [folder / f".{name}" for name in ("base", *extras)]
    changed = (ROOT / "pyproject.toml").stat().st_mtime
    if not all(stamp.exists() and stamp.stat().st_mtime > changed for stamp in stamps):
        print(f"Installing into {folder}. The first time, this takes a few minutes.", flush=True)
        if not any(programs.glob("pip*")):
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        package = f".[{','.join(extras)}]" if extras else "."
        run(programs, "python", "-m", "pip", "install", "--quiet", "--editable", package)
        run(programs, "python", "-m", "compileall", "-q", "dtengine")  # pip skips an editable one
        for stamp in stamps:
            stamp.touch()


def run(programs: Path, program: str, *arguments: str) -> None:
    if status := subprocess.call([programs / program, *arguments], cwd=ROOT):
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("dtengine needs Python 3.11 or later.")
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    extras, commands = TASKS[sys.argv[1]]
    folder = (ROOT / os.environ.get("VENV", ".venv")).absolute()
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile all it imports
    install(folder, programs, extras)
    for command in commands:
        print(f"$ {command}", flush=True)
        run(programs, *command.split())


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)

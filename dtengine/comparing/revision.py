"""The files of a git revision, and which of them differ in the working tree."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import within_limit
from dtengine.formats.common import Files
from dtengine.i18n import _
from dtengine.text import excerpt

_LINK, _SUBMODULE = "120000", "160000"  # git's modes


class Revision(Files):
    """Its paths are absolute. A file outside the repository is taken as it is now."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.root = name, folder
        self.root = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel")[:-1])).resolve()
        self._tree = self._tree_of(name)
        entries = (line.split("\t", 1) for line in self._list("ls-tree", "-r", "-z", self._tree))
        self._modes = {self.root / path: about.split()[0] for about, path in entries}
        untracked = self._list("ls-files", "-z", "--others", "--exclude-standard")
        self.changed = {self.root / path for path in untracked}
        self.old_names: dict[Path, Path] = {}  # by the new ones
        words = iter(self._list("diff", "-z", "--name-status", "--find-renames", self._tree, "--"))
        for status in words:
            self.changed.add(path := self.root / next(words))
            if status.startswith("R"):
                self.changed.add(new := self.root / next(words))
                self.old_names |= {} if os.path.lexists(path) else {new: path}
        self.paths = self.changed | {*self._modes}  # those of either side

    def has(self, path: Path) -> bool:
        path = self._followed(path)
        if not path.is_relative_to(self.root):
            return super().has(path)
        return self._modes.get(path, _SUBMODULE) not in (_LINK, _SUBMODULE)

    def read(self, path: Path, or_its_start: bool = False) -> bytes:
        real = self._followed(path)
        if not real.is_relative_to(self.root) or (super().has(real) and not self.is_changed(real)):
            return super().read(real, or_its_start)
        name = f"{self._tree}:{real.relative_to(self.root).as_posix()}"
        return within_limit(self._git("cat-file", "--filters", name), str(path), or_its_start)

    def below(self, folder: Path) -> Iterable[Path]:
        real = self._followed(folder)
        if not real.is_relative_to(self.root):
            return super().below(folder)
        return (folder / p.relative_to(real) for p in self._modes if p.is_relative_to(real))

    def is_changed(self, path: Path) -> bool:
        """Whether the file differs, or a link or a submodule on the way to it."""
        ways = Path(os.path.abspath(path)), Path(os.path.realpath(path)), self._followed(path)  # noqa: PTH100
        return any(not self.changed.isdisjoint((way, *way.parents)) for way in ways)

    def _followed(self, path: Path, links: int = 0) -> Path:
        """Where the path led, through the links that there were."""
        found = Path()
        for part in path.absolute().parts:
            found = found.parent if part == ".." else found / part
            if not found.is_relative_to(self.root):
                found = Path(os.path.realpath(found))
            elif self._modes.get(found) == _LINK and links < limits.NESTING.most:
                name = f"{self._tree}:{found.relative_to(self.root).as_posix()}"
                target = os.fsdecode(self._git("cat-file", "blob", name))
                found = self._followed(found.parent / target, links + 1)
        return found

    def _tree_of(self, name: str) -> str:
        try:
            if name and not name.startswith("-"):  # or git would take it for an option
                commit = self._git("rev-parse", "--verify", "--quiet", name).decode().strip()
                return self._git("rev-parse", "--verify", f"{commit}^{{commit}}").decode().strip()
        except DtengineError:
            pass
        message = _(
            "git has no revision `{name}`; name a commit, a branch or a tag, and fetch it first if"
            " this is a shallow clone",
            name=excerpt(name),
        )
        raise DtengineError(message)

    def _list(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _git(self, *arguments: str) -> bytes:
        command = ["git", "--no-optional-locks", *arguments]
        try:
            done = subprocess.run(command, cwd=self.root, capture_output=True, check=False)
        except OSError as error:
            message = _("--since needs git, which cannot be run: {cause}", cause=error.strerror)
            raise DtengineError(message) from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise DtengineError(_("git cannot read this folder's history: {cause}", cause=cause))
        return done.stdout

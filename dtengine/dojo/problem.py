"""The one thing to fix next."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dtengine.errors import DtengineError
from dtengine.position import NOWHERE, Position


class Problem(NamedTuple):
    message: str
    position: Position = NOWHERE
    details: tuple[str, ...] = ()  # lines that show what is wrong
    answer: tuple[str, ...] = ()  # lines that show the fix, if the group asks
    is_undecided: bool = False
    is_unreadable: bool = False  # a file cannot be read, so the stage is not known
    next_test: tuple[str, ...] = ()  # the judge's failing case, as a unit test
    tests_pass: bool = False  # only the judge knows of this problem

    @classmethod
    def of(cls, error: DtengineError) -> "Problem":
        return cls(error.message, error.position, is_unreadable=True)

    def within(self, folder: Path) -> "Problem":
        """Makes the file name relative to the folder, because the screen is narrow."""
        file = self.position.file.removeprefix(f"{folder}{os.sep}")
        return self._replace(position=replace(self.position, file=file))


Results = dict[tuple[str, str], Problem | None]  # by stage and goal

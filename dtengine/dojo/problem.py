"""The one thing to fix next."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dtengine.errors import DtengineError
from dtengine.position import NOWHERE, Position


class Problem(NamedTuple):
    """`details` show the symptom. The cure is in `answer`, for those who ask."""

    message: str
    position: Position = NOWHERE
    details: tuple[str, ...] = ()
    answer: tuple[str, ...] = ()
    is_undecided: bool = False
    is_unreadable: bool = False  # so that there is no telling how far the room has come

    @classmethod
    def of(cls, error: DtengineError) -> "Problem":
        return cls(error.message, error.position, is_unreadable=True)

    def within(self, folder: Path) -> "Problem":
        """The room knows which folder it is in, and the screen is narrow."""
        file = self.position.file.removeprefix(f"{folder}{os.sep}")
        return self._replace(position=replace(self.position, file=file))

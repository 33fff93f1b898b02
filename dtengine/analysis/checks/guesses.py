"""Warnings about how the file was read. The readers find these, and give each one its code."""

from collections.abc import Iterator

from dtengine.analysis import Finding
from dtengine.analysis.space import Regions


def find(regions: Regions) -> Iterator[Finding]:
    for guess in regions.table.guesses:
        if guess.warning:
            yield Finding(
                guess.warning, "warning", guess.message, guess.position, help=guess.advice
            )

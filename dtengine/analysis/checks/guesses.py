"""Warnings about how the file was read."""

from collections.abc import Iterator

from dtengine.analysis import Finding, reading_warnings
from dtengine.analysis.space import Regions


def find(regions: Regions) -> Iterator[Finding]:
    yield from reading_warnings(regions.table)

"""Each job at a large size, and at ten times that: python -m tests.benchmarks.scaling"""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.large_tables import tree
from tests.benchmarks.process import cost_of

SUFFIXES = ("dt", "xml", "dmn", "csv", "md", "xlsx")


def write(scale):
    Path("t.yaml").write_text(tree(1_000 * scale, 8))
    for suffix in SUFFIXES:
        assert cost_of("convert", "t.yaml", "-o", f"t.{suffix}").status == 0
    Path("years.csv").write_text("year\n" + "".join(f"{n}\n" for n in range(10_000 * scale)))
    Path("grid.txt").write_text(("*.." * 333 + "\n") * 1_000 * scale)
    rows = "".join(f"| {n % 4 + 4} |\n" for n in range(100 * scale))
    Path("t.feature").write_text(
        "Feature: f\nScenario Outline: s\nGiven a live cell with <n> live neighbours\n"
        f"When 1 generation passes\nThen the cell is dead\nExamples:\n| n |\n{rows}"
    )


def main():
    leap = Path("examples/leap.dt").resolve()
    jobs = {f"check, 1,000 x 8 in .{s}": ("check", f"t.{s}") for s in ("yaml", *SUFFIXES)} | {
        "decide, 10,000 inputs": ("decide", leap, "--batch", "years.csv"),
        "run, a million cells": ("run", "life", "grid.txt", "-n", "10", "-o", "out.txt"),
        "test, 100 scenarios": ("test", "t.feature"),
    }
    costs = {label: [] for label in jobs}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for scale in (1, 10):
            # Made elsewhere, since a child starts with its parent's peak of memory.
            with ProcessPoolExecutor(1) as maker:
                maker.submit(write, scale).result()
            for label, command in jobs.items():
                costs[label].append(cost := cost_of(*command))
                assert cost.status in (0, 1), label
    for label, (once, tenfold) in costs.items():
        print(f"{label:28}{once}   ten times:{tenfold}")


if __name__ == "__main__":
    main()

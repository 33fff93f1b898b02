"""Patterns with growing edges beside Golly, as whole processes: python -m tests.benchmarks.sparse

Each run has an empty disk cache, so any compiling is counted.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.process import cost_of

PATTERNS = {"acorn": 5_206, "gosper-gun": 100_000}  # with their generations


def ours(start, generations, result):
    with TemporaryDirectory() as os.environ["DTENGINE_CACHE"]:
        cost = cost_of("run", "life", start, "--edges=grow", f"-n{generations}", "-o", result)
    assert not cost.status
    return cost


def quicklife(start, generations, result):
    """In one leap, which is its quickest way."""
    steps = ["-m", str(generations), "-i", str(generations)]
    began = time.perf_counter()
    command = ["bgolly", "-q", "-q", "-a", "QuickLife", *steps, "-o", result, start]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def compare(folder, name, generations):
    start, mine, theirs = (folder / f"{name}-{stem}.rle" for stem in ("start", "ours", "golly"))
    cost_of("run", "life", name, "-n0", "-o", start)
    repeats = range(5 if generations < 10_000 else 2)
    rounds = [
        (
            ours(start, 0, mine).seconds,
            ours(start, generations, mine),
            quicklife(start, generations, theirs),
        )
        for _each in repeats
    ]
    start_up, cost, golly = map(min, zip(*rounds, strict=True))
    assert living(mine) == living(theirs)
    print(f"{name}, {generations:,} generations: {cost}")
    print(f"    {cost.seconds / start_up:.1f} x our start-up ({start_up:.2f} s)", end="; ")
    print(f"{cost.seconds / golly:.2f} x QuickLife ({golly:.3f} s)", flush=True)


def living(path):
    """The living cells of an RLE file, counted from the first of them."""
    body = "".join(line for line in path.read_text().splitlines() if line[0] not in "#x")
    cells, row, column = [], 0, 0
    for digits, letter in re.findall(r"(\d*)([bo$])", body):
        length = int(digits or 1)
        cells += [(row, column + n) for n in range(length if letter == "o" else 0)]
        row, column = (row + length, 0) if letter == "$" else (row, column + length)
    return [(row - cells[0][0], column - cells[0][1]) for row, column in cells]


def main():
    if not shutil.which("bgolly"):
        sys.exit("this benchmark needs bgolly")
    with TemporaryDirectory() as folder:
        for name, generations in PATTERNS.items():
            compare(Path(folder), name, generations)


if __name__ == "__main__":
    main()

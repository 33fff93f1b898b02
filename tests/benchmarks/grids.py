"""`Automaton.run` beside Golly, on a half-full soup: python -m tests.benchmarks.grids

It takes a few minutes, nearly all of them RuleLoader's.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from pathlib import Path

import numpy as np

from dtengine import Automaton, load
from dtengine.export.golly import write
from dtengine.grid.randomness import random_grid
from dtengine.grid.stepping import pack
from tests.grid.golly import write_soup

SIDE, GENERATIONS = 2048, 1000


def best(work, repeat):
    return min(timeit.repeat(work, number=1, repeat=repeat))


def report(label, seconds, note=""):
    rate = SIDE * SIDE * GENERATIONS / seconds
    print(f"{label:<42}{seconds:9.3f} s {rate / 1e9:9.3f} billion cells/s  {note}", flush=True)
    return rate


def ours(name, fast):
    start = time.perf_counter()
    automaton = Automaton(load(name))
    if fast:
        automaton.engine.use_numba()
        if not automaton.engine.uses_numba:
            sys.exit("this benchmark needs the `fast` extra")
    else:
        automaton.engine.numba_missing = True
    automaton.run([[1]])
    setting_up = time.perf_counter() - start
    cells = random_grid(SIDE, SIDE, 0.5, len(automaton.spec.states))
    seconds = best(lambda: automaton.run(cells, GENERATIONS), 15 if fast else 3)
    tracemalloc.start()
    result = automaton.run(cells, 100)
    extra = (tracemalloc.get_traced_memory()[1] - result.nbytes) / cells.size
    tracemalloc.stop()
    note = f"(starting {setting_up:.2f} s apart; {extra:.2f} bytes a cell)"
    return report(f"{name}, {'with' if fast else 'without'} fast", seconds, note=note)


def golly(folder, name, algorithm, rule):
    """On an unbounded plane, by Golly's own clock, which leaves out its reading of the file."""
    states = len(load(name).grid.states)
    write_soup(folder / "soup.rle", random_grid(SIDE, SIDE, 0.5, states), states, rule)
    (folder / f"{name}.rule").write_text(write([load(name)]))
    steps = ["-m", str(GENERATIONS), "-i", str(GENERATIONS)]  # one leap is its quickest way
    command = [
        "bgolly",
        "-b",
        "-q",
        "-a",
        algorithm,
        "-s",
        f"{folder}/",
        *steps,
        folder / "soup.rle",
    ]

    def seconds():
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        stamps = [
            float(stamp) for stamp in re.findall(r"^(\d[\d.e-]*) [\d,]+", printed, re.MULTILINE)
        ]
        return stamps[-1] - stamps[0]

    runs = 3 if algorithm == "QuickLife" else 1
    label = f"{name}, {algorithm}"
    return report(label, min(seconds() for _run in range(runs)))


def copying():
    planes = pack(random_grid(SIDE, SIDE, 0.5)[None], 1)
    spare = np.empty_like(planes)
    seconds = best(lambda: [np.copyto(spare, planes) for _each in range(GENERATIONS)], 9)
    return report("copying Life's planes", seconds)


def starting():
    """What a new process pays for its first compiled step, with an empty cache and a full one."""
    code = (
        "import time, dtengine; a = dtengine.Automaton(dtengine.load('life')); a.run([[1]])\n"
        "start = time.perf_counter(); a.engine.use_numba(); print(time.perf_counter() - start)"
    )
    first, second = (float(subprocess.check_output([sys.executable, "-c", code])) for _run in "12")
    print(f"compiling Life: {first:.2f} s; loading it from the disk cache: {second:.2f} s")


def main():
    if not shutil.which("bgolly"):
        sys.exit("this benchmark needs bgolly")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DTENGINE_CACHE"] = folder
        starting()
        plain, life, copy = ours("life", False), ours("life", True), copying()
        quick = golly(Path(folder), "life", "QuickLife", "B3/S23")
        immigration = ours("immigration", True)
        loader = golly(Path(folder), "immigration", "RuleLoader", "immigration")
    print(f"\nLife with fast: {life / quick:.1f} x QuickLife, {life / copy:.2f} x copying")
    print(f"Life without fast: {plain / quick:.2f} x QuickLife")
    print(f"Immigration with fast: {immigration / loader:.0f} x RuleLoader")


if __name__ == "__main__":
    main()

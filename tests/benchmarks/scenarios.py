"""How long features take as a whole process, beside pytest-bdd with steps that do nothing;
and how long it takes to work out the cases of large tables.

python -m tests.benchmarks.scenarios
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dtengine.analysis.testgen import generate_cases
from dtengine.formats import loads

GLUE = """
from pytest_bdd import parsers, scenarios, step
step(parsers.re(".*"))(lambda: None)
scenarios("life.feature")
"""
SOLUTION = "def fate(alive, neighbours):\n    return neighbours == 3 or alive and neighbours == 2\n"


def seconds():
    """Of processor time, in our children: other work on the machine does not add to it."""
    return os.times().children_user + os.times().children_system


def best(folder, *command):
    def once():
        start = seconds()
        subprocess.run(
            [sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True
        )
        return seconds() - start

    return min(once() for _ in range(5))


def large_table(rows, columns):
    """A random tree's leaves: complete, and with no two rows that overlap."""
    chance, boxes = random.Random(0), [[(0, 1000)] * columns]
    while len(boxes) < rows:
        box, axis = boxes.pop(0), chance.randrange(columns)
        low, high = box[axis]
        cut = (low + high) // 2
        boxes += [[*box[:axis], half, *box[axis + 1 :]] for half in ((low, cut), (cut + 1, high))]
    inputs = ", ".join(f"x{n}: 0..1000" for n in range(columns))
    lines = (" | ".join("-" if s == (0, 1000) else "[{}..{}]".format(*s) for s in b) for b in boxes)
    rules = "".join(f"  {line} * y = {chance.randrange(9)}\n" for line in lines)
    return loads(f"inputs: {{{inputs}}}\noutputs: {{y: number}}\nrules: |\n{rules}", "t.yaml")[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_glue.py").write_text(GLUE)
        Path(folder, "life.py").write_text(SOLUTION)
        for command in (
            "dtengine scenarios life -o life.feature",
            "pytest --disable-plugin-autoload -ppytest_bdd.plugin",
            "dtengine test life.feature",
            "dtengine test life.feature --solution life.py",
            "dtengine test features",
        ):
            print(f"{best(folder, *command.split()):6.2f} s  {command}")
    for rows, columns in ((30, 5), (100, 8), (500, 10)):
        table, start = large_table(rows, columns), time.process_time()
        found = generate_cases(table)
        spent, verdict = time.process_time() - start, "all" if found.are_all else "undecided"
        print(f"{spent:6.2f} s  {len(found.cases)} cases ({verdict}) for {rows} x {columns}")


if __name__ == "__main__":
    main()

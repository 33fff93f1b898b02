"""`dtengine check` as a whole process, reading included: python -m tests.benchmarks.check"""

import compileall
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import dtengine
from tests.benchmarks.large_tables import overlapping, pigeonhole, tree
from tests.benchmarks.process import cost_of

TABLES = {
    "tree, 1,000 x 15": lambda: tree(1_000, 15),
    "tree, 1,500 x 15": lambda: tree(1_500, 15),
    "tree, 10,000 x 15": lambda: tree(10_000, 15),
    "tree, 1,000 x 30": lambda: tree(1_000, 30),
    "tree, 10,000 x 30": lambda: tree(10_000, 30),
    "first-hit, 150 x 15, half the cells": lambda: overlapping(150, 15),
    "first-hit, 1,500 x 15, half the cells": lambda: overlapping(1_500, 15),
    "first-hit, 1,500 x 15, a third": lambda: overlapping(1_500, 15, 1 / 3),
    "first-hit, 1,500 x 15, four fifths": lambda: overlapping(1_500, 15, 0.8),
    "pigeonhole, 12 holes": lambda: pigeonhole(12),
}


def measure(label, source, runs):
    cost = min(cost_of("check", source, "--format", "json") for _run in range(runs))
    (report,) = json.loads(cost.output)["tables"]
    found = dict(Counter(finding["code"] for finding in report["findings"]))
    print(f"{label:40}{cost}  {found} +{report['omitted']}")


def main(words):
    compileall.compile_dir(Path(dtengine.__file__).parent, quiet=1)
    measure("life", "life", runs=10)
    with tempfile.TemporaryDirectory() as folder:
        for label, make in TABLES.items():
            if all(word in label for word in words):
                (path := Path(folder, "table.yaml")).write_text(make())
                measure(label, str(path), runs=1 if "pigeon" in label else 3)


if __name__ == "__main__":
    main(sys.argv[1:])

"""`dtengine check` as a whole process, reading included: python -m tests.benchmarks.check"""

import compileall
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import dtengine
from tests.benchmarks.large_tables import overlapping, pigeonhole, tree
from tests.benchmarks.process import cost_of

FIRST_RELEASE = "09aa8d8"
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


def beside_the_first_release(source, folder):
    """It needs this project's git history."""
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "dtengine"])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    compileall.compile_dir(Path(folder, "dtengine"), quiet=1)
    runs = [
        [cost_of("check", source, "--format", "json", cwd=cwd) for cwd in (None, folder)]
        for _run in range(3)
    ]
    ours, theirs = map(min, zip(*runs, strict=True))
    share = ours.seconds / theirs.seconds
    print(f"{'the same in ' + FIRST_RELEASE:40}{theirs}  now {share:.2f} of that")


def main(words):
    compileall.compile_dir(Path(dtengine.__file__).parent, quiet=1)
    measure("life", "life", runs=10)
    with tempfile.TemporaryDirectory() as folder:
        for label, make in TABLES.items():
            if all(word in label for word in words):
                (path := Path(folder, "table.yaml")).write_text(make())
                measure(label, str(path), runs=1 if "pigeon" in label else 3)
                if label == "tree, 10,000 x 30":
                    beside_the_first_release(str(path), folder)


if __name__ == "__main__":
    main(sys.argv[1:])

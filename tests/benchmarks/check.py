"""`dtengine check` as a whole process, reading included: python -m tests.benchmarks.check"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import dtengine
from tests.benchmarks.large_tables import overlapping, pigeonhole, tree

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


def run(source):
    start = time.perf_counter()
    command = [sys.executable, "-m", "dtengine", "check", source, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        (report,) = json.load(process.stdout)["tables"]
        usage = os.wait4(process.pid, 0)[2]
    return (
        time.perf_counter() - start,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1024,
        report,
    )


def measure(label, source, runs):
    seconds, processor, megabytes, report = min(
        (run(source) for _run in range(runs)), key=lambda r: r[0]
    )
    found = dict(Counter(finding["code"] for finding in report["findings"]))
    cost = f"{seconds:6.2f} s ({processor:5.2f} s of CPU){megabytes:5.0f} MB"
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

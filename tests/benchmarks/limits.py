"""What it costs to refuse input past a limit: python -m tests.benchmarks.limits"""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.process import cost_of
from tests.oversized import OVERSIZED, write


def main():
    # The files are made elsewhere, since a child starts with its parent's peak of memory.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        os.chdir(folder)
        for name in OVERSIZED:
            cost = cost_of(*maker.submit(write, name, Path(folder)).result())
            print(f"{name:22}{cost}  exit {cost.status}")


if __name__ == "__main__":
    main()

"""What it costs to refuse input past a limit: python -m tests.benchmarks.limits"""

import multiprocessing
import tempfile
from pathlib import Path

from tests.benchmarks.process import cost_of
from tests.oversized import OVERSIZED


def write(path):
    path.write_bytes(OVERSIZED[path.name][1]())


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, (command, _content, _cause) in OVERSIZED.items():
            # Made elsewhere, since a child starts with its parent's peak of memory.
            maker = multiprocessing.Process(target=write, args=(Path(folder, name),))
            maker.start()
            maker.join()
            cost = cost_of(*command.split(), Path(folder, name))
            print(f"{name:16}{cost}  exit {cost.status}")


if __name__ == "__main__":
    main()

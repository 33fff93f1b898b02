"""The lab's speed, as whole commands: `python -m tests.benchmarks.lab`."""

import resource
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from dtengine.lab.workers import cores

COMMANDS = (
    "survey --sample 1000 --size 64x64 -n 256",
    "classify life r-pentomino",
    "classify life acorn",
    "evolve life",
    "evolve two-strains",
)


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command):
    """In a new folder, where no checkpoint can help."""
    with TemporaryDirectory() as folder:
        start, used = time.perf_counter(), processor_seconds()
        arguments = [sys.executable, "-m", "dtengine", *command.split()]
        subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start, processor_seconds() - used


def main():
    print(f"{cores()} cores; best of 3")
    for command in COMMANDS:
        wall, processor = min(timed(command) for _run in range(3))
        print(f"{wall:6.1f} s  ({processor:5.1f} s of processor)  dtengine {command}", flush=True)


if __name__ == "__main__":
    main()

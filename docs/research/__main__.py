"""Makes docs/research.md and its pictures: `python -m docs.research`. It needs the `lab` extra."""

import argparse
from pathlib import Path

from docs.research import experiments, page
from dtengine.files import write_atomically
from dtengine.lab.checkpoint import Checkpoint
from dtengine.lab.tasks import Runner
from dtengine.lab.workers import workers

DOCS = Path(__file__).parent.parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkpoint", type=Path, help="keep results here, and resume from it")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options = parser.parse_args()
    with workers(None, options.scheduler) as executor:
        files = page.files(Runner(executor, Checkpoint(options.checkpoint)), experiments.Scale())
    for name, content in files.items():
        write_atomically(DOCS / name, content)
        print("wrote", DOCS / name)


if __name__ == "__main__":
    main()

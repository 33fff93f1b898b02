"""Every mutant of every shipped table, and of some plain ones, against the feature written for it.

python -m tests.benchmarks.mutants
"""

import sys
import time

from dtengine.analysis.testgen import generate_cases
from tests.bdd.mutants import mutants
from tests.bdd.test_scenarios import PLAIN, SHIPPED, survivors


def main():
    alive = 0
    print(f"{'table':<16}{'cases':>6}{'seconds':>9}{'mutants':>9}{'survive':>9}")
    for table in SHIPPED + PLAIN:
        start = time.process_time()
        cases = len(generate_cases(table).cases)
        seconds, found = time.process_time() - start, survivors(table)
        print(
            f"{table.name:<16}{cases:>6}{seconds:>9.2f}{len([*mutants(table)]):>9}{len(found):>9}"
        )
        for edit in found:
            print(f"  {edit}")
        alive += len(found)
    sys.exit(bool(alive))


if __name__ == "__main__":
    main()

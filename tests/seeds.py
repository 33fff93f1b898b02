"""The seeds of the property tests. `SEEDS=2000` in the environment gives each test that many."""

import os


def seeds(usual):
    return range(int(os.environ.get("SEEDS", usual)))

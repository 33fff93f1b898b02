"""How many cases the property tests try. The variable TEST_DEPTH multiplies each number."""

import os

DEPTH = int(os.environ.get("TEST_DEPTH", 1))


def scaled(usual):
    return usual * DEPTH


def seeds(usual):
    return range(scaled(usual))

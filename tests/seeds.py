"""How many cases the property tests try. The variable TEST_DEPTH multiplies each number."""

import os


def scaled(usual):
    return usual * int(os.environ.get("TEST_DEPTH", 1))


def seeds(usual):
    return range(scaled(usual))

"""Mutation testing for tables. Start with `test_generation.py`.

`mutants.py` makes small mistakes in a table, and `coverage.py` says which of them some tests catch.
"""

from dtengine.analysis.testgen.coverage import Assertion, MutationCoverage
from dtengine.analysis.testgen.test_generation import Case, Suite, generate_cases

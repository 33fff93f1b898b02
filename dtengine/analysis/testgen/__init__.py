"""Test cases for a table, and the coverage of given tests."""

from dtengine.analysis.testgen.coverage import Assertion, MutationCoverage
from dtengine.analysis.testgen.test_generation import Case, Suite, generate_cases

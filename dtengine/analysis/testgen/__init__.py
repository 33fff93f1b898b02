"""Test cases for a table, and the coverage of given tests."""

from dtengine.analysis.testgen.coverage import Pin, Pins, verdict
from dtengine.analysis.testgen.test_generation import Case, Cases, cases_of

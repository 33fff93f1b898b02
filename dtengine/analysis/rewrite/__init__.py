"""Completing and simplifying a table."""

from dtengine.analysis.rewrite.completion import Completed, complete
from dtengine.analysis.rewrite.rows import new_row, size, with_rows
from dtengine.analysis.rewrite.simplification import Simplified, simplify

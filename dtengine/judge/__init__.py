"""Tests a solution, in any language, against a table. Start reading at `judge.py`.

`adapters` call the solution, and `trials` compare its answers with the table's. Those two folders,
`judge`, `verdict_text` and `as_table` are slow to import, so import them by name.
"""

from dtengine.judge.answers import agree
from dtengine.judge.grid_oracle import CountedCell, counted_cells
from dtengine.judge.solution import (
    DEFAULT_BUDGET,
    DEFAULT_TIMEOUT,
    Adapter,
    CannotCallError,
    Shape,
    Solution,
    SolutionError,
    TooSlowError,
    Values,
)
from dtengine.judge.verdict import BiasedCoin, Failure, NoAnswer, Verdict, WrongGrid, WrongOutputs

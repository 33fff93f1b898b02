"""Gives a solution sample grids or inputs, and compares its answers with the table's.

Start reading at `input_trial.py`, which is for plain tables. `grid_trial.py` is for grid tables.
"""

from dtengine.judge.trials.grid_trial import GridTrial
from dtengine.judge.trials.input_trial import InputTrial

"""A baseline: the findings that a team has accepted, so that only new ones fail the build.

Start with `entries.py`, which says what is kept of a finding, in the words of `canonical.py`.
`recording.py` makes a table's entries, and `matching.py` finds them again in a later report. It
asks `growth.py` whether a finding stands for more inputs than it did. `file.py` reads and writes,
and `applying.py` does all that for the tables of a run.
"""

from dtengine.gate.baseline.applying import AppliedBaseline
from dtengine.gate.baseline.entries import Reading
from dtengine.gate.baseline.file import Baseline

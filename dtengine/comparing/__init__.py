"""Comparing whole files: two with each other, or each with what it was in a git revision.

`pairing` decides which decision is compared with which, and `analysis.diff` compares each pair.
`since` finds the files that a change affects, and `revision` reads them from git.
"""

from dtengine.comparing.pairing import Change, Outcome, Version, Versions, changes_between, sides_of

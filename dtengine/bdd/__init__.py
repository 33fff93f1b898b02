"""Runs Gherkin scenarios against a table or a solution. Start at `runner.run_features`.

runner/    runs features with pytest-bdd; `plugin.py` does so in a user's own pytest suite
gherkin/   reads, lints and writes feature files
steps/     the steps, each with its phrases in three languages
support/   what the steps work with: the scenario's context, inputs and grids
phrases/   matches a step's text to a phrase
reports/   shows the `results` as text or JUnit XML, and measures coverage
tck.py     runs DMN test files

`bindings` says which code stands for which table, and `selection` which scenarios run.
"""

from dtengine.bdd.bindings import Binding, flag_bindings, settings_bindings
from dtengine.bdd.results import EDGES, Run, ScenarioResult, Settings
from dtengine.bdd.selection import Selection

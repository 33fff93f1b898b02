"""Runs features. `launcher` starts a `worker` process, which runs a pytest session.

`session` holds the pytest hooks, and gives each step to a `scenario.ScenarioRun`. `decision` is the
fixture of that name. These four modules are slow to import, so they are imported by name.
"""

from dtengine.bdd.runner.discovery import files_to_run, files_under, find_path, is_feature
from dtengine.bdd.runner.launcher import run_features

"""Runs scenarios in this process without a pytest session, so that hundreds take a second."""

import re
from functools import cache

from dtengine.bdd import Settings
from dtengine.bdd.gherkin.lint import lint
from dtengine.bdd.gherkin.reader import read_feature
from dtengine.bdd.gherkin.scenarios import scenarios_in
from dtengine.bdd.reports.coverage import measure_coverage
from dtengine.bdd.runner.scenario import ScenarioRun
from dtengine.bdd.support import Resources


@cache
def scenarios_of(text):
    file = read_feature(text, "test.feature")
    assert lint(file) == {}
    return file, scenarios_in(file)


def run_scenarios(text, table=None, **settings):
    """Yields each scenario after it has run. `table` is a Table for a feature that names none."""
    file, scenarios = scenarios_of(text)
    with Resources(Settings(**settings)) as resources:
        if table:
            resources.default_table = lambda: resources.keep(table)
        for scenario in scenarios:
            run = ScenarioRun(resources, file, scenario)
            for step in scenario.steps:
                run.run(step)
            run.finish()
            yield run


def feature(steps, language="en"):
    """One scenario. In its steps, `[.*/*.]` stands for a data table with those rows."""

    def drawn(found):
        return "".join(f"\n| {' | '.join(row)} |" for row in found[1].split("/"))

    heading = {
        "en": "Feature:\nScenario:",
        "pt": "Funcionalidade:\nCenário:",
        "es": "Característica:\nEscenario:",
    }
    body = re.sub(r" \[(\S+)\](?=;|$)", drawn, steps).replace("; ", "\n")
    return f"# language: {language}\n{heading[language]}\n{body}\n"


def run_steps(steps, language="en", **settings):
    (run,) = run_scenarios(feature(steps, language), **settings)
    return run.result


def coverage(text, table=None):
    runs = list(run_scenarios(text, table))
    assert [run.result for run in runs if not run.result.passed] == []
    assertions = [each for run in runs for found in run.assertions.values() for each in found]
    return measure_coverage(runs[-1].context.table, assertions)

"""Running a feature's scenarios in this process, with no pytest session: hundreds take a second."""

import re
from functools import cache

from gherkin.pickles.compiler import Compiler

from dtengine.bdd import ScenarioResult, Settings
from dtengine.bdd.gherkin import lint as guards
from dtengine.bdd.gherkin.reader import read_feature
from dtengine.bdd.reports.coverage import coverage_of
from dtengine.bdd.runner.scenario import ScenarioRun
from dtengine.bdd.support import LoadedTable, Resources, Step

KINDS = {"Context": "given", "Action": "when", "Outcome": "then"}


@cache
def scenarios_of(text):
    file = read_feature(text, "test.feature")
    assert not [vetted.fault for vetted in guards.vet(file).values() if vetted.fault]
    pickles = Compiler().compile({**file.document, "uri": file.name})
    return file.feature["language"], [[*map(_step, pickle["steps"])] for pickle in pickles]


def _step(step):
    argument = step.get("argument", {})
    rows = argument.get("dataTable", {}).get("rows", ())
    drawing = [[cell["value"] for cell in row["cells"]] for row in rows]
    kind = KINDS[step["type"]]
    return Step(
        kind, kind, step["text"], 1, drawing or argument.get("docString", {}).get("content")
    )


def run_scenarios(text, table=None, **settings):
    """Each scenario in turn, once it has run. `table` is a Table for a feature that names none."""
    language, scenarios = scenarios_of(text)
    with Resources(Settings(**settings)) as resources:
        subject = table and LoadedTable(table)
        for steps in scenarios:
            play = ScenarioRun(resources, ScenarioResult("test.feature", 1, "", True), language)
            if subject:
                play.context.use(subject)
            for step in steps:
                play.perform(step)
            play.try_solution()
            yield play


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
    (play,) = run_scenarios(feature(steps, language), **settings)
    return play.result


def coverage(text, table=None):
    ran = list(run_scenarios(text, table))
    assert [play.result for play in ran if not play.result.passed] == []
    return coverage_of(
        ran[-1].context.table, [cover for play in ran for _subject, cover in play.assertions]
    )

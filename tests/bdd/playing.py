"""Running a feature's scenarios in this process, with no pytest session: hundreds take a second."""

import re
from functools import cache

from gherkin.pickles.compiler import Compiler

from dtengine.bdd import guards
from dtengine.bdd.bench import Bench, Subject
from dtengine.bdd.coverage import coverage_of
from dtengine.bdd.feature import read_feature
from dtengine.bdd.playing import Play
from dtengine.bdd.results import Outcome, Settings
from dtengine.bdd.stage import Step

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


def plays(text, table=None, **settings):
    """Each scenario in turn, once it has run. `table` is a Table for a feature that names none."""
    language, scenarios = scenarios_of(text)
    with Bench(Settings(**settings)) as bench:
        subject = table and Subject(table)
        for steps in scenarios:
            play = Play(bench, Outcome("test.feature", 1, "", True), language)
            if subject:
                play.stage.use(subject)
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


def outcome(steps, language="en", **settings):
    (play,) = plays(feature(steps, language), **settings)
    return play.outcome


def coverage(text, table=None):
    ran = list(plays(text, table))
    assert [play.outcome for play in ran if not play.outcome.passed] == []
    return coverage_of(ran[-1].stage.table, [pin for play in ran for _subject, pin in play.pins])

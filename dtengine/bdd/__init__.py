"""Gherkin scenarios, held against a table.

    run = run_features(["features"], Settings(table="life.dt", solution=Solution.parse("life.py")))
    for outcome in run.outcomes:     # file, line, name, passed, message, details, blame
        ...
    for coverage in run.coverage:    # one for each table that the scenarios asked
        ...

`run_features` is in `runner`, and its values are in `results`. It reads every file afresh.

The way of a scenario: `feature` reads the file and `guards` vets it; pytest-bdd walks its steps;
`plugin` hands each to the `library`, which finds it among the phrases (`wording`) and calls its
function in `steps/` with the scenario's `stage`.
"""

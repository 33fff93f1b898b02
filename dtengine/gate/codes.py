"""Every code that a finding can have, and what it means."""

CODES = {
    "gap": "Possible inputs that nothing decides",
    "conflict": "Rows that must agree do not",
    "overlap": "Two rules match one input",
    "not-impossible": "A real input matches an impossible row",
    "bad-outcome": "An outcome is outside its output's domain",
    "bad-expression": "A part of an expression can never work",
    "broken-claim": "A claim does not hold for some input",
    "failing-feeder": "A decision that feeds this one fails for some input",
    "not-missing": "The rules cover part of a missing row",
    "unreachable": "No input reaches the row, or other rules always win",
    "redundant": "The table can do without the rule",
    "unused-condition": "No rule asks about the column",
    "doubtful": "The author may have meant something else than what was read",
    "unknown-question": "Only some of the questions are the Life kata's",
    "undecided": "Neither proved nor refuted",
}

"""The Gherkin steps. Each topic has a module of functions, and a TOML file of their phrases.

To add a step:

1. Write a function in the topic's module. It takes the `Context`, then the phrase's slots by name,
   and `argument` if a data table or a doc string goes with the step. It raises `StepFailure` if
   the step is not true. If a slot holds something unknown, it raises `NotUnderstood` before it
   changes anything, and the next phrase that matches is tried.
2. In the topic's TOML file, add `[given.NAME]`, `[when.NAME]` or `[then.NAME]`, with the function's
   name and its phrases for `en`, `pt` and `es`. `phrases/notation.py` explains their form.

List a new topic in `registry.TOPICS`. To remember something between steps, subclass `State`.
"""

from dtengine.bdd.steps.dispatch import run_step
from dtengine.bdd.steps.registry import KINDS, match_step

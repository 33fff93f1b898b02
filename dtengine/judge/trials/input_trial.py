"""The trial for a plain table: compares the outputs for each sample input."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from dtengine.analysis import Undecided, members
from dtengine.analysis.space import Regions
from dtengine.errors import DecisionError
from dtengine.i18n import N_, _, ngettext
from dtengine.judge.answers import agree
from dtengine.judge.solution import Adapter, SolutionError, Values
from dtengine.judge.trials.sample_inputs import complexity, every_input, sample_inputs
from dtengine.judge.verdict import NoAnswer, Observation, Verdict, WrongOutputs
from dtengine.model import Answer, Table
from dtengine.runtime import Decider

_MOST_SECONDS = 30  # for all the answers together


class Case(NamedTuple):
    inputs: Values
    decision: Answer


class InputTrial:
    def __init__(self, table: Table) -> None:
        self.table, everything = table, every_input(table)
        self.is_exhaustive = everything is not None
        regions = Regions.of(table)
        inputs = sample_inputs(regions) if everything is None else everything
        self.cases = list(_decided(table, sorted(inputs, key=complexity)))
        self.untried = [] if self.is_exhaustive else _untried(regions, self.cases)

    def run(self, adapter: Adapter, keep_going: bool) -> Verdict:
        """The simplest cases come first, so the first failure needs no shrinking."""
        verdict = Verdict(undecided=self._undecided(), tried=self._tried())
        deadline = time.monotonic() + _MOST_SECONDS
        answers = adapter.decisions([case.inputs for case in self.cases])
        for done, (inputs, decision) in enumerate(self.cases):
            if time.monotonic() > deadline:
                message = N_("it is slow, and was asked only {n} of {total} inputs")
                verdict.undecided = _(message, n=done, total=len(self.cases))
                break
            try:
                answer = next(answers)
            except SolutionError as error:
                verdict.failure = NoAnswer(inputs, error)
                break
            is_right = agree(decision.outputs, answer)
            verdict.observations.append(Observation(inputs, answer, is_right))
            if not is_right and not verdict.failure:
                verdict.failure = WrongOutputs(inputs, decision, answer)
                if not keep_going:
                    break
        if isinstance(verdict.failure, NoAnswer | WrongOutputs):
            verdict.call = adapter.call_text(verdict.failure.given)
        return verdict

    def _tried(self) -> str:
        n = len(self.cases)
        if self.is_exhaustive:
            return ngettext("the {n} possible input", "all {n} possible inputs", n)
        return _(
            "{n} inputs, chosen from every rule and boundary; that is a test, not a proof", n=n
        )

    def _undecided(self) -> str:
        if self.untried:
            rows = ", ".join(map(str, self.untried))
            return _("no input was found for these rows: {rows}", rows=rows)
        return "" if self.cases else _("the table decides none of the inputs that were tried")


def _decided(table: Table, inputs: Iterable[Values]) -> Iterator[Case]:
    """The table has no errors, so it refuses only the inputs that it calls impossible."""
    decider = Decider(table)
    for each in inputs:
        with suppress(DecisionError):
            yield Case(each, decider.decide(each))


def _untried(regions: Regions, cases: list[Case]) -> list[int]:
    """The rows that some input may reach, but no sample does."""
    tried, untried = {number for case in cases for number in case.decision.rules}, []
    for at in members(regions.rules | regions.missing):
        if (row := regions.rows[at]).number in tried:
            continue
        regions.budget.renew()
        with suppress(Undecided):
            if not regions.is_reached(at):
                continue
        untried.append(row.number)
    return untried

"""Holding a solution against a plain table."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from dtengine.analysis import Undecided, members
from dtengine.analysis.space import Regions
from dtengine.errors import DecisionError
from dtengine.i18n import _, ngettext
from dtengine.judge.answers import agree
from dtengine.judge.solution import Adapter, SolutionError, Values
from dtengine.judge.trials.sample_inputs import every_input, simplicity, telling_inputs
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
        inputs = telling_inputs(regions) if everything is None else everything
        self.cases = list(_decided(table, sorted(inputs, key=simplicity)))
        self.untried = [] if self.is_exhaustive else _untried(regions, self.cases)

    def hold(self, program: Adapter, thorough: bool) -> Verdict:
        """The cases are in order of simplicity, so the first failure is the simplest."""
        verdict = Verdict(doubt=self._doubt(), scope=self._scope())
        deadline = time.monotonic() + _MOST_SECONDS
        answers = program.decisions([case.inputs for case in self.cases])
        for done, (inputs, decision) in enumerate(self.cases):
            if time.monotonic() > deadline:
                verdict.doubt = _(
                    "it is slow, and was asked only {n} of {total} inputs",
                    n=done,
                    total=len(self.cases),
                )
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
                if not thorough:
                    break
        return verdict

    def _scope(self) -> str:
        n = len(self.cases)
        if self.is_exhaustive:
            return ngettext("the {n} possible input", "all {n} possible inputs", n)
        return _(
            "{n} inputs, chosen from every rule and boundary; that is a test, not a proof", n=n
        )

    def _doubt(self) -> str:
        if self.untried:
            rows = ", ".join(map(str, self.untried))
            return _("no input was found for these rows: {rows}", rows=rows)
        return "" if self.cases else _("the table decides none of the inputs that were tried")


def _decided(table: Table, inputs: Iterable[Values]) -> Iterator[Case]:
    """The table is sound, so it refuses only inputs that it calls impossible."""
    decider = Decider(table)
    for each in inputs:
        with suppress(DecisionError):
            yield Case(each, decider.decide(each))


def _untried(regions: Regions, cases: list[Case]) -> list[int]:
    """Rows that some input may reach, but none of ours does."""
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

"""The trial for a plain table: first the samples, and then every input while there is time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from dtengine.analysis import Undecided, members
from dtengine.analysis.space import Regions
from dtengine.i18n import N_, _, ngettext
from dtengine.judge.answers import agree
from dtengine.judge.cases import Case, cases_of
from dtengine.judge.sample_inputs import complexity
from dtengine.judge.solution import DEFAULT_BUDGET, Adapter, SolutionError
from dtengine.judge.verdict import NoAnswer, Observation, Verdict, WrongOutputs
from dtengine.model import Table

_BATCH = 10_000  # a command is started once for this many inputs
_KEPT = 5 * _BATCH  # these are decided only once, since a dojo judges on every save
_REPEATED = 100  # about this many samples are asked again, twice in a row
_MOST_BUDGETS = 10  # we stop if all the inputs would take this many times the budget


class InputTrial:
    def __init__(self, table: Table, budget: float = DEFAULT_BUDGET) -> None:
        self.budget, self.source = budget, cases_of(table)
        self.samples = self.source.samples
        self.cases = list(self.source.decided(sorted(self.samples.first(), key=complexity)))
        self.untried = [] if self.samples.are_all else _untried(self.samples.regions, self.cases)
        self._kept_batch = cache(self._batch)

    def run(self, adapter: Adapter, keep_going: bool) -> Verdict:
        """The simplest samples come first, so the first failure needs no shrinking."""
        verdict, started = Verdict(), time.monotonic()
        deadline = started + max(self.budget, DEFAULT_BUDGET)
        tried = _ask(adapter, self.cases, verdict, deadline, keep_going)
        verdict.is_proof = self.samples.are_all
        if tried < len(self.cases) and not verdict.failure:
            message = N_("it is slow, and was asked only {n} of {total} inputs")
            verdict.undecided = _(message, n=tried, total=len(self.cases))
        if not verdict.failure and not verdict.undecided:
            self._ask_twice(adapter, verdict, deadline)
        if verdict.passed and not verdict.is_proof:
            more = sum(self._ask_the_rest(adapter, verdict, started + self.budget))
            tried = more if verdict.is_proof else max(tried, more)  # the rest repeats the samples
        if isinstance(verdict.failure, NoAnswer | WrongOutputs):
            verdict.call = adapter.call_text(verdict.failure.given)
        verdict.undecided = verdict.undecided or self._undecided(verdict.is_proof, tried)
        verdict.is_proof &= verdict.passed
        verdict.tried = self._tried(verdict.is_proof, tried)
        return verdict

    def _ask_twice(self, adapter: Adapter, verdict: Verdict, deadline: float) -> None:
        """One answer for each input proves nothing of code that remembers the last call."""
        some = self.cases[:: len(self.cases) // _REPEATED + 1]
        _ask(adapter, [case for case in some for _time in range(2)], verdict, deadline, False)
        if verdict.failure:
            verdict.notes.append(
                _("asked afresh, it gets this right: does it remember earlier calls?")
            )

    def _ask_the_rest(self, adapter: Adapter, verdict: Verdict, deadline: float) -> Iterator[int]:
        """Yields how many were asked in each batch."""
        total, start = self.samples.total, 0
        while (started := time.monotonic()) < deadline:
            cases = self._kept_batch(start) if start < _KEPT else self._batch(start)
            yield (asked := _ask(adapter, cases, verdict, deadline, False))
            if verdict.failure or asked < len(cases) or total is None:
                return
            if (start := start + _BATCH) >= total:
                verdict.is_proof = True
                return
            if total // _BATCH > _MOST_BUDGETS * self.budget / max(
                time.monotonic() - started, 1e-6
            ):
                return

    def _batch(self, start: int) -> list[Case]:
        return [*self.source.decided(islice(self.samples.every(start), _BATCH))]

    def _tried(self, is_proof: bool, n: int) -> str:
        if is_proof:
            return ngettext("the {n} possible input", "all {n} possible inputs", n)
        if total := self.samples.total:
            message = N_("{n} of {total} inputs, which is all that --budget allows")
            return _(message, n=n, total=total)
        return _("{n} inputs, chosen from every rule and boundary", n=n)

    def _undecided(self, is_proof: bool, tried: int) -> str:
        if self.source.doubt:
            return _("the table has no answer for some inputs: {cause}", cause=self.source.doubt)
        if self.untried and not is_proof:
            rows = ", ".join(map(str, self.untried))
            return _("no input was found for these rows: {rows}", rows=rows)
        return "" if tried else _("the table decides none of the inputs that were tried")


def _ask(
    adapter: Adapter, cases: Sequence[Case], verdict: Verdict, deadline: float, keep_going: bool
) -> int:
    """Writes the first failure into the verdict. Returns how many inputs were answered."""
    answers = adapter.decisions([case.inputs for case in cases])
    for done, (inputs, decision) in enumerate(cases):
        if time.monotonic() > deadline:
            return done
        try:
            answer = next(answers)
        except SolutionError as error:
            verdict.failure = NoAnswer(inputs, error)
            return done
        is_right = agree(decision.outputs, answer)
        if keep_going or not is_right:
            verdict.observations.append(Observation(inputs, answer, is_right))
        if not is_right and not verdict.failure:
            verdict.failure = WrongOutputs(inputs, decision, answer)
            if not keep_going:
                return done
    return len(cases)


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

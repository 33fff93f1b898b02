"""Inputs for a plain table, each with the table's decision."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.symbolic import ModelInputs
from dtengine.errors import DecisionError
from dtengine.feel import NATIVE, Inputs, Value, to_python
from dtengine.judge.sample_inputs import Samples, complexity
from dtengine.judge.solution import Values
from dtengine.model import Answer, Domain, Table, with_fed_inputs, with_feeders
from dtengine.runtime import Decider

_MOST_PROBES = 60


class Case(NamedTuple):
    inputs: Values  # the model's, and then the values that other tables give for them
    decision: Answer


class Cases:
    """Where other tables feed this one, the inputs are those of the whole model."""

    def __init__(self, table: Table) -> None:
        self.table, self._decider = table, cache(Decider)
        self.domains = self.needs(())
        fed = {n: t.inputs[n] for t in with_feeders(table) for n in t.requires if n in t.inputs}
        self.every_domain = {**self.domains, **fed, **self.domains}
        is_native = table.dialect == NATIVE and all(d.is_plain for d in self.domains.values())
        self._is_plain = is_native and not table.requires
        self.doubt = ""  # why some input has no decision, although it is not impossible

    def needs(self, given: Collection[str]) -> Mapping[str, Domain]:
        """The inputs that a function needs, if it takes these as given."""
        with suppress(BeyondAnalysis):
            if self.table.requires:
                return ModelInputs(self.table, given, cuts=True).domains
        return self.table.inputs

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.table, self.domains)

    @cached_property
    def probes(self) -> list[Case]:
        """A few cases that reach many rules, to find out how a function is called."""
        inputs = sorted(islice(self.samples.varied(), _MOST_PROBES), key=complexity)
        return [*self.decided(inputs)]

    def decided(self, inputs: Iterable[Values]) -> Iterator[Case]:
        for each in inputs:
            try:
                yield self._case(each)
            except DecisionError as error:
                self.doubt = self.doubt if error.kind in ("impossible", "domain") else error.message

    def _case(self, given: Values) -> Case:
        if self._is_plain:  # the samples come from the domains, so they need no validation
            outputs, rules = self._decider(self.table).run(given)
            return Case(given, Answer(to_python(outputs), rules))
        seen: dict[str, Value] = {}

        def run(feeder: Table, inputs: Inputs) -> Answer:
            seen.update(inputs)
            return self._decider(feeder).run(inputs)

        seen |= (inputs := with_fed_inputs(self.table, given, run))
        values = {name: seen[name] for name in self.every_domain if name in seen}
        return Case(values, self._decider(self.table).decide(inputs))


cases_of = lru_cache(maxsize=16)(Cases)

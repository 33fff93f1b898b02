"""Comparing two decisions over their models' inputs, through all that feeds them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Budget,
    Undecided,
    Verdict,
    inference_notes,
    taken_as_free,
    with_domains,
)
from dtengine.analysis.diff import alignment
from dtengine.analysis.diff.equivalence import Difference, DifferenceSearch, shown
from dtengine.analysis.solver import Example
from dtengine.analysis.space import default_inputs
from dtengine.analysis.symbolic import (
    Execution,
    Formula,
    ModelInputs,
    ModelSolver,
    ModelSpace,
    Values,
    cannot_run,
    constant,
    fed_domains,
    is_decided,
    model_budget,
    replay,
)
from dtengine.i18n import _
from dtengine.model import Domain, Table

_CHANGED = "`changed"  # after the name of a fed input of `b`, if it is not the same as in `a`


class ModelDifferences:
    """Raises BeyondAnalysis if the two cannot be run on the same inputs."""

    def __init__(self, a: Table, b: Table, steps: int | None) -> None:
        given = {name for table in (a, b) for name in ModelInputs(table).domains}
        self.tables, self.inputs = (a, b), (ModelInputs(a, given), ModelInputs(b, given))
        # As for lone tables, DMN's null for any input counts only if both are DMN.
        takes_null = a.dialect.null_inputs and b.dialect.null_inputs
        self.accepted = [_accepted(inputs, takes_null) for inputs in self.inputs]
        if (domains := alignment.shared_inputs(*self.accepted)) is None:
            raise BeyondAnalysis
        self.domains = domains
        self.values = Values(self.domains)
        self.runs = [Execution(self.values, inputs) for inputs in self.inputs]
        self.solver = ModelSolver(self.values, model_budget(a, b, steps=steps))
        self.is_undecided = False
        self.is_partly_run = False  # some input needs a cell or an outcome that cannot be run

    def differences(self, budget: Budget) -> Iterator[Difference]:
        """Raises Undecided if there may be more."""
        yield from self._in_domains()
        values, differs = self.values, self._differs()
        unknown = values.any(*(cannot_run(run.result(run.inputs.table).fault) for run in self.runs))
        differs = values.all(differs, values.negated(unknown))
        arguments = [run.arguments(run.inputs.table) for run in self.runs]
        are_fed = values.all(*(is_decided(each.fault) for each in arguments))
        search = self._search(values.all(differs, are_fed), budget)
        self.is_partly_run = self.solver.possible([unknown])
        if (example := self.solver.example([differs, values.negated(are_fed)])) is not None:
            yield self._replayed(example)  # a feeder fails, so no row of the table is to blame
        if (example := self.solver.example([differs, are_fed])) is None:
            return
        found = [
            self._replayed(each.example)._replace(region=each.region, is_partial=each.is_partial)
            for each in search.regions()
        ]
        yield from found or [self._replayed(example)]
        if search.is_cut_short or not found:
            raise Undecided

    def assumptions(self) -> Iterator[str]:
        yield from (g.message for table in self.tables for g in table.guesses if not g.warning)
        yield from self.solver.assumptions()
        for inputs in self.inputs:
            takes_null = inputs.table.dialect.null_inputs
            never_null = [n for n, d in self.domains.items() if takes_null and not d.nullable]
            if names := ", ".join(f"`{name}`" for name in (*inputs.structures, *never_null)):
                yield _("null was left out of the check for {names}", names=names)
            yield from inference_notes(inputs.inferred)
            if inputs.free:
                yield taken_as_free(inputs.free)

    def _in_domains(self) -> Iterator[Difference]:
        """An input that only one of the models accepts is a difference."""
        for one, other in (self.accepted, self.accepted[::-1]):
            for name, value in alignment.refused_by(other, one):
                example = default_inputs(self.domains, self.tables[0]) | {name: value}
                try:
                    yield self._replayed(example)
                except BeyondAnalysis:
                    self.is_undecided = True

    def _differs(self) -> Formula:
        values, null = self.values, constant(None)
        a, b = (run.result(run.inputs.table) for run in self.runs)
        pairs = (
            (a.outputs.get(n, null), b.outputs.get(n, null)) for n in {**a.outputs, **b.outputs}
        )
        same = values.all(*(values.same(*pair) for pair in pairs))
        other_outputs = values.all(is_decided(a.fault), values.negated(same))
        return values.any(values.negated(values.same(a.fault, b.fault)), other_outputs)

    def _search(self, premise: Formula, budget: Budget) -> "_RegionSearch":
        a, b = self.tables
        ours, theirs = (run.arguments(run.inputs.table).scope for run in self.runs)
        domains = fed_domains(self.values, a, ours), fed_domains(self.values, b, theirs)
        changed = {
            name: name + _CHANGED
            for name in theirs
            if name in ours and (ours[name], domains[0][name]) != (theirs[name], domains[1][name])
        }
        scope = {**ours, **{changed.get(name, name): value for name, value in theirs.items()}}
        a, b = with_domains(a, domains[0]), with_domains(b, domains[1], changed)
        space = ModelSpace([a, b], budget, self.solver, scope, premise, self.runs[0])
        return _RegionSearch(a, b, space, changed)

    def _replayed(self, found: Example) -> Difference:
        example = {name: found[name] for name in self.domains}
        a, b = (replay(table, example).verdict for table in self.tables)
        if a.agrees_with(b) or not (a.is_comparable and b.is_comparable):
            raise BeyondAnalysis
        return Difference(example, shown(self.tables[0], a), shown(self.tables[1], b))


class _RegionSearch(DifferenceSearch):
    """Its space has only the inputs on which the two differ, so each case there is a difference."""

    space: ModelSpace

    def _difference(self, box: Box, rows_a: int, rows_b: int) -> Difference | None:
        example = self.space.model.example(self.space.formulas(box))
        return None if example is None else Difference(example, Verdict({}, ()), Verdict({}, ()))


def _accepted(inputs: ModelInputs, takes_null: bool) -> dict[str, Domain]:
    """All that `decide` takes, which in DMN is more than `check` tries."""
    dialect = inputs.table.dialect
    domains: Mapping[str, Domain] = inputs.domains
    if dialect.lists_only_suggest:
        domains = {name: domain.unlisted for name, domain in domains.items()}
    return {n: replace(d, nullable=d.nullable or takes_null) for n, d in domains.items()}

"""The lab's results as text, JSON data and CSV."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from io import StringIO

from dtengine.formats.common.csv_dialect import escape_formula
from dtengine.grid.patterns import grid_rows
from dtengine.i18n import N_, _, ngettext
from dtengine.lab.evolve import RandomSearch, SearchComparison
from dtengine.lab.statistics import FEWEST, Estimate
from dtengine.lab.survey import COLUMNS, COMPARED, DISORDER, Correlation, Measures

LABELS = {
    "heat": N_("heat"),
    "lifespan": N_("lifespan"),
    "entropy": N_("entropy"),
    "block_entropy": N_("block entropy"),
    "time_to_settle": N_("time to settle"),
    "rule_use_variance": N_("rule-use variance"),
    "multi_information": N_("multi-information"),
    "randomness": N_("randomness (compressed size)"),
}


def interval_text(estimate: Estimate | None) -> str:
    return f"{estimate:+z.2f}" if estimate else _("undefined")


def evolve_text(plan: SearchComparison, evolution: RandomSearch, baseline: RandomSearch) -> str:
    title = _(
        "best {objective} of {budget} patterns each, by generation {generations}",
        objective=_(LABELS[plan.objective]),
        budget=plan.budget,
        generations=plan.simulation.generations,
    )
    scores = {_("evolution"): evolution.best.score, _("random search"): baseline.best.score}
    lines = [title, *_aligned([[name, str(round(score, 4))] for name, score in scores.items()])]
    if evolution.best.score <= baseline.best.score:
        lines.append(_("evolution did no better than random search"))
    return "\n".join(lines)


def evolve_data(plan: SearchComparison, *searches: RandomSearch) -> dict[str, object]:
    simulation, spec = plan.simulation, plan.simulation.automaton.spec
    evolution, baseline = (
        {"score": s.best.score, "evaluations": s.tried, "rows": grid_rows(s.best.pattern, spec)}
        for s in searches
    )
    return {
        "objective": plan.objective,
        "generations": simulation.generations,
        "size": simulation.size,
        "edges": simulation.edges,
        "seed": simulation.seed,
        "budget": plan.budget,
        "evolution": evolution,
        "random": baseline,
    }


def survey_text(names: list[str], rows: list[Measures], pairs: list[Correlation]) -> str:
    """The correlations, or the measures themselves if there are too few rules."""
    if len(rows) < FEWEST:
        lines = [
            [_(LABELS[measure]), *(_measure_text(row, measure) for row in rows)]
            for measure in (*DISORDER, *COMPARED)
        ]
        note = _("rank correlations need at least {fewest} rules", fewest=FEWEST)
        return "\n".join([*_aligned([["", *names], *lines]), note])
    title = ngettext(
        "rank correlations over {n} rule, with 95% intervals",
        "rank correlations over {n} rules, with 95% intervals",
        len(rows),
    )
    lines = [[_(LABELS[x]), _(LABELS[y]), interval_text(rho)] for x, y, rho in pairs]
    return "\n".join([title, *_aligned(lines)])


def _measure_text(row: Measures, measure: str) -> str:
    if measure == "time_to_settle":
        return str(row[measure]) if row["settled"] else _("not settled")
    return f"{row[measure]:.4f}"


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  " + "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


def correlation_data(correlation: Correlation) -> dict[str, object]:
    x, y, estimate = correlation
    rho, low, high = [round(n, 4) for n in astuple(estimate)] if estimate else [None] * 3
    return {"x": x, "y": y, "rho": rho, "low": low, "high": high}


def measures_csv(names: Sequence[str], rows: Sequence[Measures]) -> str:
    lines = (
        [escape_formula(name), *(f"{row[c]:.9f}".rstrip("0").rstrip(".") for c in COLUMNS)]
        for name, row in zip(names, rows, strict=True)
    )
    return _csv(["rule", *COLUMNS], lines)


def correlations_csv(correlations: Sequence[Correlation]) -> str:
    records = [correlation_data(correlation) for correlation in correlations]
    return _csv(records[0], (record.values() for record in records))


def _csv(header: Iterable[str], lines: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *lines])
    return text.getvalue()

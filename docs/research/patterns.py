"""Do hotter patterns turn out more complex, and does that carry over to other rules?"""

import numpy as np

from docs.research import experiments
from docs.research.experiments import FOLLOWED_FOR, JUDGED_AT, TABLES
from docs.research.verdicts import answer, comparison, proportion, shown, side, table, trend
from dtengine.lab import plots, survey
from dtengine.lab.statistics import rank_correlation
from dtengine.lab.text import LABELS

COMPLEXITY = ("rule_use_variance", "multi_information")

HOTTER = """\
## Do hotter patterns turn out more complex?

**{answer}** Among patterns of equal population: **{adjusted}**

For each table, {patterns} random patterns of various densities fill a {side}x{side} grid with dead
edges. Heat is the number of cells that change after generation {judged}. Complexity is measured
on the next {followed} generations. By then the grid is mostly empty, and a larger population raises
every measure. So the last two columns remove the effect of population (a partial correlation).

{correlations}

![Complexity against heat, for random patterns](research/patterns.png)

### Are the hottest patterns from evolution more complex?

`dtengine evolve TABLE --seed N` ran for {seeds} seeds, with {budget:,} patterns for each search.

{searches}

Each evolved pattern is then ranked among the random patterns above. 50% is the middle, and 100% is
more complex than all of them. The effect of population is not removed here.

{ranks}
"""

OTHER_RULES = """\
## Is the same true under other rules?

### Within each rule, are the hotter patterns the more complex?

**{within_answer}** This answer is for the mean of all the rules.

The same experiment ran under {deep} random Life-like rules, with {patterns} patterns each.
A rule is left out of a row if all its patterns have the same score. The last two columns count the
rules whose own interval is above or below zero. By chance alone, each would be about 2.5%.

{within}

### Are the hotter rules, or those with more entropy, the more complex?

**{across_answer}** Among rules still active: **{active_answer}**

This is `dtengine survey --sample {rules}`. Each rule runs from one random start on a wrapped grid,
and {settled:.0%} of the rules settle. A settled grid has almost no rule-use variance, so the last
two columns leave those rules out.

Compressed size measures randomness, and is not used for the answer. It is here to show how easily
a bad measure of complexity gives the answer yes.

{across}

![Four measures against block entropy and heat, for a sample of rules](research/rules.png)
"""


def column(rows, name):
    return np.array([row[name] for row in rows])


def against_heat(scale, rows, measure, given=None):
    third = column(rows, given) if given else None
    return rank_correlation(column(rows, "heat"), column(rows, measure), 0, third, scale.resamples)


def hotter(runner, scale):
    rows = {name: experiments.random_patterns(runner, scale, name) for name in TABLES}
    found = {name: experiments.compare_searches(runner, scale, name) for name in TABLES}
    evolved = {
        name: experiments.evolved_patterns(runner, scale, name, found[name]) for name in TABLES
    }
    cases = [(name, measure) for name in TABLES for measure in COMPLEXITY]
    plain = {(name, m): against_heat(scale, rows[name], m) for name, m in cases}
    adjusted = {(name, m): against_heat(scale, rows[name], m, "population") for name, m in cases}
    text = HOTTER.format(
        answer=answer(plain.values()),
        adjusted=answer(adjusted.values()),
        patterns=scale.patterns,
        side=scale.side,
        judged=JUDGED_AT,
        followed=FOLLOWED_FOR,
        seeds=scale.seeds,
        budget=scale.budget,
        correlations=table(
            ["Table", "Measure", "ρ with heat", "Trend", "At equal population", "Trend"],
            [[n, LABELS[m], *_rho(plain[n, m]), *_rho(adjusted[n, m])] for n, m in cases],
        ),
        searches=table(
            ["Table", "Evolution wins", "Mean best heat", "By random search", "Mean lead"],
            [[name, *_lead(scale, found[name])] for name in TABLES],
        ),
        ranks=table(
            ["Table", "Measure", "Mean rank", "Result"],
            [
                [n, LABELS[m], *_place(scale, column(evolved[n], m), column(rows[n], m))]
                for n, m in cases
            ],
        ),
    )
    return text, {"research/patterns.png": _plot(rows, evolved, cases)}


def _rho(estimate):
    return shown(estimate, "+z.2f"), trend(estimate)


def _lead(scale, results):
    evolved, random = np.array([[best.score for best in result] for result in results]).T
    lead = scale.estimate(lambda picks: (evolved - random)[picks].mean(), len(results))
    wins = f"{(evolved > random).sum()} of {len(results)}"
    return wins, f"{evolved.mean():.0f}", f"{random.mean():.0f}", shown(lead, "+.0f")


def _place(scale, evolved, random):
    places = (np.sign(evolved[:, None] - random).mean(axis=1) + 1) / 2
    place = scale.estimate(lambda picks: places[picks].mean(), len(places))
    return shown(place, ".0%"), comparison(place, 0.5, "less complex", "more complex")


def _plot(rows, evolved, cases):
    figure, grid = plots.panels(1, len(cases), (12.8, 3))
    for axes, (name, measure) in zip(grid, cases, strict=True):
        for label, points, style in (("random", rows, "."), ("evolved", evolved, "^")):
            xs, ys = (column(points[name], each) for each in ("heat", measure))
            axes.plot(xs, ys, style, ms=5, mew=0, alpha=0.7, label=label)
        axes.set(title=name, xlabel="heat", ylabel=LABELS[measure])
    grid[0].legend(frameon=False, loc="upper right")
    return plots.png(figure)


def other_rules(runner, scale):
    deep, rows = experiments.within_rules(runner, scale), experiments.across_rules(runner, scale)
    within = {
        m: list(filter(None, (against_heat(scale, each, m) for each in deep))) for m in COMPLEXITY
    }
    means = {measure: _mean(scale, [rho.value for rho in rhos]) for measure, rhos in within.items()}
    across = survey.correlations(rows, 0, scale.resamples)
    active = survey.correlations([row for row in rows if not row["settled"]], 0, scale.resamples)
    text = OTHER_RULES.format(
        deep=len(deep),
        patterns=scale.patterns_a_rule,
        within_answer=answer(means.values()),
        within=table(
            ["Measure", "Rules", "Mean ρ with heat", "Trend", "Rises in", "Falls in"],
            [[LABELS[m], len(within[m]), *_rho(means[m]), *_shares(within[m])] for m in COMPLEXITY],
        ),
        rules=scale.rules,
        settled=column(rows, "settled").mean(),
        across_answer=answer(rho for _x, y, rho in across if y in COMPLEXITY),
        active_answer=answer(rho for _x, y, rho in active if y in COMPLEXITY),
        across=table(
            ["With more", "Measure", "ρ", "Trend", "Rules still active", "Trend"],
            [
                [LABELS[x], LABELS[y], *_rho(rho), *_rho(other.estimate)]
                for (x, y, rho), other in zip(across, active, strict=True)
                if y != "time_to_settle"
            ],
        ),
    )
    return text, {"research/rules.png": plots.scatter_plots(rows, across)}


def _mean(scale, values):
    return scale.estimate(lambda picks: np.take(values, picks).mean(), len(values))


def _shares(rhos):
    counts = (sum(side(rho) == wanted for rho in rhos) for wanted in (1, -1))
    return [f"{proportion(count, len(rhos)):.0%}" if rhos else "" for count in counts]

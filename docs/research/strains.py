"""Do two strains stay active longer than Life, and how often does one wipe out the other?"""

import numpy as np

from docs.research import experiments
from docs.research.experiments import DENSITY, EDGES, LIMIT, STARTS
from docs.research.verdicts import answer, comparison, proportion, shown, table
from dtengine.lab import plots

LIFE, *MIXED = STARTS

TEXT = """\
## Do two strains stay active longer than Life?

**{answer}**

Each row summarises {soups} random grids of {side}x{side} cells. Life starts at density {density}.
Two strains start in one of two ways: they share Life's starting cells at random, or each is as
dense as Life. A grid is active until it repeats completely, with no cell decided by the coin.
{unsettled} of the {runs:,} runs had not settled by generation {limit:,}.
Such a run is counted with that length.

{times}

![The share of grids still active, by generation](research/strains.png)

### How often does one strain wipe out the other?

A strain is wiped out if the settled grid contains only cells of the other strain.

{wipeouts}
"""


def section(runner, scale):
    outcomes = experiments.soups(runner, scale)
    times = {case: outcome[:, 0] for case, outcome in outcomes.items()}
    ratios = {
        (start, e): _ratio(scale, times[start, e], times[LIFE, e]) for e in EDGES for start in MIXED
    }
    text = TEXT.format(
        answer=answer(ratios.values(), 1),
        soups=scale.soups,
        side=scale.side,
        density=DENSITY,
        limit=LIMIT,
        runs=scale.soups * len(times),
        unsettled=sum(int((each == LIMIT).sum()) for each in times.values()),
        times=_times_table(scale, times, ratios),
        wipeouts=_wipeouts_table(scale, {case: each[:, 1] == 1 for case, each in outcomes.items()}),
    )
    return text, {"research/strains.png": _plot(times)}


def _ratio(scale, mixed, life):
    """Starts with one seed share cells, so they are resampled in pairs."""
    return scale.estimate(lambda picks: np.median(mixed[picks]) / np.median(life[picks]), len(life))


def _times_table(scale, times, ratios):
    def row(start, edges):
        own, ratio = times[start, edges], ratios.get((start, edges))
        median = shown(scale.estimate(lambda picks: np.median(own[picks]), len(own)), ".0f")
        against = [shown(ratio, ".2f"), comparison(ratio, 1, "shorter", "longer")]
        return [edges, start, median, *(["", ""] if start == LIFE else against)]

    header = ["Edges", "Start", "Median generations active", "Ratio to Life", "Result"]
    return table(header, [row(*case) for case in times])


def _wipeouts_table(scale, wiped):
    def row(start):
        dead, wrap = (wiped[start, edges] for edges in EDGES)
        more = scale.estimate(lambda picks: wrap[picks].mean() - dead[picks].mean(), len(dead))
        shares = (f"{proportion(int(each.sum()), len(each)):.1%}" for each in (dead, wrap))
        verdict = comparison(more, 0, "rarer when wrapped", "commoner when wrapped")
        return [start, *shares, shown(more, "+.1%"), verdict]

    return table(["Start", "Dead edges", "Wrapped edges", "Difference", "Result"], map(row, MIXED))


def _plot(times):
    figure, grid = plots.panels(1, 2, (9.6, 3.4))
    longest = max(np.percentile(each, 99) for each in times.values())
    for axes, edges in zip(grid, EDGES, strict=True):
        for start, line in zip(STARTS, ("-", "--", ":"), strict=True):
            axes.ecdf(times[start, edges], complementary=True, linestyle=line, label=start)
        axes.set(title=f"edges: {edges}", xlabel="generation", ylabel="share still active")
        axes.set_xlim(0, longest)
    grid[0].legend(frameon=False)
    return plots.png(figure)

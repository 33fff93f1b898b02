from docs.research import patterns, strains

OPENING = """\
<!-- Made by `python -m docs.research`. Change that, and not this file. -->
# Heat, entropy and complexity

This page reports experiments on three ideas that were published with the two-strains variant of
Life. [The lab](lab.md) defines each measure.

1. Two strains stay active longer than Life.
2. The patterns with the most movement (the *hottest*) are the most complex.
3. The same may be true under other Life-like rules.

This command generates the page in a few minutes. It needs a clone and the `lab` extra.

```sh
python -m docs.research
```

All runs are seeded. Square brackets show 95% intervals: Wilson intervals for shares, and otherwise
intervals from 1,000 bootstrap resamples. ρ is Spearman's rank correlation. Each answer is computed
from its intervals. It reports an effect only if a whole interval excludes "no effect".
"""

CLOSING = """\
## What this does not show

- The intervals cover only random variation. They say nothing about other grid sizes, densities or
  run lengths. They are not corrected for multiple comparisons.
- There is no standard measure of complexity. Both measures here are zero for an empty grid, and
  near zero for noise. But a grid that only fills up or dies out also has some rule-use variance,
  and a simple texture has some multi-information.
- A few hundred generations are too few to distinguish slow settling from permanent activity.
"""


def files(runner, scale):
    """The page and its pictures, by their paths under docs/."""
    sections = [
        make(runner, scale) for make in (strains.section, patterns.hotter, patterns.other_rules)
    ]
    text = "\n".join([OPENING, *(text for text, _pictures in sections), CLOSING])
    return {"research.md": text} | {n: png for _text, pngs in sections for n, png in pngs.items()}

from docs.research import patterns, strains

OPENING = """\
<!-- Made by `python -m docs.research`. Change that, and not this file. -->
# Heat, entropy and complexity

The two-strains variant of Life came with a hunch and a plan: that two strains stay active longer;
that the patterns with the most movement would be the most complex; and that this might hold under
other rules. This page tests all three. [The lab](lab.md) defines each measure.

One command makes the whole page from a checkout, with the `lab` extra, in a few minutes:

```sh
python -m docs.research
```

Everything is seeded. Brackets hold 95% intervals: Wilson's for shares, and otherwise from 1,000
bootstrap resamples. ρ is Spearman's rank correlation. Each answer is worked out from its intervals,
and claims an effect only where a whole interval lies on one side.
"""

CLOSING = """\
## What this does not show

- The intervals cover the luck of the draw. They say nothing of other grid sizes, densities or run
  lengths, and they are not widened for the number of comparisons.
- Complexity has no agreed measure. Both of those used here are zero for a blank grid and near zero
  for noise, but a grid that merely fills up or dies down also scores on rule-use variance, and a
  plain texture on multi-information.
- A few hundred generations cannot tell a long transient from lasting activity.
"""


def files(runner, scale):
    """The page and its pictures, by their paths under docs/."""
    sections = [
        make(runner, scale) for make in (strains.section, patterns.hotter, patterns.other_rules)
    ]
    text = "\n".join([OPENING, *(text for text, _pictures in sections), CLOSING])
    return {"research.md": text} | {n: png for _text, pngs in sections for n, png in pngs.items()}

import re

import pytest

from dtengine.lab.statistics import Estimate

pytest.importorskip("matplotlib")
from docs.research import experiments, page, verdicts

ABOVE, ACROSS, BELOW = Estimate(0.5, 0.1, 0.9), Estimate(0.5, -0.1, 0.9), Estimate(-0.7, -1, -0.4)


@pytest.mark.parametrize(
    ("estimates", "start"),
    [
        ([ABOVE, ABOVE], "Yes"),
        ([ABOVE, ACROSS], "In some cases"),
        ([ABOVE, None], "In some cases"),
        ([ACROSS], "No effect shows"),
        ([BELOW, ACROSS], "No:"),
        ([BELOW], "No:"),
        ([ABOVE, ACROSS, BELOW], "It depends"),
    ],
)
def test_an_answer_follows_from_its_intervals(estimates, start):
    assert verdicts.answer(estimates).startswith(start)


def test_the_interval_of_a_proportion_agrees_with_scipy():
    wilson = pytest.importorskip("scipy.stats").binomtest(3, 40).proportion_ci(method="wilson")
    ours = verdicts.proportion(3, 40)
    assert (ours.low, ours.high) == pytest.approx(tuple(wilson))


def test_a_small_run_makes_the_page_that_is_published_but_for_its_figures(runner, root):
    files = page.files(runner, experiments.Scale(6, 2, 8, 10, 8, 3, 6, side=12, resamples=20))
    published, text = (
        (root / "docs/research.md").read_text(encoding="utf-8"),
        files.pop("research.md"),
    )
    assert re.findall("(?m)^#.*", text) == re.findall("(?m)^#.*", published)
    assert sorted(files) == sorted(re.findall(r"\((research/.*png)\)", published))
    assert all((root / "docs" / name).exists() for name in files)

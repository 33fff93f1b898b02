"""Plots, as PNG. Importing this needs the `lab` extra."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from dtengine.i18n import _
from dtengine.lab.evolve import RandomSearch
from dtengine.lab.survey import Correlation, Measures
from dtengine.lab.text import LABELS, interval_text

BLUE, ORANGE = "#1f6fb2", "#d9730d"


def progress_plot(evolution: RandomSearch, baseline: RandomSearch, objective: str) -> bytes:
    figure, (axes,) = panels(1, 1, (6.4, 4))
    for search, label, colour, line in (
        (evolution, _("evolution"), BLUE, "-"),
        (baseline, _("random search"), ORANGE, "--"),
    ):
        tried, best = zip(*search.progress, strict=True)
        style = {"color": colour, "marker": "o", "markevery": [-1]}
        axes.step(tried, best, line, where="post", label=label, **style)
    axes.set_xlabel(_("patterns tried"))
    axes.set_ylabel(_("best {objective}", objective=_(LABELS[objective])))
    axes.legend(frameon=False)
    return png(figure)


def scatter_plots(rows: Sequence[Measures], pairs: Sequence[Correlation], across: int = 4) -> bytes:
    """Plots as many pairs as fill whole rows."""
    down = len(pairs) // across
    figure, grid = panels(down, across, (3.2 * across, 2.9 * down))
    size, opacity = (3, 0.45) if len(rows) < 10_000 else (1, 0.1)
    for axes, (x, y, estimate) in zip(grid, pairs, strict=False):
        xs, ys = ([row[name] for row in rows] for name in (x, y))
        axes.plot(xs, ys, "o", color=BLUE, ms=size if len(rows) > 50 else 6, mew=0, alpha=opacity)
        axes.set(xlabel=_(LABELS[x]), ylabel=_(LABELS[y]))
        axes.set_title(f"ρ: {interval_text(estimate)}", fontsize=10)
        if y == "rule_use_variance":  # it spans many powers of ten, and may be 0
            axes.set_yscale("symlog", linthresh=1e-6)
            axes.set_ylim(bottom=-2e-7)
    return png(figure)


def panels(down: int, across: int, inches: tuple[float, float]) -> tuple[Any, list[Any]]:
    """Margins are fixed, because automatic layout doubles the time to draw."""
    figure, (width, height) = Figure(figsize=inches, dpi=80), inches
    margins = {"left": 0.8 / width, "right": 1 - 0.15 / width, "wspace": 0.38}
    margins |= {"bottom": 0.55 / height, "top": 1 - 0.35 / height, "hspace": 0.45}
    grid = list(figure.subplots(down, across, squeeze=False, gridspec_kw=margins).flat)
    for axes in grid:
        axes.spines[["top", "right"]].set_visible(False)
        axes.locator_params(nbins=5)
    return figure, grid


def png(figure: Any) -> bytes:
    """A palette of 64 colours makes the file three times smaller."""
    drawn, small = BytesIO(), BytesIO()
    figure.savefig(drawn, format="tiff")
    Image.open(drawn).convert("RGB").quantize(64).save(small, "PNG")
    return small.getvalue()

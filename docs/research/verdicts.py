"""Turns intervals into sentences. Every conclusion on the page comes from here."""

from math import sqrt

from dtengine.lab.statistics import Estimate

UNKNOWN = "cannot be told from this sample"
Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations


def proportion(hits, size):
    """Uses Wilson's interval, because the bootstrap's has no width at 0% and at 100%."""
    centre = (hits + Z**2 / 2) / (size + Z**2)
    reach = Z * sqrt(hits * (size - hits) / size + Z**2 / 4) / (size + Z**2)
    return Estimate(hits / size, max(centre - reach, 0.0), min(centre + reach, 1.0))


def side(estimate, mark=0):
    """1 if the whole interval is above the mark, -1 if it is below, and otherwise 0."""
    return (estimate.low > mark) - (estimate.high < mark) if estimate else 0


def answer(estimates, mark=0):
    """To a question whose answer is yes where an interval lies above the mark."""
    sides = {side(estimate, mark) for estimate in estimates}
    if {1, -1} <= sides:
        return "It depends: some intervals say yes, and others say the opposite."
    return {
        (1,): "Yes, in every case tried.",
        (0, 1): "In some cases; in the others, no effect shows.",
        (0,): "No effect shows.",
        (-1, 0): "No: where an effect shows, it is the opposite.",
        (-1,): "No: the opposite holds in every case tried.",
    }[tuple(sorted(sides))]


def trend(estimate):
    if not side(estimate):
        return "shows no clear link"
    strength = abs(estimate.value)
    how = "weakly" if strength < 0.3 else "moderately" if strength < 0.6 else "strongly"
    return f"{'rises' if estimate.value > 0 else 'falls'} {how}"


def comparison(estimate, mark, less, more):
    return {-1: less, 0: UNKNOWN, 1: more}[side(estimate, mark)]


def shown(estimate, spec):
    return format(estimate, spec) if estimate else "undefined"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)

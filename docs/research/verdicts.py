"""From intervals to sentences. No conclusion on the page is written anywhere else."""

UNKNOWN = "cannot be told from this sample"


def side(estimate, mark=0):
    return estimate.side_of(mark) if estimate else 0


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

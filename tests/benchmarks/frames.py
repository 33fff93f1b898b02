"""A million rows: `decide_frame` beside a hand-written `np.select`, and `decide --batch`.

    python -m tests.benchmarks.frames [frames | batches]

Times are processor time, and every answer is checked. dtengine also validates each input, and under
`unique` makes sure that no second rule matches; `np.select` does neither.
"""

import calendar
import io
import json
import random
import sys
import tempfile
import time
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from operator import and_
from pathlib import Path

import dtengine
from tests.benchmarks.process import cost_of

ROWS = 1_000_000
ROUNDS = 3
ZONES = ["local", "national", "europe", "america", "asia"]
MOST_TIMES_SELECT = {10: 2, 200: 1}
MOST_SECONDS, MOST_MEGABYTES = 10, 300
EXAMPLES = Path(__file__).parents[2] / "examples"


def bands(rules):
    """For each rule: the two ends of its weights, its zone and its base price."""
    count = rules // len(ZONES)
    ends = pairwise(round(40 * n / count, 1) for n in range(count + 1))
    return [(*pair, zone, n + len(zone)) for n, pair in enumerate(ends) for zone in ZONES]


def tariff(rules, formula):
    rows = [f"  [{a}..{b}) | {zone} | * price = {n}{formula}\n" for a, b, zone, n in bands(rules)]
    inputs = f"{{weight: number >= 0, zone: [{', '.join(ZONES)}]}}"
    return f"hit: unique\ninputs: {inputs}\nrules: |\n{''.join(rows)}"


def by_select(rules, formula, frame):
    """As a careful person would write it, with each zone compared only once."""
    import numpy as np

    weight = frame["weight"].to_numpy()
    is_in = {zone: (frame["zone"] == zone).to_numpy() for zone in ZONES}
    tests = [reduce(and_, (weight >= a, weight < b, is_in[z])) for a, b, z, _n in bands(rules)]
    by_weight = weight * 0.35 if formula else 0
    return np.select(tests, [n for *_cells, n in bands(rules)], np.nan) + by_weight


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def frames():
    import numpy as np
    import pandas as pd
    import polars as pl

    pick = np.random.default_rng(0)
    weights, zones = pick.uniform(0, 39.9, ROWS), pick.choice(ZONES, ROWS)
    for label, formula, weight in [
        ("constants", "", weights),
        ("arithmetic, 2 places", " + weight * 0.35", weights.round(2)),
        ("arithmetic, 17 digits", " + weight * 0.35", weights),
    ]:
        for rules, most in MOST_TIMES_SELECT.items():
            for library in (pd, pl):
                frame = library.DataFrame({"weight": weight, "zone": zones})
                ours, theirs = [], []
                for _round in range(ROUNDS):
                    table = dtengine.loads(tariff(rules, formula))
                    ours.append(timed(dtengine.decide_frame, table, frame))
                    theirs.append(timed(by_select, rules, formula, frame))
                if not np.allclose(ours[0][1]["price"].to_numpy(), theirs[0][1], 1e-14, 0):
                    sys.exit("a wrong answer")
                a, b = (min(seconds for seconds, _result in runs) for runs in (ours, theirs))
                print(
                    f"{rules:>3} rules, {label:<21} {library.__name__}: {a:.3f} s,"
                    f" np.select {b:.3f} s, {a / b:.2f} times (target {most})"
                )
                yield a / b <= most


def years():
    pick = random.Random(0)
    for _row in range(ROWS):
        year = pick.randrange(1, 10_000)
        yield {"year": year}, str(calendar.isleap(year)).lower()


def parcels():
    pick, base = random.Random(0), {(a, zone): n for a, _b, zone, n in bands(10)}
    for _row in range(ROWS):
        weight, zone = pick.randrange(40_000) / 1000, pick.choice(ZONES)
        price = base[weight // 20 * 20, zone] + Decimal(str(weight)) * Decimal("0.35")
        yield {"weight": weight, "zone": zone}, format(price.normalize(), "f")


def batches():
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "tariff.yaml")).write_text(tariff(10, " + weight * 0.35"))
        for source, cases in ((EXAMPLES / "leap.dt", years), (table, parcels)):
            csv, lines = Path(folder, "rows.csv"), Path(folder, "rows.jsonl")
            with csv.open("w") as as_csv, lines.open("w") as as_json:
                print(*next(cases())[0], sep=",", file=as_csv)
                for given, _answer in cases():
                    print(*given.values(), sep=",", file=as_csv)
                    print(json.dumps(given), file=as_json)
            for batch in (csv, lines):
                cost = cost_of("decide", source, "--batch", batch)
                answers = (line.split()[-1].decode() for line in io.BytesIO(cost.output))
                if any(a != b for a, (_given, b) in zip(answers, cases(), strict=True)):
                    sys.exit("a wrong answer")
                print(f"--batch, {cases.__name__:<7} {batch.suffix:<6} {cost}")
                yield cost.processor < MOST_SECONDS and cost.megabytes < MOST_MEGABYTES


if __name__ == "__main__":
    # Batches come first, since a child process starts with the memory of this one.
    parts = [part for part in (batches, frames) if sys.argv[1:] in ([], [part.__name__])]
    met = [is_met for part in parts for is_met in part()]
    sys.exit(not all(met))

"""The lab's results as text and as CSV."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from dtengine.formats.common.csv_dialect import guarded
from dtengine.i18n import N_, _, ngettext
from dtengine.lab.statistics import FEWEST, Estimate
from dtengine.lab.survey import COLUMNS, COMPARED, DISORDER, Correlation, Row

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


def survey_text(names: Sequence[str], rows: Sequence[Row], pairs: Sequence[Correlation]) -> str:
    """The correlations, or where the rules are too few for that, the measures themselves."""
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


def _measure_text(row: Row, measure: str) -> str:
    if measure == "time_to_settle":
        return str(row[measure]) if row["settled"] else _("not settled")
    return f"{row[measure]:.4f}"


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  " + "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


def correlation_data(correlation: Correlation) -> dict[str, object]:
    x, y, estimate = correlation
    rho, low, high = estimate.data().values() if estimate else (None, None, None)
    return {"x": x, "y": y, "rho": rho, "low": low, "high": high}


def measures_csv(names: Sequence[str], rows: Sequence[Row]) -> str:
    def number(value: float) -> str:
        return f"{value:.9f}".rstrip("0").rstrip(".")

    lines = (
        [guarded(name), *(number(row[column]) for column in COLUMNS)]
        for name, row in zip(names, rows, strict=True)
    )
    return _csv(["rule", *COLUMNS], lines)


def correlations_csv(correlations: Sequence[Correlation]) -> str:
    records = [correlation_data(correlation) for correlation in correlations]
    return _csv(records[0], (record.values() for record in records))


def _csv(header: Iterable[str], lines: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(lines)
    return text.getvalue()

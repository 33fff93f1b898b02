import sys

import click

from dtengine.cli.common.options import load_table, reading_options, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, styled, write_output
from dtengine.formats.dojo import writer as dojo_writer
from dtengine.i18n import _
from dtengine.judge import (
    DEFAULT_BUDGET,
    DEFAULT_TIMEOUT,
    BiasedCoin,
    NoAnswer,
    Shape,
    Solution,
    Verdict,
)
from dtengine.judge.adapters import exit_on_signals
from dtengine.judge.as_table import coded_table
from dtengine.judge.judge import Judge
from dtengine.judge.verdict_text import contradiction_lines, verdict_text
from dtengine.model import Table


@subcommand(
    "judge",
    "life life.py:next_generation",
    "life life.py:fate --as-table",
    "examples/leap.dt leap.rb:leap?",
    "shipping.dt shop.rates:price",
    "life -- java Life.java",
)
@click.argument("source", metavar="TABLE")
@click.argument("words", metavar="(FILE:FUNCTION | -- COMMAND...)", nargs=-1, required=True)
@click.option("--as-table", is_flag=True, help="Print the table that the code implements.")
@click.option(
    "--shape",
    type=click.Choice([shape.value for shape in Shape], case_sensitive=False),
    help="How the function takes its input, where its signature does not tell.",
)
@click.option(
    "--edges",
    type=click.Choice(["dead", "wrap"], case_sensitive=False),
    default="dead",
    help="What lies beyond a grid's edges.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="The time limit for each answer.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 86_400),
    default=DEFAULT_BUDGET,
    show_default=True,
    metavar="SECONDS",
    help="The time for trying every input of a plain table.",
)
@reading_options
@exit_on_signals()
def command(
    source: str,
    words: tuple[str, ...],
    as_table: bool,
    shape: str | None,
    edges: str,
    timeout: float,
    budget: float,
    otherwise: str | None,
) -> Status:
    """Compare code in any language with a table, on many inputs.

    A function may be in Python, JavaScript, Ruby or PHP. A command reads a grid as kata text and
    prints the next one; for a plain table, it reads and prints lines of JSON.
    """
    table, solution = load_table(source, otherwise), Solution.parse(words, shape, timeout)
    verdict = Judge(table, edges, budget).verdict(solution, keep_going=as_table)
    if as_table:
        _print_table(table, verdict)
        echo_err(verdict_text(table, solution, verdict, styled(sys.stderr)), styled=True)
    else:
        echo(verdict_text(table, solution, verdict, styled(sys.stdout)), styled=True)
    return Status.FAULT if verdict.failure else Status.UNDECIDED if verdict.undecided else Status.OK


def _print_table(table: Table, verdict: Verdict) -> None:
    if isinstance(verdict.failure, NoAnswer | BiasedCoin):
        echo(_("no table says what it does, because of this:"))
        return
    if verdict.undecided and not verdict.failure:
        return
    found = coded_table(table, verdict.observations)
    if found.table:
        write_output(dojo_writer.write([found.table]), None)
    for line in contradiction_lines(table, found):
        (echo_err if found.table else echo)(line)

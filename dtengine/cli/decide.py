import sys
from collections import Counter
from collections.abc import Collection

import click

from dtengine.cli.common.answers import AnswerPrinter
from dtengine.cli.common.options import format_option, reading_options, subcommand, warn_about
from dtengine.cli.common.output import Status, echo_err, progress, worst
from dtengine.cli.common.overwriting import table_file
from dtengine.errors import DtengineError
from dtengine.feel import Kind, Name
from dtengine.files import STDIN
from dtengine.formats.batch import chunks
from dtengine.formats.loading import load_model, only_table
from dtengine.i18n import _
from dtengine.model import Table, model_inputs, read_inputs, with_feeders
from dtengine.report import warning_text

_SMALL_BATCH = 1_000  # so many rows are decided one by one before numpy would have loaded
_SMALL_CHUNK = 20


@subcommand(
    "decide",
    "examples/leap.dt year=1900 --explain",
    "life cell=alive neighbours=2 --format json",
    "examples/shipping.yaml --batch parcels.csv",
)
@click.argument("source", metavar="TABLE")
@click.argument("pairs", metavar="NAME=VALUE...", nargs=-1)
@click.option("--explain", is_flag=True, help="Show why each row matches or does not.")
@click.option("--batch", metavar="FILE", help="Decide each row of CSV, or each line of JSON.")
@reading_options
@format_option("text", "json")
def command(
    source: str,
    pairs: tuple[str, ...],
    explain: bool,
    batch: str | None,
    otherwise: str | None,
    format: str,
) -> Status:
    """Decide one input, or a batch of them.

    In a batch, NAME=VALUE is the default for rows that lack that input.
    """
    if batch == STDIN == table_file(source):
        raise DtengineError(_("the table and the batch cannot both come from stdin"))
    table = _table_to_ask(source, otherwise)
    inferred = _inferred(table)
    given = read_inputs(table, _typed(pairs, model_inputs(table)), inferred)
    printer = AnswerPrinter(table, explain, format == "json")
    if batch is None:
        return printer.one(given)
    status, seen = Status.OK, 0
    with progress(_("deciding")) as advance:
        # A bar would get in the way of answers on the same screen.
        shown = (lambda _done, _total: None) if sys.stdout.isatty() else advance
        for chunk in chunks(
            batch, table, lambda text: echo_err(warning_text(text)), shown, inferred
        ):
            seen += len(chunk.lines)
            at_once = seen > _SMALL_BATCH and len(chunk.lines) > _SMALL_CHUNK and not explain
            status = worst([status, *printer.chunk(chunk, given, at_once)])
            sys.stdout.flush()  # a program at the other end may be waiting for these answers
    return status


def _table_to_ask(source: str, otherwise: str | None) -> Table:
    """For a JDM graph this is the response, unless that only repeats one table's outputs."""
    model = load_model(source, otherwise)
    warn_about(table := only_table(model, source))
    if not model.response or (otherwise and len(model.decisions) == 1):
        return table
    response = model.response.require_table()
    (action,) = response.actions()
    fed = {
        name: response.requires.get(value.name) if isinstance(value, Name) else None
        for name, value in action.assignments.items()
    }
    is_same = fed.keys() == table.outputs.keys() and all(
        each and each.source is table for each in fed.values()
    )
    return table if is_same else response


def _inferred(table: Table) -> dict[str, Kind]:
    """The types that `check` takes a request's fields to have, where all tables agree."""
    if not table.dialect.takes_request:
        return {}
    from dtengine.analysis.domains import inferred_domains

    found = {(n, d.kind) for t in with_feeders(table) for n, d in inferred_domains(t).items()}
    times = Counter(name for name, _kind in found)
    return {name: kind for name, kind in found if times[name] == 1}


def _typed(pairs: tuple[str, ...], names: Collection[str]) -> dict[str, str]:
    typed: dict[str, str] = {}
    for pair in pairs:
        # A column's name may itself hold `=`.
        known = [name for name in names if pair.startswith(f"{name}=")]
        name = max(known, key=len, default=pair.partition("=")[0])
        if name == pair:
            raise DtengineError(_("write each input as NAME=VALUE, unlike `{text}`", text=pair))
        if name in typed:
            raise DtengineError(_("`{name}` is given twice", name=name))
        typed[name] = pair[len(name) + 1 :]
    return typed

from collections.abc import Collection

import click

from dtengine.cli.options import format_option, load_table, otherwise_option, subcommand
from dtengine.cli.output import Status, complain, say
from dtengine.compiler.decider import Decider
from dtengine.errors import DecisionError, DtengineError
from dtengine.expr.values import as_json
from dtengine.i18n import _
from dtengine.model.inputs import accepted, read_inputs
from dtengine.report.examples import values_text


@subcommand("decide", "examples/leap.dt year=1900", "life cell=alive neighbours=2 --format json")
@click.argument("source", metavar="TABLE")
@click.argument("pairs", metavar="NAME=VALUE...", nargs=-1)
@otherwise_option
@format_option("text", "json")
def command(source: str, pairs: tuple[str, ...], otherwise: str | None, format: str) -> Status:
    """Decide one input."""
    table = load_table(source, otherwise)
    given = read_inputs(table, _typed(pairs, accepted(table)))
    try:
        decision = Decider(table).decide(given)
    except DecisionError as error:
        complain(error)
        return status_of_fault(error)
    if format == "json":
        say(as_json(decision._asdict()))
    else:
        say(
            "\n".join(values_text(table, {name: value}) for name, value in decision.outputs.items())
        )
    return Status.WELL


def status_of_fault(error: DecisionError) -> Status:
    if error.kind == "undecided":
        return Status.UNDECIDED
    return Status.UNUSABLE if error.kind == "domain" and not error.rules else Status.AT_FAULT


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

import sys
from collections.abc import Collection, Mapping
from contextlib import suppress

import click

from dtengine.cli.common.options import format_option, load_table, otherwise_option, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, print_error
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Value, as_json
from dtengine.files import STDIN
from dtengine.formats.batch import Record, records
from dtengine.i18n import _
from dtengine.model import Answer, Table, model_inputs, read_inputs, resolve_inputs
from dtengine.report import values_text
from dtengine.report.explanation import RowMatch, match_data, match_text, row_matches
from dtengine.runtime import Decider

_BY_GRAVITY = (Status.OK, Status.UNDECIDED, Status.FAULT, Status.BAD_INPUT)


@subcommand(
    "decide",
    "examples/leap.dt year=1900 --explain",
    "life cell=alive neighbours=2 --format json",
    "examples/shipping.yaml --batch parcels.csv",
)
@click.argument("source", metavar="TABLE")
@click.argument("pairs", metavar="NAME=VALUE...", nargs=-1)
@click.option("--explain", is_flag=True, help="Show which cell stopped each rule.")
@click.option("--batch", metavar="FILE", help="Decide each row of CSV, or each line of JSON.")
@otherwise_option
@format_option("text", "json")
def command(
    source: str,
    pairs: tuple[str, ...],
    explain: bool,
    batch: str | None,
    otherwise: str | None,
    format: str,
) -> Status:
    """Decide one input, or a batch. In a batch, NAME=VALUE serves where a row has none."""
    if batch == STDIN == source.partition("::")[0]:
        raise DtengineError(_("the table and the batch cannot both come from stdin"))
    table = load_table(source, otherwise)
    given = read_inputs(table, _typed(pairs, model_inputs(table)))
    answerer = _Answerer(table, explain, format == "json")
    if batch is None:
        return answerer.one(given)
    status = Status.OK
    for record in records(
        batch, table, lambda text: echo_err(_("warning: {message}", message=text))
    ):
        status = max(status, answerer.in_batch(record, given), key=_BY_GRAVITY.index)
        if batch == STDIN:
            sys.stdout.flush()  # a program at the other end may be waiting for this answer
    return status


class _Answerer:
    def __init__(self, table: Table, explain: bool, in_json: bool) -> None:
        self.table, self.explain, self.in_json = table, explain, in_json
        self.decider = Decider(table)

    def one(self, given: Mapping[str, object]) -> Status:
        try:
            decision = self.decider.decide(given)
        except DecisionError as error:
            if self.explain:
                self._print_fault(error, given, {})
            print_error(error)
            return status_of_fault(error)
        self._print(decision, given, "")
        return Status.OK

    def in_batch(self, record: Record, defaults: Mapping[str, object]) -> Status:
        given = None
        try:
            if isinstance(record.given, DtengineError):
                raise record.given
            given = {**defaults, **record.given}
            self._print(self.decider.decide(given), given, f"{record.position.line}: ")
        except DtengineError as error:
            self._print_fault(error, given, {"line": record.position.line})
            print_error(DtengineError(error.message, record.position))
            return status_of_fault(error) if isinstance(error, DecisionError) else Status.BAD_INPUT
        return Status.OK

    def _print(self, decision: Answer, given: Mapping[str, object], label: str) -> None:
        table, tried = self.table, self._matches(given)
        if self.in_json:
            echo(as_json(decision._asdict() | self._explanation(tried)))
            return
        for tried_row in tried:
            echo(label + match_text(table, tried_row, decision.rules))
        if self.explain and not decision.rules:
            used = _("no row decides, so `otherwise` does")
            echo(label + (used if table.otherwise else _("no row matches")))
        outputs = [values_text(table, {name: value}) for name, value in decision.outputs.items()]
        echo(label + (", " if label else "\n").join(outputs))

    def _print_fault(
        self, error: DtengineError, given: Mapping[str, object] | None, place: dict[str, Value]
    ) -> None:
        """In JSON a fault has a line too, so that the answers stay in step with the inputs."""
        tried = [] if given is None else self._matches(given)
        if self.in_json:
            fault = {"error": error.message, "kind": getattr(error, "kind", "unreadable")}
            rules = {"rules": getattr(error, "rules", ())}
            echo(as_json(fault | rules | place | self._explanation(tried)))
            return
        label = "".join(f"{line}: " for line in place.values())
        for tried_row in tried:
            echo(label + match_text(self.table, tried_row, ()))

    def _matches(self, given: Mapping[str, object]) -> list[RowMatch]:
        if self.explain:
            with suppress(DtengineError):  # inputs that were refused reached no row
                return list(row_matches(self.table, resolve_inputs(self.table, given)))
        return []

    def _explanation(self, tried: list[RowMatch]) -> dict[str, Value]:
        return {"explanation": [match_data(self.table, t) for t in tried]} if self.explain else {}


def status_of_fault(error: DecisionError) -> Status:
    if error.kind == "undecided":
        return Status.UNDECIDED
    return Status.BAD_INPUT if error.kind == "domain" and not error.rules else Status.FAULT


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

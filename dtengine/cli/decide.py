import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

import click

from dtengine.cli.common.options import format_option, reading_options, subcommand, warn_about
from dtengine.cli.common.output import Status, echo, echo_err, print_error, progress
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Kind, Name, Value, as_json
from dtengine.files import STDIN
from dtengine.formats.batch import Chunk, Record, chunks
from dtengine.formats.loading import load_model, only_table
from dtengine.i18n import _
from dtengine.model import Answer, Table, model_inputs, read_inputs, with_feeders
from dtengine.report import values_text, warning_text
from dtengine.report.explanation import explain, match_data, match_text, step_data, step_lines
from dtengine.runtime import Decider

_BY_GRAVITY = (Status.OK, Status.UNDECIDED, Status.FAULT, Status.BAD_INPUT)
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
    if batch == STDIN == source.partition("::")[0]:
        raise DtengineError(_("the table and the batch cannot both come from stdin"))
    table = _answering(source, otherwise)
    inferred = _inferred(table)
    given = read_inputs(table, _typed(pairs, model_inputs(table)), inferred)
    answerer = _Answerer(table, explain, format == "json")
    if batch is None:
        return answerer.one(given)
    status, seen = Status.OK, 0
    with progress(_("deciding")) as advance:
        # A bar would get in the way of answers on the same screen.
        shown = (lambda _done, _total: None) if sys.stdout.isatty() else advance
        for chunk in chunks(
            batch, table, lambda text: echo_err(warning_text(text)), shown, inferred
        ):
            seen += len(chunk.lines)
            at_once = seen > _SMALL_BATCH and len(chunk.lines) > _SMALL_CHUNK and not explain
            status = max([status, *answerer.chunk(chunk, given, at_once)], key=_BY_GRAVITY.index)
            sys.stdout.flush()  # a program at the other end may be waiting for these answers
    return status


def _answering(source: str, otherwise: str | None) -> Table:
    """A graph's one decision answers for it only if the response is just its outputs."""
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

    def chunk(
        self, chunk: Chunk, defaults: Mapping[str, object], at_once: bool
    ) -> Iterator[Status]:
        """A record that gets no line with the others is decided by itself, for its message."""
        lines: list[str | None] = [None] * len(chunk.lines)
        if at_once:
            from dtengine.cli.common.batch import answer_lines

            lines = answer_lines(self.table, chunk, defaults, self.in_json)
        start = 0
        for at in [*(at for at, line in enumerate(lines) if line is None), len(lines)]:
            sys.stdout.write("".join(filter(None, lines[start:at])))
            if at < len(lines):
                yield self.in_batch(chunk.record(at), defaults)
            start = at + 1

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
        table = self.table
        if self.in_json:
            echo(as_json(decision._asdict() | self._explanation(given)))
            return
        self._print_explanation(given, decision.rules, label)
        if self.explain and not decision.rules:
            used = _("no row decides, so `otherwise` does")
            echo(label + (used if table.otherwise else _("no row matches")))
        outputs = [values_text(table, {name: value}) for name, value in decision.outputs.items()]
        echo(label + (", " if label else "\n").join(outputs))

    def _print_fault(
        self, error: DtengineError, given: Mapping[str, object] | None, place: dict[str, Value]
    ) -> None:
        """In JSON a fault has a line too, so that the answers stay in step with the inputs."""
        if self.in_json:
            fault = {"error": error.message, "kind": getattr(error, "kind", "unreadable")}
            rules = {"rules": getattr(error, "rules", ())}
            echo(as_json(fault | rules | place | self._explanation(given)))
        elif given is not None:
            self._print_explanation(given, (), "".join(f"{line}: " for line in place.values()))

    def _print_explanation(
        self, given: Mapping[str, object], deciding: tuple[int, ...], label: str
    ) -> None:
        steps, tried = explain(self.table, given) if self.explain else ([], [])
        lines = [line for step in steps for line in step_lines(step)]
        lines += [f"{self.table.name}:"] * bool(steps and tried)
        lines += ("  " * bool(steps) + match_text(self.table, row, deciding) for row in tried)
        for line in lines:
            echo(label + line)

    def _explanation(self, given: Mapping[str, object] | None) -> dict[str, Value]:
        if not self.explain:
            return {}
        steps, tried = ([], []) if given is None else explain(self.table, given)
        rows = {"explanation": [match_data(self.table, row) for row in tried]}
        return {**rows, "fed_by": [*map(step_data, steps)]} if steps else rows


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

"""Deciding inputs for `decide`, and printing each answer or fault."""

import sys
from collections.abc import Iterator, Mapping

from dtengine.cli.common.output import Status, echo, print_error
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Value, as_json
from dtengine.formats.batch import Chunk, Record
from dtengine.i18n import _
from dtengine.model import Answer, Table
from dtengine.report import values_text
from dtengine.report.explanation import explain, match_data, match_text, step_data, step_lines
from dtengine.runtime import Decider


class AnswerPrinter:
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
            return _status_of_fault(error)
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
            return _status_of_fault(error) if isinstance(error, DecisionError) else Status.BAD_INPUT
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


def _status_of_fault(error: DecisionError) -> Status:
    if error.kind == "undecided":
        return Status.UNDECIDED
    return Status.BAD_INPUT if error.kind == "domain" and not error.rules else Status.FAULT

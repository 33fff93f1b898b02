"""Trying an input: the form's fields, and the rows that decide what is typed in them."""

from collections.abc import Mapping

from dtengine.analysis.domains import inferred_domains
from dtengine.editing import OTHERWISE
from dtengine.errors import DtengineError
from dtengine.feel import Kind, Value, as_json, as_text
from dtengine.game import JsonObject
from dtengine.i18n import _, ngettext
from dtengine.model import (
    CELL,
    Answer,
    Domain,
    Step,
    Table,
    decide,
    read_inputs,
    read_typed,
    tracing,
    with_feeders,
)
from dtengine.report import value_text, values_text
from dtengine.text import excerpt
from dtengine.web.sources import Source


def input_fields(table: Table) -> list[dict[str, object]]:
    """An input with few values gets them as `choices`."""
    return [
        {"name": name, "hint": _hint(domain), "choices": _choices(table, name, domain)}
        for name, domain in _free_inputs(table).items()
    ]


def as_typed(table: Table, example: Mapping[str, Value]) -> list[tuple[str, str]]:
    """What to type in each field, to give this input."""
    domains = _free_inputs(table)
    return [
        (name, _typed(table, name, value, domains.get(name, Domain(Kind.ANY))))
        for name, value in example.items()
    ]


def try_input(fields: JsonObject) -> dict[str, object]:
    table = Source.from_request(fields).table
    typed = {name: text.strip() for name, text in fields.pairs("inputs", str) if text.strip()}
    kinds = {name: domain.kind for name, domain in _free_inputs(table).items()}
    with tracing() as steps:
        try:
            view = _answer_view(table, decide(table, read_inputs(table, typed, kinds)))
        except DtengineError as error:
            is_own = all(step.answer for step in steps)  # else the rows are another table's
            rules = getattr(error, "rules", ()) if is_own else ()
            view = {"tone": "error", "text": error.message, "cause": "", "rules": rules}
    feeders = with_feeders(table)
    return view | {"feeds": [_step_text(step) for step in steps if step.table in feeders]}


def _free_inputs(table: Table) -> dict[str, Domain]:
    """The inputs of the whole model, which are those that no decision gives."""
    free: dict[str, Domain] = {}
    for each in with_feeders(table):
        for name, domain in (each.declared_inputs | dict(inferred_domains(each))).items():
            if name not in each.requires and free.setdefault(name, domain).kind is Kind.ANY:
                free[name] = domain
    return free


def _hint(domain: Domain) -> str:
    return excerpt(str(domain)) if domain.kind is not Kind.ANY else ""


def _choices(table: Table, name: str, domain: Domain) -> list[str]:
    if table.grid and name == CELL:
        return [state.name for state in table.grid.states]
    values = (True, False) if domain.kind is Kind.BOOLEAN else domain.listed
    nulls = [None] * bool(values and domain.nullable)
    return [_typed(table, name, value, domain) for value in (*values, *nulls)]


def _typed(table: Table, name: str, value: Value, domain: Domain) -> str:
    """A text has quotes only where it would else be read as something else."""
    if not isinstance(value, str):
        return value_text(table, name, value) if table.grid else _plain(value)
    is_plain = value and value == value.strip() and read_typed(value, domain, {}) == value
    return value if is_plain else f'"{value}"'


def _plain(value: Value) -> str:
    return as_json(value) if value is None or isinstance(value, list | dict) else as_text(value)


def _answer_view(table: Table, answer: Answer) -> dict[str, object]:
    """No match gives null in DMN. That is an answer, but not one to show as a success."""
    rules = answer.rules or (OTHERWISE,) * bool(table.otherwise)
    return {
        "tone": "good" if rules else "warning",
        "text": values_text(table, answer.outputs),
        "cause": _cause(table, answer),
        "rules": rules,
    }


def _cause(table: Table, answer: Answer) -> str:
    if not answer.rules:
        return _("no row decides, so `otherwise` does") if table.otherwise else _("no row matches")
    rows = ", ".join(map(str, answer.rules))
    text = ngettext("by row {rows}", "by rows {rows}", len(answer.rules), rows=rows)
    return text if table.conditions else ""


def _step_text(step: Step) -> str:
    table, _inputs, answer = step
    if not answer:
        return _("`{name}` fails for this input", name=table.name)
    parts = excerpt(values_text(table, answer.outputs), 200), _cause(table, answer)
    return f"`{table.name}`: {', '.join(filter(None, parts))}"

"""A table as a readable Python function that needs only the standard library."""

import ast
from collections.abc import Iterator, Sequence

from dtengine.analysis import is_fixed, members
from dtengine.analysis.checks import require_consistent
from dtengine.analysis.space import Regions
from dtengine.errors import TableError, located
from dtengine.export.python_expressions import (
    IMPORTS,
    expression,
    identifier,
    is_choice,
    passes,
    tidied,
    unwritable,
)
from dtengine.feel import ANYTHING, Apply, Expr, In, Kind, Name, Test, children, names, walk
from dtengine.i18n import _
from dtengine.model import Action, Condition, HitPolicy, Rule, Table, rank
from dtengine.text import printable

# Two lines of our own come first: a comment there could change the file's encoding.
_HEADER = '''"""Written by dtengine from a decision table.

The inputs are trusted to be in their domains.
"""
'''
_WIDTH = 72
_TAKES_NULL = ("=", "!=", "and", "or", "if", "in", "is defined")
_THREE_VALUED = ("not", "and", "or", "in")  # Python would take null for false in these


def write(tables: Sequence[Table]) -> str:
    functions: dict[str, str] = {}
    for table in tables:
        name = identifier(table.name.lower(), functions)
        functions[name] = "\n".join(_Function(table).lines(name))
    source = "\n\n\n".join(functions.values())
    used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    imports = "".join(f"{line}\n" for name, line in IMPORTS.items() if name in used)
    return f"{_HEADER}{chr(10) * bool(imports)}{imports}\n\n{source}\n"


def _operation(part: Expr | Test) -> str:
    return part.function if isinstance(part, Apply) else "in" if isinstance(part, In) else ""


def _comment(text: str) -> str:
    return "# " + printable(" ".join(text.split()))


class _Function:
    def __init__(self, table: Table) -> None:
        self.table, self.regions = table, Regions.of(table)
        # A chain of `if`s would settle a conflict in silence.
        require_consistent(self.regions, _("mend these errors first: the Python would hide them"))
        self.names: dict[str, str] = {}
        for name in table.inputs:
            self.names[name] = identifier(name, self.names.values())
        self.columns: list[str] = []
        for number, condition in enumerate(table.conditions, 1):
            if isinstance(condition.expr, Name):
                self.columns.append(self.names[condition.expr.name])
            else:
                words = condition.question.lower() or f"column {number}"
                self.columns.append(identifier(words, [*self.names.values(), *self.columns]))

    def lines(self, name: str) -> Iterator[str]:
        yield f"def {name}({', '.join(self.names.values())}):"
        for paragraph in filter(None, ([*self.preamble()], [*self.questions()])):
            yield from (f"    {line}" for line in paragraph)
            yield ""
        yield from (f"    {line}" for line in self.body())

    def preamble(self) -> Iterator[str]:
        table = self.table
        if table.grid:
            yield _comment(
                "states: " + ", ".join(f"{n} {name}" for name, n in table.grid.numbers.items())
            )
        yield from (_comment(f"{self.names[n]}: {domain}") for n, domain in table.inputs.items())
        for name, domain in table.inputs.items():
            if domain.kind is Kind.NUMBER and not domain.whole:
                variable = self.names[name]
                unless = f" if {variable} is not None else None" * domain.nullable
                yield f"{variable} = Fraction(str({variable})){unless}  # exact, unlike a float"

    def questions(self) -> Iterator[str]:
        for column, condition in zip(self.columns, self.table.conditions, strict=True):
            if not isinstance(condition.expr, Name):
                with located(condition.position):
                    value = expression(condition.expr, self.names)
                if nulls := " or ".join(f"{name} is None" for name in self.nulling(condition)):
                    value = f"None if {nulls} else {value}"
                yield f"{column} = {tidied(value)}"

    def nulling(self, condition: Condition) -> list[str]:
        """The inputs that make the column null by being null."""
        nullable = [name for name in names(condition.expr) if self.table.inputs[name].nullable]
        lenient = [part for part in walk(condition.expr) if _operation(part) in _TAKES_NULL]
        for part in walk(condition.expr) if lenient else ():
            operands = {child.name for child in children(part) if isinstance(child, Name)}
            if _operation(part) in _THREE_VALUED and operands.intersection(nullable):
                raise unwritable(condition.expr)
        return [] if lenient else [self.names[name] for name in nullable]

    def body(self) -> Iterator[str]:
        table, many = self.table, self.table.hit.returns_many
        for at in members(self.regions.assumed):
            yield from self.clause(table.rows[at], _raising("this input is impossible"))
        if many:
            yield "hits = []"
        for rule in self.rules():
            yield from self.clause(
                rule,
                f"hits.append({self.value(rule.action)})" if many else self.answer(rule.action),
            )
        if many and (table.missing or table.otherwise or table.dialect.null_without_match):
            yield from ("if hits:", f"    return {self.gathered()}")
        for row in sorted(table.missing, key=lambda row: not row.action):
            yield from self.clause(row, self.answer(row.action))
        if table.otherwise or table.dialect.null_without_match or not many:
            yield self.answer(table.otherwise)
        else:
            yield f"return {self.gathered()}"

    def rules(self) -> Sequence[Rule]:
        table = self.table
        if table.hit not in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER):
            return table.rules
        if not all(map(is_fixed, self.regions.by_outcome)):
            raise TableError(_("in Python, only fixed outcomes can be ranked"), table.position)
        return sorted(table.rules, key=lambda rule: rank(table, rule, {}))

    def clause(self, row: Rule, statement: str) -> Iterator[str]:
        tests = []
        for column, condition, cell in zip(
            self.columns, self.table.conditions, row.cells, strict=True
        ):
            if cell.test is not ANYTHING:
                with located(row.position):
                    tests.append(
                        passes(column, cell.test, self.names, bool(self.nulling(condition)))
                    )
        remark = _comment(f"row {row.number}" + f": {row.note}" * bool(row.note))
        # Behind `and`, only a choice needs its brackets.
        tests = [f"({t})" if is_choice(t) and tests[1:] else t for t in map(tidied, tests)] or [
            "True"
        ]
        if len(line := " and ".join(tests)) <= _WIDTH:
            yield f"if {line}:  {remark}"
        else:
            yield from (
                f"if (  {remark}",
                f"    {tests[0]}",
                *(f"    and {t}" for t in tests[1:]),
                "):",
            )
        yield f"    {statement}"

    def answer(self, action: Action | None) -> str:
        if action is None:
            return (
                "return None"
                if self.table.dialect.null_without_match
                else _raising("no rule decides this input")
            )
        return f"return {self.value(action, '[{}]' if self.table.hit.returns_lists else '{}')}"

    def value(self, action: Action | None, form: str = "{}") -> str:
        """One output is given as it is, and several in a dict."""
        assert action
        with located(action.position):
            values = {
                n: form.format(expression(action.expr(n), self.names)) for n in self.table.outputs
            }
        entries = ", ".join(f"{name!r}: {value}" for name, value in values.items())
        return tidied(next(iter(values.values())) if len(values) == 1 else f"{{{entries}}}")

    def gathered(self) -> str:
        hit, outputs = self.table.hit, [*self.table.outputs]
        if hit is HitPolicy.COUNT:
            return "len(hits)"
        if not hit.returns_lists:
            return f"{hit.removeprefix('collect ')}(hits) if hits else None"
        return (
            "hits"
            if len(outputs) == 1
            else f"{{name: [hit[name] for hit in hits] for name in {outputs!r}}}"
        )


def _raising(message: str) -> str:
    return f"raise ValueError({message!r})"

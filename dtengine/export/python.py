"""A table as a readable Python function that needs only the standard library."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dtengine.analysis import is_fixed, members, with_every_null
from dtengine.analysis.checks import errors_of, require_consistent
from dtengine.analysis.space import Regions
from dtengine.errors import TableError, located
from dtengine.export.python_chain import chain_lines, followed, with_followed
from dtengine.export.python_expressions import Code, Translator, variable
from dtengine.export.python_forms import PLAIN, aggregate
from dtengine.export.python_source import (
    global_names,
    identifier,
    is_choice,
    needed_by,
    tidied,
    unwritable,
)
from dtengine.feel import ANYTHING, TIMELINES, Kind, Literal, Name, to_python, tree
from dtengine.i18n import _
from dtengine.model import Action, Condition, HitPolicy, Rule, Table, action_from, rank
from dtengine.text import printable

# Two lines of our own come first: a comment there could change the file's encoding.
_HEADER = '''"""Written by dtengine from a decision table.

The inputs are trusted to be in their domains.
"""
'''
_WIDTH = 72


def write(tables: Sequence[Table]) -> str:
    tables, translator = with_followed(*tables), Translator()
    unnamed = ["\n".join(_Function(_without_call(table), translator).lines()) for table in tables]
    needed = needed_by([f"def f{source}" for source in unnamed], translator.helpers)
    imports = [source for source in needed if source.startswith(("import ", "from "))]
    helpers = [source for source in needed if source not in imports]
    # A function must not hide a built-in name or a module that a helper uses.
    taken = set().union(*map(global_names, helpers))
    names, own = {}, {}  # a fed table has one function for the model, and one for its own rules
    for table in tables:
        names[table] = own[table] = identifier(table.name.lower(), taken)
        taken.add(names[table])
    for table in filter(followed, tables):
        own[table] = identifier(f"{names[table]} rules", taken)
        taken.add(own[table])
    functions = []
    for table, source in zip(tables, unnamed, strict=True):
        if followed(table):
            functions.append(
                f"def {names[table]}" + "\n".join(chain_lines(table, own, own.values()))
            )
        functions.append(f"def {own[table]}{source}")
    top = "\n".join([_HEADER, *imports]).rstrip()
    return "\n\n\n".join([top, *helpers, *functions]) + "\n"


def _without_call(table: Table) -> Table:
    """A decision that only calls a function takes its result as a parameter, like a feeder's."""
    match [*table.parts()], [*table.outputs.items()]:
        case [tree.Typed(call, asks=False) | call], [(output, domain)] if not table.conditions:
            called = call.function if isinstance(call, tree.Invoke) else None
            if isinstance(called, tree.Defined) and (name := called.name) != table.name:
                action = action_from({output: Name(name, domain.kind)})
                rows = (replace(table.rows[0], action=action),)
                return replace(table, inputs={name: domain}, rows=rows, requires={})
    return table


def _hidden_errors(regions: Regions) -> set[str]:
    """The Python hides no gap, which raises, and no `1 / 0`, which is None as in the table."""
    codes = {code for code, severity in errors_of(regions).counts if severity == "error"}
    return codes - {"gap", "bad-expression"}


def _as_it_runs(table: Table) -> Table:
    """With every null, and in Camunda's dialect with the values that its lists leave out."""
    if table.dialect.lists_only_suggest:
        columns = (
            replace(c, declared=c.declared and c.declared.unlisted) for c in table.conditions
        )
        inputs = {name: domain.unlisted for name, domain in table.inputs.items()}
        table = replace(table, inputs=inputs, conditions=tuple(columns))
    return with_every_null(table)


def _comment(text: str) -> str:
    return "# " + printable(" ".join(text.split()))


class _Function:
    def __init__(self, table: Table, translator: Translator) -> None:
        self.table, self.translator = table, translator
        with_nulls = _as_it_runs(table)
        self.regions = Regions.of(with_nulls)
        # A chain of `if`s would settle a conflict in silence, so the table is refused. But `check`
        # passes one that only a null or an unlisted value shows, and the function looks for that.
        errors = _hidden_errors(self.regions)
        can_check = table.hit.must_agree and not table.missing
        self.checks_hits = can_check and bool(errors) and errors <= {"conflict", "overlap"}
        checked = Regions.of(table) if self.checks_hits else self.regions
        if checked.opaque or (errors and _hidden_errors(checked)):
            require_consistent(checked, _("mend these errors first: the Python would hide them"))
        # Where empty outputs are not collected, each hit is a dict of those that are filled.
        actions = [rule.action.assignments for rule in table.rules if rule.action]
        has_empty = any(len(action) < len(table.outputs) for action in actions)
        self.skips_empty = table.dialect.collects_filled and table.hit.returns_many and has_empty
        self.taken: list[str] = []
        self.names: dict[str, Code] = {}
        for name in table.declared_inputs:
            domain = with_nulls.inputs[name]
            self.names[name] = self.variable(name, domain.kind, domain.nullable)
        self.questions: list[str] = []
        self.columns = [self.column(*pair) for pair in enumerate(table.conditions, 1)]

    def variable(self, words: str, kind: Kind, nullable: bool) -> Code:
        self.taken.append(identifier(words, self.taken))
        return variable(self.taken[-1], kind, nullable)

    def column(self, number: int, condition: Condition) -> Code:
        """A column that is more than an input gets a variable, and a line that sets it."""
        if isinstance(condition.expr, Name):
            return self.names[condition.expr.name]
        with located(condition.position):
            code = self.translator.expression(condition.expr, self.names)
        words = condition.question.lower() or f"column {number}"
        column = self.variable(words, code.kind, bool(code.nulls))
        self.questions.append(f"{column.text} = {tidied(code.text)}")
        return column

    def lines(self) -> Iterator[str]:
        """The function's source, from just after its name."""
        yield f"({', '.join(code.text for code in self.names.values())}):"
        for paragraph in filter(None, ([*self.preamble()], self.questions)):
            yield from (f"    {line}" for line in paragraph)
            yield ""
        yield from (f"    {line}" for line in self.body())

    def preamble(self) -> Iterator[str]:
        table = self.table
        if table.grid:
            yield _comment(
                "states: " + ", ".join(f"{n} {name}" for name, n in table.grid.numbers.items())
            )
        domains = table.declared_inputs
        yield from (_comment(f"{self.names[n].text}: {domain}") for n, domain in domains.items())
        for name, domain in domains.items():
            code = self.names[name]
            if domain.kind is Kind.NUMBER and not domain.whole:
                exact = f"Fraction(str({code.text}))"
                unless = f" if {code.text} is not None else None" * bool(code.nulls)
                yield f"{code.text} = {exact}{unless}  # exact, unlike a float"
            elif domain.kind in (Kind.ANY, Kind.LIST, Kind.CONTEXT):
                yield f"{code.text} = _exact({code.text})"

    def body(self) -> Iterator[str]:
        table, many = self.table, self.table.hit.returns_many or self.checks_hits
        for at in members(self.regions.assumed):
            yield from self.clause(table.rows[at], _raising("this input is impossible"))
        if many:
            yield "hits = []"
        for rule in self.rules():
            yield from self.clause(rule, (self.collect if many else self.answer)(rule.action))
        gives_null = table.dialect.null_without_match and not table.otherwise
        gathers_none = table.dialect.collects_filled or not table.dialect.null_without_match
        has_default = table.otherwise or not (table.hit.returns_many and gathers_none)
        if many and (table.missing or has_default):
            yield from ("if hits:", f"    return {self.gathered()}")
        for row in sorted(table.missing, key=lambda row: not row.action):
            if row.action or not gives_null:
                yield from self.clause(row, self.answer(row.action))
        if not has_default:
            yield f"return {self.gathered()}"
        else:
            yield "return None" if gives_null else self.answer(table.otherwise)

    def rules(self) -> Sequence[Rule]:
        table = self.table
        if table.hit not in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER):
            return table.rules
        if not all(map(is_fixed, self.regions.by_outcome)):
            raise TableError(_("in Python, only fixed outcomes can be ranked"), table.position)
        return sorted(table.rules, key=lambda rule: rank(table, rule, {}))

    def clause(self, row: Rule, statement: str) -> Iterator[str]:
        with located(row.position):
            tests = [
                self.translator.passes(column, cell.test, self.names)
                for column, cell in zip(self.columns, row.cells, strict=True)
                if cell.test is not ANYTHING
            ]
        remark = _comment(f"row {row.number}" + f": {row.note}" * bool(row.note))
        # Behind `and`, only a choice needs its brackets.
        tests = [f"({t})" if is_choice(t) and tests[1:] else t for t in map(tidied, tests)]
        if len(line := " and ".join(tests) or "True") <= _WIDTH:
            yield f"if {line}:  {remark}"
        else:
            yield from (f"if (  {remark}", f"    {tests[0]}")
            yield from (*(f"    and {test}" for test in tests[1:]), "):")
        yield f"    {statement}"

    def collect(self, action: Action | None) -> str:
        if action and self.skips_empty:
            filled = (f"{n!r}: {tidied(self.outcome(action, n).text)}" for n in action.assignments)
            return f"hits.append({{{', '.join(filled)}}})"
        return f"hits.append({self.value(action)})"

    def answer(self, action: Action | None) -> str:
        if action is None:
            return _raising("no rule decides this input")
        return f"return {self.value(action, '[{}]' if self.table.hit.returns_lists else '{}')}"

    def value(self, action: Action | None, form: str = "{}") -> str:
        """One output is given as it is, and several in a dict."""
        assert action
        values = {n: form.format(self.outcome(action, n).text) for n in self.table.outputs}
        entries = ", ".join(f"{name!r}: {value}" for name, value in values.items())
        return tidied(next(iter(values.values())) if len(values) == 1 else f"{{{entries}}}")

    def outcome(self, action: Action, output: str) -> Code:
        expr, domain = action.expr(output), self.table.outputs[output]
        if isinstance(expr, Literal) and expr.kind in TIMELINES:
            expr = Literal(to_python(expr.value))  # no caller gets nanoseconds
        with located(action.position):
            if expr.kind is Kind.MONTHS:  # Python has no such type to return
                raise unwritable(expr)
            code = self.translator.expression(expr, self.names)
            # What the proofs leave out is checked at run time.
            dialect = self.table.dialect
            domain = domain.unlisted if dialect.lists_only_suggest else domain
            is_untyped = expr.kind is Kind.ANY and domain.kind is not Kind.ANY
            if is_untyped or domain.shape.kind is not Kind.ANY or domain.condition != ANYTHING:
                nullable = domain.nullable or dialect.null_outputs
                fits = self.translator.fits(replace(domain, nullable=nullable))
                return code._replace(text=f"_require({fits}, {code.text})")
        return code

    def gathered(self) -> str:
        hit, outputs = self.table.hit, [*self.table.outputs]
        if hit.must_agree:
            return "_only(hits)" if hit is HitPolicy.UNIQUE else "_agreed(hits)"
        column = "[hit[{0}] for hit in hits" + " if {0} in hit" * self.skips_empty + "]"
        if outputs[1:]:
            return f"{{name: {column.format('name')} for name in {outputs!r}}}"
        items = column.format(repr(outputs[0])) if self.skips_empty else "hits"
        if hit.returns_lists or hit is HitPolicy.COUNT:
            return items if hit.returns_lists else f"len({items})"
        codes = [self.outcome(r.action, *outputs) for r in self.table.rules if r.action]
        kinds = {Kind.NULL if code.nulls else code.kind for code in codes}
        is_plain = len(kinds) == 1 and kinds <= set(PLAIN) - {Kind.BOOLEAN}
        total = aggregate(hit.removeprefix("collect "), items, is_plain)
        return f"{total} if hits else None" if is_plain else total


def _raising(message: str) -> str:
    return f"raise ValueError({message!r})"

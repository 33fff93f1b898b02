"""A table as a readable Python function that needs only the standard library."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import is_fixed, is_untyped, members, with_every_null
from dtengine.analysis.checks import errors_of, require_consistent
from dtengine.analysis.space import Regions
from dtengine.errors import TableError, located
from dtengine.export.python_expressions import Code, Translator, unwritable, variable
from dtengine.export.python_forms import PLAIN, TYPE_NAMES, aggregate
from dtengine.export.python_source import global_names, identifier, is_choice, needed_by, tidied
from dtengine.feel import ANYTHING, Kind, Name
from dtengine.i18n import _
from dtengine.model import Action, Condition, HitPolicy, Rule, Table, rank
from dtengine.text import printable

# Two lines of our own come first: a comment there could change the file's encoding.
_HEADER = '''"""Written by dtengine from a decision table.

The inputs are trusted to be in their domains.
"""
'''
_WIDTH = 72


def write(tables: Sequence[Table]) -> str:
    translator = Translator()
    unnamed = ["\n".join(_Function(table, translator).lines()) for table in tables]
    needed = needed_by([f"def f{source}" for source in unnamed], translator.helpers)
    imports = [source for source in needed if source.startswith(("import ", "from "))]
    helpers = [source for source in needed if source not in imports]
    # A function must not hide a built-in name or a module that a helper uses.
    taken = set().union(*map(global_names, helpers))
    functions = []
    for table, source in zip(tables, unnamed, strict=True):
        taken.add(name := identifier(table.name.lower(), taken))
        functions.append(f"def {name}{source}")
    top = "\n".join([_HEADER, *imports]).rstrip()
    return "\n\n\n".join([top, *helpers, *functions]) + "\n"


def _has_only_conflicts(regions: Regions) -> bool:
    """Whether rules conflict, and gaps are the only other error."""
    if not regions.table.hit.must_agree or regions.table.missing:
        return False
    codes = {code for code, severity in errors_of(regions).counts if severity == "error"} - {"gap"}
    return bool(codes) and codes <= {"conflict", "overlap"}


def _comment(text: str) -> str:
    return "# " + printable(" ".join(text.split()))


class _Function:
    def __init__(self, table: Table, translator: Translator) -> None:
        self.table, self.translator = table, translator
        with_nulls = with_every_null(table)
        self.regions = Regions.of(with_nulls)
        # A chain of `if`s would settle a conflict in silence, so the table is refused. But `check`
        # passes one that only a null shows, and then the function looks for it at run time.
        self.checks_hits = _has_only_conflicts(self.regions)
        checked = Regions.of(table) if self.checks_hits else self.regions
        require_consistent(checked, _("mend these errors first: the Python would hide them"))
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
            yield from self.clause(
                rule,
                f"hits.append({self.value(rule.action)})" if many else self.answer(rule.action),
            )
        has_default = (
            table.otherwise or table.dialect.null_without_match or not table.hit.returns_many
        )
        if many and (table.missing or has_default):
            yield from ("if hits:", f"    return {self.gathered()}")
        for row in sorted(table.missing, key=lambda row: not row.action):
            yield from self.clause(row, self.answer(row.action))
        if has_default:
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
        with located(row.position):
            tests = [
                self.translator.passes(column, cell.test, self.names)
                for column, cell in zip(self.columns, row.cells, strict=True)
                if cell.test is not ANYTHING
            ]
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
        values = {n: form.format(self.outcome(action, n).text) for n in self.table.outputs}
        entries = ", ".join(f"{name!r}: {value}" for name, value in values.items())
        return tidied(next(iter(values.values())) if len(values) == 1 else f"{{{entries}}}")

    def outcome(self, action: Action, output: str) -> Code:
        expr, domain = action.expr(output), self.table.outputs[output]
        with located(action.position):
            if expr.kind is Kind.MONTHS:  # Python has no such type to return
                raise unwritable(expr)
            code = self.translator.expression(expr, self.names)
        if is_untyped(expr, domain):
            return code._replace(text=f"_require({TYPE_NAMES[domain.kind]!r}, {code.text})")
        return code

    def gathered(self) -> str:
        hit, outputs = self.table.hit, [*self.table.outputs]
        if hit.must_agree:
            return "_only(hits)" if hit is HitPolicy.UNIQUE else "_agreed(hits)"
        if hit is HitPolicy.COUNT:
            return "len(hits)"
        if not hit.returns_lists:
            codes = [self.outcome(r.action, *outputs) for r in self.table.rules if r.action]
            kinds = {Kind.NULL if code.nulls else code.kind for code in codes}
            is_plain = len(kinds) == 1 and kinds <= set(PLAIN) - {Kind.BOOLEAN}
            total = aggregate(hit.removeprefix("collect "), "hits", is_plain)
            return f"{total} if hits else None" if is_plain else total
        return (
            "hits"
            if len(outputs) == 1
            else f"{{name: [hit[name] for hit in hits] for name in {outputs!r}}}"
        )


def _raising(message: str) -> str:
    return f"raise ValueError({message!r})"

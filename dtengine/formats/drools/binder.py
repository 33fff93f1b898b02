"""From the rules of a `RuleTable` to one of our tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.feel import NULL, TRUE, Expr, Kind, Name, Scope, Unsupported
from dtengine.formats.common import ActionReader, RawTable
from dtengine.formats.drools import drl
from dtengine.formats.drools.drl import Constant, Field, JavaError
from dtengine.formats.drools.firing import Agenda
from dtengine.formats.drools.layout import Column, RuleTable
from dtengine.formats.drools.rules import Part, SheetRule, terms_of
from dtengine.formats.drools.translation import Translator, kind_of, short_names, value_of
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import (
    DASH,
    UNDECLARED,
    Cell,
    Condition,
    Domain,
    Guess,
    HitPolicy,
    Rule,
    Section,
    Table,
    action_from,
)
from dtengine.position import Position
from dtengine.text import excerpt

# One of our columns. A sheet's column gives one for each field that its template tests.
Key = tuple[Column, Field | None]


def _locate(sheet: Sheet, row: Row, places: list[int], column: int) -> Position:
    """Not a method of the binder, which could not be pickled with the table."""
    return sheet.position(row, places[column])


class Binder:
    def __init__(
        self,
        source: RuleTable,
        rules: list[SheetRule],
        translator: Translator,
        inputs: dict[str, Domain],
        is_sequential: bool,
    ) -> None:
        self.source, self.rules, self.translator, self.inputs = source, rules, translator, inputs
        self.scope = Scope({name: domain.kind for name, domain in inputs.items()})
        self.agenda = Agenda(rules, is_sequential, translator)
        self.fields = short_names(field for rule in rules for field in rule.sets)
        self.calls = [*dict.fromkeys(name for rule in rules for name in rule.calls)]
        self.hit = HitPolicy.ANY if self.fields else HitPolicy.RULE_ORDER
        self.repeated: set[SheetRule] = set()  # the rules whose outcomes other rows repeat
        self.shared: dict[Field, Expr] = {}
        self._shares_expression = cache(self._needs_one_expression)
        self._cell, self._all_calls = cache(self._read_cell), cache(self._list_all_calls)

    def table(self, raw: RawTable, guesses: list[Guess]) -> Table:
        rules = self._arranged(guesses)
        asked = [self._by_column(rule) for rule in rules]
        keys = sorted(dict.fromkeys(key for row in asked for key in row), key=lambda k: k[0].at)
        limits.COLUMNS.enforce(len(keys), raw.position)
        outcomes = [self._outcome(rule) for rule in rules]
        acting = [{name: column for name, (_expr, column) in o.items()} for o in outcomes]
        outputs = dict.fromkeys([*self.fields.values(), *self.calls], UNDECLARED)
        rows = []
        for at, rule in enumerate(rules):
            places = [column.at for column, _field in keys]
            places += (acting[at].get(name, self.source.left) for name in outputs)
            locate = partial(_locate, self.source.sheet, rule.row, places)
            where = self.source.sheet.position(rule.row, self.source.left)
            cells = tuple(self._cell(key[1], tuple(asked[at].get(key, ()))) for key in keys)
            action = action_from({name: expr for name, (expr, _at) in outcomes[at].items()})
            action = replace(action, position=locate(len(keys)))
            note = ": ".join(filter(None, (where.cell, self._label(rule))))
            row = Rule(at + 1, Section.RULES, cells, action, note, where, locate)
            unset = frozenset(name for f, name in self.fields.items() if f not in rule.sets)
            rows.append(replace(row, is_repeated=rule in self.repeated, repeats=unset))
        text = raw.settings.get("otherwise")
        otherwise = ActionReader(self.scope, outputs).read_otherwise(*text) if text else None
        name, conditions = raw.settings["name"].text, tuple(self._condition(k, keys) for k in keys)
        table = Table(name, self.inputs, outputs, conditions, tuple(rows), self.hit, otherwise)
        return replace(table, position=raw.position, guesses=tuple(guesses))

    def _label(self, rule: SheetRule) -> str:
        names = rule.attributes.get("NAME"), *reversed(rule.row.cells[: self.source.left])
        return next(filter(None, names), "")

    def _arranged(self, guesses: list[Guess]) -> list[SheetRule]:
        """Chooses the hit policy, and gives the rules in the order that it needs."""
        agenda, rules = self.agenda, self.rules
        if not any(map(agenda.overlaps, rules)):
            self.hit = HitPolicy.FIRST if agenda.fires_one and not self.fields else self.hit
            return rules
        if agenda.fires_one:
            self.hit, rules = HitPolicy.FIRST, agenda.rules
            message = _("only the first rule that matches fires, by PRIORITY and then from the top")
            guesses.append(Guess(message))
        elif agenda.last_wins:
            self.hit, rules = HitPolicy.FIRST, agenda.rules[::-1]
        else:
            rules = rules if self.fields else agenda.rules
            unless = {r: [*map(self._unless, agenda.cancelling(r))] for r in rules}
            for rule in rules:
                rule.constraints += unless[rule]
        if len({*agenda.priority.values()}) > 1 and self.fields and not agenda.fires_one:
            message = _(
                "rules fire in the order of `Sequential` or PRIORITY, and the last one to set a"
                " field wins"
            )
            guesses.append(Guess(message))
        if rules != self.rules:
            guesses.append(Guess(_("the rows are numbered by precedence, and not as in the sheet")))
        return rules

    def _unless(self, rule: SheetRule) -> Part:
        """The constraint that this rule does not fire."""
        column = Column(self.source.left, "", "", "", _("not cancelled"), self.source.position)
        rivals = [r for r in self.agenda.cancelling(rule) if not r.stops] if rule.stops else []
        parts = [*rule.constraints, *map(self._unless, rivals)]
        try:
            return Part(column, column.label, drl.negated(_all_of(parts)))
        except JavaError:
            return Part(column, f"!({_code(parts)})", None)

    def _by_column(self, rule: SheetRule) -> dict[Key, list[Part]]:
        found = defaultdict(list)
        for part in rule.constraints:
            fields = drl.fields(part.term) if part.term else []
            found[part.column, next(iter(fields), None)].append(part)
        return found

    def _condition(self, key: Key, keys: list[Key]) -> Condition:
        column, field = key
        heading = column.label or (column.kind if not column.template else "")
        if not field:
            heading = heading or column.template
            return Condition(heading, "true", TRUE, Kind.BOOLEAN, column.position)
        name = self.translator.names[field]
        if heading and sum(other == column for other, field in keys if field) > 1:
            heading = f"{heading} ({name})"
        expr = Name(name, self.inputs[name].kind)
        return Condition(heading, feel.name_text(name), expr, expr.kind, column.position)

    def _read_cell(self, field: Field | None, parts: tuple[Part, ...]) -> Cell:
        if not parts:
            return DASH
        try:
            term = _all_of(parts)
            text = self.translator.test(term, field) if field else self.translator.expression(term)
            kind = self.translator.kinds[field] if field else Kind.BOOLEAN
            test = feel.read_test(text, self.scope, kind)
            return Cell(feel.unparse_test(test) if isinstance(test, feel.Predicate) else text, test)
        except (JavaError, TableError):
            return Cell(_code(parts), _opaque(_code(parts)))

    def _outcome(self, rule: SheetRule) -> dict[str, tuple[Expr, int]]:
        """Each output's expression, and the sheet's column that gives it."""
        found, overlaps = {}, self.agenda.overlaps(rule)
        for field, name in self.fields.items():
            own = [rule] * (field in rule.sets)
            if writers := own if self.hit is HitPolicy.FIRST else self.agenda.writers(rule, field):
                found[name] = self._value(rule, field, writers), writers[-1].sets[field].column.at
                self.repeated |= {*writers} - {rule}
        for name in self.calls:
            if overlaps and self.fields and not self.agenda.fires_one:
                found[name] = self._all_calls(name), self.source.left
            elif parts := rule.calls.get(name):
                values = [*map(_argument, parts)]
                is_item = self.hit is HitPolicy.RULE_ORDER and not values[1:]
                found[name] = feel.Literal(values[0] if is_item else values), parts[0].column.at
        return found or {next(iter([*self.fields.values(), *self.calls])): (NULL, self.source.left)}

    def _value(self, rule: SheetRule, field: Field, writers: list[SheetRule]) -> Expr:
        def value(writer: SheetRule) -> str:
            return self.translator.expression(_all_of([writer.sets[field]]))

        def choice() -> str:
            limits.DROOLS_TIES.enforce(len(writers))
            text = last = value(rule) if rule in writers else "null"
            for other in reversed(writers):
                if not (text == last == value(other)):
                    text = f"if {self._match(other)} then {value(other)} else {text}"
            return text

        def last_of_all() -> str:
            setters = [each for each in self.agenda.rules if field in each.sets]
            return self._of_those_that_fire({each: f"[{value(each)}]" for each in setters}) + "[-1]"

        code = writers[-1].sets[field].code
        if (
            self.hit is HitPolicy.ANY
            and self.agenda.overlaps(rule)
            and self._shares_expression(field)
        ):
            if field not in self.shared:
                self.shared[field] = self._read(last_of_all, code)
            return self.shared[field]
        return self._read(choice, code)

    def _needs_one_expression(self, field: Field) -> bool:
        """Long choices are slow to compare. Where none can conflict, the rows share one."""
        most = max(len(self.agenda.writers(rule, field)) for rule in self.rules)
        return most > limits.DROOLS_TIES.most and not self.agenda.has_ties(field)

    def _list_all_calls(self, name: str) -> Expr:
        """One expression serves all the rules that overlap, so they plainly agree on it."""
        callers = [r for r in self.agenda.rules if name in r.calls and self.agenda.overlaps(r)]
        self.repeated |= {*callers}
        lists = {rule: feel.literal([*map(_argument, rule.calls[name])]) for rule in callers}
        return self._read(partial(self._of_those_that_fire, lists), name) if callers else NULL

    def _of_those_that_fire(self, lists: dict[SheetRule, str]) -> str:
        limits.DROOLS_OVERLAPS.enforce(len(lists))
        parts = (f"if {self._match(rule)} then {items} else []" for rule, items in lists.items())
        return f"flatten([{', '.join(parts)}])"

    def _match(self, rule: SheetRule) -> str:
        return self.translator.expression(_all_of(rule.constraints))

    def _read(self, text: Callable[[], str], code: str) -> Expr:
        try:
            return feel.read_expression(text(), self.scope)
        except JavaError:
            return _opaque(code)
        except TableError as error:
            return Unsupported(code, error.message, "Java")


def _all_of(parts: Sequence[Part]) -> drl.Term:
    terms = terms_of(parts)
    if len(terms) < len(parts):
        raise JavaError
    return drl.joined("&&", terms)


def _code(parts: Sequence[Part]) -> str:
    return " && ".join(dict.fromkeys(part.code for part in parts))


def _argument(part: Part) -> feel.Value:
    """A constant as it is, and any other argument as its code."""
    if isinstance(part.term, Constant) and not part.is_code:
        return value_of(part.term, kind_of(part.term) if part.term.form == "plain" else Kind.TEXT)
    return part.code


def _opaque(code: str) -> Unsupported:
    reason = _(
        "`{code}` is not a plain comparison or sum, has text without quotes, or mixes types",
        code=excerpt(code, 100),
    )
    return Unsupported(code, reason, "Java")

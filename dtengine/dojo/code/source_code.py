"""Writes the group's starter code, and a unit test for one case."""

import os
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from dtengine.dojo.code.templates import Item, Templates, file_stem, identifier, templates_for
from dtengine.errors import DtengineError
from dtengine.feel import NULL, TIMELINES, Kind, Literal
from dtengine.i18n import N_, _
from dtengine.judge import Values
from dtengine.judge.answers import output_kinds
from dtengine.judge.cases import Case
from dtengine.judge.solution import Grid
from dtengine.model import Table
from dtengine.report import values_text

_MOST_TITLE = 50  # characters


class SourceCode:
    """`tests` is the group's command for its tests, which shows their framework."""

    def __init__(
        self, language: str, table: Table, kata: str, function: str, tests: str = ""
    ) -> None:
        self.language, self.table = language, table
        self.has_times = any(domain.kind in TIMELINES for domain in table.inputs.values())
        templates, stem = templates_for(language), file_stem(kata)
        pieces = templates.pieces
        forms = ["grid"] if table.grid else ["plain", "several"][: 1 + (len(table.outputs) > 1)]
        frameworks = [
            f for words, f in pieces.get("frameworks", {}).items() if re.search(words, tests)
        ]
        self.templates = templates.using(
            *(pieces[form] for form in forms),
            *frameworks,
            pieces.get(os.name, {}),
            stem=stem,
            function=templates.name(function),
            **{"class": stem.title().replace("_", "")},
        )

    def settings(self) -> dict[str, str]:
        """For `dojo.yaml`."""
        found = {key: self.templates.piece(key) for key in ("solution", "build", "tests")}
        return {key: value for key, value in found.items() if value}

    def files(self, test: str) -> dict[str, str]:
        templates = self._with_items({}).using(
            about=self._comment(
                " ".join([self._task(), *[_("Dates and times are ISO text.")] * self.has_times])
            ),
            about_judge=self._comment(_("The judge calls your code through this file.")),
            symbols=self.templates.literal(
                [s.symbol for s in self.table.grid.states] if self.table.grid else []
            ),
            test=test,
        )
        self._require_types(templates)
        return {templates.fill(n): templates.fill(t) for n, t in templates.pieces["files"].items()}

    def plain_test(self, case: Case, call: str = "", taken: str = "") -> str:
        """`call` is how the judge called the code. The test's name must not be in `taken`."""
        given = (self.templates.literal(case.inputs[name]) for name in self.table.inputs)
        call = call or self._call(", ".join(given))
        title = values_text(self.table, case.inputs)
        return self._test(self._with_items(case.decision.outputs).using(call=call), title, taken)

    def grid_test(
        self, given: Grid, expected: Any, title: str, call: str = "", taken: str = ""
    ) -> str:
        """`expected` is in the form in which the code returns it."""
        rows, answer = (
            self.templates.piece("array") + self.templates.literal(each)
            for each in ([*map(list, given)], expected)
        )
        templates = self._with_items({}).using(
            call=call or self._call(rows),
            given=rows,
            expected=answer,
            rows=str(len(given)),
            columns=str(len(given[0])),
        )
        return self._test(templates, title, taken)

    def _call(self, arguments: str) -> str:
        return self.templates.fill("{{owner}}{{function}}") + f"({arguments})"

    def _test(self, templates: Templates, title: str, taken: str) -> str:
        words = re.sub(r"(?<= )-", f"{_('minus')} ", title[:_MOST_TITLE])
        name = identifier(f"x {words}").removeprefix("x").lstrip("_") or "1"
        name += f"_{taken.count(name) + 1}" if name in taken else ""
        return templates.using(title=name, quoted_title=templates.literal(title)).piece("test")

    def _with_items(self, expected: Values) -> Templates:
        table, literal = self.table, self.templates.literal
        inputs = {name: _kind(d.kind, d.whole, d.nullable) for name, d in table.inputs.items()}
        answers = {name: {"expected": literal(value)} for name, value in expected.items()}
        items = {
            "inputs": [*self._items(inputs, {})],
            "outputs": [*self._items(self._output_kinds(), answers)],
        }
        return self.templates._replace(items=items)

    def _items(
        self, kinds: Mapping[str, str], more: Mapping[str, dict[str, str]]
    ) -> Iterator[Item]:
        names: list[str] = []
        for index, (key, kind) in enumerate(kinds.items()):
            name = self.templates.name(key)
            names.append(f"{name}{index + 1}" if name in names else name)
            data = {"name": names[-1], "key": self.templates.literal(key), "index": str(index)}
            yield Item(kind, data | more.get(key, {}))

    def _output_kinds(self) -> dict[str, str]:
        table, kinds = self.table, {}
        for (name, domain), kind in zip(table.outputs.items(), output_kinds(table), strict=True):
            values = [action.expr(name) for action in table.actions()]
            is_whole = all(isinstance(each, Literal) and type(each.value) is int for each in values)
            is_plain = NULL not in values and not table.hit.returns_lists
            kind = Kind.NUMBER if table.hit.returns_many and is_plain else kind
            kinds[name] = _kind(kind, domain.whole or is_whole or bool(table.grid), not is_plain)
        return kinds

    def _require_types(self, templates: Templates) -> None:
        """A typed language has templates only for numbers, texts and booleans."""
        items = (item for each in templates.items.values() for item in each)
        for kind, data in items if "kinds" in templates.pieces else ():
            if kind not in templates.pieces["kinds"]:
                text = N_(
                    "the {language} starter takes only numbers, texts and booleans that are never"
                    " null, and {name} is not one; choose another language"
                )
                raise DtengineError(_(text, language=self.language, name=data["key"]))

    def _comment(self, text: str) -> str:
        """A backslash can continue a comment in C and end one in Java, and `?>` ends one in PHP."""
        margin = f"{self.templates.piece('comment')} "
        safe = " ".join(text.replace("\\", "/").replace("?>", "? >").split())
        return textwrap.fill(safe, 80, initial_indent=margin, subsequent_indent=margin)

    def _task(self) -> str:
        table = self.table
        if table.grid:
            states = ", ".join(f"{n} {state.name}" for n, state in enumerate(table.grid.states))
            text = N_("The grid is a list of rows of cells ({states}). Give the next generation.")
            return _(text, states=states)
        form = (
            _("{name} (a list of {domain})", name="{}", domain="{}")
            if table.hit.returns_lists
            else "{} ({})"
        )
        outputs = ", ".join(form.format(name, domain) for name, domain in table.outputs.items())
        if len(table.outputs) == 1 or "kinds" in self.templates.pieces:
            return _("Return {outputs}.", outputs=outputs)
        return _("Return a list of these, in this order: {outputs}.", outputs=outputs)


def _kind(kind: Kind, is_whole: bool, is_other: bool) -> str:
    """A date or a time is ISO text."""
    name = (
        "integer" if kind is Kind.NUMBER and is_whole else Kind.TEXT if kind in TIMELINES else kind
    )
    return "other" if is_other else str(name)

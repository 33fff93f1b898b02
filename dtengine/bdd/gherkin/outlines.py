"""The steps and the rows of examples in the outlines that `writer` makes."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dtengine import limits
from dtengine.analysis import verdict_of
from dtengine.analysis.testgen import Case
from dtengine.bdd.support import find_state, value_spelling
from dtengine.model import CELL, COIN, NEIGHBOURS, Table, model_inputs
from dtengine.report import neighbours

Words = Mapping[str, Any]  # one language of writer.toml

_SIMPLE = re.compile(r"\w[\w.?-]*(?: [\w.?-]+){0,9}")


def data_table(rows: Sequence[Sequence[str]]) -> list[str]:
    escapes = str.maketrans({"\\": "\\\\", "|": "\\|", "\n": "\\n"})
    cells = [[cell.translate(escapes) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]


class Outline(ABC):
    def __init__(self, table: Table, words: Words) -> None:
        self.table, self.words = table, words

    def kind(self, case: Case) -> str:
        """Cases of one kind share an outline."""
        return case.verdict.fault or "decision"

    @abstractmethod
    def steps(self, kind: str, cases: Sequence[Case]) -> Iterator[str]: ...

    @abstractmethod
    def row(self, case: Case) -> dict[str, str]: ...

    def _fault_step(self, kind: str) -> str:
        return f"{self.words['then']} {self.words['faults'][kind]}"


class InputsOutline(Outline):
    def steps(self, kind: str, cases: Sequence[Case]) -> Iterator[str]:
        sample, words = cases[0], self.words
        names = [*sample.given, *sample.verdict.outputs]
        pairs = [
            (f"<{h}:>" if "<" in n else n, f"<{h}>")
            for n, h in zip(names, self._headings(sample), strict=True)
        ]
        cells = (cell for case in cases for cell in self.row(case).values())
        fits_a_step = all(len(cell) < limits.STEP_WORDS.most // 2 for cell in cells)
        yield from self._value_steps("given", "input", pairs[: len(sample.given)], fits_a_step)
        yield words["decide"]
        if sample.verdict.fault:
            yield self._fault_step(kind)
        else:
            yield from self._value_steps("then", "output", pairs[len(sample.given) :], fits_a_step)

    def row(self, case: Case) -> dict[str, str]:
        domains = model_inputs(self.table)
        cells = [value_spelling(value, domains[name]) for name, value in case.given.items()]
        cells += [value_spelling(v, self.table.outputs[n]) for n, v in case.verdict.outputs.items()]
        headings, names = self._headings(case), (*case.given, *case.verdict.outputs)
        # Gherkin has no escape for `<`, so such a name is itself filled in from a column.
        escaped_names = {f"{h}:": n for h, n in zip(headings, names, strict=True) if "<" in n}
        return dict(zip(headings, cells, strict=True)) | escaped_names

    def _headings(self, case: Case) -> list[str]:
        """A distinct placeholder for each name, without signs that Gherkin would misread."""
        headings: list[str] = []
        for name in (*case.given, *case.verdict.outputs):
            heading = " ".join(re.findall(r"\w+", name)) or "x"
            while heading in headings:
                heading += "'"
            headings.append(heading)
        return headings

    def _value_steps(
        self, keyword: str, step: str, pairs: list[tuple[str, str]], fits_a_step: bool
    ) -> Iterator[str]:
        """One step for each name and value, or one data table if a step could be misread."""
        if pairs and not (fits_a_step and all(_SIMPLE.fullmatch(name) for name, _v in pairs)):
            yield f"{self.words[keyword]} {self.words[step + 's']}"
            yield from (f"  {line}" for line in data_table(pairs))
            return
        for at, (name, value) in enumerate(pairs):
            text = self.words[step].format(
                name=name if " " not in name else f'"{name}"', value=value
            )
            yield f"{self.words['and' if at else keyword]} {text}"


class CellOutline(Outline):
    def __init__(self, table: Table, words: Words) -> None:
        super().__init__(table, words)
        assert table.grid
        self.spec, self.columns = table.grid, words["columns"]
        living = range(1, len(self.spec.states))
        self.counted = [state for state in living if self.spec.counts[state] in table.inputs]
        if not self.counted or {NEIGHBOURS, self.spec.counts[0]} & table.inputs.keys():
            # One state that is not counted apart makes up the total, as in `neighbours`.
            self.counted += [state for state in living if state not in self.counted][:1]

    def kind(self, case: Case) -> str:
        """If the coin makes no difference, the outline leaves it out and so covers both sides."""
        needs_coin = not case.verdict.fault and self._depends_on_coin(case)
        return "coin" if needs_coin else super().kind(case)

    def steps(self, kind: str, cases: Sequence[Case]) -> Iterator[str]:
        sample = cases[0]
        words, slots = self.words, {name: f"<{column}>" for name, column in self.columns.items()}
        *tallies, last = (
            words["tally" if state != self.counted[-1] else "last-tally"].format(
                count=f"<{self._heading(state)}>", state=self._counted_state(state)
            )
            for state in self.counted
        )
        listed = f"{', '.join(tallies)} {words['joining']} {last}" if tallies else last
        yield f"{words['given']} {words['cell'].format(state=slots['state'], tallies=listed)}"
        if self._shows_coin(sample):
            yield f"{words['and']} {words['coin'].format(side=slots['coin'])}"
        yield words["generation"]
        becomes = f"{words['then']} {words['becomes'].format(state=slots['next'])}"
        yield self._fault_step(kind) if sample.verdict.fault else becomes

    def row(self, case: Case) -> dict[str, str]:
        around = neighbours(self.spec, case.inputs)
        row = {self.columns["state"]: self._state(case.inputs.get(CELL, 0))}
        row |= {self._heading(state): str(around.count(state)) for state in self.counted}
        if self._shows_coin(case):
            row[self.columns["coin"]] = self.words["sides"][case.inputs[COIN]]
        for state in case.verdict.outputs.values():
            row[self.columns["next"]] = self._state(state)
        return row

    def _shows_coin(self, case: Case) -> bool:
        return COIN in case.inputs and self.kind(case) != "decision"

    def _depends_on_coin(self, case: Case) -> bool:
        if COIN not in case.inputs:
            return False
        other = verdict_of(self.table, self.table.rows, case.inputs | {COIN: not case.inputs[COIN]})
        return not other.agrees_with(case.verdict)

    def _heading(self, state: int) -> str:
        name = re.sub(r"\W", "_", self.spec.states[state].name)
        if len(self.spec.states) == 2:
            return str(self.columns["neighbours"])
        return f"{name}'" if name in self.columns.values() else name

    def _state(self, state: int) -> str:
        """With two states, use the language's words for dead and alive if they mean the same."""
        usual = self.words["two-states"][state] if len(self.spec.states) == 2 else ""
        name = self.spec.states[state].name
        if usual and find_state(self.spec, usual) == state:
            return usual
        return name if name.isidentifier() else f'"{name}"'

    def _counted_state(self, state: int) -> str:
        is_usual = len(self.spec.states) == 2 and find_state(self.spec, self.words["live"]) == state
        return str(self.words["live"]) if is_usual else self._state(state)

"""The text of new cells, spelled as the sheet's own cells are."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, repeat

from dtengine.feel import NULL, Equals, Expr, Literal, Test, yes_or_no
from dtengine.formats.common.changes import Verbatim
from dtengine.formats.common.csv_dialect import with_decimal_commas
from dtengine.formats.sheets import writer
from dtengine.formats.sheets.inference import is_word
from dtengine.formats.sheets.layout import SheetColumn
from dtengine.formats.sheets.preamble import cut_at_colon
from dtengine.model import Action, Cell, Table
from dtengine.text import normalize

_PAIRS = ("yes no", "y n", "true false", "t f", "1 0", "sim não", "s n", "sí no", "v f")


class Spelling:
    """For one column. `typed` has what its cells mean, and their text."""

    def __init__(
        self,
        table: Table,
        field: SheetColumn,
        typed: Iterable[tuple[Test | Expr, str]],
        is_yes_no: bool = False,
    ) -> None:
        self.table, self.field, self.typed, self.is_yes_no = table, field, dict(typed), is_yes_no
        texts = set(field.cells)
        # In a declared list, a value that needs quotes has them.
        is_listed = cut_at_colon(field.heading)[1].startswith("[")
        self.takes_words = any(map(is_word, texts)) and '"' not in "".join(texts) and not is_listed

    def cell(self, cell: Cell) -> str:
        if cell.test in self.typed:
            return self.typed[cell.test]
        match cell.test:
            case Verbatim(text):
                return self._respelled(text)
            case Equals(Literal(bool(answer))) if self.is_yes_no:
                return self._answer(answer)
        return self._respelled(writer.cell_text(self.table, cell))

    def outcome(self, name: str, action: Action) -> str:
        expr = action.expr(name)
        if expr in self.typed and (self.typed[expr] or expr != NULL):
            return self.typed[expr]
        match expr:
            case Verbatim(text):
                return self._respelled(text)
            case Literal(bool(answer)) if (
                self.field.is_marked and Literal(not answer) in self.typed
            ):
                return "X" if answer else ""
            case Literal(bool(answer)):
                return self._answer(answer)
        if name not in action.assignments:
            return ""
        return self._respelled(writer.outcome_text(self.table, name, expr))

    def _answer(self, answer: bool) -> str:
        """The opposite of the column's own word, in the same case."""
        own = next((text for text in self.field.cells if yes_or_no(text) is not None), "yes")
        pairs = [pair.split() for pair in _PAIRS]
        pair = next((pair for pair in pairs if normalize(own) in map(normalize, pair)), pairs[0])
        word = pair[not answer]
        return word.upper() if own.isupper() else word.title() if own.istitle() else word

    def _respelled(self, text: str) -> str:
        def bare(quoted: re.Match[str]) -> str:
            word = quoted[1]
            is_taken = normalize(word) in writer.RESERVED or word in self.table.inputs
            is_plain = is_word(word) and not re.search(r"[,\\]|^\s|\s$", word)
            return word if is_plain and not is_taken else quoted[0]

        if self.takes_words and "(" not in text.removeprefix("not("):
            text = re.sub(r'"((?:[^"\\]|\\.)*)"', bare, text)
        return with_decimal_commas(text) if self.field.sheet.decimal_commas else text


def next_labels(labels: list[str]) -> Iterator[str]:
    """R4, R5 and so on after R3. Labels that do not count have no next one."""
    counted = [found for label in labels if (found := re.fullmatch(r"(.*?)(\d{1,9})\D?", label))]
    for prefix, times in Counter(found[1] for found in counted).most_common(1):
        if 2 * times >= len(labels):
            last = max((found[2] for found in counted if found[1] == prefix), key=int)
            return (prefix + str(number).zfill(len(last)) for number in count(int(last) + 1))
    return repeat("")

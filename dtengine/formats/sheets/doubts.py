"""What a sheet's author could well have meant otherwise: bare words, and how a cell looks."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from dtengine.feel import Scope, literal
from dtengine.formats.common import (
    QUOTED,
    RawTable,
    are_units,
    doubt,
    other_meaning,
    read_as,
    stray_setting,
)
from dtengine.formats.sheets.inference import MARKS, Cells, bare_words
from dtengine.formats.sheets.layout import OTHERWISE, Layout, SheetColumn
from dtengine.formats.sheets.preamble import Block
from dtengine.i18n import _
from dtengine.model import Guess
from dtengine.position import NOWHERE, Position
from dtengine.text import excerpt, normalize

# Tests in English, Portuguese and Spanish, without accents. N is a date, or a number and its unit.
_BOUNDS = {
    "(?:from |de |desde )?N ?(?:to|through|until|up to|a|ate|hasta|[-–]) ?N": "[{}..{}]",
    "(?:between|entre) N ?(?:and|e|y|&|-|to) ?N": "[{}..{}]",
    "(?:at least|from|min|minimum|(?:no|not) less than|pelo menos|ao menos|no minimo|a partir de"
    "|al menos|por lo menos|(?:como )?minimo|desde) N": ">= {}",
    "(?:at most|up to|max|maximum|(?:no|not) more than|ate|no maximo|hasta|(?:como )?maximo)"
    " N": "<= {}",
    "(?:under|below|before|(?:less|fewer|lower|younger|smaller) than|abaixo de|antes de"
    "|(?:menos|menor|menores) (?:de|que|do que)|inferior a|(?:por )?debajo de|bajo) N": "< {}",
    "(?:over|above|after|(?:more|greater|higher|older|larger) than|acima de|depois de|despues de"
    "|(?:mais|mas|maior|mayor|maiores|mayores) (?:de|que|do que)|superior a|(?:por )?encima de)"
    " N": "> {}",
    r"N ?(?:(?:and|or|ou|e|o|y|&) (?:over|above|more|up|older|higher|greater|mais|acima|mas)"
    r"|plus|em diante|en adelante|\+(?: \w+)?)": ">= {}",
    "N (?:and|or|ou|e|o|y|&) (?:under|below|less|fewer|younger|lower|menos|abaixo)": "<= {}",
    "(?:(?:more|greater) than|ma[iy]or(?: que)?) (?:or|ou|o) (?:equal to|igual (?:a|que))"
    " N": ">= {}",
    "(?:less than|menor(?: que)?) (?:or|ou|o) (?:equal to|igual (?:a|que)) N": "<= {}",
    "(?:exactly|equal to|equals|exatamente|exactamente|igual a) N": "{}",
    "(?:not|nao|no|except|exceto|excepto) N": "not({})",
}
_NUMBER = r"(?:r?[$€£] ?)?(\d{4}-\d\d-\d\d|-?\d+(?:[.,]\d+)*)"
_NUMBER += r"(?: ?(?:[a-z]+|[%€°]\w?)(?: old)?)??"
_PATTERNS = {re.compile(words.replace("N", _NUMBER)): test for words, test in _BOUNDS.items()}
_BOTH = re.compile(r",? (?:and|but|to|e|mas|y|pero) ")
_NOT = re.compile(r"(?i)(?:not in |not |n[aã]o |no |!)(.+)")
_EXCEPT = re.compile(
    r"(?i)(?:(?:all|any|anything|everything|tod[oa]s|tudo) )?"
    r"(?:except|but|other than|neither|nem|ni|exceto|excepto|salvo|diferente de|distinto de) (.+)"
)
_OR = re.compile(r"(?i),? (?:or|nor|ou|nem|ni|(?<!todo )(?<!para )o(?= \w+$)) ")
_AND = re.compile(r"(?i) (?:and|e|y|o|&) | ?[/;|] ?")
_REST = re.compile(
    r"(all |any |the |(tod)?[oa]s |l[oa]s |el |o |qualquer |cualquier )?"
    r"(others?|rest|outr[oa]s?|otr[oa]s?|demais|demas|resto|restantes?)"
    r"( \w+s| of( the)? \w+| d\w+ \w+)?|(any|every)(thing|where|one) else|elsewhere|default"
)
_ALL = re.compile(
    r"all|either|whatever|tod[oa]s|tanto faz|indiferente|(any|qualquer|cualquier) \w+"
)
_STRUCK = re.compile(r"~~.+~~|<(del|s|strike)>|\u0336")


def worded_bound(text: str) -> str | None:
    """`Under 18` as `< 18`, and `over 5 but under 9` as `(5..9)`."""
    if len(text) > 80 or not re.search(r"\d", text):
        return None
    words = re.sub(r"(?<=[a-z])-(?=\d)", " ", normalize(text))
    halves = _BOTH.split(words)
    both = " ".join(_one_bound(half) or f">= {half}" for half in halves) if halves[1:] else ""
    if ends := re.fullmatch(r">(=?) ([-\d.]+) <(=?) (\S+)", both):
        return f"{'[' if ends[1] else '('}{ends[2]}..{ends[4]}{']' if ends[3] else ')'}"
    return _one_bound(words)


def _one_bound(words: str) -> str | None:
    for pattern, test in _PATTERNS.items():
        if found := pattern.fullmatch(words):
            numbers = (re.sub(r"(?<!^0)[.,](?=\d{3}\b)", "", each) for each in found.groups())
            return test.format(*(number.replace(",", ".") for number in numbers))
    return None


def _worded_test(text: str, values: Mapping[str, str]) -> str | None:
    """`values` are the column's words. `not started` is a value, unless `started` is one too."""
    word = normalize(text)
    if word in OTHERWISE or _REST.fullmatch(word):
        others = [value for value in values.values() if value != text]
        return f"not({', '.join(others)})" if others else "-"
    if _ALL.fullmatch(word) or (word in MARKS and any(len(value) > 2 for value in values)):
        return "-"
    negated = _EXCEPT.fullmatch(text) or _NOT.fullmatch(text)
    options = _OR.split(negated[1] if negated else text)
    if negated and (negated.re is _EXCEPT or len(values) == 1 or _has_value(options, values)):
        return f"not({', '.join(options)})"
    if len(options) > 1:
        return ", ".join(_OR.split(text))
    parts = _AND.split(text)
    is_list = len(parts) > 1 and (_has_value(parts, values) or all(map(str.isdigit, parts)))
    return ", ".join(parts) if is_list else None


def _has_value(words: list[str], values: Collection[str]) -> bool:
    return any(normalize(word) in values for word in words)


def input_doubts(name: str, cells: Cells) -> Iterator[Guess]:
    """For a column whose bare words are read as values, though no list declares them."""
    has_decimal_comma = {text for text in cells if "," in text and worded_bound(text)}
    words = {text: cells[text] for text in cells if text in has_decimal_comma}
    words |= bare_words({text: cells[text] for text in cells if text not in has_decimal_comma})
    yield from _spelling_doubts(words)
    values = {normalize(word): word for word in words}
    tests = {w: test for w in words if (test := worded_bound(w) or _worded_test(w, values))}
    if tests:
        first = next(iter(tests))
        spelled = ", ".join(f"`{excerpt(test, 200)}`" for test in [*tests.values()][:10])
        if any(test.startswith("not(") and not worded_bound(w) for w, test in tests.items()):
            spelled = _("{tests} under the heading `{name}: text`", tests=spelled, name=name)
        listed = ", ".join(literal(word) if "," in word else word for word in words)
        advice = _(
            "for a test, write {tests}; for a value, list the values in the heading: `{heading}`",
            tests=spelled,
            heading=f"{name}: [{excerpt(listed, 200)}]",
        )
        message = _("`{text}` was read as a value, and not as a test", text=excerpt(first))
        yield doubt(message, words[first], advice)


def output_doubts(words: Cells, scope: Scope) -> Iterator[Guess]:
    """For the outcomes that are read as text, in a column with no declared type."""
    yield from _spelling_doubts(words)
    for text, position in words.items():
        value, has_note = other_meaning(text, scope)
        if value and not has_note and text.endswith("%"):
            yield _percent_doubt(words, position, scope)
            return
        if value:
            other = f"`{value}`"
            if has_note:
                other = _("`{value}` and a note (in a column `note`)", value=value)
            advice = _(
                "write {other} if you mean that; for text, end the heading with `: text`",
                other=other,
            )
            yield doubt(_("`{text}` was read as text", text=excerpt(text)), position, advice)
            return


def _percent_doubt(words: Cells, position: Position, scope: Scope) -> Guess:
    """`0%` would be a poor example, so another cell is shown if there is one."""
    meanings = {text: other_meaning(text, scope) for text in words if text.endswith("%")}
    numbers = [(text, value) for text, (value, note) in meanings.items() if value and not note]
    text, number = next((pair for pair in numbers if pair[1] != "0"), numbers[0])
    message = _("the percentages in this column were read as text, and not as numbers")
    advice = _(
        "for numbers, write every cell without the sign, such as `{number}` for {text}; for text,"
        " end the heading with `: text`",
        number=number,
        text=text,
    )
    return doubt(message, position, advice)


def recapitalised(field: SheetColumn, conditions: list[SheetColumn]) -> set[str]:
    """Cells such as `LOCAL` after `local`, unless two rules differ in nothing but that.

    In a short code, such as `pH` or `US`, capitals may well matter.
    """
    first: dict[str, str] = {}
    words = (text for text in dict.fromkeys(field.cells) if len(text) > 3)
    later = {text for text in words if first.setdefault(text.lower(), text) != text}
    others = [other.cells for other in conditions if other is not field]
    spellings: dict[tuple[str, ...], str] = {}
    for text, *rest in zip(field.cells, *others, strict=True) if later else ():
        if spellings.setdefault((text.lower(), *rest), text) != text:
            return set()
    return later


def _spelling_doubts(words: Cells) -> Iterator[Guess]:
    first: dict[str, str] = {}
    for word, position in words.items():
        other = first.setdefault(normalize(word), word)
        if other != word and not are_units([word, other]):
            advice = _(
                "if they are one value, spell them alike; if they are two, list the column's values"
                " in its heading, as in `name: [{a}, {b}]`",
                a=excerpt(other),
                b=excerpt(word),
            )
            yield read_as(word, other, position, advice)
            return


def struck_through() -> Guess:
    message = _("this is struck through, but was read as part of the table")
    return doubt(message, NOWHERE, _("delete it, or remove the line through it"))


def look_doubts(block: Block, layout: Layout) -> Iterable[Guess]:
    """Cells that show something else than they hold, and titles that look like settings."""
    found: dict[str, Guess] = {}  # one of each kind
    guesses = [*_cell_doubts(block)]
    notes = _note_cells(layout) if guesses else set()
    for guess in guesses:
        if guess.position not in notes:
            found.setdefault(guess.advice, guess)
    titles = (
        _setting_doubt(" ".join(r.texts), block.sheet.position(r))
        for r in block.titles + block.footer
    )
    return [*found.values(), *filter(None, titles)]


def _cell_doubts(block: Block) -> Iterator[Guess]:
    for row in [*(row for _key, _value, row in block.settings), *block.rows]:
        recorded = block.sheet.doubts.get(row.number, {})
        if recorded or _STRUCK.search(" ".join(row.cells)):
            for column, text in enumerate(row.cells):
                if guess := (struck_through() if _is_struck(text) else recorded.get(column)):
                    yield guess._replace(position=block.sheet.position(row, column))


def _is_struck(text: str) -> bool:
    return bool(_STRUCK.search(re.sub(QUOTED, "_", text)))


def _note_cells(layout: Layout) -> set[Position]:
    notes = layout.having("note")
    cells = {field.place(rule) for field in notes for rule in range(len(field.cells))}
    return cells | {field.position for field in notes}


def record_stray_settings(tables: list[RawTable], lines: Iterable[str]) -> None:
    """In Markdown, a setting counts only between a heading and its table."""
    taken = {text.position.line for raw in tables for text in raw.settings.values()}
    for number, line in enumerate(lines, 1):
        is_about_options = line.lower().startswith("default")  # as many a README says
        is_prose = line and number not in taken and not is_about_options
        if is_prose and (guess := _setting_doubt(line, Position(tables[0].position.file, number))):
            below = (raw for raw in tables if (raw.position.line or 0) > number)
            next(below, tables[-1]).guesses.append(guess)


def _setting_doubt(text: str, position: Position) -> Guess | None:
    """For a line near a table that was not read as one of its settings."""
    key, value = stray_setting(text.removeprefix("@"))
    if key not in ("hit", "otherwise"):
        return None
    advice = _(
        "for a setting, write `{setting}` right above the header; otherwise reword it",
        setting=f"{key}: {value}",
    )
    return doubt(_("`{text}` was read as prose", text=excerpt(text)), position, advice)

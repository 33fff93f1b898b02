"""`check` on rules about texts, dates and lists: python -m tests.benchmarks.text_rules [WORD...]"""

import compileall
import random
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import dtengine
from dtengine.formats import FORMATS, loads
from tests.benchmarks.check import measure


def words(count, letters, shortest, longest):
    """The longest come first, so that under `first` no word hides a later one."""
    pick, found = random.Random(0), set()
    while len(found) < count:
        found.add("".join(pick.choices(letters, k=pick.randint(shortest, longest))))
    return sorted(found, key=lambda word: (-len(word), word))


def table(hit, domain, cells, columns="[x]"):
    rows = "".join(f"  {cell} * y = {n % 7}\n" for n, cell in enumerate(cells))
    return f"hit: {hit}\ninputs:\n  x: {domain}\nconditions: {columns}\nrules: |\n{rows}"


def calls(function, texts):
    return [f'{function}(?, "{text}")' for text in texts]


def mixed(texts):
    pick = random.Random(0)
    functions = ("contains", "contains", "starts with", "ends with")
    return [calls(pick.choice(functions), [text])[0] for text in texts]


DAYS = [f"{day.month} {day.day}" for day in (date(2024, 1, 1) + timedelta(n) for n in range(366))]
PRICES = [f"(some i in ? satisfies i.price > {n})" for n in range(24, 0, -1)]
CODES, NESTED = words(300, ascii_uppercase, 3, 3), words(300, "01234", 1, 5)
KEYWORDS = words(300, ascii_lowercase, 4, 9)
ITEM_CODES = [f'(some i in ? satisfies i.code = "{code}")' for code in CODES]
TABLES = {
    "300 starts with, unique": table("unique", "text", calls("starts with", CODES)),
    "300 starts with, nested, first": table("first", "text", calls("starts with", NESTED)),
    "300 starts with, nested, any": table("any", "text", calls("starts with", NESTED)),
    "300 ends with, unique": table("unique", "text", calls("ends with", CODES)),
    "100 contains, first": table("first", "text", calls("contains", KEYWORDS[:100])),
    "300 contains, first": table("first", "text", calls("contains", KEYWORDS)),
    "100 of all three, first": table("first", "text", mixed(KEYWORDS[:100])),
    "300 list contains, first": table("first", "list", calls("list contains", KEYWORDS)),
    "24 some, first": table("first", "list", PRICES),
    "300 some, first": table("first", "list", ITEM_CODES),
    "366 days, unique": table("unique", "date", DAYS, "[x.month, x.day]"),
}


def main(wanted):
    compileall.compile_dir(Path(dtengine.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        for label, text in TABLES.items():
            for form in ("yaml", "dmn"):
                if all(word in f"{label}, {form}" for word in wanted):
                    path = Path(folder, f"table.{form}")
                    path.write_text(FORMATS[form].write(loads(text, "table.yaml")))
                    measure(f"{label}, {form}", str(path), runs=1)


if __name__ == "__main__":
    main(sys.argv[1:])

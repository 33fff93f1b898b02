"""Mutants of a table, made by editing its text. They share no code with those of `analysis`."""

import re
from random import Random

from dtengine.errors import DtengineError
from dtengine.formats import loads
from dtengine.formats.yaml.writer import write

SWAPS = {
    "<": ["<="],
    "<=": ["<"],
    ">": [">="],
    ">=": [">"],
    "-": ["0", "1"],
    "true": ["false"],
    "false": ["true"],
}
SWAPS |= {"[": ["("], "]": [")"], "Y": ["N", "-"], "N": ["Y", "-"]}
TOKEN = re.compile(r"[<>]=?|(?<!\S)-(?= )|[][]|[\w.]+")


def mutants(table):
    """Those that load: a cell or an outcome changed, `<` for `<=`, a bound moved, a row lost."""
    lines = write([table]).splitlines()
    names = [*table.grid.numbers] if table.grid else []
    names += [v for d in (*table.inputs.values(), *table.outputs.values()) for v in d.listed]
    start = next(n for n, line in enumerate(lines) if line.startswith(("conditions", "rules")))
    names = [name for name in names if isinstance(name, str)]
    edits = [(n, edited) for n in range(start, len(lines)) for edited in _edits(lines[n], names)]
    Random(0).shuffle(edits)  # so that the first few are a fair sample
    for number, edited in edits:
        try:
            (mutant,) = loads("\n".join([*lines[:number], edited, *lines[number + 1 :]]), "m.yaml")
        except DtengineError:
            continue
        yield f"{lines[number].strip()}  =>  {edited.strip()}", mutant


def _edits(line, names):
    if line.startswith(" ") and ": " not in line:
        yield ""
    for found in TOKEN.finditer(
        line.partition(" -- ")[0], line.find("?") + 1 if ": " in line else 0
    ):
        word, others = found[0], SWAPS.get(found[0], [])
        if word.isdigit():
            others = [str(int(word) - 1), str(int(word) + 1), *["-"] * (word in "01")]
        elif word in names:
            others = [name for name in dict.fromkeys(names) if name != word]
        yield from (line[: found.start()] + other + line[found.end() :] for other in others)

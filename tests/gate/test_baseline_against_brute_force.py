"""Random tables, recorded and then edited. The interpreter says which inputs newly fail."""

import random
import re
from datetime import date
from itertools import product
from pathlib import Path

import pytest

from dtengine.formats import FORMATS, loads
from tests.random_tables import NUMBER_CELLS, random_text, verdict
from tests.seeds import seeds

SEEDS = seeds(15)
FAULTS = {"gap", "conflict"}
ORDER_FREE = ("any", "unique", "collect sum", "collect min", "collect max", "collect count")


def rows_of(lines):
    return [at for at, line in enumerate(lines) if line.startswith("  | ")]


def table_text(seed):
    """Most have one result, since only there is a gap a fault."""
    text, cases = random_text(seed)
    hit = random.Random(seed).choice(["any", "any", "unique", "first", "priority", None])
    return re.sub("hit: .*", f"hit: {hit}", text) if hit else text, cases


def shuffled(text, pick):
    blocks = re.split(r"((?:  \| .*\n)+)", text)
    for at in range(1, len(blocks), 2):
        lines = blocks[at].splitlines(keepends=True)
        blocks[at] = "".join(pick.sample(lines, len(lines)))
    return "".join(blocks)


def edited(text, pick):
    lines = text.splitlines()
    at, other = pick.choice(rows_of(lines)), pick.choice(rows_of(lines))
    cells, others = lines[at].split(" | "), lines[other].split(" | ")
    column = pick.randrange(1, len(cells) - 1)
    match pick.randrange(6):
        case 0 | 1:
            del lines[at]
        case 2:
            cells[column] = pick.choice(["-", others[column]])
            lines[at] = " | ".join(cells)
        case 3:
            cells[column] = others[column]
            lines.insert(at, " | ".join([*cells[:-1], re.sub("= .*", "= 3", cells[-1])]))
        case 4:
            lines[at] = re.sub("y = .*", f"y = {pick.choice('0127')}", lines[at])
        case 5:
            lines = [line for line in lines if not line.startswith("otherwise")]
    return "\n".join(lines) + "\n"


def save(text, seed):
    """One table in three is in DMN, whose nulls differ."""
    (table,) = loads(text, "t.yaml")
    path = Path("t.yaml" if seed % 3 else "t.dmn")
    content = text if seed % 3 else FORMATS["dmn"].write([table])
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path, table


@pytest.mark.parametrize("seed", SEEDS)
def test_moved_rows_are_green_and_leave_the_errors_in_the_file_as_they_were(seed, check):
    text, _cases = table_text(seed)
    path, table = save(text, seed)
    assert check(path, "--strict", "--write-baseline", "b.json").exit_code == 0
    save(shuffled(text, random.Random(seed)), seed)
    result = check(path, "--strict", "--baseline", "b.json")
    if table.hit in ORDER_FREE:
        assert (result.exit_code, result.codes, result.stderr) == (0, [], "")
        check(path, "--write-baseline", "again.json")
        errors = [
            [line.rstrip(",") for line in Path(name).read_text().splitlines() if "gap" in line]
            for name in ("b.json", "again.json")
        ]
        assert errors[0] == errors[1]
    else:
        assert {"gap", "conflict", "not-impossible"}.isdisjoint(result.codes)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_is_red_if_an_input_newly_fails_and_shows_only_such_inputs(seed, check):
    text, cases = table_text(seed)
    pick = random.Random(seed)
    # The baseline may be of a narrower domain.
    narrow = text.replace("n: 0..4", "n: 0..3") if seed % 4 == 1 else text
    path, before = save(narrow, seed)
    check(path, "--write-baseline", "b.json")
    for _edit in range(4):
        new = edited(text, pick)
        if "rules: |\n  |" not in new or re.search(r": \|\n(?!  )", new):
            continue  # a section with no row is no table
        _path, after = save(new, seed)
        plain, result = check(path), check(path, "--baseline", "b.json")
        faults = {"conflict"} if after.hit.returns_many else FAULTS
        newly = [
            case
            for case in cases
            if verdict(after, case) in faults
            and (not isinstance(verdict(before, case), str) or (narrow != text and case["n"] == 4))
        ]
        if newly and (path.suffix == ".yaml" or any(None not in c.values() for c in newly)):
            assert result.exit_code in (1, 3), (new, newly)
        assert result.data["tables"][0]["complete"] == plain.data["tables"][0]["complete"]
        assert result.exit_code == 0 or plain.exit_code != 0
        is_exact = path.suffix == ".yaml" and not re.search(r"upper|d\.month|round|sqrt", text)
        for gap in (f for f in result.findings if f["code"] == "gap" and is_exact):
            case = {name: as_given(value) for name, value in gap["example"].items()}
            assert verdict(before, case) != "gap", (new, gap)


def chain(pick):
    """A feeder of `n`, and a table that also reads the feeder's input."""

    def rows(cells, actions):
        cases = (
            " | ".join(pick.choice([*NUMBER_CELLS, "-"]) for _cell in range(cells))
            for _row in range(4)
        )
        return "".join(f"  | {case} | * {pick.choice(actions)}\n" for case in cases)

    feeder = "name: feeder\nhit: first\ninputs:\n  a: 0..4\n  b: 0..4\notherwise: n = 0\nrules: |\n"
    fed = "name: fed\ninputs:\n  n: from feeder\n  a: 0..4\nrules: |\n"
    return (
        feeder + rows(2, ["n = 1", "n = 2", "n = 3", "n = b"]),
        fed + rows(2, ["y = 1", "y = 1", "y = 2"]),
    )


@pytest.mark.parametrize("seed", seeds(10))
def test_an_edit_to_a_feeder_or_what_it_feeds_is_red_if_an_input_newly_fails(seed, check, write):
    def failing(*texts):
        _feeder, fed = loads(write("t.yaml", "---\n".join(texts)).read_text(), "t.yaml")
        cases = product(range(5), range(5))
        return {(a, b, v) for a, b in cases if (v := verdict(fed, {"a": a, "b": b})) in FAULTS}

    pick = random.Random(seed)
    feeder, fed = chain(pick)
    before = failing(feeder, fed)
    check("t.yaml", "--write-baseline", "b.json")
    failing(feeder, shuffled(fed, pick))
    assert check("t.yaml", "--baseline", "b.json").exit_code == 0
    for texts in [
        (edited(feeder, pick), fed),
        *((feeder, edited(fed, pick)) for _edit in range(3)),
    ]:
        newly, result = failing(*texts) - before, check("t.yaml", "--baseline", "b.json")
        assert {fault for _a, _b, fault in newly} <= set(result.codes)
        for gap in (f for f in result.findings if f["code"] == "gap" and texts[0] == feeder):
            assert (gap["example"]["a"], gap["example"]["b"], "gap") in newly


def as_given(value):
    is_date = isinstance(value, str) and re.fullmatch(r"\d+-\d+-\d+", value)
    return date.fromisoformat(value) if is_date else value

"""Sheets as people type them, with nothing declared, keep their meaning and all else."""

import csv
import io
import random
from itertools import product

import pytest

from dtengine import load
from dtengine.model import HitPolicy
from tests.editing.workbooks import other_parts, rows_of, workbook
from tests.random_tables import verdict
from tests.seeds import seeds

CELLS = {
    "zone": ["local", "New York", "abroad", "local, abroad", "not(local)"],
    "weight": ["< 2", ">= 2", "[1..3]", "> 3"],
    "Member?": ["Y", "N"],
}
NUMBERS = [0, 1, 2, 3, 4]
OTHER = [["format: 1"], ["q", "* z"], ["< 2", "1"], [">= 2", "2"]]


def random_rows(seed, hit, by_columns):
    """The rows above the table, and its own."""
    pick = random.Random(seed)
    names = pick.sample(list(CELLS), pick.randint(2, 3))
    has_marks = hit in (HitPolicy.FIRST, HitPolicy.ANY, HitPolicy.UNIQUE) and pick.random() < 0.6
    outputs = ["ship", "warn"] if has_marks else ["price: [2, 1, 3]"]
    actions = [["X", ""], ["", "X"], ["X", "X"]] if has_marks else [["1"], ["2"], ["1"]]
    if hit.must_agree:
        actions = actions[-1:]
    rules = [
        [pick.choice([*CELLS[name], "-"]) for name in names] + pick.choice(actions)
        for _rule in range(2 if hit is HitPolicy.UNIQUE else pick.randint(2, 4))
    ]
    if hit is not HitPolicy.UNIQUE:  # something to simplify
        rules.insert(1, rules[0])
    if pick.random() < 0.3:
        rules.append(["else", *"-" * len(names[1:]), *actions[0]])
    rows = [["Rule", *names, *(f"* {name}" for name in outputs), "note"]]
    rows += [[f"R{n}", *rule, pick.choice(["", f"why {n}"])] for n, rule in enumerate(rules, 1)]
    if by_columns:
        rows = [list(row) for row in zip(*rows, strict=True)]
    return [["Our rates"], [f"hit: {hit}"], []], rows


def as_csv(above, rows, _seed):
    csv.writer(text := io.StringIO()).writerows([*above, *rows, *[[]] * 30, *OTHER])
    return text.getvalue().encode("utf-8-sig")


def as_markdown(above, rows, seed):
    def table(header, *body):
        edge = "|" * (seed % 2)
        return [edge + " | ".join(row) + "|" for row in (header, ["---"] * len(header), *body)]

    lines = [*map("".join, above), *table(*rows), "", "Another:", "", *table(*OTHER[1:])]
    return "\r\n".join(lines).encode("utf-8-sig")


def as_xlsx(above, rows, seed):
    def refer(page):
        page.parent["Sales"]["A4"] = "=COUNTA(Rules!A1:H12)"

    return workbook([*above, *rows, *[[]] * 30, *OTHER], refer if seed % 3 == 0 else None)


def assert_edited_well(cli, command, file, content):
    """Gives whether the file changed."""
    file.write_bytes(content)
    old = load(source := f"{file}::1")
    result = cli(command, source, "--write")
    written = file.read_bytes()
    assert "edited safely" not in result.stderr
    if file.suffix == ".xlsx":
        assert other_parts(written) == other_parts(content)
        before, after = rows_of(content), rows_of(written)
        assert len(before) == len(after)
    else:
        before, after = content.split(b"\r\n"), written.split(b"\r\n")
        assert b"\n" not in b"".join(after)
    assert (before[:3], before[-6:]) == (after[:3], after[-6:])
    if command == "complete" and not old.otherwise:
        assert all(any(line.startswith(was) for line in after) for was in before)
    new = load(source)
    values = {name: old.inputs[name].listed or NUMBERS for name in old.inputs} | {
        name: [True, False] for name in old.inputs if name.lower().startswith("member")
    }
    for case in (dict(zip(values, case, strict=True)) for case in product(*values.values())):
        assert verdict(new, {name: case[name] for name in new.inputs}) == verdict(old, case), case
    return written != content


WRITERS = {".csv": as_csv, ".md": as_markdown, ".xlsx": as_xlsx}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("by_columns", [False, True], ids=["rows", "columns"])
def test_an_edit_keeps_the_meaning_and_all_else(cli, tmp_path, suffix, by_columns):
    changed = 0
    with_gaps = [hit for hit in HitPolicy if not hit.returns_many]
    for number in seeds(2):
        seed = number + 2 * by_columns + 4 * [*WRITERS].index(suffix)
        for command, hits in (("complete", with_gaps), ("simplify", [*HitPolicy])):
            content = WRITERS[suffix](*random_rows(seed, hits[seed % len(hits)], by_columns), seed)
            changed += assert_edited_well(cli, command, tmp_path / f"rates{suffix}", content)
    assert changed > 1

"""Files that are past a limit, or small ones that would grow huge."""

import io
import json
import re
import zipfile
from pathlib import Path

SAMPLES = Path(__file__).with_name("fuzzing") / "samples"
DEEP = "(" * 5_000 + "1" + ")" * 5_000


def text(make):
    return lambda: make().encode()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return data.getvalue()


def workbook():
    return zipped({"xl/worksheets/sheet1.xml": b" " * 80 * 2**20})


def repeated_cells():
    with zipfile.ZipFile(Path(__file__).parent / "formats/sheets/workbooks/rules.ods") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    row = b'<table:table-row table:number-rows-repeated="200000">'
    content = re.sub(rb"<table:table-row [^>]*>", row, parts["content.xml"])
    return zipped(parts | {"content.xml": content})


def sample(name, old, new):
    return text(lambda: (SAMPLES / name).read_text("utf-8").replace(old, new))


def graph(nodes):
    request, edge = {"id": "r", "type": "inputNode"}, {"sourceId": "r", "targetId": "t"}
    return text(lambda: json.dumps({"nodes": [request, *nodes()], "edges": [edge]}))


def jdm_table(rules):
    content = {"inputs": [], "outputs": [{"id": "o", "field": "y"}], "rules": [{"o": "1"}] * rules}
    return {"id": "t", "type": "decisionTableNode", "name": "t", "content": content}


def stages():
    return "stages:\n" + "".join(f"- {{name: s{n}, until: [equal]}}\n" for n in range(20_000))


def aliases():
    levels = (f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return "rules: &k0 [a]\n" + "".join(levels)


def entities():
    levels = (f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12))
    return f'<!DOCTYPE table [<!ENTITY e0 "a">{"".join(levels)}]><table>&e11;</table>'


def one_cell(cell):
    return text(lambda: f"x: number\nx\n{cell} * a\n")


def write(name, folder):
    """Gives the command's arguments, to be run in the folder."""
    command, content, _cause = OVERSIZED[name]
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(content())
    for other, words in BESIDE.get(path.name, {}).items():
        path.with_name(other).write_text(words, "utf-8")
    command = command if "{" in command else command + " {file}"
    return command.format(file=name, folder=path.parent.name).split()


BESIDE = {
    "dtengine.toml": {"t.dt": "A?\n- * a\n"},
    "phrases.toml": {"t.feature": "Feature: f\nScenario: s\nGiven a\n"},
    "kata.yaml": {"t.dt": "A?\n1 * a\n0 * b\n", "README.md": "# T\n"},
}
SETTINGS, PACK = "check {folder}", "new {folder} room"
# file name: (the command that reads it, its content, words of the refusal)
OVERSIZED = {
    "bytes.dt": ("check", lambda: b"a" * (33 * 2**20), "bytes in a file"),
    "lines.dt": ("check", lambda: b"A?\n" + b"1 * a\n" * 600_000, "lines in"),
    "rows.dt": ("check", lambda: b"A?\n" + b"1 * a\n" * 400_000, "rows in a table"),
    "rows.yaml": (
        "check",
        lambda: b"conditions: [A?]\nrules: |\n" + b"  1 * a\n" * 400_000,
        "rows in a table",
    ),
    "rows.xml": (
        "check",
        lambda: b"<table><rules>" + b'<rule when=""/>' * 400_000 + b"</rules></table>",
        "rows in a table",
    ),
    "rows.csv": ("check", lambda: b"x,* y\n" + b"1,a\n" * 400_000, "rows in a"),
    "values.yaml": ("check", lambda: b"rules: [" + b"a," * 3_000_000 + b"]", "values or elements"),
    "columns.dt": (
        "check",
        text(lambda: "".join(f"{'| ' * n}Q{n}?\n" for n in range(2_000))),
        "columns in a table",
    ),
    "row.dt": ("check", one_cell("1, " * 100_000 + "2"), "characters in a row"),
    "expression.dt": ("check", one_cell("1, " * 20_000 + "2"), "characters in an expression"),
    "brackets.dt": ("check", one_cell(DEEP), "levels of nesting"),
    "power.dt": ("check", one_cell("10 ** 999999999"), "digits in a number"),
    "aliases.yaml": ("check", text(aliases), "needs quotes"),
    "entities.xml": ("check", text(entities), "XML"),
    "entities.dmn": ("check", text(entities), "XML"),
    "nesting.xml": ("check", lambda: b"<table>" * 100_000, "XML"),
    "unpacks.xlsx": ("check", workbook, "once unpacked"),
    "header.rle": ("run life", lambda: b"x = 1000000000, y = 1000000000\no!", "in a grid"),
    "run.rle": ("run life", lambda: b"x = 1, y = 1\n999999999o999999999$o!", "in a grid"),
    "repeats.ods": ("check", repeated_cells, "in a sheet"),
    "nesting.json": ("check", sample("graph.json", "null", "[" * 99_999), "levels of nesting"),
    "nodes.json": ("check", graph(lambda: [jdm_table(1)] * 5_000), "nodes in a JDM graph"),
    "rows.json": ("check", graph(lambda: [jdm_table(110_000)]), "rows in a table"),
    "line.jsonl": ("decide life --batch", lambda: b'{"a": "' + b"a" * 2**21, "bytes in a line"),
    "baseline.json": (
        "check life --baseline",
        lambda: b'{"dtengine-baseline": 1, "files": ' + b"[" * 99_999,
        "damaged",
    ),
    "long/dtengine.toml": (
        SETTINGS,
        lambda: b"exclude = [" + b'"a",' * 3_000_000 + b"]",
        "bytes in a settings file",
    ),
    "deep/dtengine.toml": (SETTINGS, lambda: b"exclude = " + b"[" * 9_999, "levels of nesting"),
    "claim/dtengine.toml": (
        SETTINGS,
        text(lambda: f'claims = {{ "t.dt" = ["{DEEP}"] }}'),
        "levels of nesting",
    ),
    "long/phrases.toml": ("test {folder}", lambda: b'"a" = "b"\n' * 99_999, "characters in"),
    "long/kata.yaml": (PACK, text(stages), "bytes in a settings file"),
    "deep/kata.yaml": (PACK, lambda: b"name: " + b"[" * 9_999, "levels of nesting"),
    "long/dojo.yaml": (
        "dojo --once {folder}",
        lambda: b"kata: [" + b"a," * 900_000 + b"]",
        "bytes in a settings file",
    ),
}

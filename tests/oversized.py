"""Files that are past a limit, or small ones that would grow huge."""

import io
import zipfile


def text(make):
    return lambda: make().encode()


def workbook():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", b" " * 80 * 2**20)
    return data.getvalue()


def aliases():
    levels = (f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return "rules: &k0 [a]\n" + "".join(levels)


def entities():
    levels = (f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12))
    return f'<!DOCTYPE table [<!ENTITY e0 "a">{"".join(levels)}]><table>&e11;</table>'


def one_cell(cell):
    return text(lambda: f"x: number\nx\n{cell} * a\n")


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
    "brackets.dt": ("check", one_cell("(" * 5_000 + "1" + ")" * 5_000), "levels of nesting"),
    "power.dt": ("check", one_cell("10 ** 999999999"), "digits in a number"),
    "aliases.yaml": ("check", text(aliases), "needs quotes"),
    "entities.xml": ("check", text(entities), "XML"),
    "entities.dmn": ("check", text(entities), "XML"),
    "nesting.xml": ("check", lambda: b"<table>" * 100_000, "XML"),
    "unpacks.xlsx": ("check", workbook, "once unpacked"),
    "header.rle": ("run life", lambda: b"x = 1000000000, y = 1000000000\no!", "in a grid"),
    "run.rle": ("run life", lambda: b"x = 1, y = 1\n999999999o999999999$o!", "in a grid"),
}

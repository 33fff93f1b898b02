"""A table inside a file that also holds other things, in each format and in several styles."""

import csv
import io
import json
import random
import re
from dataclasses import replace

from dtengine.formats import FORMATS, loads
from dtengine.formats.sheets import writer
from dtengine.model import DASH, Section

OTHER = "inputs: {q: 0..3}\noutputs: {z: number}\nrules: |\n  < 2 * z = 1\n  >= 2 * z = 2\n"
# Every comment has this word in it. The accent is a character of its own, as macOS writes it.
KEEP = "keep me, cafe\u0301"


def other(name):
    return replace(loads(OTHER, "other.yaml")[0], name=name)


def with_comments(text, is_row, comment, pick):
    """A comment before some of the rows, at their indentation."""
    lines = []
    for line in text.splitlines(keepends=True):
        if is_row(line) and pick.random() < 0.4:
            lines.append(re.match(" *", line)[0] + comment + "\n")
        lines.append(line)
    return "".join(lines)


def dojo(table, pick):
    first, middle, last = (
        FORMATS["dojo"].write([t]) for t in (other("first"), table, other("last"))
    )
    middle = with_comments(middle, lambda line: " * " in line, f"# {KEEP}", pick)
    return (
        f"Our rules ({KEEP}).\n\n{first}\nNow the main one.\n\n",
        middle,
        f"\nThe last.\n\n{last}",
    )


def yaml(table, pick):
    first, middle, last = (
        FORMATS["yaml"].write([t]) for t in (other("first"), table, other("last"))
    )
    middle = with_comments(middle, lambda line: line[:2] in ("ru", "ou", "  "), f"# {KEEP}", pick)
    return f"# {KEEP}\n{first}---\n", middle, f"# {KEEP}\n---\n{last}"


def _listed(table):
    """The table's YAML without its rows, and the rows as data."""
    head = FORMATS["yaml"].write([replace(table, rows=())]).replace("rules: []\n", "")
    sections = {}
    for row in table.rows:
        item = {"when": [cell.text for cell in row.cells], "note": row.note}
        sections.setdefault(row.section.value, []).append(
            item | ({"then": row.action.text} if row.action else {})
        )
    return head, sections


def yaml_lists(table, pick):
    head, sections = _listed(table)
    indent, style = pick.choice(["", "  "]), pick.choice(["block", "mappings", "flow", "line"])
    for section, items in sections.items():
        texts = [json.dumps(item, ensure_ascii=False) for item in items]
        if style == "block":
            texts = [
                f"\n{indent}  ".join(f"{k}: {json.dumps(v)}" for k, v in i.items()) for i in items
            ]
        if style in ("block", "mappings"):
            head += f"{section}:  # {KEEP}\n" + "".join(f"{indent}- {t}  # {KEEP}\n" for t in texts)
        elif style == "flow":
            head += f"{section}: [\n  " + ",\n  ".join(texts) + "\n  ]\n"
        else:
            head += f"{section}: [{', '.join(texts)}]  # {KEEP}\n"
    before, _middle, after = yaml(table, pick)
    return before, head, after


def xml(table, pick):
    text = FORMATS["xml"].write([other("first"), table, other("last")])
    text = with_comments(text, lambda line: "<rule " in line, f"<!-- <rule/> {KEEP} -->", pick)
    if pick.random() < 0.2:
        text = re.sub(r">\s+<", "><", text)
    _first, start, end = (found.start() for found in re.finditer("<table ", text))
    return text[:start], text[start:end], text[end:]


def dmn(table, pick):
    text = FORMATS["dmn"].write([other("first"), table, other("last")])
    text = with_comments(text, lambda line: "<rule " in line, f"<!-- <rule/> {KEEP} -->", pick)
    text = text.replace("<decision ", "<decision xmlns:c='urn:other' c:owner='us'\n      ")
    text = text.replace("</definitions>", "<c:diagram xmlns:c='urn:other' x='1' /></definitions>")
    if pick.random() < 0.5:
        text = re.sub(r"<text>([^<&]*)</text>", r"<text><![CDATA[\1]]></text>", text)
    _first, start, end = (found.start() for found in re.finditer("<decision ", text))
    return text[:start], text[start:end], text[end:]


def rules_as_rows(table, pick):
    """The settings, and the cells of the table under them."""
    settings, (header, *body) = writer.preamble(table), writer.rows(table)
    if pick.random() < 0.6:
        labels = (f"R{number}" for number in range(1, 99))
        is_rule = [len([*filter(None, row)]) > 1 or not row[0].endswith("rules") for row in body]
        header = ["Rule", *header]
        body = [
            [next(labels), *row] if rule else [*row, ""]
            for row, rule in zip(body, is_rule, strict=True)
        ]
    if pick.random() < 0.3:
        body.insert(1, header)
    return settings, [header, *body]


def rules_as_columns(table, pick):
    marks = {Section.MISSING: "?", Section.IMPOSSIBLE: "?!"}
    rows = [replace(row, section=Section.RULES) for row in table.rows]
    if is_else := table.otherwise and pick.random() < 0.5:
        dashes = tuple(DASH for _column in table.conditions)
        rows.append(replace(rows[0], cells=dashes, action=table.otherwise, note=""))
    flat = replace(table, rows=tuple(rows), otherwise=None if is_else else table.otherwise)
    header, *body = writer.rows(flat)
    for row, cells in zip(table.rows, body, strict=False):
        if not row.action:
            cells[len(row.cells)] = marks[row.section]
    labels = [f"R{number}" for number in range(1, len(table.rows) + 1)] + ["Else"] * bool(is_else)
    lines = [list(line) for line in zip(header, *body, strict=True)]
    again = labels if pick.random() < 0.3 else [""] * len(labels)
    lines.insert(len(table.conditions), ["Actions", *again])
    return writer.preamble(flat), [["Conditions", *labels], *lines]


def _csv(layout, table, pick):
    separator = pick.choice(",\t|")
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])

    def text(settings, rows, title=()):
        out = io.StringIO()
        lines = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\n")
        lines.writerows([[line] for line in (*settings, *title)] + rows)
        return out.getvalue()

    first, last = (text(*rules_as_rows(other(name), pick)) for name in ("first", "last"))
    return f"sep={separator}\n{first}\n", text(*layout(table, pick), [KEEP]), f"\n{last}"


def csv_rows(table, pick):
    return _csv(rules_as_rows, table, pick)


def csv_columns(table, pick):
    return _csv(rules_as_columns, table, pick)


def _markdown(layout, table, pick):
    settings, rows = layout(table, pick)
    rows = [[cell.replace("*", "\\*") for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    if pick.random() < 0.5:
        rows = [map(str.ljust, row, widths) for row in rows]
    start, between, end = pick.choice([("| ", " | ", " |"), ("> | ", " | ", " |"), ("|", "|", "|")])
    lines = [*(f"- {line}" for line in settings), "", f"Now {KEEP}.", ""]
    lines += [start + between.join(row) + end for row in rows]
    first, last = (FORMATS["markdown"].write([other(name)]) for name in ("first", "last"))
    return (
        f"# Rules\n\n{KEEP}\n\n{first}\n## Main\n\n",
        "".join(f"{line}\n" for line in lines),
        f"\n<!-- {KEEP} -->\n\n{last}",
    )


def markdown_rows(table, pick):
    return _markdown(rules_as_rows, table, pick)


def markdown_columns(table, pick):
    return _markdown(rules_as_columns, table, pick)


STYLES = {dojo: ".dt", yaml: ".yaml", yaml_lists: ".yaml", xml: ".xml", dmn: ".dmn"}
SHEET_STYLES = [csv_rows, csv_columns, markdown_rows, markdown_columns]
STYLES |= dict(zip(SHEET_STYLES, [".csv", ".csv", ".md", ".md"], strict=True))


def document(style, table, seed):
    """The bytes before the table, its own, and those after it. It is the file's second table."""
    pick = random.Random(seed)
    rows = (replace(row, note=pick.choice(["", f"why {row.number}"])) for row in table.rows)
    before, middle, after = style(replace(table, rows=tuple(rows)), pick)
    line_end, mark = pick.choice(["\n", "\r\n"]), pick.choice(["", "\ufeff"])
    return [part.replace("\n", line_end).encode() for part in (mark + before, middle, after)]

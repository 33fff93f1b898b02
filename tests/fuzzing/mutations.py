"""Small random damage to a file. Most of it keeps the syntax, so that it reaches the later code."""

import copy
import io
import json
import re
import zipfile

from lxml import etree

WORDS = [
    *"-|*?@:;,.\"'`()[]{}<>=$#!&/\\\n\t ",
    *("", " -- ", "..", "null", "not(", " in ", " and ", "true", "é", "\0", "²", "٣", "\u2028"),
    *("0", "-1", "1,5", "1e9", "1e999", "nan", "9" * 30, "2024-02-30", "%s", "{0}", "x" * 300),
    *("---- missing\n", "hit: first\n", "state a: .\n", "input n: 0..3\n", "otherwise", "format"),
]
JSON_VALUES = [None, True, 0, -1, 1.5, 10**30, "", "x", [], {}, [[]], [None], {"": None}]
TOKEN = re.compile(r"\w+|\s+|.")


def mutated(data, suffix, pick):
    """`pick` is a `random.Random`."""
    change = {".xml": _xml, ".dmn": _xml, ".json": _json, ".xlsx": _zip, ".ods": _zip}.get(suffix)
    if suffix == ".xls" or pick.random() < 0.03:
        return _bytes(data, pick)
    if change and pick.random() < 0.9:
        return change(data, pick)
    text = data.decode(errors="replace")
    for _edit in range(pick.choice([1, 1, 2, 3])):
        text = mutated_text(text, text, pick)
    return text.encode()


def mutated_text(text, source, pick):
    """Adds, drops or replaces a few lines, words or characters. New ones may come from `source`."""
    split = pick.choice([TOKEN.findall, TOKEN.findall, list, lambda each: each.splitlines(True)])
    parts, others = split(text), split(source)
    at, start = pick.randint(0, len(parts)), pick.randint(0, len(others))
    new = pick.choice([[pick.choice(WORDS)], [], others[start : start + pick.choice([1, 1, 4])]])
    parts[at : at + pick.choice([0, 1, 1, 3])] = new
    return "".join(parts)


def _bytes(data, pick):
    data = bytearray(data)
    used = [at for at, byte in enumerate(data) if byte not in (0, 255)]
    for at in pick.sample(used, min(len(used), pick.randint(1, 4))):
        data[at] = pick.choice([0, 255, data[at] ^ 1, pick.randrange(256)])
    return bytes(data[: pick.randrange(len(data))] if pick.random() < 0.1 else data)


def _xml(data, pick):
    root = etree.fromstring(data)
    elements = [*root.iter(etree.Element)]
    values = [
        text for each in elements for text in (each.text or "", *each.values()) if text.strip()
    ]

    def value(old):
        text = mutated_text(old or "", " ".join(values[:200]), pick)
        return pick.choice([text, text, pick.choice(WORDS), pick.choice(values or [""])])

    for _edit in range(pick.choice([1, 1, 2, 4])):
        element, other = pick.choice(elements), pick.choice(elements)
        parent, key = element.getparent(), pick.choice([*element.keys(), *other.keys(), "id"])
        match pick.randrange(8):
            case 0 if parent is not None:
                parent.remove(element)
            case 1 if parent is not None:
                element.addnext(copy.deepcopy(pick.choice([element, other])))
            case 2:
                element.tag = other.tag
            case 3:
                element.attrib.pop(key, None)
            case 4 | 5:
                element.set(key, value(element.get(key)).replace("\0", ""))
            case _:
                element = pick.choice([e for e in elements if (e.text or "").strip()] or elements)
                element.text = value(element.text).replace("\0", "")
    return etree.tostring(root, encoding="utf-8")


def _json(data, pick):
    root = json.loads(data)
    places = [*_places(root)]
    for holder, key in pick.sample(places, pick.choice([1, 1, 2])):
        other, other_key = pick.choice(places)
        holder[key] = pick.choice(
            [pick.choice(JSON_VALUES), copy.deepcopy(other[other_key])]
            + [mutated_text(old, old, pick) for old in [holder[key]] * 3 if isinstance(old, str)]
        )
    if pick.random() < 0.2:
        holder, key = pick.choice(places)
        del holder[key]
    return json.dumps(root, indent=1).encode()


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])


def _zip(data, pick):
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    names = [name for name in parts if name.endswith((".xml", ".rels")) and parts[name]]
    cells = [name for name in names if re.search("worksheets/|content.xml|Strings", name)]
    name = pick.choice(pick.choice([names, cells, cells]))
    parts[name] = mutated(parts[name], ".xml", pick)
    if pick.random() < 0.05:
        del parts[name]
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return out.getvalue()

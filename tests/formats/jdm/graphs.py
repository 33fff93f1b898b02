"""JDM files for the tests, and zen-engine as the oracle for what they mean."""

import json
import math
from decimal import Decimal
from fractions import Fraction

import zen

from dtengine import model
from dtengine.errors import DecisionError
from dtengine.formats import read_model

ERROR, UNDECIDED = "an error", "undecided"


def table(fields, outputs, *rows, **settings):
    ids = [f"c{number}" for number in range(len(fields) + len(outputs))]
    columns = [
        {"id": id, "name": "", "field": f} for id, f in zip(ids, [*fields, *outputs], strict=True)
    ]
    content = {
        "hitPolicy": "first",
        "inputs": columns[: len(fields)],
        "outputs": columns[len(fields) :],
        "rules": [dict(zip(ids, row, strict=True)) for row in rows],
    }
    return "decisionTableNode", content | settings


def expressions(values, **settings):
    entries = [{"id": key, "key": key, "value": value} for key, value in values.items()]
    return "expressionNode", {"expressions": entries, **settings}


def switch(*conditions, **settings):
    statements = [{"id": str(n), "condition": text} for n, text in enumerate(conditions, 1)]
    return "switchNode", {"statements": statements, **settings}


def graph(edges="", schema=None, **nodes):
    """An edge is `a>b`, or `a>b>2` for a second branch. By default the nodes are a chain."""
    nodes = {"in": ("inputNode", {"schema": json.dumps(schema)} if schema else {}), **nodes}
    pairs = [edge.split(">") for edge in edges.split()] or zip(nodes, [*nodes][1:], strict=False)
    links = [
        dict(zip(("sourceId", "targetId", "sourceHandle"), pair, strict=False)) for pair in pairs
    ]
    content = {
        "nodes": [{"id": n, "name": n, "type": t, "content": c} for n, (t, c) in nodes.items()],
        "edges": [{"id": str(number), **link} for number, link in enumerate(links)],
    }
    return json.dumps(content, indent=1)


def read(text, folder=None):
    """`folder` has its sub-decisions."""
    return read_model(text.encode(), f"{folder or '.'}/model.json")


def ours(table, request):
    try:
        return model.decide(table, request).outputs
    except DecisionError as error:
        return UNDECIDED if error.kind == "undecided" else ERROR


class Oracle:
    def __init__(self, text, folder=None):
        engine = zen.ZenEngine({"loader": {"type": "fs", "path": str(folder)}} if folder else {})
        self.decision = engine.create_decision(text)

    def __call__(self, request):
        try:
            return self.decision.evaluate(request)["result"]
        except RuntimeError:
            return ERROR


def at(value, path):
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def leaves(value, path=""):
    """The paths of the values that are not null."""
    if not isinstance(value, dict):
        return [] if value is None else [path[1:]]
    return [leaf for key, part in value.items() for leaf in leaves(part, f"{path}.{key}")]


def alike(one, other):
    """As JSON. The oracle's numbers come as floats, and to ZEN an absent key is null."""
    if isinstance(one, dict) and isinstance(other, dict):
        return all(alike(one.get(key), other.get(key)) for key in {*one, *other})
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(alike, one, other))
    if {type(one), type(other)} <= {int, float, Decimal, Fraction}:
        return math.isclose(one, other, rel_tol=1e-13, abs_tol=1e-20)
    return type(one) is type(other) and one == other


def is_response(outputs, expected, request):
    """Ours leaves out the fields that only pass through from the request."""
    if ERROR in (outputs, expected):
        return outputs == expected
    if isinstance(expected, list):
        return alike(outputs, {"items": expected})
    others = [p for p in leaves(expected) if not any(f"{p}.".startswith(f"{n}.") for n in outputs)]
    return all(alike(at(expected, path), at(request, path)) for path in others) and all(
        alike(value, at(expected, name)) or (name, value) == ("items", None)
        for name, value in outputs.items()
    )

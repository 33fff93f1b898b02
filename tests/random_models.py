"""Small random models of up to five decisions, as YAML or DMN, with all the inputs to try.

A seed gives one model. Some seeds add an input with too many values to list, which changes no
answer but sends the proofs to z3.
"""

import random
from dataclasses import dataclass, field, replace
from itertools import product

from dtengine.formats import loads
from dtengine.model import HitPolicy
from tests.formats.dmn import models as dmn

NUMBER_CELLS = ["< 1", "<= 1", "> 1", ">= 2", "2", "not(2)", "[1..3)", "0, 3", "> 3"]
CELLS = {
    "number": NUMBER_CELLS,
    "text": ['"p"', '"q"', '"r"', '"p", "q"', 'not("p")'],
    "boolean": ["true", "false"],
}
CONSTANTS = {
    "number": ["0", "1", "2", "3"],
    "text": ['"p"', '"q"', '"r"'],
    "boolean": ["true", "false"],
}
ORDERS = {"number": "2, 0, 1, 3, 4", "text": '"q", "p", "r"', "boolean": "true, false"}
# name: (kind, its domain in YAML, its allowed values in DMN, its values)
INPUTS = {
    "n": ("number", "0..3", "0, 1, 2, 3", [0, 1, 2, 3]),
    "k": ("number", "0..2, null", "0, 1, 2, null", [0, 1, 2, None]),
    "a": ("boolean", "boolean", "", [True, False]),
    "c": ("text", '["p", "q", "r"]', '"p", "q", "r"', ["p", "q", "r"]),
}
# By the kind that they read: expressions, and the kinds that they give.
FORMULAS = {
    "number": [
        ("{} + 1", "number"),
        ("{} * 2 - 1", "number"),
        ("{} >= 2", "boolean"),
        ("2 / {}", "number"),
    ],
    "text": [('{} = "p"', "boolean"), ('if {} = "q" then 1 else 3', "number")],
    "boolean": [("not({})", "boolean"), ('if {} then "p" else "q"', "text")],
    "list": [("count({})", "number"), ("list contains({}, 1)", "boolean")],
}
OF_TWO_NUMBERS = [("{} + {}", "number"), ("{} > {}", "boolean"), ("max({}, {})", "number")]
DMN_TYPES = {"number": "number", "text": "string", "boolean": "boolean", "list": ""}


@dataclass
class Decision:
    name: str
    reads: list
    outputs: dict  # the kind of each outcome
    hit: HitPolicy = HitPolicy.UNIQUE
    columns: list = field(default_factory=list)  # expression and kind
    rows: list = field(default_factory=list)  # cells, then outcomes
    otherwise: list | None = None
    is_ordered: bool = False  # its outputs declare their values
    box: str = ""  # in DMN, its logic is inside a `function` or a `context`
    others: list = field(default_factory=list)  # in YAML: a section, cells and an action

    @property
    def gives(self):
        kind = (
            "list" if self.hit.returns_lists else "number" if self.hit is HitPolicy.COUNT else None
        )
        return {name: kind or own for name, own in self.outputs.items()}


@dataclass
class Model:
    dialect: str  # yaml, dmn or camunda
    inputs: list
    decisions: list
    is_wide: bool

    def tables(self):
        is_yaml = self.dialect == "yaml"
        return loads(_yaml(self) if is_yaml else _dmn(self), "m.yaml" if is_yaml else "m.dmn")

    def cases(self, all_nulls=False):
        """`all_nulls` adds the nulls that DMN takes without their being declared."""
        choices = {name: INPUTS[name][3] for name in self.inputs}
        if all_nulls and self.dialect != "yaml":
            choices = {name: [*dict.fromkeys([*values, None])] for name, values in choices.items()}
        choices |= {"wide": [0]} if self.is_wide else {}
        return [dict(zip(choices, case, strict=True)) for case in product(*choices.values())]


def random_model(seed):
    pick = random.Random(seed)
    dialect = ("yaml", "dmn", "yaml", "dmn", "camunda")[seed % 5]
    model = Model(dialect, pick.sample(list(INPUTS), pick.randint(1, 3)), [], seed % 3 == 0)
    for number in range(pick.randint(2, 5)):
        hit = list(HitPolicy)[(seed + number * 4) % len(HitPolicy)]
        hit = hit if pick.random() < 0.6 else HitPolicy.FIRST
        model.decisions.append(_decision(pick, model, f"d{number}", hit))
    return model


def edited(model, seed):
    """The model after one small change to one of its decisions."""
    pick = random.Random(seed)
    at = pick.randrange(len(model.decisions))
    old = model.decisions[at]
    rows = [list(row) for row in old.rows]
    row, edit = pick.choice(rows), pick.choice(["outcome", "cell", "cell", "remove", "shuffle"])
    if edit == "cell" and old.columns:
        column = pick.randrange(len(old.columns))
        row[column] = pick.choice(CELLS[old.columns[column][1]])
    elif edit == "remove" and rows[1:]:
        rows.remove(row)
    elif edit == "shuffle":
        pick.shuffle(rows)
    else:
        row[-1] = pick.choice(CONSTANTS[[*old.outputs.values()][-1]])
    decisions = [replace(old, rows=rows) if each is old else each for each in model.decisions]
    return replace(model, decisions=decisions)


def kinds_of(model):
    fed = {name: kind for each in model.decisions for name, kind in each.gives.items()}
    return {name: INPUTS[name][0] for name in model.inputs} | fed


def _decision(pick, model, name, hit):
    kinds = kinds_of(model)
    latest = [pick.choice([*model.decisions[-1].outputs])] if model.decisions else []
    reads = [
        *dict.fromkeys([*latest, *pick.sample(list(kinds), min(len(kinds), pick.randint(1, 2)))])
    ]
    formulas = [(text.format(x), kind) for x in reads for text, kind in FORMULAS[kinds[x]]]
    numbers = [x for x in reads if kinds[x] == "number"]
    formulas += [(text.format(*numbers), kind) for text, kind in OF_TWO_NUMBERS if numbers[1:]]
    if model.is_wide:
        formulas = [(f"if wide * 2 > 0 then {text} else {text}", kind) for text, kind in formulas]
    if model.dialect != "yaml" and pick.random() < 0.2:
        text, kind = pick.choice(formulas)
        return Decision(name, reads, {name: kind}, rows=[[text]])
    columns = [
        (x, kinds[x]) if kinds[x] != "list" and pick.random() < 0.75 else pick.choice(formulas)
        for x in reads
    ]
    columns = [*dict.fromkeys(columns)]
    aggregates = hit.returns_many and not hit.returns_lists
    names = [f"{name}y", f"{name}z"][: 1 if aggregates or pick.random() < 0.7 else 2]
    box = pick.choice(["", "", "function", "context"]) if model.dialect == "dmn" else ""
    names = [name] if box else names
    outputs = {n: "number" if aggregates else pick.choice([*CELLS, "number"]) for n in names}

    def outcomes():
        for kind in outputs.values():
            computed = [text for text, gives in formulas if gives == kind]
            chance = pick.random()
            yield (
                "null"
                if chance < 0.05
                else pick.choice(computed if chance < 0.2 and computed else CONSTANTS[kind])
            )

    def cells():
        for text, kind in columns:
            asks_null = text not in model.inputs or text == "k"
            compared = [f"> {x}" for x in numbers if kind == "number" and x != text]
            options = [*CELLS[kind], *["null"] * asks_null, *compared]
            yield pick.choice(options) if pick.random() < 0.6 else "-"

    rows = [[*cells(), *outcomes()] for _row in range(pick.randint(1, 4))]
    if hit is HitPolicy.FIRST and pick.random() < 0.5:
        rows.append([*["-"] * len(columns), *outcomes()])
    otherwise = [*outcomes()] if pick.random() < 0.3 else None
    is_ordered = hit in (HitPolicy.PRIORITY, HitPolicy.OUTPUT_ORDER) or pick.random() < 0.2
    sections = [pick.choice(["impossible", "missing"])] * (
        model.dialect == "yaml" and pick.random() < 0.2
    )
    others = [(section, [*cells()], pick.choice([None, [*outcomes()]])) for section in sections]
    return Decision(name, reads, outputs, hit, columns, rows, otherwise, is_ordered, box, others)


def _source(model, name):
    return next((each.name for each in model.decisions if name in each.outputs), None)


def _yaml(model):
    documents = []
    for each in model.decisions:

        def action(outcomes, each=each):
            return "; ".join(f"{n} = {x}" for n, x in zip(each.outputs, outcomes, strict=True))

        lines = [f"name: {each.name}", f"hit: {each.hit}", "inputs:"]
        for name in each.reads:
            source = _source(model, name)
            lines.append(f"  {name}: {f'from {source}' if source else INPUTS[name][1]}")
        lines += ["  wide: integer"] * model.is_wide
        if each.is_ordered:
            lines += ["outputs:", *(f"  {n}: [{ORDERS[kind]}]" for n, kind in each.outputs.items())]
        lines += ["conditions:", *(f"  - '{text}'" for text, _kind in each.columns), "rules: |"]
        width = len(each.columns)
        lines += [f"  | {' | '.join(row[:width])} | * {action(row[width:])}" for row in each.rows]
        for section, cells, outcomes in each.others:
            then = "?!" if section == "impossible" else action(outcomes) if outcomes else "?"
            lines += [f"{section}: |", f"  | {' | '.join(cells)} | * {then}"]
        lines += [f"otherwise: '{action(each.otherwise)}'"] if each.otherwise else []
        documents.append("\n".join(lines) + "\n")
    return "---\n".join(documents)


def _dmn(model):
    parts = []
    for name in model.inputs:
        kind, _domain, allowed, _values = INPUTS[name]
        parts += [dmn.item(f"t{name}", DMN_TYPES[kind], allowed), dmn.input_data(name, f"t{name}")]
    parts += [dmn.input_data("wide", "number")] * model.is_wide
    for each in model.decisions:
        policy = each.hit.upper().replace("COLLECT ", 'COLLECT" aggregation="')
        outputs = "".join(
            f'<output name="{name}">'
            + (dmn.text("outputValues", ORDERS[kind]) if each.is_ordered else "")
            + (dmn.text("defaultOutputEntry", each.otherwise[at]) if each.otherwise else "")
            + "</output>"
            for at, (name, kind) in enumerate(each.outputs.items())
        )
        columns = [dmn.column(text) for text, _kind in each.columns]
        logic = (
            dmn.table(columns, *each.rows, hit=policy, outputs=outputs)
            if columns
            else dmn.literal(each.rows[0][0])
        )
        sources = dict.fromkeys(filter(None, (_source(model, name) for name in each.reads)))
        if each.box == "function":
            given = [*each.reads, *["wide"] * model.is_wide]
            kinds = kinds_of(model) | {"wide": "number"}
            parts.append(
                dmn.knowledge(f"f{each.name}", logic, **{x: DMN_TYPES[kinds[x]] for x in given})
            )
            logic = dmn.literal(f"f{each.name}({', '.join(given)})")
        elif each.box == "context":
            logic = dmn.context(dmn.literal("inner"), inner=logic)
        parts.append(dmn.decision(each.name, logic, *sources))
    more = dmn.CAMUNDA_7 if model.dialect == "camunda" else ""
    text = dmn.model(*parts, more=more)
    return text if more else text.replace(' xmlns:camunda="http://camunda.org/schema/1.0/dmn"', "")

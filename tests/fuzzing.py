"""What must hold for any text at all. `python -m tests.fuzzing TARGET` runs one under atheris."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
WORDS = [
    *'-|*?@:;,"`()[]{}\n\t ',
    " -- ",
    "..",
    "---- missing\n",
    "null",
    "not(",
    " in ",
    "1e9",
    "é",
    "\0",
]


def expression(text):
    from dtengine.errors import DtengineError
    from dtengine.feel import (
        Scope,
        evaluate,
        kind_of,
        literal,
        passes,
        read_expression,
        read_test,
        unparse,
        unparse_test,
    )

    inputs = {"n": 3, "a b": "text", "t": True, "xs": [1, "a", None]}
    scope = Scope({name: kind_of(value) for name, value in inputs.items()}, {"red": "red"})
    with suppress(DtengineError):
        expr = read_expression(text, scope)
        unparse(expr), literal(evaluate(expr, inputs))
    with suppress(DtengineError):
        test = read_test(text, scope)
        unparse_test(test), passes(3, test, inputs)


def table(text, suffix):
    """It is refused with a position; or it can be checked, and reads back the same once written."""
    from dtengine import DtengineError, check
    from dtengine.formats import FORMATS, loads
    from dtengine.report import report_text
    from tests.tables import model

    try:
        tables = loads(text, f"t{suffix}")
        for each in tables:
            report_text(check(each, notes=True))
    except DtengineError as error:
        assert error.file
        return
    for format in (FORMATS["dojo"], FORMATS["yaml"]):
        again = loads(format.write(tables), f"t{format.suffixes[0]}")
        assert [*map(model, again)] == [*map(model, tables)]


def pattern(text):
    from dtengine import DtengineError, load
    from dtengine.grid.patterns import write_pattern
    from dtengine.grid.patterns.loading import read_pattern

    spec = load("wireworld").grid
    with suppress(DtengineError):
        found = read_pattern(text, spec, "t")
        if 0 < found.cells.size < 10_000:
            again = read_pattern(write_pattern(found, spec), spec, "t")
            assert again.cells.tolist() == found.cells.tolist()


def samples(*names):
    return [(EXAMPLES / name).read_text() for name in names]


# name: (what to call, texts to start from)
TARGETS = {
    "expression": (
        expression,
        [
            'if n % 2 = 0 and t then a b + "x" else upper case(red)',
            "not([1..n), > 2 ** -1.5, null)",
            'date("2024-01-31") + duration("P1M") in [@"2024-01-01"..date(2025, 1, 1)[',
            "{a: max(xs), b: substring(a b, -1, n)}.a between 1 and n",
            'decimal(number("1,5", ".", ","), 2)',
        ],
    ),
    "row": (
        lambda text: table(f"n: 0..9\nc: [red, blue]\nn\n| c\n| | Odd?  n % 2 = 1\n{text}", ".dt"),
        ['[2..5) | red, blue | S * y = n * 2; z = "a" -- note', "3 not(red) - * some text"],
    ),
    "dojo": (
        lambda text: table(text, ".dt"),
        [
            *samples("leap.dt"),
            "@states a ., b * red\nEstá vivo?\n| Tem 2 vizinhos?\n- 1\n1 - * c = 1\n",
        ],
    ),
    "pattern": (
        pattern,
        [
            "#C hi\nx = 3, y = 4, rule = WireWorld:T9,9\n.A$2.B2$3C!",
            "!Name\n.H\n\nt##",
            "Generation 1:\n2 2\n.H\n#t\n",
        ],
    ),
    "yaml": (lambda text: table(text, ".yaml"), samples("shipping.yaml", "two-strains.yaml")),
    "xml": (lambda text: table(text, ".xml"), samples("shipping.xml")),
}


def mutated(text, pick):
    for _edit in range(pick.randint(1, 3)):
        start = pick.randrange(len(text) + 1)
        source = pick.randrange(len(text) + 1)
        insert = pick.choice([pick.choice(WORDS), "", text[source : source + pick.randint(1, 20)]])
        text = text[:start] + insert + text[start + pick.choice([0, 0, 1, 5]) :]
    return text


def main(name, *options):
    import tempfile

    import atheris

    with atheris.instrument_imports(include=["dtengine"]):
        for module in ("dojo_reader", "yaml_reader", "xml_format", "loading"):
            import_module(f"dtengine.formats.{module}")
        import_module("dtengine.grid.patterns.loading")
    target, texts = TARGETS[name]
    with tempfile.TemporaryDirectory() as corpus:
        for number, text in enumerate(texts):
            Path(corpus, str(number)).write_text(text)
        atheris.Setup([name, corpus, *options], lambda data: target(data.decode(errors="replace")))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

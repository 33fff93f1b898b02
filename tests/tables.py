"""Writing small tables in tests."""

from textwrap import dedent

from dtengine import check
from dtengine.formats import loads


def dojo(text, **options):
    (table,) = loads(dedent(text).lstrip("\n"), "t.dt", **options)
    return table


def yaml(text, **options):
    (table,) = loads(dedent(text).lstrip("\n"), "t.yaml", **options)
    return table


def one_column(domain, *rows, hit="any", more=""):
    """A table of one input, `x`."""
    block = "".join(f"  {row}\n" for row in rows)
    return yaml(f"hit: {hit}\ninputs:\n  x: {domain}\nrules: |\n{block}{more}")


def found(table, **options):
    """Each finding as its code and its rows."""
    return [(finding.code, *finding.rules) for finding in check(table, **options).findings]


def model(table):
    """All that a format must keep."""
    rows = [
        (r.number, r.section, [c.test for c in r.cells], r.action and r.action.assignments, r.note)
        for r in table.rows
    ]
    columns = [(c.question, c.expr) for c in table.conditions]
    otherwise = table.otherwise and table.otherwise.assignments
    return (
        table.name,
        table.hit,
        table.inputs,
        table.outputs,
        columns,
        rows,
        otherwise,
        table.grid,
        table.language,
    )

"""For a table that others feed: a Python function of the model's inputs, which calls each once."""

from collections.abc import Collection, Iterator, Mapping

from dtengine.export.python_source import identifier
from dtengine.feel import NATIVE
from dtengine.model import Requirement, Table


def followed(table: Table) -> dict[str, Requirement]:
    """What a DMN decision gives stays a parameter."""
    return {n: r for n, r in table.requires.items() if table.dialect == r.source.dialect == NATIVE}


def with_followed(*tables: Table) -> list[Table]:
    """The tables, and then their feeders."""
    found = list(tables)
    for table in found:
        found += {r.source: None for r in followed(table).values() if r.source not in found}
    return found


def chain_lines(
    table: Table, functions: Mapping[Table, str], taken: Collection[str]
) -> Iterator[str]:
    """The function's source, from just after its name. `functions` has each table's own."""
    tables, used = sorted(with_followed(table), key=lambda each: each.depth), {*taken}

    def variable(words: str) -> str:
        used.add(name := identifier(words, used))
        return name

    free = (n for each in tables for n in each.declared_inputs if n not in followed(each))
    parameters = {name: variable(name) for name in dict.fromkeys(free)}
    results = {each: variable(f"from {each.name.lower()}") for each in tables[:-1]}
    yield f"({', '.join(parameters.values())}):"
    for each in tables:
        fed = {
            name: results[required.source] + "".join(f"[{part!r}]" for part in required.path)
            for name, required in followed(each).items()
        }
        arguments = (fed.get(name) or parameters[name] for name in each.declared_inputs)
        call = f"{functions[each]}({', '.join(arguments)})"
        yield f"    return {call}" if each is table else f"    {results[each]} = {call}"

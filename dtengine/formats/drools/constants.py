"""Java constants, such as `Status.GOLD`. Their values are in classes that we cannot see.

Where a field's constants are all of one class, that is most likely an enum, and `"GOLD"` will do.
Constants of several classes may be equal or not: a test on one is undecided, and an output keeps
the whole name.
"""

from collections import defaultdict

from dtengine.formats.drools import drl
from dtengine.formats.drools.drl import Constant, Field, Operation, Term
from dtengine.formats.drools.rules import Part, SheetRule, terms_of


def shorten(rules: list[SheetRule]) -> dict[Term, set[str]]:
    """Drops the classes that are not needed, and gives those of each field."""
    classes = _classes(rules)

    def is_mixed(term: Term) -> bool:
        pairs = (pair for pair in _operands(term) if any(map(_class, pair)))
        return any(len(classes[each]) > 1 for pair in pairs for each in pair)

    def short(part: Part) -> Part:
        return part._replace(
            term=_short(part.term) if part.term and not is_mixed(part.term) else None
        )

    for rule in rules:
        rule.constraints = [*map(short, rule.constraints)]
        rule.sets |= {f: short(p) for f, p in rule.sets.items() if len(classes[f]) < 2}
    return classes


def _classes(rules: list[SheetRule]) -> dict[Term, set[str]]:
    """Fields that are compared with each other, or copied, share their classes."""
    found, linked = defaultdict[Term, set[str]](set), set[Term]()
    for rule in rules:
        pairs = [pair for term in terms_of(rule.parts()) for pair in _operands(term)]
        for field, part in rule.sets.items():
            pairs += [(field, part.term)] if part.term else []
            if isinstance(part.term, Constant) and part.term.form == "quoted":
                found[field].add("String")
        for pair in pairs:
            fields = [term for term in pair if isinstance(term, Field)]
            linked.update(fields if fields[1:] else ())
            for field in fields:
                found[field].update(filter(None, map(_class, pair)))
    shared = {name for field in linked for name in found[field]}
    found |= dict.fromkeys(linked, shared)
    return found


def _operands(term: Term) -> list[tuple[Term, ...]]:
    return [part.operands for part in drl.walk(term) if isinstance(part, Operation)]


def _class(term: Term) -> str:
    if isinstance(term, Constant) and term.form == "named":
        return term.text.rpartition(".")[0] or "import static"
    return ""


def _short(term: Term) -> Term:
    match term:
        case Operation(operator, operands):
            return Operation(operator, tuple(map(_short, operands)))
        case Constant(text, "named"):
            return Constant(text.rpartition(".")[2], "named")
    return term

import pytest

from dtengine.errors import TableError
from dtengine.feel import Kind, Scope
from dtengine.formats.sheets.inference import infer_input, infer_output
from dtengine.position import Position

SCOPE = Scope({"limit": Kind.NUMBER, "member": Kind.BOOLEAN})


def column(text):
    return {cell: Position("t", n, f"A{n}") for n, cell in enumerate(text.split(" | "), 1)}


@pytest.mark.parametrize(
    ("cells", "domain"),
    [
        ("< 2 | [2..5) | 7, 8 | -", "number"),
        ("1 | 0", "number"),
        ("> limit | 3", "number"),
        ("? % 2 = 0", "number"),
        ("Y | no | - | null", "boolean"),
        ("Sim | NÃO", "boolean"),
        ("S | M | L", "[S, M, L]"),
        ("N | F", "[N, F]"),
        ("red | RED | not(green, blue)", "[red, green, blue]"),
        ("member | guest", "[member, guest]"),
        ("New York | A+ | non-member", '[New York, "A+", "non-member"]'),
        ('"red" | "green"', "text"),
        ("< 2024-01-01 | >= 2024-01-01", "date"),
        ("-", "any"),
    ],
)
def test_input_types(cells, domain):
    assert infer_input(column(cells), SCOPE).domain == domain


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("< 18 | 18-25", "could be a range"),
        ("< 18 | 18+", "not a test"),
        ("- | < 01/02/2024", "year first"),
        ("3 | ten", "one type"),
        ("3 | 2,5", "one number or two"),
        ("red | any", "mean any value"),
        ("Y | X", "mean any value"),
        ('- | dat("2024-01-01")', "did you mean `date`"),
    ],
)
def test_ambiguous_inputs_are_refused_at_their_cell(cells, cause):
    with pytest.raises(TableError, match=cause) as caught:
        infer_input(column(cells), SCOPE)
    assert caught.value.position.cell == "A2"


@pytest.mark.parametrize(
    ("cells", "domain", "spellings"),
    [
        ("4 | limit * 2 | limit", "number", {}),
        ("yes | no", "boolean", {}),
        ("Let in | LET IN", "text", {"Let in": '"Let in"', "LET IN": '"Let in"'}),
        ("member | guest", "text", {"member": '"member"', "guest": '"guest"'}),
        ("Call (today); wait", "text", {"Call (today); wait": '"Call (today); wait"'}),
    ],
)
def test_output_types(cells, domain, spellings):
    assert infer_output(column(cells), SCOPE) == (domain, spellings)


@pytest.mark.parametrize("cell", ["limt * 2", "1O", "4,50", "1 000", "3-5", "=A1"])
def test_a_broken_number_is_not_taken_for_text(cell):
    with pytest.raises(TableError) as caught:
        infer_output(column(f"4 | {cell}"), SCOPE)
    assert caught.value.position.cell == "A2"

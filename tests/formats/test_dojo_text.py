import pytest

from dtengine import TableError, load, load_all
from dtengine.formats import FORMATS, loads
from dtengine.model import decide
from tests.tables import dojo, found, model, yaml

PLAIN = """\
Está vivo?
| Tem 2 vizinhos?
| | Tem 3 vizinhos?
- - 1 * célula = 1 -- fica vivo
1 1 - * célula = 1 -- fica vivo
- 0 0 * célula = 0
---- regras impossíveis
- 1 1
---- regras que faltam
0 1 0 * célula = 0 -- fica igual
"""


def cells_as(yes, no):
    lines = [line.partition(" * ") for line in PLAIN.splitlines()]
    return "\n".join(
        cells.replace("1", yes).replace("0", no) + star + rest for cells, star, rest in lines
    )


@pytest.mark.parametrize(
    "text",
    [
        cells_as("S", "N"),
        cells_as("y", "n"),
        cells_as("Sim", "NÃO"),
        cells_as("true", "False"),
        cells_as("sí", "no"),
        PLAIN.replace(" * ", " "),
        PLAIN.replace(" * ", "\n* "),
        PLAIN.replace(" * ", "\n    • "),
        PLAIN.replace(" * ", "\n  - "),
        PLAIN.replace(" ", "\xa0"),
        PLAIN.replace(" ", "\t"),
        PLAIN.replace("-", "–"),
        PLAIN.replace(" -- ", " — "),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "  \n\n"),
        PLAIN.replace("| ", "|"),
        "\ufeff" + PLAIN,
        PLAIN.replace("é", "e\u0301").replace("á", "a\u0301"),
        PLAIN.replace("regras impossíveis", "REGRAS IMPOSSIVEIS ----"),
        PLAIN.replace("- - 1 * célula = 1 -- fica vivo", "- - 1"),
        PLAIN.replace("- 0 0 *", "# a comment\n| - | 0 | 0 | *"),
        "A title\n=======\n\n1. Note: no life is off the edges.\n- a bullet\n\n"
        + PLAIN
        + "The end.",
    ],
)
def test_as_people_type_it(text):
    assert model(loads(text, "t.dt")[0]) == model(dojo(PLAIN))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("1 1 - *", "1 1 - - *", 5, "4 cells"),
        ("1 1 - *", "1 1 *", 5, "2 cells"),
        ("- 1 1\n", "- 1 1 1\n", 8, "4 cells"),
        ("- 1 1\n", "- 1\n", 8, "2 cells"),
        ("- 1 1\n", "l 1 1\n", 8, "the cell `l`"),
        ("1 1 - *", "1 x - *", 5, "takes 1, 0 or -"),
        ("1 1 - *", "1 | | - *", 5, "cell 2 is empty"),
        ("1 1 - *", "Some prose\n1 1 - *", 6, "looks like a row"),
        ("Está", "1 0 1 * célula = 0\n\nEstá", 1, "looks like a row"),
        ("- 0 0 * célula = 0", "- 0 0", 6, "no action"),
        ("- 0 0 * célula = 0", "- 0 0 * ?", 6, "needs an action"),
        (
            "- 0 0 * célula = 0",
            "- 0 0 * morre",
            6,
            "`morre` is not a state; the states are dead (0), alive (1)",
        ),
        ("- 0 0 * célula = 0", "- 0 0 * 2", 6, "not a value of `célula`"),
        ("- 0 0 * célula = 0", "- 0 0 * casa = 0", 6, "no output `casa`"),
        ("- 1 1\n", "- 1 1 * célula = 0\n", 8, "takes no action"),
        ("que faltam", "que faltan", 9, "did you mean"),
        ("que faltam", "impossíveis", 9, "opened before"),
        ("| | Tem 3", "| Tem 3", 3, "needs 2 `|`"),
        ("Está", "@hti first\nEstá", 1, "did you mean `hit`"),
        ("Está", "@hit frist\nEstá", 1, "did you mean `first`"),
        ("Está", "@format 2\n@new thing\nEstá", 1, "format 2"),
        ("igual\n", "igual\n@otherwise 0", 11, "belong above"),
        ("igual\n", "igual\n\n@otherwise 0", 12, "belong above"),
    ],
)
def test_a_broken_line_is_named(old, new, line, cause):
    with pytest.raises(TableError) as error:
        dojo(PLAIN.replace(old, new))
    assert (error.value.file, error.value.line) == ("t.dt", line)
    assert cause in error.value.message


def test_every_broken_row_is_reported_at_once():
    with pytest.raises(TableError) as error:
        dojo("A?\n| B?\n1 * a\n1 0 * b\n1 0 1 * c\n")
    assert [each.line for each in (error.value, *error.value.others)] == [3, 5]


@pytest.mark.parametrize("text", ["", "Only prose.\nIs it a table?\n"])
def test_a_file_with_no_table(text):
    with pytest.raises(TableError, match="no table here"):
        dojo(text)


def test_the_dojo_page_holds_the_tables_that_we_ship(shared):
    page = load_all(shared / "sources/dojo28.txt")
    assert [model(table)[1:] for table in page] == [
        model(table)[1:] for table in load_all("dojo28")
    ]


@pytest.mark.parametrize(
    ("question", "expression"),
    [
        ("IS THE CELL ALIVE?", "cell = alive"),
        ("¿Está muerta?", "cell = dead"),
        ("esta vivo", "cell = alive"),
        ("Has fewer than two live neighbors?", "neighbours < 2"),
        ("¿Tiene más de 3 vecinas vivas?", "neighbours > 3"),
        ("Tem exatamente três vizinhos?", "neighbours = 3"),
        ("Tem no máximo 1 vizinho?", "neighbours <= 1"),
        ("2 or 3 neighbours?", "neighbours in (2, 3)"),
    ],
)
def test_the_katas_questions(question, expression):
    assert dojo(f"{question}\n| 8 neighbours?\n- - * 0").conditions[0].text == expression


def test_an_unknown_question_keeps_all_free():
    table = dojo("Is it alive?\n| ¿Es feliz?\n- - * cell = 1")
    assert table.grid is None
    assert list(table.inputs) == ["Is it alive", "Es feliz"]
    assert found(table) == [("unknown-question",)]


def test_a_declaration_counts_only_if_it_is_used():
    table = dojo("Note: this is prose\nage: 0..120\nAdult?  age >= 18\n1 * in\n0 * out")
    assert list(table.inputs) == ["age"]
    assert decide(table, {"age": 3}).outputs == {"outcome": "out"}


def test_a_misspelt_input_is_still_suggested():
    with pytest.raises(TableError, match="did you mean `year`"):
        dojo("year: integer\nLeap?  yaer % 4 = 0\n- * a")


def test_otherwise_can_name_a_grid_tables_output():
    assert list(dojo("@otherwise célula = 0\nEstá vivo?\n---- regras").outputs) == ["célula"]


def test_one_column_of_tests():
    table = dojo("light: [red, amber, green]\nlight\nred\namber * stop\nnot(red, amber) * go")
    assert [decide(table, {"light": light}).outputs["outcome"] for light in ("red", "green")] == [
        "stop",
        "go",
    ]


def test_quotes_and_brackets_shield_the_marks():
    table = dojo(
        'n: integer\ns: text\nn\n| s\n> (2 * 3) | "a | * -- b" * y = n * 2; z = "; --" -- a * note'
    )
    assert decide(table, {"n": 7, "s": "a | * -- b"}).outputs == {"y": 14, "z": "; --"}
    assert table.rows[0].note == "a * note"


def test_choosing_one_of_several():
    assert load("dojo28::2").name == load("dojo28::Simplificada").name == "simplificada"
    with pytest.raises(TableError, match="holds 3 tables"):
        load("dojo28")
    with pytest.raises(TableError, match="does not name one table"):
        load("dojo28::4")


@pytest.mark.parametrize(
    "expression", ["not(a) or b", "1 + n > 2", '"x" = string(n)', "(1 + n) > 2"]
)
def test_a_column_that_begins_like_a_cell_reads_back(expression):
    inputs = "inputs: {a: boolean, b: boolean, n: 0..9}"
    table = yaml(f"{inputs}\nconditions: [a, '{expression}']\nrules: |\n  1 1 * x\n")
    assert model(dojo(FORMATS["dojo"].write([table]))) == model(table)


def test_a_missing_file_is_never_taken_for_a_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TableError, match="no such file"):
        load("life.yaml")

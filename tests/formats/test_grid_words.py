"""A grid table may write its implied names in Portuguese or Spanish."""

import pytest

import dtengine

KATA = """Está vivo?
| Tem 2 vizinhos?
| | Tem 3 vizinhos?
- - 1 * {cell} = {alive}
1 1 - * {cell} = {alive}
0 1 - * {cell} = {dead}
- 0 0 * {dead}
"""
DECLARED = """@states {dead} ., {alive} *
@otherwise {dead}
A?  {cell} = {alive}
| {count} = 3
| | {count}.{alive}
- 1 - * {cell} = {alive}
1 0 2 * {cell} = {alive}
"""
WORDS = [
    {"cell": "célula", "count": "vizinhos", "alive": "viva", "dead": "morta"},
    {"cell": "Celula", "count": "VIZINHAS", "alive": "Vivo", "dead": "Morto"},
    {"cell": "celda", "count": "vecinas", "alive": "viva", "dead": "muerta"},
    {"cell": "cell", "count": "neighbors", "alive": "alive", "dead": "dead"},
]


@pytest.mark.parametrize("words", WORDS, ids=lambda words: words["count"])
@pytest.mark.parametrize("text", [KATA, DECLARED], ids=["kata", "declared"])
def test_it_is_life_in_every_format(text, words):
    table, life = dtengine.loads(text.format(**words), "dojo"), dtengine.load("life")
    assert dtengine.diff(table, life).equal
    for format in ("dojo", "yaml", "xml"):
        assert dtengine.diff(dtengine.loads(dtengine.dumps(table, format), format), life).equal


@pytest.mark.parametrize("coin", ["moeda", "moneda"])
def test_the_coin(coin):
    table = dtengine.loads(f"@states a ., b *\nCara?  {coin}\n1 * b\n0 * a\n", "dojo")
    assert dtengine.compile(table)({"cell": 0, "coin": True}) == {"cell": 1}


def test_a_state_keeps_its_own_name():
    text = "@states nada ., moeda o, viva *, alive +\nA?  cell = moeda\n1 * viva\n0 * alive\n"
    decide = dtengine.compile(dtengine.loads(text, "dojo"))
    assert [decide({"cell": state})["cell"] for state in (1, 0)] == [2, 3]


def test_a_plain_table_has_no_such_names():
    with pytest.raises(dtengine.TableError, match="vizinhos"):
        dtengine.loads("neighbours: 0..8\nA?  vizinhos = 3\n- * x\n", "dojo")


def test_decide_takes_them(cli):
    assert "alive" in cli("decide", "life", "célula=morta", "vizinhos=3").stdout

import re

import pytest

from tests.bdd.running import run_steps

TABLE = 'Given the table "immigration"'
BLOCKS = f"{TABLE}; And a game at generation 9 like this [BB...W./BB..W.W/.....WW/.......]"
MOMENT = f"{BLOCKS}; When play goes on to generation 10"
LONE = f"{TABLE}; And a game at generation 9 like this [BB../BB../..../....]"
ENDED = f"{LONE}; When play goes on to generation 10"
OPENING = f"{TABLE}; And a game that opens like this"

# Each passes with the first of `{a|b}`, and is understood but fails with the second.
CLAIMS = [
    MOMENT + "; Then {White|Black} is to place",
    BLOCKS + "; Then {nobody|White} is to place",
    MOMENT + "; Then Black has {4|5} pieces",
    MOMENT + "; Then White cannot place at row {1|4}, column 1",
    MOMENT + "; Then {Black|White} cannot place at row 4, column 1",
    MOMENT + "; When {White|Black} places at row 4, column 1; Then the game is not over",
    BLOCKS + "; When play goes on to generation {10|11}; Then the game is not over",
    BLOCKS + "; Then the game is played on {4|7} rows and 7 columns",
    LONE + "; Then the pieces stand like this [BB../B{B|W}../..../....]",
    LONE + "; Then the deaths and births are marked like this [BB../BB../{.|B}.../....]",
    ENDED + "; Then {Black|White} wins the game",
    ENDED + "; Then {Black wins the game|the game is drawn}",
    LONE + "; When play goes on to generation {9|10}; Then the game is not over",
    LONE + "; Then the game is {not over|drawn}",
    LONE + "; And the edges {are dead|wrap}; Then the game is not over",
    OPENING + " [BBBBB/WWWW{W|.}/...../.....]; Then nobody is to place",
]
TRANSLATED = {
    "pt": 'Dada a tabela "immigration"; E uma nova partida; '
    "Quando as pretas colocam uma peça na linha 1, coluna 1; Então é a vez das brancas",
    "es": 'Dada la tabla "immigration"; Y una partida nueva; '
    "Cuando las negras colocan una ficha en la fila 1, columna 1; "
    "Entonces es el turno de las blancas",
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_each_step_can_pass_and_can_fail(claim):
    before, right, wrong, after = re.split("[{|}]", claim)
    assert run_steps(before + right + after).message == ""
    failure = run_steps(before + wrong + after)
    assert not failure.passed
    assert "nearest known" not in "".join(failure.details)


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_steps_in_the_other_languages(language):
    assert run_steps(TRANSLATED[language], language).message == ""

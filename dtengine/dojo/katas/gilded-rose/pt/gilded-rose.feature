# language: pt
Funcionalidade: A Rosa Dourada (Gilded Rose)

  Esquema do Cenário: Um caso
    Dada a tabela "gilded-rose.dt"
    E que item é <item>
    E que sell_in é <sell_in>
    E que quality é <quality>
    Quando a tabela decide
    Então tomorrow é <tomorrow>

    Exemplos:
      | item     | sell_in | quality | tomorrow |
      | normal   | 5       | 10      | 9        |
      | normal   | 0       | 1       | 0        |
      | brie     | 0       | 10      | 12       |
      | sulfuras | 0       | 50      | 50       |
      | ticket   | 10      | 20      | 22       |
      | ticket   | 5       | 49      | 50       |
      | ticket   | 0       | 30      | 0        |
      | conjured | 3       | 10      | 8        |

# language: es
Característica: La Rosa Dorada (Gilded Rose)

  Esquema del escenario: Un caso
    Dada la tabla "gilded-rose.dt"
    Y que item es <item>
    Y que sell_in es <sell_in>
    Y que quality es <quality>
    Cuando la tabla decide
    Entonces tomorrow es <tomorrow>

    Ejemplos:
      | item     | sell_in | quality | tomorrow |
      | normal   | 5       | 10      | 9        |
      | normal   | 0       | 1       | 0        |
      | brie     | 0       | 10      | 12       |
      | sulfuras | 0       | 50      | 50       |
      | ticket   | 10      | 20      | 22       |
      | ticket   | 5       | 49      | 50       |
      | ticket   | 0       | 30      | 0        |
      | conjured | 3       | 10      | 8        |

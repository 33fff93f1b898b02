# language: es
Característica: Gotas de lluvia

  Esquema del escenario: Un caso
    Dada la tabla "raindrops.dt"
    Y que n es <n>
    Cuando la tabla decide
    Entonces sound es <sound>

    Ejemplos:
      | n   | sound             |
      | 8   | "8"               |
      | 9   | "Pling"           |
      | 10  | "Plang"           |
      | 14  | "Plong"           |
      | 35  | "PlangPlong"      |
      | 105 | "PlingPlangPlong" |

# language: es
Característica: Tenis

  Esquema del escenario: Un caso
    Dada la tabla "tennis.dt"
    Y que server es <server>
    Y que receiver es <receiver>
    Cuando la tabla decide
    Entonces call es <call>

    Ejemplos:
      | server | receiver | call      |
      | 0      | 0        | all       |
      | 3      | 1        | score     |
      | 3      | 3        | deuce     |
      | 3      | 4        | advantage |
      | 4      | 2        | game      |
      | 6      | 8        | game      |

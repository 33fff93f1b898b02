# language: pt
Funcionalidade: Tênis

  Esquema do Cenário: Um caso
    Dada a tabela "tennis.dt"
    E que server é <server>
    E que receiver é <receiver>
    Quando a tabela decide
    Então call é <call>

    Exemplos:
      | server | receiver | call      |
      | 0      | 0        | all       |
      | 3      | 1        | score     |
      | 3      | 3        | deuce     |
      | 3      | 4        | advantage |
      | 4      | 2        | game      |
      | 6      | 8        | game      |

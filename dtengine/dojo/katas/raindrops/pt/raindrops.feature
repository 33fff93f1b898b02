# language: pt
Funcionalidade: Gotas de chuva

  Esquema do Cenário: Um caso
    Dada a tabela "raindrops.dt"
    E que n é <n>
    Quando a tabela decide
    Então sound é <sound>

    Exemplos:
      | n   | sound             |
      | 8   | "8"               |
      | 9   | "Pling"           |
      | 10  | "Plang"           |
      | 14  | "Plong"           |
      | 35  | "PlangPlong"      |
      | 105 | "PlingPlangPlong" |

# language: pt
Funcionalidade: Anos bissextos

  Esquema do Cenário: Um caso
    Dada a tabela "leap.dt"
    E que year é <year>
    Quando a tabela decide
    Então leap é <leap>

    Exemplos:
      | year | leap  |
      | 2023 | false |
      | 2024 | true  |
      | 1900 | false |
      | 2000 | true  |

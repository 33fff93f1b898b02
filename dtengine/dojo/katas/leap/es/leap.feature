# language: es
Característica: Años bisiestos

  Esquema del escenario: Un caso
    Dada la tabla "leap.dt"
    Y que year es <year>
    Cuando la tabla decide
    Entonces leap es <leap>

    Ejemplos:
      | year | leap  |
      | 2023 | false |
      | 2024 | true  |
      | 1900 | false |
      | 2000 | true  |

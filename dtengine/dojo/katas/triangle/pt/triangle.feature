# language: pt
Funcionalidade: Triângulos

  Esquema do Cenário: Um caso
    Dada a tabela "triangle.dt"
    E que a é <a>
    E que b é <b>
    E que c é <c>
    Quando a tabela decide
    Então kind é <kind>

    Exemplos:
      | a | b | c | kind        |
      | 2 | 2 | 2 | equilateral |
      | 3 | 4 | 3 | isosceles   |
      | 3 | 4 | 5 | scalene     |
      | 1 | 2 | 3 | scalene     |
      | 1 | 1 | 3 | invalid     |
      | 0 | 0 | 0 | invalid     |

# language: es
Característica: Triángulos

  Esquema del escenario: Un caso
    Dada la tabla "triangle.dt"
    Y que a es <a>
    Y que b es <b>
    Y que c es <c>
    Cuando la tabla decide
    Entonces kind es <kind>

    Ejemplos:
      | a | b | c | kind        |
      | 2 | 2 | 2 | equilateral |
      | 3 | 4 | 3 | isosceles   |
      | 3 | 4 | 5 | scalene     |
      | 1 | 2 | 3 | scalene     |
      | 1 | 1 | 3 | invalid     |
      | 0 | 0 | 0 | invalid     |

# language: es
Característica: Inmigración

  Antecedentes:
    Dada la tabla "immigration.dt"

  Escenario: La que sobrevive conserva su color, y la que nace sigue a la mayoría
    Dada la cuadrícula
      | . | . | . |
      | R | A | R |
      | . | . | . |
    Cuando pasa 1 generación
    Entonces la cuadrícula es
      | . | R | . |
      | . | A | . |
      | . | R | . |

  Escenario: El color no salva a nadie
    Dada la cuadrícula
      | R | A |
      | . | . |
    Cuando pasa 1 generación
    Entonces la cuadrícula es
      | . | . |
      | . | . |

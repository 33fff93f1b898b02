# language: es
Característica: La siguiente generación

  Antecedentes:
    Dada la tabla "life.dt"

  Esquema del escenario: Una célula
    Dada una célula <estado> con <n> vecinas vivas
    Cuando pasa 1 generación
    Entonces la célula queda <luego>

    Ejemplos:
      | estado | n | luego  |
      | viva   | 1 | muerta |
      | viva   | 2 | viva   |
      | viva   | 3 | viva   |
      | viva   | 4 | muerta |
      | muerta | 2 | muerta |
      | muerta | 3 | viva   |

  Escenario: Tres en fila giran
    Dada la cuadrícula
      | . | . | . |
      | * | * | * |
      | . | . | . |
    Cuando pasa 1 generación
    Entonces la cuadrícula es
      | . | * | . |
      | . | * | . |
      | . | * | . |

  Escenario: Una esquina se completa
    Dada la cuadrícula
      | . | * |
      | * | * |
    Cuando pasa 1 generación
    Entonces la cuadrícula es
      | * | * |
      | * | * |

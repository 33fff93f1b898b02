# language: es
Característica: Patrones conocidos
  La tabla sola, sin más código, mueve los patrones clásicos del Juego de la Vida.

  Antecedentes:
    Dada la tabla "life"
    Y los bordes crecen

  Esquema del escenario: Una naturaleza muerta
    Dado el patrón "<nombre>"
    Entonces el patrón es una naturaleza muerta

    Ejemplos:
      | nombre  |
      | block   |
      | beehive |
      | loaf    |
      | boat    |

  Esquema del escenario: Un oscilador
    Dado el patrón "<nombre>"
    Entonces el patrón oscila con período <período>

    Ejemplos:
      | nombre         | período |
      | blinker        | 2       |
      | toad           | 2       |
      | pulsar         | 3       |
      | pentadecathlon | 15      |

  Escenario: El planeador viaja
    Dado el patrón "glider"
    Entonces el patrón es una nave con período 4

  Escenario: Siete células que tardan en morir
    Dado el patrón "diehard"
    Entonces el patrón se extingue tras 130 generaciones

  Escenario: La célula central nace
    Dado el tablero
      | x | x | x |
      |   |   |   |
      |   |   |   |
    Cuando pasa 1 generación
    Entonces la célula central nace
    Y hay 3 células vivas

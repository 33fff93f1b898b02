# language: pt
Funcionalidade: A próxima geração

  Contexto:
    Dada a tabela "life.dt"

  Esquema do Cenário: Uma célula
    Dada uma célula <estado> com <n> vizinhos vivos
    Quando passa 1 geração
    Então a célula fica <depois>

    Exemplos:
      | estado | n | depois |
      | viva   | 1 | morta  |
      | viva   | 2 | viva   |
      | viva   | 3 | viva   |
      | viva   | 4 | morta  |
      | morta  | 2 | morta  |
      | morta  | 3 | viva   |

  Cenário: Três em linha giram
    Dada a grade
      | . | . | . |
      | * | * | * |
      | . | . | . |
    Quando passa 1 geração
    Então a grade é
      | . | * | . |
      | . | * | . |
      | . | * | . |

  Cenário: Um canto se completa
    Dada a grade
      | . | * |
      | * | * |
    Quando passa 1 geração
    Então a grade é
      | * | * |
      | * | * |

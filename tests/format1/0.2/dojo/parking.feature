# language: pt
Funcionalidade: parking

  Contexto:
    Dada a tabela "parking.dt"

  Esquema do Cenário: Cada regra e cada limite
    Dado que hours é <hours>
    E que resident é <resident>
    Quando a tabela decide
    Então fee é <fee>

    Exemplos: fileira 1
      | hours | resident | fee |
      | 1     | false    | 0   |
      | 2     | true     | 0   |

    Exemplos: fileira 2
      | hours | resident | fee |
      | 3     | true     | 3   |

    Exemplos: fileira 3
      | hours | resident | fee |
      | 3     | false    | 6   |

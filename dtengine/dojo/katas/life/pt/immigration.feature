# language: pt
Funcionalidade: Imigração

  Contexto:
    Dada a tabela "immigration.dt"

  Cenário: Quem sobrevive mantém a cor, e quem nasce segue a maioria
    Dada a grade
      | . | . | . |
      | V | A | V |
      | . | . | . |
    Quando passa 1 geração
    Então a grade é
      | . | V | . |
      | . | A | . |
      | . | V | . |

  Cenário: A cor não salva ninguém
    Dada a grade
      | V | A |
      | . | . |
    Quando passa 1 geração
    Então a grade é
      | . | . |
      | . | . |

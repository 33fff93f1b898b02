# language: pt
Funcionalidade: As três tabelas do Dojo Rio #28
  O dojo escreveu as regras do Jogo da Vida numa tabela, simplificou-a e depois a completou.

  Regra: A primeira tabela tem só as quatro regras do enunciado

    Contexto:
      Dada a tabela "dojo28::1"

    Cenário: Faltam as células mortas que continuam mortas
      Quando verifico a tabela
      Então a tabela não tem conflitos
      Mas as lacunas são
        | 0 | 1 | 0 | 0 | 0 |
        | 0 | 0 | 1 | 0 | 0 |
        | 0 | 0 | 0 | 1 | 0 |

    Cenário: No quadro, as perguntas parecem independentes
      Quando verifico a tabela literalmente
      Então a tabela tem 4 conflitos
      E as linhas 1 e 3 conflitam
      E as linhas 1 e 4 conflitam
      E as linhas 2 e 3 conflitam
      E as linhas 2 e 4 conflitam

  Regra: A segunda tabela só diz quem fica vivo

    Cenário: Sozinha, ela tem lacunas
      Dada a tabela "dojo28::2"
      Quando verifico a tabela
      Então a tabela tem lacunas

    Cenário: Se todo o resto morre, é o Jogo da Vida
      Dada a tabela "dojo28::2" senão 0
      Quando verifico a tabela
      Então a tabela é completa
      E a tabela equivale à regra "B3/S23"

    Cenário: Se todo o resto fica igual, ninguém morre
      Dada a tabela "dojo28::2" senão unchanged
      Quando verifico a tabela
      Então a tabela equivale à regra "B3/S012345678"

  Regra: A terceira tabela acrescenta as regras impossíveis e as que faltam

    Contexto:
      Dada a tabela "dojo28::3"

    Cenário: Está limpa, e o que chama de impossível é mesmo
      Quando verifico a tabela
      Então a tabela está limpa
      E as 7 linhas impossíveis estão provadas
      E a tabela equivale à tabela "life"

    Cenário: Continua limpa no quadro
      Quando verifico a tabela literalmente
      Então a tabela está limpa

    Esquema do Cenário: Ela decide todos os casos
      Dada uma célula <estado> com <quantos> vizinhos vivos
      Quando passa 1 geração
      Então ela <destino>

      Exemplos:
        | estado | quantos    | destino        |
        | viva   | menos de 2 | morre          |
        | viva   | 2 ou 3     | sobrevive      |
        | viva   | mais de 3  | morre          |
        | morta  | menos de 3 | continua morta |
        | morta  | 3          | nasce          |
        | morta  | mais de 3  | continua morta |

    Cenário: Ela basta para mover a grade
      Dada a grade
        | . | . | . | . | . | . | . | . |
        | . | . | . | . | * | . | . | . |
        | . | . | . | * | * | . | . | . |
        | . | . | . | . | . | . | . | . |
      Quando passa 1 geração
      Então a grade fica
        | . | . | . | . | . | . | . | . |
        | . | . | . | * | * | . | . | . |
        | . | . | . | * | * | . | . | . |
        | . | . | . | . | . | . | . | . |

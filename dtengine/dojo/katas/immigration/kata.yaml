function: next_generation
lesson:
  en: >
    The lesson (60 minutes): a third state breaks the shortcuts that two allowed. Code for Life
    often adds up the cells around, and takes 1 to mean alive. Here a blue cell is 2, so both go
    wrong. Hold this kata after `life`, and start from that session's code if the room still has it.
  pt: >
    A lição (60 minutos): um terceiro estado quebra os atalhos que dois permitiam. O código da Vida
    costuma somar as células ao redor, e entender 1 como viva. Aqui a célula azul é 2, e as duas
    coisas dão errado. Faça este kata depois de `life`, e parta do código daquela sessão, se a turma
    ainda o tiver.
  es: >
    La lección (60 minutos): un tercer estado rompe los atajos que dos permitían. El código de la
    Vida suele sumar las células de alrededor, y entender 1 como viva. Aquí la célula azul es 2, y
    las dos cosas fallan. Haz esta kata después de `life`, y parte del código de aquella sesión, si
    el grupo aún lo tiene.
hints:
  questions:
    en: >
      Colour matters only at a birth. One question will do, and it compares `neighbours.red` with
      `neighbours.blue`.
    pt: >
      A cor só importa no nascimento. Basta uma pergunta, que compara `vizinhos.vermelha` com
      `vizinhos.azul`.
    es: >
      El color solo importa al nacer. Basta una pregunta, que compara `vecinas.roja` con
      `vecinas.azul`.
  rules:
    en: >
      Two rows for live cells, and three for empty ones. A test may be a list, `red, blue`, or its
      opposite, `not(2, 3)`. A survivor's action is `unchanged`.
    pt: >
      Duas fileiras para as vivas, e três para as vazias. Um teste pode ser uma lista, `vermelha,
      azul`, ou o contrário, `not(2, 3)`. A ação de quem sobrevive é `fica igual`.
    es: >
      Dos filas para las vivas, y tres para las vacías. Una prueba puede ser una lista, `roja,
      azul`, o lo contrario, `not(2, 3)`. La acción de la que sobrevive es `queda igual`.
  code:
    en: >
      Do not add up the neighbours: a blue one would count twice. List the live ones. The length of
      the list decides who lives, and its colours decide a birth.
    pt: >
      Não somem os vizinhos: um azul contaria por dois. Listem os vivos. O tamanho da lista decide
      quem vive, e as cores dela decidem o nascimento.
    es: >
      No sumen las vecinas: una azul contaría por dos. Hagan una lista de las vivas. Su tamaño
      decide quién vive, y sus colores deciden el nacimiento.

function: play
lesson:
  en: >
    The lesson (40 minutes): rules can be data. The table lists all nine pairs of hands, but the
    code needs only three facts: what each hand beats. Let the room write nine branches, and then
    remove them while the tests stay green. At the end, ask what two more hands would cost.
  pt: >
    A lição (40 minutos): regras podem ser dados. A tabela lista os nove pares de mãos, mas o código
    só precisa de três fatos: o que cada mão vence. Deixe a turma escrever nove ramos, e depois
    tirá-los com os testes sempre verdes. No fim, pergunte quanto custariam mais duas mãos.
  es: >
    La lección (40 minutos): las reglas pueden ser datos. La tabla tiene los nueve pares de manos,
    pero al código le bastan tres hechos: a qué gana cada mano. Deja que el grupo escriba nueve
    ramas, y que luego las quite con las pruebas siempre en verde. Al final, pregunta cuánto
    costarían dos manos más.
hints:
  rules:
    en: >
      A row names two hands, as in `rock | scissors`. Each rule of the statement gives two rows, one
      for each side. Three draws are left.
    pt: >
      Uma fileira traz duas mãos, como em `pedra | tesoura`. Cada regra do enunciado dá duas
      fileiras, uma para cada lado. Sobram três empates.
    es: >
      Una fila nombra dos manos, como en `piedra | tijera`. Cada regla del enunciado da dos filas,
      una por cada lado. Quedan tres empates.
  code:
    en: >
      Deal with the draw first. Then keep what each hand beats in a map or a list, and look it up.
    pt: >
      Tratem primeiro do empate. Depois guardem num mapa ou numa lista o que cada mão vence, e
      consultem ali.
    es: >
      Traten primero el empate. Luego guarden en un mapa o en una lista a qué gana cada mano, y
      consúltenlo ahí.

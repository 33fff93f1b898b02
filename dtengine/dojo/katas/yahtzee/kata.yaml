function: score_roll
lesson:
  en: >
    The lesson (75 minutes): one check at the start makes the other questions easy. For dice in any
    order, "are four equal?" needs five cases. Once the dice are known to be in order, it needs two
    comparisons. Ask the room for the long form first. Watch for five equal dice, which are four of
    a kind, but no full house.
  pt: >
    A lição (75 minutos): uma conferência no início facilita as outras perguntas. Com os dados em
    qualquer ordem, "há quatro iguais?" pede cinco casos. Sabendo que estão em ordem, bastam duas
    comparações. Peça primeiro à turma a forma longa. Fique de olho nos cinco dados iguais, que são
    uma quadra, mas não uma trinca e um par.
  es: >
    La lección (75 minutos): una comprobación al inicio facilita las demás preguntas. Con los dados
    en cualquier orden, "¿hay cuatro iguales?" pide cinco casos. Si se sabe que están en orden,
    bastan dos comparaciones. Pide primero al grupo la forma larga. Presta atención a los cinco
    dados iguales, que cuentan como cuatro iguales, pero no como trío y par.
hints:
  questions:
    en: >
      Ask first whether the dice are in order; `and` and `or` join comparisons. If they are, `a = c`
      says that three are equal. Then ask one question for each category.
    pt: >
      Perguntem primeiro se os dados estão em ordem; `and` (e) e `or` (ou) ligam comparações. Se
      estão, `a = c` diz que há três iguais. Depois, uma pergunta por categoria.
    es: >
      Pregunten primero si los dados están en orden; `and` (y) y `or` (o) unen comparaciones. Si lo
      están, `a = c` dice que hay tres iguales. Luego, una pregunta por categoría.
  rules:
    en: >
      One row refuses dice that are not in order. Each category then needs a row that scores, and
      one for 0. Is 4 4 4 4 4 a full house?
    pt: >
      Uma fileira recusa os dados fora de ordem. Cada categoria pede uma fileira que pontua, e outra
      para o 0. 4 4 4 4 4 é uma trinca e um par?
    es: >
      Una fila rechaza los dados sin ordenar. Cada categoría pide una fila que puntúa, y otra para
      el 0. ¿Es 4 4 4 4 4 un trío y un par?
  code:
    en: >
      Refuse dice that are not in order, and return at once. Then count the dice of each number: a
      full house has the counts 2 and 3.
    pt: >
      Recusem os dados fora de ordem, e retornem logo. Depois contem os dados de cada número: trinca
      e par dá as contagens 2 e 3.
    es: >
      Rechacen los dados sin ordenar, y retornen enseguida. Luego cuenten los dados de cada número:
      trío y par da las cuentas 2 y 3.

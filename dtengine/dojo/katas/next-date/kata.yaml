function: next_date
lesson:
  en: >
    The lesson (75 minutes): several outputs that must change together. There are only four actions:
    the next day, the next month, the next year, and no such date. Have the room list them first,
    and then find the dates for each. Watch for a row that sets the day and forgets the month.
  pt: >
    A lição (75 minutos): várias saídas que precisam mudar juntas. Só há quatro ações: o dia
    seguinte, o mês seguinte, o ano seguinte, e a data que não existe. Peça à turma que as liste
    primeiro, e depois ache as datas de cada uma. Fique de olho na fileira que dá o dia e esquece o
    mês.
  es: >
    La lección (75 minutos): varias salidas que deben cambiar juntas. Solo hay cuatro acciones: el
    día siguiente, el mes siguiente, el año siguiente, y la fecha que no existe. Pide al grupo que
    las anote primero, y que luego busque las fechas de cada una. Presta atención a la fila que da
    el día y olvida el mes.
hints:
  questions:
    en: >
      Only the end of February depends on the year. `year % 4` is what is left when the year is
      divided by 4.
    pt: >
      Só o fim de fevereiro depende do ano. `ano % 4` é o resto da divisão do ano por 4.
    es: >
      Solo el final de febrero depende del año. `anio % 4` es el resto de dividir el año por 4.
  rules:
    en: >
      One row decides all days below 28. Then take 28, 29, 30 and 31 in turn. A test may be a list,
      `4, 6, 9, 11`, or its opposite, `not(2)`. Every action sets `d`, `m` and `y`.
    pt: >
      Uma fileira decide os dias antes de 28. Depois vejam 28, 29, 30 e 31, um por vez. Um teste
      pode ser uma lista, `4, 6, 9, 11`, ou o contrário, `not(2)`. Toda ação dá `d`, `m` e `a`.
    es: >
      Una fila decide los días antes del 28. Luego vean 28, 29, 30 y 31, uno a uno. Una prueba puede
      ser una lista, `4, 6, 9, 11`, o lo contrario, `not(2)`. Toda acción da `d`, `m` y `a`.
  code:
    en: >
      Write a small function for the length of a month. Today is then before the last day, on it, or
      past it. Use no date library.
    pt: >
      Escrevam uma função pequena para o tamanho do mês. Hoje fica antes do último dia, nele, ou
      depois dele. Não usem biblioteca de datas.
    es: >
      Escriban una función pequeña para la duración del mes. Hoy cae antes del último día, en él, o
      después. No usen una biblioteca de fechas.

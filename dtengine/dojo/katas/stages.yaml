# Stages that several katas share. A pack names one, and overrides whatever it says itself.
questions:
  until: [questions]
  title:
    en: Name the questions
    pt: Fazer as perguntas
    es: Hacer las preguntas
  task:
    en: >
      In {table}, add a step to the staircase for each yes/no question that the statement asks.
      After each `?` goes the expression that answers it.
    pt: >
      Em {table}, acrescentem um degrau à escada para cada pergunta de sim ou não que o enunciado
      faz. Depois de cada `?` vai a expressão que a responde.
    es: >
      En {table}, añadan un peldaño a la escalera por cada pregunta de sí o no que hace el
      enunciado. Tras cada `?` va la expresión que la responde.
  hint:
    en: Look at the two cases. What could you ask that has a different answer for each?
    pt: Olhem os dois casos. Que pergunta teria uma resposta diferente para cada um?
    es: Miren los dos casos. ¿Qué pregunta tendría una respuesta distinta para cada uno?
rules:
  until: [equal, scenarios]
  title:
    en: Write the rules
    pt: Escrever as regras
    es: Escribir las reglas
  task:
    en: >
      In {table}, write one row at a time: an answer to each question (1 yes, 0 no, - either), then
      `*` and the action. Go on until every case is decided.
    pt: >
      Em {table}, escrevam uma fileira por vez: uma resposta para cada pergunta (1 sim, 0 não, - tanto
      faz), depois `*` e a ação. Sigam até decidir todos os casos.
    es: >
      En {table}, escriban una fila cada vez: una respuesta por pregunta (1 sí, 0 no, - da igual),
      luego `*` y la acción. Sigan hasta decidir todos los casos.
  hint:
    en: Write the row for the case that is shown. Then put `-` wherever the answer does not matter.
    pt: Escrevam a fileira do caso mostrado. Depois ponham `-` onde a resposta não importa.
    es: Escriban la fila del caso que se muestra. Luego pongan `-` donde la respuesta no importe.
# Where some column is not a yes/no question.
rules with tests:
  task:
    en: >
      In {table}, write one row at a time: a test for each column, such as `< 10`, a value, or `-`
      for any. Put `|` between them, then `*` and the action.
    pt: >
      Em {table}, escrevam uma fileira por vez: um teste por coluna, como `< 10`, um valor, ou `-` para
      tanto faz. Ponham `|` entre eles, depois `*` e a ação.
    es: >
      En {table}, escriban una fila cada vez: una prueba por columna, como `< 10`, un valor, o `-` si
      da igual. Pongan `|` entre ellas, luego `*` y la acción.
impossible:
  until: [impossible]
  title:
    en: Add the impossible rows
    pt: Listar as regras impossíveis
    es: Añadir las reglas imposibles
  task:
    en: >
      Under `---- impossible rules`, list all the answers that cannot go together. These rows have
      no action, and each one is checked.
    pt: >
      Sob `---- regras impossíveis`, listem todas as respostas que não podem ocorrer juntas. Essas
      fileiras não têm ação, e cada uma é conferida.
    es: >
      Bajo `---- reglas imposibles`, anoten todas las respuestas que no pueden darse juntas. Esas
      filas no llevan acción, y cada una se comprueba.
  hint:
    en: Take the questions two at a time. Can both be yes? Can both be no?
    pt: Peguem as perguntas duas a duas. As duas podem ser sim? As duas podem ser não?
    es: Tomen las preguntas de dos en dos. ¿Pueden ser ambas sí? ¿Pueden ser ambas no?
code:
  until: [code]
  title:
    en: Code it
    pt: Programar
    es: Programar
  task:
    en: >
      Write the function a rule at a time: a test that fails, the code that passes it, then tidy up.
      The judge has the last word.
    pt: >
      Escrevam a função uma regra por vez: um teste que falha, o código que o faz passar, e a
      refatoração. O juiz dá a palavra final.
    es: >
      Escriban la función regla por regla: una prueba que falla, el código que la pasa, y la
      refactorización. El juez tiene la última palabra.
  hint:
    en: Start from the simplest row of your table, and give each question a name in the code.
    pt: Comecem pela fileira mais simples da tabela, e deem a cada pergunta um nome no código.
    es: Empiecen por la fila más simple de la tabla, y den a cada pregunta un nombre en el código.

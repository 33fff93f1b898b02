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
      Em {table}, escrevam uma linha por vez: uma resposta para cada pergunta (1 sim, 0 não, - tanto
      faz), depois `*` e a ação. Sigam até decidir todos os casos.
    es: >
      En {table}, escriban una fila cada vez: una respuesta por pregunta (1 sí, 0 no, - da igual),
      luego `*` y la acción. Sigan hasta decidir todos los casos.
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
      linhas não têm ação, e cada uma é conferida.
    es: >
      Bajo `---- reglas imposibles`, anoten todas las respuestas que no pueden darse juntas. Esas
      filas no llevan acción, y cada una se comprueba.
code:
  until: [code]
  title:
    en: Code it
    pt: Programar
    es: Programar
  task:
    en: >
      Write the function in the starter code, a rule at a time. On each save the judge shows the
      smallest case that it still gets wrong.
    pt: >
      Escrevam a função no código inicial, uma regra por vez. A cada vez que salvarem, o juiz mostra
      o menor caso que ela ainda erra.
    es: >
      Escriban la función en el código inicial, regla por regla. Cada vez que guarden, el juez
      muestra el caso más pequeño que aún falla.

function: fizzbuzz
lesson:
  en: >
    The lesson (30 minutes): the rhythm of a dojo. The table has four rows, and each row becomes one
    test: see it fail, make it pass, then tidy up. The problem is small so that the room can think
    about the steps. Stop anyone who writes code that no test asks for.
  pt: >
    A lição (30 minutos): o ritmo de um dojo. A tabela tem quatro fileiras, e cada uma vira um
    teste: ver falhar, fazer passar, e limpar. O problema é pequeno para que a turma possa pensar
    nos passos. Interrompa quem escrever código que nenhum teste pede.
  es: >
    La lección (30 minutos): el ritmo de un dojo. La tabla tiene cuatro filas, y cada una se vuelve
    una prueba: verla fallar, hacerla pasar, y limpiar. El problema es pequeño para que el grupo
    pueda pensar en los pasos. Detén a quien escriba código que ninguna prueba pide.
hints:
  questions:
    en: >
      One more question is enough, since "both" is a yes to each. `number % 5` is what is left when
      the number is divided by 5.
    pt: >
      Basta mais uma pergunta, pois "os dois" é um sim para cada uma. `número % 5` é o resto da
      divisão por 5.
    es: >
      Basta una pregunta más, pues "los dos" es un sí a cada una. `número % 5` es el resto de
      dividir por 5.
  rules:
    en: >
      Write a row for each of 3, 5, 15 and 7. None of them has a `-`. The number as text is
      `string(number)`.
    pt: >
      Escrevam uma fileira para cada um: 3, 5, 15 e 7. Nenhuma leva `-`. O número como texto é
      `string(número)`.
    es: >
      Escriban una fila para cada uno: 3, 5, 15 y 7. Ninguna lleva `-`. El número como texto es
      `string(número)`.
  code:
    en: >
      Write one test for each row, and see it fail before you change the code. If 15 gives "Fizz",
      look at the order of your `if`s.
    pt: >
      Escrevam um teste por fileira, e vejam-no falhar antes de mudar o código. Se 15 der "Fizz",
      olhem a ordem dos `if`.
    es: >
      Escriban una prueba por fila, y véanla fallar antes de cambiar el código. Si 15 da "Fizz",
      miren el orden de los `if`.

function: raindrops
hints:
  questions:
    en: >
      One question for each sound. `n % 5 = 0` is true when 5 divides n.
    pt: >
      Uma pergunta para cada som. `n % 5 = 0` é verdade quando n é divisível por 5.
    es: >
      Una pregunta por cada sonido. `n % 5 = 0` es verdad cuando n es divisible por 5.
  rules:
    en: >
      All eight sets of answers can happen, and no two sound alike. The number as text is
      `string(n)`.
    pt: >
      As oito combinações de respostas acontecem, e cada uma tem seu som. O número como texto é
      `string(n)`.
    es: >
      Las ocho combinaciones de respuestas ocurren, y cada una tiene su sonido. El número como
      texto es `string(n)`.
  code:
    en: >
      The code need not have eight branches: each yes adds its own sound. Return text, even for a
      number.
    pt: >
      O código não precisa de oito ramos: cada sim acrescenta o seu som. Devolvam texto, mesmo
      para um número.
    es: >
      El código no necesita ocho ramas: cada sí añade su sonido. Devuelvan texto, incluso para un
      número.

function: is_leap
hints:
  questions:
    en: >
      The statement names three numbers. `year % 100 = 0` is true when 100 divides the year.
    pt: >
      O enunciado cita três números. `year % 100 = 0` é verdade quando o ano é divisível por 100.
    es: >
      El enunciado nombra tres números. `year % 100 = 0` es verdad cuando el año es divisible por
      100.
  rules:
    en: >
      Think of 2023, 2024, 1900 and 2000: each stands for one row.
    pt: >
      Pensem em 2023, 2024, 1900 e 2000: cada um representa uma fileira.
    es: >
      Piensen en 2023, 2024, 1900 y 2000: cada uno representa una fila.
  impossible:
    en: >
      Can 100 divide a year that 4 does not? And 400, one that 100 does not?
    pt: >
      Um ano pode ser divisível por 100 e não por 4? E por 400, e não por 100?
    es: >
      ¿Puede un año ser divisible por 100 y no por 4? ¿Y por 400, y no por 100?
  code:
    en: >
      Start from the rarest row, 400, and work outwards. Then try it as one expression.
    pt: >
      Comecem pela fileira mais rara, a do 400. Depois tentem numa expressão só.
    es: >
      Empiecen por la fila más rara, la del 400. Luego inténtenlo en una sola expresión.

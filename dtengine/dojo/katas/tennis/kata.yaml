function: umpire
hints:
  questions:
    en: >
      Three more: one about the lower score, one about the higher, one about the lead. There are
      `min(a, b)`, `max(a, b)` and `abs(a - b)`.
    pt: >
      Mais três: uma sobre o menor placar, uma sobre o maior, uma sobre a diferença. Existem
      `min(a, b)`, `max(a, b)` e `abs(a - b)`.
    es: >
      Tres más: una sobre el marcador menor, otra sobre el mayor y otra sobre la diferencia.
      Existen `min(a, b)`, `max(a, b)` y `abs(a - b)`.
  rules:
    en: >
      One row for each call will do. Try 2-2, 3-3, 3-1, 4-3 and 4-2.
    pt: >
      Basta uma fileira para cada anúncio. Experimentem 2-2, 3-3, 3-1, 4-3 e 4-2.
    es: >
      Basta una fila por cada anuncio. Prueben con 2-2, 3-3, 3-1, 4-3 y 4-2.
  impossible:
    en: >
      Can level players have a lead? If one has 4 and leads by less than 2, how many has the
      other?
    pt: >
      Quem está empatado pode ter vantagem? Se um tem 4 e a diferença é menor que 2, quantos tem o
      outro?
    es: >
      ¿Puede haber diferencia con empate? Si uno tiene 4 y la diferencia es menor que 2, ¿cuántos
      tiene el otro?
  code:
    en: >
      Give each question a variable with its name, and the rows almost write themselves.
    pt: >
      Deem a cada pergunta uma variável com o seu nome, e as fileiras quase se escrevem sozinhas.
    es: >
      Den a cada pregunta una variable con su nombre, y las filas casi se escriben solas.

function: postage
lesson:
  en: >
    The lesson (60 minutes): mistakes gather at the limits, so test both sides of each. The table
    shows the limits at 20 g and 500 g, but the rounding hides more of them, at 750 g, 1000 g and so
    on. Before the room codes, ask for the prices of 500 g, 501 g, 750 g and 751 g.
  pt: >
    A lição (60 minutos): os erros se juntam nos limites, então testem os dois lados de cada um. A
    tabela mostra os limites de 20 g e 500 g, mas o arredondamento esconde outros, em 750 g, 1000 g
    e assim por diante. Antes do código, pergunte os preços de 500 g, 501 g, 750 g e 751 g.
  es: >
    La lección (60 minutos): los errores se juntan en los límites, así que hay que probar los dos
    lados de cada uno. La tabla muestra los límites de 20 g y 500 g, pero el redondeo esconde otros,
    en 750 g, 1000 g y así sucesivamente. Antes del código, pregunta los precios de 500 g, 501 g,
    750 g y 751 g.
hints:
  rules:
    en: >
      Four rows for each zone. `(20..500]` leaves 20 out and takes 500 in. `ceiling(x)` rounds up,
      so it can count a parcel's steps.
    pt: >
      Quatro fileiras por zona. `(20..500]` deixa o 20 de fora e inclui o 500. `ceiling(x)`
      arredonda para cima, e serve para contar as faixas de um pacote.
    es: >
      Cuatro filas por zona. `(20..500]` deja fuera el 20 e incluye el 500. `ceiling(x)` redondea
      hacia arriba, y sirve para contar los tramos de un paquete.
  code:
    en: >
      Test 500, 501, 750 and 751 grams. Division of whole numbers rounds down; add 249 first, and it
      rounds up.
    pt: >
      Testem 500, 501, 750 e 751 gramas. A divisão de inteiros arredonda para baixo; somem 249
      antes, e ela arredonda para cima.
    es: >
      Prueben 500, 501, 750 y 751 gramos. La división de enteros redondea hacia abajo; sumen antes
      249, y redondea hacia arriba.
